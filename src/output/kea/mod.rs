//! Kea's files. Each holds members for the `Dhcp4` or the `Dhcp6` map of the server's own configuration.

mod dhcp4;
mod dhcp6;
mod print;

use std::net::IpAddr;

use serde_json::{Value, json};

use super::{File, header};
use crate::{
    base::value::DcId,
    kea::KeaMode,
    model::{ClientId, Dhcp, Estate, Reservation, Subnet, SubnetId, Unreserved, in_dc},
};

pub const NAME4: &str = "kea-dhcp4.conf";
pub const NAME6: &str = "kea-dhcp6.conf";

struct Scope<'e> {
    subnet: &'e Subnet,
    dhcp: &'e Dhcp,
    hosts: &'e [Reservation<'e>],
}

/// A dc with no scope has DHCPv4's file too, since its server includes it. Few run DHCPv6, so that file needs a scope.
pub fn files(estate: &Estate) -> Vec<File> {
    let reservations = estate.reservations();
    let mut files = Vec::new();
    for dc in estate.dcs.iter().filter(|dc| estate.settings.dc(dc).kea == KeaMode::File) {
        let (mut scopes4, mut scopes6) = (Vec::new(), Vec::new());
        for (index, subnet) in estate.subnets.iter().enumerate().filter(|(_, subnet)| subnet.origin.dc == *dc) {
            let Some(dhcp) = &subnet.dhcp else { continue };
            let hosts = reservations.get(&SubnetId(index)).map_or(&[][..], Vec::as_slice);
            let scopes = if subnet.prefix.is_ipv4() { &mut scopes4 } else { &mut scopes6 };
            scopes.push(Scope { subnet, dhcp, hosts });
        }
        files.push(file(estate, dc, (NAME4, "Dhcp4"), &scopes4, &dhcp4::members(estate, dc, &scopes4)));
        if !scopes6.is_empty() {
            files.push(file(estate, dc, (NAME6, "Dhcp6"), &scopes6, &dhcp6::members(estate, &scopes6)));
        }
    }
    files
}

/// Whether a dc that has Kea's files has DHCPv6's.
pub fn has_dhcp6(estate: &Estate, dc: &DcId) -> bool {
    in_dc(&estate.subnets, dc).iter().any(|subnet| subnet.dhcp.is_some() && !subnet.prefix.is_ipv4())
}

fn file(estate: &Estate, dc: &DcId, (name, map): (&str, &str), scopes: &[Scope], members: &Value) -> File {
    let mut text = header::line(&format!("config/{dc}"));
    text += &format!("\n# Include it as the last item of the \"{map}\" map in your server's configuration.\n");
    for Scope { subnet, dhcp, hosts } in scopes {
        if !subnet.prefix.is_ipv4() && dhcp.interface.is_none() {
            text +=
                &format!("# {} has no `interface`, so it serves only clients behind a relay.\n", subnet.origin.name);
        }
        for it in hosts.iter().filter(|it| matches!(it.reserved, Err(Unreserved::NotPulled))) {
            let Some(attachment) = it.attachment else { continue };
            let (host, network) = (&it.host.origin.name, &estate[attachment.network].origin.name);
            text += &format!("# {host} is reserved on {network} once `infragen pull` has recorded its address.\n");
        }
    }
    File { path: format!("generated/{dc}/{name}"), text: format!("{text}\n{}\n", print::members(members)) }
}

fn reservation(it: &Reservation) -> Option<Value> {
    let (client, ip) = it.reserved.as_ref().ok()?;
    let mut entry = pruned(json!({"hostname": it.hostname()}));
    match client {
        ClientId::Mac(mac) => entry["hw-address"] = json!(mac),
        ClientId::Duid(duid) => entry["duid"] = json!(duid),
    }
    match ip {
        IpAddr::V4(ip) => entry["ip-address"] = json!(ip),
        IpAddr::V6(ip) => entry["ip-addresses"] = json!([ip]),
    }
    Some(entry)
}

/// Without the members that say nothing, so that the server's own defaults hold.
fn pruned(mut map: Value) -> Value {
    if let Value::Object(members) = &mut map {
        members.retain(|_, value| ![json!(null), json!(false), json!(""), json!([])].contains(value));
    }
    map
}
