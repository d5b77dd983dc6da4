//! Who holds which address of a subnet, and which are free. No step walks a prefix, so its size costs nothing.

mod claims;
mod draw;
mod host;
mod select;
mod usage;

use std::net::IpAddr;

pub use self::{
    claims::{Claim, Claims},
    draw::{detail, overview},
    host::HostAddresses,
    select::{find, only_candidate, shows_every_address},
    usage::{Kind, Usage},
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
            return Offer {
                addresses: Vec::new(),
                reason: Some(format!("{name} is a container, which holds no hosts.")),
            };
        }
        let free = self.segments.iter().filter(|segment| segment.kind == Kind::Free).map(|segment| segment.range);
        let (allocations, from_top) = (subnet.allocations.len(), self.offers_from_top());
        // RFC 2526 keeps the highest 128 addresses of an IPv6 subnet for anycast.
        let span = subnet.prefix.span();
        let reserved =
            span.nth(span.size().saturating_sub(128)).filter(|_| !subnet.prefix.is_ipv4() && span.size() > 256);
        let is_open = |ip: &IpAddr| reserved.is_none_or(|first| *ip < first);
        let addresses = match from_top {
            true => free
                .rev()
                .flat_map(|it| (0..it.size()).rev().filter_map(move |n| it.nth(n)))
                .filter(is_open)
                .take(count)
                .collect(),
            false => {
                free.flat_map(|it| (0..it.size()).filter_map(move |n| it.nth(n))).filter(is_open).take(count).collect()
            }
        };
        let reason = from_top.then(|| {
            format!(
                "Offering from the top: {name} has {} that only NetBox knows, and NetBox gives out the lowest free.",
                counted(allocations, "allocation")
            )
        });
        let kept_out =
            subnet.allocate.map(|range| format!("Keeping out of {}, where NetBox allocates.", range.short()));
        Offer { addresses, reason: reason.or(kept_out) }
    }

    fn offers_from_top(&self) -> bool {
        self.subnet.allocate.is_none() && !self.subnet.allocations.is_empty()
    }
}
