use crate::{base::diagnostic::prelude::*, load::documents::*};

rule! {
    /// A subnet's `router`, or an end of one of its ranges, is written with another mask than the subnet's.
    ///
    /// The subnet's mask is the one that counts. If the other is right, mend `prefix`; if not, leave it out.
    Warning in Values "ignored-mask"
}

pub fn check(file: &SubnetFile, found: &mut Vec<Diagnostic>) {
    let Some(prefix) = file.prefix.given() else { return };
    let dhcp = file.dhcp.get();
    let pools = dhcp.into_iter().flat_map(|dhcp| dhcp.pools.items()).map(|pool| &pool.value);
    let ends = pools.chain(file.allocate.get()).flat_map(|RangeBlock { start, stop, .. }| [start, stop]);
    let short_form = dhcp.into_iter().flat_map(|dhcp| [&dhcp.start, &dhcp.stop]);
    for number in [&file.router].into_iter().chain(short_form).chain(ends).filter_map(|field| field.given()) {
        let right = prefix.prefix_len();
        if let HostNumber::Address(Address { ip, mask: Some(mask) }) = number.value
            && mask != right
            && prefix.contains(&ip)
        {
            let message = format!("{ip} has the mask /{mask}, but its subnet is a /{right}");
            found.push(RULE.at(number.span, message).also(prefix.span, "the subnet").help(format!("write `{ip}`")));
        }
    }
}
