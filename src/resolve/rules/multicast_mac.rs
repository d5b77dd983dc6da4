use crate::{base::diagnostic::prelude::*, model::*};

rule! {
    /// A device's MAC is a multicast or the broadcast address: its first octet is odd.
    ///
    /// No NIC has such a MAC, so the host would never be matched when it boots. It is mistyped, or it was copied from
    /// a DHCP client ID or a PXELINUX file name, which put `01` before the MAC.
    Warning in Values "multicast-mac"
}

pub fn check(host: &Host, found: &mut Vec<Diagnostic>) {
    for mac in host.declared_macs().filter(|mac| mac.is_multicast()) {
        let message = format!("{} is a multicast address, which no NIC has", mac.value);
        found.push(RULE.at(mac.span, message).help("a NIC's first octet is even; read the MAC off the host again"));
    }
}
