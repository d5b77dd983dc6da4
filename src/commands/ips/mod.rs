//! Who holds which address of a subnet, and which are free. No step walks a prefix, so its size costs nothing.

#![warn(clippy::disallowed_methods)]

mod claims;
mod draw;
mod host;
mod select;
mod usage;

use std::net::IpAddr;

pub use self::{
    claims::{AddressClaim, Claims},
    draw::{detail, overview},
    host::HostAddresses,
    select::{HARMLESS, find, only_candidate, shows_every_address},
    usage::{AddressUse, Usage},
};
use crate::base::{diagnostic::counted, value::PrefixStatus};

/// Addresses that are safe to write as static ones.
#[derive(Debug)]
pub struct Offer {
    /// Fewer than were asked for if there are no more.
    pub addresses: Vec<IpAddr>,
    /// Why they are not simply the lowest that are unused.
    pub reason: Option<String>,
}

impl Usage<'_> {
    pub fn offer(&self, count: usize) -> Offer {
        let (subnet, name) = (self.subnet, &self.subnet.origin.name);
        if *subnet.status == PrefixStatus::Container {
            let reason = Some(format!("{name} is a container, which holds no hosts."));
            return Offer { addresses: Vec::new(), reason };
        }
        let free = self.segments.iter().filter(|segment| segment.kind == AddressUse::Free).map(|segment| segment.range);
        let allocations = subnet.allocations.len();
        let from_top = subnet.allocate.is_none() && allocations > 0;
        // RFC 2526 keeps the highest 128 addresses of an IPv6 subnet for anycast.
        let span = subnet.prefix.span();
        let reserved = if subnet.prefix.is_ipv4() || span.size() <= 256 { None } else { span.nth(span.size() - 128) };
        let is_open = |ip: &IpAddr| reserved.is_none_or(|first| *ip < first);
        let ascending = free.flat_map(|range| (0..range.size()).filter_map(move |n| range.nth(n))).filter(is_open);
        let addresses = if from_top { ascending.rev().take(count).collect() } else { ascending.take(count).collect() };
        let reason = from_top.then(|| {
            let known = counted(allocations, "allocation");
format!("Offering from the top: {name} has {known} that only NetBox knows, and NetBox gives out the lowest free.")
        });
        let kept_out =
            subnet.allocate.map(|range| format!("Keeping out of {}, where NetBox allocates.", range.short()));
        Offer { addresses, reason: reason.or(kept_out) }
    }
}
