use crate::rules::prelude::*;

rule! {
    /// A device has `pxe: true`, and no MAC is known for it.
    ///
    /// The boot service finds a device by its MAC. Add `bootstrap_mac`, or run `infragen backfill` if the host is
    /// already up.
    Warning "pxe-without-mac"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    for device in model.devices.iter().filter(|device| *device.pxe && device.bootstrap_mac.is_absent() && device.intact) {
        if device.interfaces.iter().all(|interface| interface.mac.is_none()) {
            let message = format!("{} boots by PXE, but no MAC is known for it", device.origin.name);
            found.push(RULE.at(device.pxe.span, message).help("add `bootstrap_mac`"));
        }
    }
}
