//! Addresses that the estate names, whoever holds them.

use ipnet::IpNet;

use super::*;

/// `dc` is the unit that declares it.
pub fn fixed(estate: &Estate, dc: &DcId, at: TfAddress, address: IpNet, vrf: &Vrf) -> Object {
    let subnet = estate.addresses.subnet_holding(vrf, address.addr()).map(|id| &estate[id]);
    let pools = subnet.filter(|subnet| subnet.origin.dc == *dc).and_then(|subnet| closed_pools(estate, subnet));
    Object::new(&ADDRESS, at.label)
        .set("ip_address", Expr::text(address))
        .maybe("vrf_id", lookups::vrf_id(vrf))
        .after(Expr::list(pools.map(Expr::from)))
}

/// What stands for a subnet's pools, if NetBox keeps addresses out of them. Few IPv6 subnets ever have a pool, so those
/// have it only with a scope.
pub fn closed_pools(estate: &Estate, subnet: &Subnet) -> Option<TfAddress> {
    (estate.settings.supports(MARK_POPULATED.since) && (subnet.prefix.is_ipv4() || subnet.dhcp.is_some()))
        .then(|| TERRAFORM_DATA.at(names::prefix(subnet).label.and("closed").and("pools")))
}

/// Assigns an address or a MAC to one of a host's interfaces.
pub fn on_interface(object: Object, host: &Host, interface: &str) -> Object {
    object.set("object_type", host.kind.object_type).set("interface_id", names::interface(host, interface).id())
}

/// Gives the address of a host on a network its interface, its DNS name and its custom fields.
pub fn attached(object: Object, estate: &Estate, lock: &Lock, host: &Host, attachment: &Attachment) -> Object {
    on_interface(object, host, &attachment.interface)
        .if_set("dns_name", &attachment.dns_name, |name| &**name)
        .custom_fields(estate, lock, &Setter::attachment(estate, host, attachment))
}
