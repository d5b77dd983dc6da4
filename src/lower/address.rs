//! Addresses that the estate names, whoever holds them.

use ipnet::IpNet;

use super::{TfFile, lookups, names};
use crate::{
    base::value::AddressRole,
    hcl::{Expr, TfAddress},
    model::{Estate, Host, ManagedIp, Vrf},
    netbox::{ADDRESS, Object},
};

pub fn fixed(at: TfAddress, address: IpNet, vrf: &Vrf) -> Object {
    Object::new(&ADDRESS, at.label).set("ip_address", Expr::text(address)).maybe("vrf_id", lookups::vrf_id(vrf))
}

/// Assigns an address or a MAC to one of a host's interfaces.
pub fn on_interface(object: Object, host: &Host, interface: &str) -> Object {
    object.set("object_type", host.kind.object_type).set("interface_id", names::interface(host, interface).id())
}

pub fn managed_file(estate: &Estate, of_one_dc: &[ManagedIp]) -> Option<TfFile> {
    let origin = &of_one_dc.first()?.origin;
    let block = |managed: &ManagedIp| {
        fixed(names::managed_ip(managed), *managed.address, &managed.vrf)
            .set("status", managed.status.as_str())
            .maybe("role", managed.role.map(AddressRole::as_str))
            .maybe("dns_name", managed.dns_name.as_deref())
            .maybe("description", managed.description.as_deref())
            .into_block(estate.settings.netbox.version)
    };
    let blocks = of_one_dc.iter().map(block).collect();
    Some(TfFile { unit: origin.dc.clone(), name: "managed-ips.tf".into(), source: origin.path.clone(), blocks })
}
