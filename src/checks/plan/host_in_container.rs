use crate::{base::diagnostic::prelude::*, model::*};

rule! {
    /// A subnet with `status: container` has devices or DHCP.
    ///
    /// A container only groups other subnets. Point the network at one of those, or change the status.
    Error in Plan "host-in-container"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    let is_container = |subnet: &Subnet| *subnet.status == PrefixStatus::Container;
    let mut hosts = std::collections::BTreeMap::<_, Vec<_>>::new();
    for attachment in model.hosts.iter().flat_map(|host| &host.attachments) {
        if is_container(model.subnet_of(attachment)) {
            hosts.entry(attachment.subnet).or_default().push(attachment.address.span);
        }
    }
    for (index, subnet) in model.subnets.iter().enumerate().filter(|(_, subnet)| is_container(subnet)) {
        let diagnostic = RULE
            .at(subnet.status.span, format!("{} is a container, so it cannot have hosts", subnet.origin.name))
            .also_each(subnet.dhcp.iter().map(|dhcp| dhcp.span), "but it has DHCP")
            .also_each(hosts.remove(&SubnetId(index)).unwrap_or_default(), "but this address is in it");
        if !diagnostic.related.is_empty() {
            found.push(diagnostic);
        }
    }
}
