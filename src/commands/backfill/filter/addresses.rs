use std::net::IpAddr;

use ipnet::IpNet;
use serde_json::Value;

use crate::{base::value::is_routable, commands::backfill::facts::items};

/// An interface's routable addresses, each once, in numeric order with IPv4 first.
pub fn routable(interface: &Value) -> Vec<IpNet> {
    let mut found = Vec::new();
    for (bindings, ip, netmask) in [("bindings", "ip", "netmask"), ("bindings6", "ip6", "netmask6")] {
        if interface[bindings].is_array() {
            let lasting = items(&interface[bindings]).iter().filter(|binding| is_lasting(binding));
            found.extend(lasting.filter_map(|binding| masked(&binding["address"], &binding["netmask"])));
        } else {
            // Facter 3.0 has no bindings.
            found.extend(masked(&interface[ip], &interface[netmask]));
        }
    }
    found.retain(|address| is_routable(address.addr()));
    found.sort_by_key(|address| (address.addr(), address.prefix_len()));
    found.dedup_by_key(|address| address.addr());
    found
}

fn is_lasting(binding: &Value) -> bool {
    !items(&binding["flags"]).iter().any(|flag| flag == "temporary" || flag == "dadfailed")
}

/// Without a mask, an address is only a route's source, and often another interface's.
fn masked(address: &Value, netmask: &Value) -> Option<IpNet> {
    let without_zone = address.as_str()?.split('%').next()?;
    let (ip, netmask): (IpAddr, IpAddr) = (without_zone.parse().ok()?, netmask.as_str()?.parse().ok()?);
    let is_mask = ip.is_ipv4() == netmask.is_ipv4() && !netmask.is_unspecified();
    if is_mask { IpNet::with_netmask(ip, netmask).ok() } else { None }
}
