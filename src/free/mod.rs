//! What is free in an estate: prefixes, VLAN IDs, rack units and ports. It goes by the model and the last pull alone.
#![warn(clippy::disallowed_methods)]

mod ports;
mod prefixes;
mod units;
mod vlans;

pub use self::{
    ports::{PortSearch, usual_kind},
    prefixes::{Container, PrefixLength},
    units::RackSpace,
    vlans::VlanSearch,
};
// What this layer's files share, by `use super::*`.
use crate::{base::diagnostic::prelude::*, model::*};

/// What a search found.
#[derive(Debug, serde::Serialize)]
pub struct Offer<T> {
    /// Lowest first, and fewer than were asked for if there are no more.
    pub free: Vec<T>,
    /// What the search could not see, or passed over.
    pub notes: Vec<String>,
}

/// The starts of the blocks of `size` that fit in `0..end` around `taken`, lowest first.
///
/// Each starts at a multiple of `step`, and none overlaps another. The ranges of `taken` include their start only. The
/// work grows with their number and with `count`, and not with `end`.
fn blocks_around(mut taken: Vec<(u128, u128)>, end: u128, size: u128, step: u128, count: usize) -> Vec<u128> {
    taken.sort();
    let (mut starts, mut start) = (Vec::new(), 0);
    for (bottom, top) in taken.into_iter().chain([(end, end)]) {
        while starts.len() < count && start + size <= bottom.min(end) {
            starts.push(start);
            start = (start + size).next_multiple_of(step);
        }
        start = start.max(top.next_multiple_of(step));
    }
    starts
}

/// The note for what `pull` does not record. `unseen` is what NetBox may have.
fn unseen_in_netbox(model: &Model, dc: &DcId, unseen: &str) -> Option<String> {
    let has_released = model.released.iter().any(|entry| entry.dc == *dc && entry.kind == "device");
    let whose = if has_released { "other people's or released devices'" } else { "other people's" };
    model.settings.dc(dc).netbox.then(|| format!("NetBox may have {whose} {unseen}, which `pull` does not record."))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_blocks_are_those_that_a_walk_finds() {
        // Every way to take up 10 places.
        for pattern in 0..1024_u32 {
            let is_taken = |place: u128| pattern >> place & 1 == 1;
            for (size, step) in [(1, 1), (2, 1), (2, 2), (3, 2), (4, 4)] {
                let mut walked = Vec::new();
                for start in (0..=10 - size).filter(|start| start % step == 0) {
                    if !(start..start + size).any(is_taken) && walked.last().is_none_or(|last| last + size <= start) {
                        walked.push(start);
                    }
                }
                let taken = (0..10).rev().filter(|&place| is_taken(place)).map(|place| (place, place + 1)).collect();
                assert_eq!(blocks_around(taken, 10, size, step, 99), walked, "{pattern:b} {size} {step}");
            }
        }
    }

    #[test]
    fn what_is_taken_may_nest_and_overhang() {
        assert_eq!(blocks_around(vec![(0, 6), (1, 2), (8, 30), (20, 21)], 10, 1, 1, 9), [6, 7]);
        assert_eq!(blocks_around(vec![(0, 1 << 126)], 1 << 127, 1, 1, 1), [1 << 126]);
    }
}
