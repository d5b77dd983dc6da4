use crate::{base::diagnostic::prelude::*, model::*};

rule! {
    /// A device has `pxe: true`, and none of its networks has DHCP.
    ///
    /// It cannot boot from the network unless a DHCP server outside this estate answers it. An IPv6 scope counts only
    /// if it has a `boot_url`.
    Warning in Dhcp "pxe-without-dhcp"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    let mut by_subnet = std::collections::BTreeMap::<_, Vec<_>>::new();
    for host in model.hosts.iter().filter(|host| *host.pxe && host.intact) {
        let subnets = || host.attachments.iter().map(|attachment| model.subnet_of(attachment));
        if subnets().all(|subnet| subnet.intact && !subnet.serves_pxe()) {
            let scopes: Vec<_> = subnets().filter_map(|subnet| subnet.dhcp.as_ref()).map(|dhcp| dhcp.span).collect();
            let lacking = if scopes.is_empty() { "DHCP" } else { "DHCPv4 or a `boot_url`" };
            let bare = subnets().filter(|subnet| subnet.dhcp.is_none());
            let warning = RULE
                .at(host.pxe.span, format!("{} boots by PXE, but none of its networks has {lacking}", host.origin.name))
                .also_each(bare.map(|subnet| subnet.prefix.span), "this subnet has none")
                .also_each(scopes, "this scope has no `boot_url`");
            by_subnet.entry(subnets().next().map(|subnet| subnet.origin.span)).or_default().push(warning);
        }
    }
    fold_each(by_subnet, found);
}
