use crate::{base::diagnostic::prelude::*, model::*};

rule! {
    /// A subnet's next-available addresses would run into one of its `ranges`.
    ///
    /// NetBox gives out the lowest free address, and since 4.3 it does not skip such a range. Give the subnet an
    /// `allocate` range that is clear of it.
    Error in Plan "allocation-reaches-range"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    // An `allocate` range that touches another is `overlapping-ranges`.
    for subnet in model.subnets.iter().filter(|it| it.intact && it.allocate.is_none() && !model.ranges(it).is_empty()) {
        let Some(drawn) = model.addresses.drawn_from(subnet, false) else { continue };
        let has_room = |range: IpRange| model.addresses.free_in(&subnet.vrf, range, false) > 0;
        if let Some(reached) = model.ranges(subnet).iter().find(|it| it.range.overlap(drawn).is_some_and(has_room)) {
            let message =
                format!("a next-available address of {} would land in {}", subnet.origin.name, *reached.range);
            found.push(RULE.at(reached.range.span, message).help("add `allocate: {start, stop}` clear of it"));
        }
    }
}
