use crate::{base::diagnostic::prelude::*, model::*};

rule! {
    /// Less than a tenth of a subnet, or of its `allocate` range, is left for new hosts.
    ///
    /// DHCP pools are left out of the count. Subnets and ranges with room for fewer than 10 hosts are never reported,
    /// since a link between two routers is always full.
    Warning in Plan "subnet-nearly-full"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    for subnet in model.subnets.iter().filter(|subnet| subnet.intact) {
        let whole = subnet.prefix.span.holding(subnet.prefix.hosts());
        let warning =
            std::iter::once((whole, "")).chain(subnet.allocate.map(|range| (range, "the `allocate` range of ")));
        found.extend(warning.into_iter().find_map(|(range, part)| {
            let pooled: u128 = subnet.pools().iter().filter_map(|pool| pool.overlap(*range)).map(IpRange::size).sum();
            let size = range.size().saturating_sub(pooled);
            // With less than nothing left, another rule speaks.
            let left =
                model.addresses.free_in(&subnet.vrf, *range, true).checked_sub(subnet.allocations.len() as u128)?;
            let message = || format!("{part}{} has {left} of {size} addresses left", subnet.origin.name);
            (size >= 10 && left < size.div_ceil(10)).then(|| RULE.at(range.span, message()))
        }));
    }
}
