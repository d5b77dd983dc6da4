use crate::rules::prelude::*;

rule! {
    /// A device has `pxe: true`, and none of its networks has DHCP.
    ///
    /// It cannot boot from the network unless a DHCP server outside this estate answers it.
    Warning "pxe-without-dhcp"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    let mut by_subnet = std::collections::BTreeMap::<_, Vec<_>>::new();
    for device in model.devices.iter().filter(|device| *device.pxe && device.intact) {
        let subnets = || device.attachments.iter().map(|attachment| model.subnet_of(attachment));
        if subnets().all(|subnet| subnet.intact && subnet.dhcp.is_none()) {
            let warning = RULE
                .at(device.pxe.span, format!("{} boots by PXE, but none of its networks has DHCP", device.origin.name))
                .also_each(subnets().map(|subnet| subnet.prefix.span), "this subnet has none");
            by_subnet.entry(subnets().next().map(|subnet| subnet.origin.span)).or_default().push(warning);
        }
    }
    by_subnet.into_values().for_each(|alike| fold(alike, found));
}
