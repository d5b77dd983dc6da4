//! Puts an ID in the place of each VLAN that an interface gives by name. A name that is left is `unknown-vlan`'s to report.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::*;

pub fn resolve(model: &mut Model) {
    // Hosts that share a preset's interface go on sharing it. The value keeps the original, and so its address, alive.
    let mut resolved = FxHashMap::default();
    for host in 0..model.hosts.len() {
        for at in 0..model.hosts[host].declared.len() {
            let own = &model.hosts[host];
            let written = &own.declared[at].1;
            if written.vlan_refs().all(|vlan| vlan.id().is_some()) {
                continue;
            }
            let key = (Arc::as_ptr(written), own.origin.dc.clone(), own.site.clone());
            let (_, spec) = resolved.entry(key).or_insert_with(|| (written.clone(), with_ids(model, own, written)));
            model.hosts[host].declared[at].1 = spec.clone();
        }
    }
}

fn with_ids(model: &Model, host: &Host, written: &InterfaceSpec) -> Arc<InterfaceSpec> {
    let mut spec = written.clone();
    let look_up = |vlan: &mut VlanRef| {
        if let VlanRef::Name(name) = vlan
            && let Some(id) = model.vlan_id_for(host, name)
        {
            *vlan = VlanRef::Id(id);
        }
    };
    if let Field::Given(tagged) = &mut spec.vlans {
        for vlan in &mut tagged.value.0 {
            look_up(&mut vlan.value);
        }
    }
    if let Field::Given(untagged) = &mut spec.native_vlan {
        look_up(&mut untagged.value.0);
    }
    spec.into()
}
