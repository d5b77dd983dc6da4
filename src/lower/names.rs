//! The Terraform address of everything that another block or another command refers to. A stored format.

use std::net::IpAddr;

use crate::{
    base::value::{Slug, Title},
    hcl::{Label, TfAddress},
    model::{Assignment, Attachment, CatalogKind, Holder, Holding, Host, ManagedIp, Model, Subnet},
    netbox,
};

pub fn site(slug: &Slug) -> TfAddress {
    netbox::SITE.lookup_at(Label::of(slug))
}

/// A catalogue entry, in the unit that owns it.
pub fn catalog_entry(kind: CatalogKind, name: &str) -> TfAddress {
    kind.row().at(Label::of(&Slug::of(name)))
}

/// A catalogue entry, as a dc sees it.
pub fn lookup(kind: CatalogKind, name: &str) -> TfAddress {
    kind.row().lookup_at(Label::of(&Slug::of(name)))
}

pub fn prefix(subnet: &Subnet) -> TfAddress {
    netbox::PREFIX.at(Label::of(&subnet.origin.name))
}

pub fn vlan(subnet: &Subnet) -> Option<TfAddress> {
    let label = Label::fixed("vlan").and(&subnet.vlan.as_ref()?.id.to_string());
    Some(netbox::VLAN.at(subnet.site.as_ref().map_or(label.clone(), |site| label.and(site))))
}

pub fn gateway(subnet: &Subnet) -> TfAddress {
    netbox::ADDRESS.at(Label::of(&subnet.origin.name).and("gateway"))
}

/// One for each of the subnet's pools. The first is resized in place; a further one is replaced when it changes.
pub fn pool_labels(subnet: &Subnet) -> impl Iterator<Item = Label> {
    let first = Label::of(&subnet.origin.name).and("dhcp");
    subnet
        .pools()
        .iter()
        .enumerate()
        .map(move |(index, pool)| if index == 0 { first.clone() } else { first.and_ip(pool.first).and_ip(pool.last) })
}

pub fn allocate_label(subnet: &Subnet) -> Label {
    Label::of(&subnet.origin.name).and("allocate")
}

/// The provider cannot take a range out of a VRF. With the VRF in its label, a range that leaves one is replaced.
pub fn range(subnet: &Subnet, label: Label) -> TfAddress {
    netbox::RANGE.at(subnet.vrf.as_ref().map_or(label.clone(), |vrf| label.and(&Slug::of(vrf))))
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
    managed_ip_in(managed, managed.vrf.as_ref().filter(|_| managed.needs_vrf))
}

pub fn managed_ip_in(managed: &ManagedIp, vrf: Option<&Title>) -> TfAddress {
    let label = Label::fixed("managed_ip").and_ip(managed.address.addr());
    netbox::ADDRESS.at(vrf.map_or(label.clone(), |vrf| label.and(&Slug::of(vrf))))
}

pub fn host(host: &Host) -> TfAddress {
    host.kind.host.at(Label::of(&host.origin.name))
}

pub fn interface(host: &Host, name: &str) -> TfAddress {
    host.kind.interface.at(Label::of(&host.origin.name).and(name))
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
            let label = Label::of(&host.origin.name).and(&model[attachment.network].origin.name);
            netbox::ALLOCATION.at(label)
        }
    }
}

pub fn holding(model: &Model, held: &Holding) -> TfAddress {
    match held.holder {
        Holder::Gateway(subnet) => gateway(&model[subnet]),
        Holder::Managed(managed) => managed_ip(&model[managed]),
        Holder::Static(host) | Holder::Observed(host) => host_ip(&model[host], held.address.addr()),
    }
}
