use crate::{base::diagnostic::prelude::*, model::*};

rule! {
    /// Two subnets have the same prefix in the same VRF, in any dc.
    ///
    /// NetBox and Kea both refuse the second. For a subnet that spans dcs, declare it once and let the other dc's
    /// network say `subnet: region/dc/name`.
    Error in Plan "duplicate-prefix"
}

/// Keeps the first of each prefix, so that the copy's router and pool are not reported as duplicates too.
pub fn drop_copies(subnets: &mut Vec<Subnet>, found: &mut Vec<Diagnostic>) {
    let mut copies = rustc_hash::FxHashSet::default();
    for twins in repeats(subnets.iter().map(|subnet| ((&subnet.vrf, subnet.prefix.value), subnet.prefix))) {
        let message = format!("{} is the prefix of {} subnets", twins[0].value, twins.len());
        found.push(RULE.repeated(twins.iter().map(|prefix| prefix.span), message));
        copies.extend(twins[1..].iter().map(|prefix| prefix.span));
    }
    subnets.retain(|subnet| !copies.contains(&subnet.prefix.span));
}
