//! `netbox_ip_address`, whoever holds it.

use ipnet::IpNet;

use super::{TfFile, ignoring_custom_fields, lookups, names};
use crate::{
    base::value::{AddressRole, AddressStatus},
    hcl::{Block, Expr, TfAddress},
    model::{ManagedIp, Vrf},
};

pub struct FixedIp<'a> {
    pub address: IpNet,
    pub vrf: &'a Vrf,
    pub status: AddressStatus,
    pub role: Option<AddressRole>,
    pub dns_name: Option<&'a str>,
    pub description: Option<&'a str>,
    pub interface: Option<TfAddress>,
}

impl<'a> FixedIp<'a> {
    pub fn active(address: IpNet, vrf: &'a Vrf) -> Self {
        Self {
            address,
            vrf,
            status: AddressStatus::Active,
            role: None,
            dns_name: None,
            description: None,
            interface: None,
        }
    }

    pub fn declare(self, at: &TfAddress) -> Block {
        let block = Block::declare(at)
            .set("ip_address", Expr::text(self.address))
            .maybe("vrf_id", lookups::vrf_id(self.vrf))
            .set("status", self.status.as_str())
            .maybe("role", self.role.map(AddressRole::as_str))
            .maybe("dns_name", self.dns_name)
            .maybe("description", self.description);
        self.interface.iter().fold(block, on_interface).nest(ignoring_custom_fields(true))
    }
}

/// The pair of attributes, since with `device_interface_id` the provider misses an object detached by hand.
pub fn on_interface(block: Block, interface: &TfAddress) -> Block {
    block.set("object_type", "dcim.interface").set("interface_id", interface.id())
}

pub fn managed_file(of_one_dc: &[ManagedIp]) -> Option<TfFile> {
    let origin = &of_one_dc.first()?.origin;
    let block = |managed: &ManagedIp| {
        let (dns_name, description) = (managed.dns_name.as_deref(), managed.description.as_deref());
        let ip = FixedIp::active(*managed.address, &managed.vrf);
        FixedIp { status: managed.status, role: managed.role, dns_name, description, ..ip }
            .declare(&names::managed_ip(managed))
    };
    let blocks = of_one_dc.iter().map(block).collect();
    Some(TfFile { unit: origin.dc.clone(), name: "managed-ips.tf".into(), source: origin.path.clone(), blocks })
}
