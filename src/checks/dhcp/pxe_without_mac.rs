use crate::{base::diagnostic::prelude::*, model::*};

rule! {
    /// A device has `pxe: true`, and no MAC is known for it.
    ///
    /// The boot service finds a device by its MAC. Add `bootstrap_mac`, or run `infragen backfill` if the host is
    /// already up.
    ///
    /// Bad:
    ///
    /// ```yaml
    /// # devices/web1.yaml
    /// role: server
    /// model_hint: r640
    /// networks: {mgmt: 20}
    /// pxe: true
    /// ```
    ///
    /// Good:
    ///
    /// ```yaml
    /// # devices/web1.yaml
    /// role: server
    /// model_hint: r640
    /// networks: {mgmt: 20}
    /// pxe: true
    /// bootstrap_mac: "a4:bb:6d:00:00:20"
    /// ```
    Warning in Dhcp "pxe-without-mac"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    for host in model.hosts.iter().filter(|host| *host.pxe && host.bootstrap_mac.is_absent() && host.intact) {
        if host.interfaces.iter().all(|interface| interface.mac.is_none()) {
            let message = format!("{} boots by PXE, but no MAC is known for it", host.origin.name);
            found.push(RULE.at(host.pxe.span, message).help("add `bootstrap_mac`"));
        }
    }
}
