//! A subnet cut into runs of addresses that are alike.

use serde::Serialize;
use serde_json::{Value, json};

use super::{AddressClaim, Claims};
use crate::{
    base::value::IpRange,
    model::{ForeignRange, Model, SetAside, Subnet, SubnetId},
};

/// What an address is. Where it is several things, the first of these counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum AddressUse {
    /// Intent gives it twice, or to one host while another reports it.
    Conflict,
    Gateway,
    Static,
    Managed,
    Allocated,
    Reported,
    /// Someone else has it in NetBox.
    Foreign,
    /// A file names it as a gateway or a server, and nothing holds it.
    Named,
    /// It belongs to a smaller subnet.
    Subnet,
    /// It lies in one of a subnet's `ranges`.
    Range,
    /// It lies in a range that someone else has in NetBox.
    ForeignRange,
    Pool,
    /// Where the allocations lie if none was ever freed.
    LikelyAllocated,
    AllocateRange,
    Free,
}

#[derive(Clone, Copy, Debug)]
pub struct Segment {
    pub range: IpRange,
    pub kind: AddressUse,
}

pub struct Usage<'m> {
    pub subnet: &'m Subnet,
    pub claims: &'m [AddressClaim],
    /// The subnets directly inside it.
    pub children: Vec<&'m Subnet>,
    /// Its `ranges`, and those of the subnets around it that reach into it. Lowest first.
    pub set_aside: Vec<&'m SetAside>,
    pub foreign_ranges: Vec<&'m ForeignRange>,
    /// They cover the addresses that hosts can hold, lowest first.
    pub segments: Vec<Segment>,
}

/// How many addresses are of each use. The other four add up to `size`.
#[derive(Clone, Copy, Debug)]
pub struct Counts {
    pub size: u128,
    /// Allocations count, wherever they lie.
    pub used: u128,
    pub pool: u128,
    pub in_subnets: u128,
    pub free: u128,
}

impl<'m> Usage<'m> {
    pub fn of(model: &'m Model, claims: &'m Claims, id: SubnetId) -> Self {
        let (subnet, claims, plan) = (&model[id], claims.of_subnet(id), &model.addresses);
        let hosts = subnet.prefix.hosts();
        let mut children: Vec<_> = plan.children(subnet).map(|child| &model[child]).collect();
        children.dedup_by(|inner, outer| outer.prefix.contains(&**inner.prefix));

        let held = claims.chunk_by(|a, b| a.address == b.address).filter_map(|rivals| {
            let first = &rivals[0];
            let is_contested = first.kind < AddressUse::Reported && rivals.len() > 1;
            let kind = if is_contested { AddressUse::Conflict } else { first.kind };
            Some(Segment { range: first.address?.into(), kind })
        });
        let all = |kind, ranges: Vec<IpRange>| ranges.into_iter().map(|range| Segment { range, kind }).collect();
        let foreign_ranges: Vec<_> = model.pulled.ranges_in(&subnet.vrf, hosts).collect();
        let around = model.subnets.iter().filter(|it| it.prefix.contains(&**subnet.prefix) && it.vrf == subnet.vrf);
        let mut set_aside: Vec<_> =
            around.flat_map(|it| model.ranges(it)).filter(|it| it.range.overlap(hosts).is_some()).collect();
        set_aside.sort_by_key(|it| it.range.value);
        let layers: [Vec<_>; 7] = [
            held.collect(),
            all(AddressUse::Subnet, children.iter().map(|child| child.prefix.span()).collect()),
            all(AddressUse::Pool, plan.pools_in(&subnet.vrf, hosts).map(|pool| *pool.range).collect()),
            all(AddressUse::Range, set_aside.iter().map(|it| it.range.value).collect()),
            all(AddressUse::ForeignRange, foreign_ranges.iter().map(|it| it.range).collect()),
            all(AddressUse::LikelyAllocated, plan.likely_allocated(subnet).into_iter().collect()),
            all(AddressUse::AllocateRange, subnet.allocate.iter().map(|range| range.value).collect()),
        ];
        let segments =
            layers.iter().fold(vec![Segment { range: hosts, kind: AddressUse::Free }], |done, it| fill(done, it));
        Self { subnet, claims, children, set_aside, foreign_ranges, segments }
    }

    pub fn counts(&self) -> Counts {
        let total = |wanted: &dyn Fn(AddressUse) -> bool| {
            self.segments.iter().filter(|it| wanted(it.kind)).map(|it| it.range.size()).sum::<u128>()
        };
        let (pool, in_subnets) = (total(&|kind| kind == AddressUse::Pool), total(&|kind| kind == AddressUse::Subnet));
        let unlocated = self.claims.iter().filter(|claim| claim.address.is_none()).count() as u128;
        let (size, free) =
            (self.subnet.prefix.hosts().size(), total(&|kind| kind > AddressUse::Pool).saturating_sub(unlocated));
        Counts { size, used: size - pool - in_subnets - free, pool, in_subnets, free }
    }

    /// With `in_full`, its holders and ranges too.
    pub fn json(&self, in_full: bool) -> Value {
        let (subnet, Counts { size, used, pool, in_subnets, free }) = (self.subnet, self.counts());
        // Above 2^53 most readers of JSON round to a float anyway.
        let number = |count: u128| u64::try_from(count).map_or(json!(count as f64), Value::from);
        let mut json = json!({
            "dc": subnet.origin.dc.to_string(),
            "name": subnet.origin.name,
            "prefix": subnet.prefix.to_string(),
            "vrf": subnet.vrf,
            "size": number(size),
            "used": number(used),
            "pool": number(pool),
            "in_subnets": number(in_subnets),
            "free": number(free),
        });
        if in_full {
            let ranges = self.segments.iter().filter(|segment| segment.kind >= AddressUse::Subnet);
            json["holders"] = json!(self.claims);
            json["ranges"] =
                ranges.map(|it| json!({"first": it.range.first, "last": it.range.last, "kind": it.kind})).collect();
        }
        json
    }
}

/// Lays sorted segments over what is still free.
fn fill(segments: Vec<Segment>, layer: &[Segment]) -> Vec<Segment> {
    let mut filled = Vec::with_capacity(segments.len() + 2 * layer.len());
    for segment in segments {
        let mut rest = Some(segment.range);
        let ahead = &layer[layer.partition_point(|it| it.range.last < segment.range.first)..];
        let is_free = segment.kind == AddressUse::Free;
        for over in ahead.iter().take_while(|it| is_free && it.range.first <= segment.range.last) {
            let Some((free, part)) = rest.and_then(|free| Some((free, free.overlap(over.range)?))) else { continue };
            let below = free.offset_of(part.first).checked_sub(1).and_then(|offset| free.nth(offset));
            filled.extend(below.map(|last| Segment { range: IpRange { last, ..free }, ..segment }));
            filled.push(Segment { range: part, ..*over });
            rest = free.nth(free.offset_of(part.last) + 1).map(|first| IpRange { first, ..free });
        }
        filled.extend(rest.map(|range| Segment { range, ..segment }));
    }
    filled
}
