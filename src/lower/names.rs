//! The Terraform address of everything that another block or another command refers to. A stored format.

use std::net::IpAddr;

use super::*;
use crate::{
    kinds::{Lookup, Spec},
    load::Plain,
    netbox,
};

/// A site as `dc` sees it: its own resource, or a lookup.
pub fn site(model: &Model, dc: &DcId, slug: &Slug) -> TfAddress {
    let label = Label::of(slug);
    if model.own_site(dc).is_some_and(|own| own.slug == *slug) {
        netbox::SITE.at(label)
    } else {
        netbox::SITE.lookup_at(label)
    }
}

/// What a reference leads to. Objects of one name may stand at several sites, so a lookup's label has its site too.
pub fn referent(spec: &Spec, reference: &Plain) -> Option<TfAddress> {
    let row = if let Lookup::InList { row, .. } = spec.lookup { row } else { spec.row };
    match reference {
        Plain::File(name) => Some(spec.row.at(Label::of(name))),
        Plain::LookedUp(name, site) => {
            let label = site.iter().fold(Label::of(name), |label, site| label.and(site));
            Some(if row.is_shared { row.at(label) } else { row.lookup_at(label) })
        }
        _ => None,
    }
}

pub fn vlan_group(slug: &Slug) -> TfAddress {
    netbox::VLAN_GROUP.lookup_at(Label::of(slug))
}

/// One end of a cable: a host, the [word](PortKind::word) for its port's kind, and that port.
pub type EndName<'e> = (&'e str, Option<&'static str>, &'e str);

/// Which end declares the cable has no part in its label.
pub fn cable(mut ends: [EndName; 2]) -> TfAddress {
    ends.sort();
    let [(first, word, port), (second, far_word, far_port)] = ends;
    let mut label = Label::of(first);
    for part in [word, Some(port), Some(second), far_word, Some(far_port)].into_iter().flatten() {
        label = label.and(part);
    }
    netbox::CABLE.at(label)
}

/// A catalogue entry, in the unit that owns it.
pub fn catalog_entry(kind: CatalogKind, name: &str) -> TfAddress {
    kind.row().at(Label::of(&Slug::of(name)))
}

/// A catalogue entry, as a dc sees it.
pub fn lookup(kind: CatalogKind, name: &str) -> TfAddress {
    kind.row().lookup_at(Label::of(&Slug::of(name)))
}

/// A catalogue entry, as any unit sees it.
pub fn entry_from(model: &Model, unit: &DcId, kind: CatalogKind, name: &Title) -> TfAddress {
    let is_own = *unit == DcId::catalog() && !model.settings.is_existing(kind, name);
    if is_own { catalog_entry(kind, name) } else { lookup(kind, name) }
}

/// A network's context has the network's name alone.
pub fn context(file: &str) -> TfAddress {
    netbox::CONFIG_CONTEXT.at(Label::fixed("context").and(file))
}

pub fn prefix(subnet: &Subnet) -> TfAddress {
    netbox::PREFIX.at(Label::of(&subnet.origin.name))
}

pub fn vlan(subnet: &Subnet) -> Option<TfAddress> {
    subnet.vlan.as_deref().map(vlan_at)
}

pub fn vlan_at(vlan: &Vlan) -> TfAddress {
    let mut label = Label::fixed("vlan").and(&vlan.id.to_string());
    if let Some(site) = &vlan.site {
        label = label.and(site);
    }
    if let Some(group) = &vlan.apart {
        label = label.and("in").and(group);
    }
    netbox::VLAN.at(label)
}

/// The ID in an address that [`vlan_at`] made.
pub fn vlan_id_in(at: &TfAddress) -> Option<u64> {
    if netbox::VLAN.is(at) { at.label.split('_').nth(1)?.parse().ok() } else { None }
}

pub fn gateway(subnet: &Subnet) -> TfAddress {
    netbox::ADDRESS.at(Label::of(&subnet.origin.name).and("gateway"))
}

/// One for each of the subnet's pools. The first is resized in place; a further one is replaced when it changes.
pub fn pool_labels(subnet: &Subnet) -> impl Iterator<Item = Label> {
    let first = Label::of(&subnet.origin.name).and("dhcp");
    let pools = subnet.pools().iter().enumerate();
    pools.map(move |(index, pool)| if index == 0 { first.clone() } else { first.and_ip(pool.first).and_ip(pool.last) })
}

pub fn allocate_label(subnet: &Subnet) -> Label {
    Label::of(&subnet.origin.name).and("allocate")
}

/// The provider cannot take a range out of a VRF. With the VRF in its label, a range that leaves one is replaced.
pub fn range(subnet: &Subnet, label: Label) -> TfAddress {
    netbox::RANGE.at(and_vrf(label, &subnet.vrf))
}

pub fn pools(subnet: &Subnet) -> impl Iterator<Item = TfAddress> {
    pool_labels(subnet).map(|label| range(subnet, label))
}

pub fn allocate_range(subnet: &Subnet) -> TfAddress {
    range(subnet, allocate_label(subnet))
}

pub fn barrier(subnet: &Subnet) -> TfAddress {
    netbox::TERRAFORM_DATA.at(Label::of(&subnet.origin.name).and("fixed").and("addresses"))
}

/// It has a VRF only where the address alone would be ambiguous, so it follows its subnet to another VRF in place.
pub fn managed_ip(managed: &ManagedIp) -> TfAddress {
    managed_ip_in(managed, managed.needs_vrf)
}

pub fn managed_ip_in(managed: &ManagedIp, with_vrf: bool) -> TfAddress {
    let label = Label::fixed("managed_ip").and_ip(managed.address.addr());
    netbox::ADDRESS.at(if with_vrf { and_vrf(label, &managed.vrf) } else { label })
}

fn and_vrf(label: Label, vrf: &Vrf) -> Label {
    if let Some(vrf) = vrf { label.and(&Slug::of(vrf)) } else { label }
}

pub fn host(host: &Host) -> TfAddress {
    host.kind.host.at(Label::of(&host.origin.name))
}

pub fn interface(host: &Host, name: &str) -> TfAddress {
    host.kind.interface.at(Label::of(&host.origin.name).and(name))
}

/// A device's port of any kind.
pub fn port(host: &Host, kind: PortKind, name: &str) -> TfAddress {
    kind.row().at(Label::of(&host.origin.name).and(name))
}

pub fn router_group(subnet: &Subnet) -> TfAddress {
    netbox::ROUTER_GROUP.at(Label::of(&subnet.origin.name))
}

/// One of a host's services or disks.
pub fn part(owner: &Host, kind: &netbox::Kind, name: &str) -> TfAddress {
    kind.at(host(owner).label.and(name))
}

pub fn router_member(subnet: &Subnet, host: &str, interface: &str) -> TfAddress {
    netbox::ROUTER_MEMBER.at(router_group(subnet).label.and(host).and(interface))
}

/// A range that is no pool goes by its first address, so it can grow in place.
pub fn set_aside_label(subnet: &Subnet, range: IpRange) -> Label {
    Label::of(&subnet.origin.name).and("range").and_ip(range.first)
}

/// The same whether intent or reality names the address, so that it passes between them in place.
pub fn host_ip(host: &Host, ip: IpAddr) -> TfAddress {
    netbox::ADDRESS.at(Label::of(&host.origin.name).and_ip(ip))
}

/// The resource for a device's address on one network.
pub fn attachment(model: &Model, host: &Host, attachment: &Attachment) -> TfAddress {
    match *attachment.address {
        Assignment::Static(address) => host_ip(host, address.addr()),
        Assignment::Gateway(_) => gateway(model.subnet_of(attachment)),
        Assignment::NextAvailable => {
            netbox::ALLOCATION.at(allocation_label(host, &model[attachment.network].origin.name, attachment))
        }
    }
}

/// A host's allocation on a network, if it has never been renumbered.
pub fn first_allocation(host: &Name, network: &str) -> TfAddress {
    netbox::ALLOCATION.at(Label::of(host).and(network))
}

/// An accepted renumbering gives it a new label, which is how the apply comes to allocate again.
pub fn allocation_label(host: &Host, network: &str, attachment: &Attachment) -> Label {
    let label = first_allocation(&host.origin.name, network).label;
    match attachment.renumbered_to {
        Some(prefix) => label.and_ip(prefix.addr()).and(&prefix.prefix_len().to_string()),
        None => label,
    }
}

pub fn holding(model: &Model, held: &Holding) -> TfAddress {
    match held.holder {
        Holder::Gateway(subnet) => gateway(&model[subnet]),
        Holder::Managed(managed) => managed_ip(&model[managed]),
        Holder::Static(host) | Holder::Observed(host) => host_ip(&model[host], held.address.addr()),
    }
}
