//! The files in `vlans/`, and which VLAN each subnet's `vlan` is.

use rustc_hash::FxHashMap;

use super::places::{readable, site};
use crate::{
    base::{diagnostic::Diagnostic, order::Gather, source::Spanned},
    load::Config,
    model::{LoneVlan, Model, Vlan},
};

pub fn resolve(config: &Config, model: &mut Model, found: &mut Vec<Diagnostic>) {
    let mut sites = FxHashMap::<_, Vec<_>>::default();
    for (origin, file) in readable(&config.vlans) {
        let Some(id) = file.id.given() else { continue };
        let group = file.group.set().map(|group| group.value.clone());
        let vlan = Vlan { id: id.0, site: site(origin, &file.site, "VLAN", found), name: file.name.value(), group };
        sites.entry((&origin.dc, vlan.id)).or_default().push(vlan.site.clone());
        model.vlans.files.push(LoneVlan {
            origin: origin.clone(),
            is_placed_by_group: vlan.group.is_some() && file.site.is_absent(),
            vlan: id.span.holding(vlan),
            plain: file.plain(),
            tenant: (&file.tenant).into(),
        });
    }
    // A subnet that names no site has a VLAN with none, unless a file gives that ID.
    for subnet in &mut model.subnets {
        if let Some(Spanned { value: vlan @ Vlan { site: None, .. }, .. }) = &mut subnet.vlan
            && let Some([only]) = sites.get(&(&subnet.origin.dc, vlan.id)).map(Vec::as_slice)
        {
            vlan.site.clone_from(only);
        }
    }
    let given = model.dcs.iter().flat_map(|dc| model.vlans_of(dc));
    model.vlans.all = given.map(|(origin, vlan)| (origin.dc.clone(), vlan.id, vlan.site.clone())).gather();

    let is_broken = |file: &crate::load::documents::SubnetFile| {
        file.vlan.is_broken() || file.vlan.get().is_some_and(|vlan| vlan.id.is_broken())
    };
    model.vlans.has_broken = model.vlans.files.len() < config.vlans.len()
        || model.subnets.len() < config.subnets.len()
        || !config.unread.is_empty()
        || readable(&config.subnets).any(|(_, file)| is_broken(file));
}
