//! Addresses that the estate names, whoever holds them.

use ipnet::IpNet;

use super::{lookups, names};
use crate::{
    hcl::{Expr, TfAddress},
    model::{Host, Vrf},
    netbox::{ADDRESS, Object},
};

pub fn fixed(at: TfAddress, address: IpNet, vrf: &Vrf) -> Object {
    Object::new(&ADDRESS, at.label).set("ip_address", Expr::text(address)).maybe("vrf_id", lookups::vrf_id(vrf))
}

/// Assigns an address or a MAC to one of a host's interfaces.
pub fn on_interface(object: Object, host: &Host, interface: &str) -> Object {
    object.set("object_type", host.kind.object_type).set("interface_id", names::interface(host, interface).id())
}
