//! Devices in service that are left without power.

use super::prelude::*;
use crate::{lower::cables::address, netbox::PortKind};

pub fn review(review: &Review, notes: &mut Notes) {
    for &(old, new) in &review.hosts.kept {
        if !cabled(new, PortKind::Power).is_empty() || !is_in_service(new) {
            continue;
        }
        let mut pulled = Vec::new();
        for (port, far) in cabled(old, PortKind::Power) {
            let Some((owner, cord)) = review.old.cable_on(old, PortKind::Power, port) else { continue };
            let resource = (old.origin.dc.clone(), address(&review.old, owner, cord));
            // A cord that is released stays plugged in.
            if review.plan.destroys(&resource) {
                pulled.push(format!("{port} to {far}"));
                notes.explained_resources.insert(resource);
            }
        }
        if !pulled.is_empty() {
            notes.dangers.push(power_lost(new, &pulled));
        }
    }
}

fn cabled(host: &Host, kind: PortKind) -> Vec<(&InterfaceName, &CableEnd)> {
    let of_kind = host.connectors.iter().filter(|port| port.kind == kind);
    of_kind.filter_map(|port| Some((&port.name, port.peer.as_ref()?))).collect()
}

pub fn is_in_service(host: &Host) -> bool {
    let idle = [DeviceStatus::Offline, DeviceStatus::Planned, DeviceStatus::Inventory, DeviceStatus::Decommissioning];
    idle.iter().all(|status| host.plain.text("status") != Some(status.as_str()))
}

fn power_lost(host: &Host, pulled: &[String]) -> Danger {
    let mut message = format!("is left with no power cord, having lost {}", some(pulled));
    let mut supplied: Vec<_> = cabled(host, PortKind::Outlet).into_iter().map(|(_, far)| &far.host).collect();
    supplied.sort();
    supplied.dedup();
    if !supplied.is_empty() {
        message += &format!("; it supplies {}", some(&supplied));
    }
    let help = "Give it another cord, or `status: offline` if it is to be switched off. \
                To keep a cord in NetBox alone, put it back and use `infragen release cable`.";
    Hazard::PowerLost.about(host, message).help(help)
}
