//! A dc's VLANs. Several files may give one, so they have a file of their own.

use std::collections::BTreeMap;

use super::*;

pub fn blocks(estate: &Estate, lock: &Lock, dc: &DcId) -> Vec<Block> {
    let mut vlans = BTreeMap::<_, (Vlan, Option<&LoneVlan>)>::new();
    for (_, given) in estate.vlans_of(dc) {
        let (vlan, _) = vlans.entry((&given.site, given.id, &given.apart)).or_insert((given.value.clone(), None));
        vlan.name = vlan.name.take().or(given.name.clone());
        vlan.group = vlan.group.take().or(given.group.clone());
    }
    for file in in_dc(&estate.vlans.files, dc) {
        vlans.entry((&file.vlan.site, file.vlan.id, &file.vlan.apart)).and_modify(|(_, own)| *own = Some(file));
    }
    let block = |(vlan, file): (Vlan, Option<&LoneVlan>)| {
        let label = names::vlan_at(&vlan).label;
        let Vlan { id, site, name, group, .. } = vlan;
        let name = name.as_deref().or(file.map(|file| &*file.origin.name));
        let own_site = file.map_or(site.as_ref(), LoneVlan::netbox_site);
        let mut object = Object::new(&VLAN, label)
            .set("vid", id)
            .set("name", name.map_or_else(|| Expr::Text(Vlan::usual_name(id)), Expr::from))
            .maybe("site_id", own_site.map(|site| names::site(estate, dc, site).id()))
            .maybe("group_id", group.map(|group| names::vlan_group(&group).id()));
        if let Some(file) = file {
            object = object.plain(estate, dc, &file.plain).custom_fields(estate, lock, &Setter::vlan(file));
        }
        object.set("status", "active").into_block(estate.settings.netbox.version)
    };
    vlans.into_values().map(block).collect()
}
