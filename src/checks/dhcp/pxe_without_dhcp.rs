use crate::{base::diagnostic::prelude::*, model::*};

rule! {
    /// A device has `pxe: true`, and none of its networks has DHCP.
    ///
    /// It cannot boot from the network unless a DHCP server outside this estate answers it.
    Warning in Dhcp "pxe-without-dhcp"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    let mut by_subnet = std::collections::BTreeMap::<_, Vec<_>>::new();
    for host in model.hosts.iter().filter(|host| *host.pxe && host.intact) {
        let subnets = || host.attachments.iter().map(|attachment| model.subnet_of(attachment));
        if subnets().all(|subnet| subnet.intact && subnet.dhcp.is_none()) {
            let warning = RULE
                .at(host.pxe.span, format!("{} boots by PXE, but none of its networks has DHCP", host.origin.name))
                .also_each(subnets().map(|subnet| subnet.prefix.span), "this subnet has none");
            by_subnet.entry(subnets().next().map(|subnet| subnet.origin.span)).or_default().push(warning);
        }
    }
    fold_each(by_subnet, found);
}
