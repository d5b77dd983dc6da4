use serde_json::Value;

use super::addresses;
use crate::{
    base::value::{Mac, after_numbered, placeholders::is_zeros},
    commands::backfill::{facts::entries, reality::InterfaceFacts},
};

/// Interfaces that borrow a NIC's MAC.
const STACKED: [&str; 6] = ["bond", "team", "br", "vmbr", "vlan", "lagg"];

/// Real NICs, and any other interface that has a routable address.
pub fn kept(interfaces: &Value) -> Vec<InterfaceFacts> {
    let all = entries(interfaces);
    let named_nics = all.iter().filter(|(name, facts)| could_be_nic(name, facts) && has_nic_name(name));
    let taken: Vec<Mac> = named_nics.filter_map(|(_, facts)| mac(facts)).collect();
    let describe = |&(name, facts): &(&str, &Value)| InterfaceFacts {
        name: name.to_owned(),
        mac: mac(facts),
        physical: facts["physical"].as_bool().unwrap_or_else(|| seems_real(name, facts, &taken)),
        ips: addresses::routable(facts),
    };
    all.iter().map(describe).filter(|interface| interface.physical || !interface.ips.is_empty()).collect()
}

fn mac(facts: &Value) -> Option<Mac> {
    facts["mac"].as_str()?.parse().ok()
}

/// The judgement for Facters that do not report `physical`. `taken` holds the MACs of NICs known by their names.
fn seems_real(name: &str, facts: &Value, taken: &[Mac]) -> bool {
    let has_own_mac = mac(facts).is_some_and(|mac| mac.is_vendor_assigned() && !taken.contains(&mac));
    let is_stacked = STACKED.iter().any(|prefix| name.starts_with(prefix));
    could_be_nic(name, facts) && (has_nic_name(name) || has_own_mac && !is_stacked)
}

/// It is no VLAN or alias, and has a hardware address, though on InfiniBand that is no MAC.
fn could_be_nic(name: &str, facts: &Value) -> bool {
    !name.contains(['.', ':']) && facts["mac"].as_str().is_some_and(|address| !is_zeros(address))
}

fn has_nic_name(name: &str) -> bool {
    // Ports count from 1, which tells `p2p1` from the Wi-Fi Direct interface `p2p0`.
    let port = after_numbered(name, "p").and_then(|rest| rest.strip_prefix('p'));
    ["en", "ib", "wl"].iter().any(|prefix| name.starts_with(prefix))
        || ["eth", "em"].iter().any(|prefix| after_numbered(name, prefix).is_some())
        || port.is_some_and(|port| port.starts_with(|c| matches!(c, '1'..='9')))
}
