//! A host's interfaces, with their MACs.

use super::{address::on_interface, *};
use crate::{load::documents::InterfaceSpec, resolve::PLACEHOLDER};

pub fn add(estate: &Estate, host: &Host, family: &mut Family) {
    let (host_id, heir) = (names::host(host).id(), placeholders_heir(host));
    for interface in &host.interfaces {
        let mut object = Object::new(host.kind.interface, family.label.and(&interface.name))
            .set("name", &*interface.name)
            .set(host.kind.parent, host_id.clone());
        if !host.is_vm() {
            object = object.set("type", interface.netbox_type()).claim_if(interface.owns_type, "type");
        }
        if let Some(spec) = &interface.spec {
            if let Some((other, bond)) = &interface.far_bond {
                object = object.set("lag_device_interface_id", names::interface(&estate[*other], bond).id());
            }
            object = declared(object, estate, host, spec);
        }
        for key in interface.once_mirrored.iter() {
            object = object.claim(key.attributes());
        }
        if interface.kind == InterfaceKind::Placeholder {
            object = object.headed("Stands in for the real NIC until reality reports it.");
        }
        let earlier: Vec<_> = interface.earlier.iter().map(|name| family.label.and(name)).collect();
        let is_heir = heir.is_some_and(|heir| heir.name == interface.name);
        let placeholder = Vec::from_iter(is_heir.then(|| family.label.and(PLACEHOLDER)));
        family.add_renamed(object, &[&placeholder[..], &earlier].concat());
        add_mac(estate, host, interface, &earlier, family);
    }
}

/// The NIC that a placeholder with no MAC stood for: the one that reality shows the primary address on.
fn placeholders_heir(host: &Host) -> Option<&Interface> {
    let primary = host.attachments.iter().find(|own| own.rank == Rank::Primary && own.port.is_none())?;
    let is_spoken_for = |it: &Interface| it.earlier.iter().chain([&it.name]).any(|name| **name == *PLACEHOLDER);
    let heir = host.interface(&primary.interface).filter(|it| it.kind.is_nic() && it.spec.is_none())?;
    (!host.interfaces.iter().any(is_spoken_for)).then_some(heir)
}

fn declared(object: Object, estate: &Estate, host: &Host, spec: &InterfaceSpec) -> Object {
    let sibling = |name: &str| names::interface(host, name).id();
    let vlan = |id| estate.vlans_for(host, id).first().map(|vlan| names::vlan_at(vlan).id());
    let mut tagged: Vec<_> = spec.tagged().collect();
    tagged.sort();
    tagged.dedup();
    let untagged = spec.untagged().and_then(vlan);
    let mode = if tagged.is_empty() { untagged.as_ref().map(|_| "access") } else { Some("tagged") };
    object
        .plain(estate, &host.origin.dc, &spec.plain())
        // The provider cannot turn it off again, so `false` would never converge.
        .maybe("mgmtonly", spec.is_bmc().then_some(true))
        .maybe("lag_device_interface_id", spec.lag.set().map(|name| sibling(&name)))
        .maybe("parent_device_interface_id", spec.parent.set().map(|name| sibling(&name)))
        .maybe("mode", mode)
        .maybe("untagged_vlan", untagged)
        .maybe("tagged_vlans", Expr::list(tagged.into_iter().filter_map(vlan)))
        // NetBox refuses tagged VLANs on an access port.
        .claim_if(mode.is_some() || !spec.vlans.is_absent(), "tagged_vlans")
}

fn add_mac(estate: &Estate, host: &Host, interface: &Interface, earlier: &[Label], family: &mut Family) {
    let Some(mac) = interface.mac else { return };
    let label = family.label.and(&interface.name);
    let mac = Object::new(&MAC, label.clone()).set("mac_address", Expr::text(mac));
    let mac_id = mac.address().id();
    family.add_renamed(on_interface(mac, host, &interface.name), earlier);
    if let Some(primary) = primary_mac(estate, host, interface) {
        let interface_id = host.kind.interface.at(label).id();
        let primary = Object::new(host.kind.primary_mac, primary.label).set("interface_id", interface_id);
        family.add_renamed(primary.set("mac_address_id", mac_id), earlier);
    }
}

/// The resource that makes an interface's MAC its primary one, if there is one.
pub fn primary_mac(estate: &Estate, host: &Host, interface: &Interface) -> Option<TfAddress> {
    // NetBox refuses the request with which the provider unsets a VM's.
    let is_set = interface.mac.is_some() && estate.settings.supports(host.kind.primary_mac.since) && !host.is_vm();
    is_set.then(|| host.kind.primary_mac.at(names::interface(host, &interface.name).label))
}
