use crate::rules::prelude::*;

rule! {
    /// Two devices declare the same MAC, or one device gives an interface two.
    ///
    /// NetBox takes both, and the boot service then cannot tell which device is booting. The usual cause is a
    /// copied file.
    Error "duplicate-mac"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    let declared = model.devices.iter().flat_map(|device| device.declared_macs().map(move |mac| (mac.value, (mac, device))));
    for uses in repeats(declared) {
        let devices = uses.chunk_by(|a, b| std::ptr::eq(a.1, b.1)).count();
        if devices > 1 {
            let message = format!("the MAC {} is on {devices} devices", uses[0].0.value);
            found.push(RULE.repeated(uses.iter().map(|(mac, _)| mac.span), message));
        }
    }
    for device in model.devices.iter().filter(|device| device.attachments.len() > 1) {
        let ports = device.attachments.iter().filter_map(|attachment| attachment.port.as_ref());
        for macs in repeats(ports.filter_map(|port| Some((&port.name, (&port.name, port.mac?))))) {
            if macs.iter().any(|(_, mac)| mac.value != macs[0].1.value) {
                let message = format!("the interface {} is given different MACs", quoted(macs[0].0));
                found.push(RULE.repeated(macs.iter().map(|(_, mac)| mac.span), message));
            }
        }
    }
}
