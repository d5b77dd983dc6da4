use crate::{base::diagnostic::prelude::*, checks::plan::subnet_full, model::*, netbox::MARK_POPULATED};

rule! {
    /// A subnet's next-available addresses cannot all fit below its DHCP pool.
    ///
    /// NetBox gives out the lowest free address. Since NetBox 4.3 it skips a pool only if the pool is marked as
    /// populated, which provider 4.3.0 cannot do, so a host would get an address that Kea also leases.
    ///
    /// Give the subnet a range to draw from, clear of the pool, or use provider 5.6.0 or later:
    ///
    /// ```yaml
    /// allocate: {start: 100, stop: 199}
    /// ```
    Error in Plan "allocation-reaches-pool"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    for subnet in model.subnets.iter().filter(|subnet| !subnet_full::is_full(model, subnet, false)) {
        if let Some((pool, room)) = reached(model, subnet, false) {
            let (name, wanted) = (&subnet.origin.name, counted(subnet.allocations.len(), "next-available address"));
            let message = format!("{name} has room for {room} below its pool, and is asked for {wanted}");
            found.push(
                RULE.at(pool.range.span, message)
                    .also_each(subnet.allocations.iter().copied().skip(room as usize), "this could land in the pool")
                    .help("add `allocate: {start, stop}` clear of the pool, or use NetBox provider 5.6.0 or later"),
            );
        }
    }
}

/// The pool that allocations would run into, and how many fit below it.
pub fn reached<'m>(model: &'m Model, subnet: &'m Subnet, with_reality: bool) -> Option<(&'m Pool, u128)> {
    let settings = &model.settings;
    let is_protected = settings.supports(MARK_POPULATED.since) || !settings.dc(&subnet.origin.dc).netbox;
    // An `allocate` range that touches a pool is `overlapping-ranges`.
    if is_protected || !settings.intact || !subnet.intact || subnet.allocate.is_some() || subnet.allocations.is_empty()
    {
        return None;
    }
    let window = subnet.window();
    let pool = model.addresses.pools_in(&subnet.vrf, window).next()?;
    let below = IpRange { last: pool.range.first.max(window.first), ..window };
    let room = model.addresses.free_in(&subnet.vrf, below, with_reality);
    (subnet.allocations.len() as u128 > room).then_some((pool, room))
}
