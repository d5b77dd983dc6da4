//! A subnet's router group, and its members.

use super::*;

pub fn add(estate: &Estate, subnet: &Subnet, family: &mut Family) {
    let Some(group) = estate.router_group(subnet) else { return };
    let at = names::router_group(subnet);
    let object = Object::new(&ROUTER_GROUP, at.label.clone())
        .set("group_id", *group.id)
        .set("protocol", group.protocol.as_str());
    family.add(object.plain(estate, &subnet.origin.dc, &group.plain));
    for RouterMember { host, interface, priority, .. } in &group.members {
        let host = &estate[*host];
        let ports = host.interface(interface).into_iter().flat_map(|own| &own.earlier).chain([interface]);
        let mut labels = Vec::new();
        for name in host.renamed_from.iter().chain([&host.origin.name]) {
            labels.extend(ports.clone().map(|port| names::router_member(subnet, name, port).label));
        }
        let Some(label) = labels.pop() else { continue };
        let member = Object::new(&ROUTER_MEMBER, label)
            .set("group_id", at.id())
            .set("interface_type", host.kind.object_type)
            .set("interface_id", names::interface(host, interface).id())
            .set("priority", *priority);
        family.add_renamed(member, &labels);
    }
}
