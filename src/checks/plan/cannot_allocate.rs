use crate::{base::diagnostic::prelude::*, load::Plain, model::*};

rule! {
    /// A device asks for the next available address where none can safely be given.
    ///
    /// - The subnet is another dc's. That dc's unit orders its allocations, so a stretched subnet takes static
    ///   addresses only.
    /// - The dc has `netbox: false`, and only NetBox allocates.
    /// - Another subnet lies inside this one. NetBox would allocate from within it too; an `allocate` range that is
    ///   clear of it prevents that.
    /// - The subnet has `is_pool: true`. NetBox would allocate its network address, and then refuse to put that on an
    ///   interface. An `allocate` range prevents that too.
    Error in Plan "cannot-allocate"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    for host in &model.hosts {
        for attachment in host.attachments.iter().filter(|own| *own.address == Assignment::NextAvailable) {
            let (dc, home) = (&host.origin.dc, &model.subnet_of(attachment).origin);
            let why = if home.dc != *dc {
                format!("{} belongs to {}, so it gives {dc} static addresses only", home.name, home.dc)
            } else if !model.settings.dc(dc).netbox {
                format!("{dc} does not use NetBox, so nothing can allocate an address")
            } else {
                continue;
            };
            let help = "write an address; `infragen ips --next 1` offers one";
            found.push(RULE.at(attachment.address.span, why).help(help));
        }
    }
    for subnet in model.subnets.iter().filter(|subnet| subnet.intact && *subnet.status != PrefixStatus::Container) {
        let Some(&request) = subnet.allocations.first() else { continue };
        if let Some(Spanned { value: Plain::Bool(true), span }) = subnet.plain.get("is_pool")
            && subnet.allocate.is_none()
            && !assignable(**subnet.prefix)
        {
            let message = format!("NetBox would allocate {}, which no host can use", subnet.prefix.addr());
            let mistake = RULE.at(*span, message).also(request, "an address is asked for here");
            found.push(mistake.help("give the subnet an `allocate` range"));
        }
        let mut children = model.addresses.children(subnet).map(|child| &model[child]);
        if let Some(child) = children.find(|child| child.prefix.span().overlap(subnet.window()).is_some()) {
            let message =
                format!("an address allocated from {} could lie in {}", subnet.origin.name, child.origin.name);
            found.push(
                RULE.at(subnet.allocate.map_or(subnet.prefix.span, |range| range.span), message)
                    .also(child.prefix.span, "this subnet is inside it")
                    .also(request, "an address is asked for here")
                    .help("give the outer subnet an `allocate` range that is clear of the inner one"),
            );
        }
    }
}
