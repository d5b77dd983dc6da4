//! What only NetBox knows, as it was last pulled. Checks, `ips` and `next` read it; lowering never does.

use std::{net::IpAddr, ops::RangeInclusive};

use rustc_hash::FxHashMap;

use super::*;
use crate::base::source::FileId;

#[derive(Debug, Default)]
pub struct Pulled {
    /// Sorted by VRF, then address.
    addresses: Vec<PulledIp>,
    /// By the host's file and the network.
    allocations: FxHashMap<(FileId, NetworkId), IpAddr>,
    /// Sorted by VRF, then address. NetBox lets no two overlap.
    ranges: Vec<ForeignRange>,
    /// The containers that were searched for `prefixes`.
    pub containers: Vec<(Vrf, Prefix)>,
    pub prefixes: Vec<ForeignPrefix>,
    /// It lacks a dc whose VLANs were never read.
    pub vlans: BTreeMap<DcId, ForeignVlans>,
}

#[derive(Debug)]
pub struct ForeignPrefix {
    pub vrf: Vrf,
    pub prefix: Prefix,
    pub is_container: bool,
}

/// Other people's VLANs that one dc could use.
#[derive(Debug, Default)]
pub struct ForeignVlans {
    /// Each one's ID and group.
    pub ids: Vec<(u64, Option<Slug>)>,
    /// The IDs that each group permits. With no range, it permits all.
    pub groups: BTreeMap<Slug, Vec<RangeInclusive<u64>>>,
}

#[derive(Debug)]
pub struct ForeignRange {
    pub vrf: Vrf,
    pub range: IpRange,
    pub holder: Option<String>,
}

#[derive(Debug)]
pub struct PulledIp {
    pub dc: DcId,
    pub vrf: Vrf,
    pub ip: Spanned<IpAddr>,
    pub holder: PulledHolder,
}

#[derive(Debug)]
pub enum PulledHolder {
    Allocation(HostId, NetworkId),
    /// Someone else's, or an allocation that the estate no longer asks for. The text says whose, if that is known.
    Other(Option<String>),
}

impl Pulled {
    pub fn new(mut addresses: Vec<PulledIp>, mut ranges: Vec<ForeignRange>, hosts: &[Host]) -> Self {
        ranges.sort_by(|a, b| (&a.vrf, a.range).cmp(&(&b.vrf, b.range)));
        addresses.sort_by(|a, b| (&a.vrf, *a.ip).cmp(&(&b.vrf, *b.ip)));
        let allocations = addresses.iter().filter_map(|pulled| match pulled.holder {
            PulledHolder::Allocation(host, network) => Some(((hosts[host.0].origin.span.file, network), *pulled.ip)),
            PulledHolder::Other(_) => None,
        });
        Self { allocations: allocations.collect(), addresses, ranges, ..Self::default() }
    }

    pub fn all(&self) -> &[PulledIp] {
        &self.addresses
    }

    pub fn within(&self, vrf: &Vrf, range: IpRange) -> &[PulledIp] {
        let rest = &self.addresses[self.addresses.partition_point(|it| (&it.vrf, *it.ip) < (vrf, range.first))..];
        &rest[..rest.partition_point(|it| (&it.vrf, *it.ip) <= (vrf, range.last))]
    }

    /// The ranges that overlap `span`, lowest first.
    pub fn ranges_in<'p>(&'p self, vrf: &Vrf, span: IpRange) -> impl Iterator<Item = &'p ForeignRange> + use<'p> {
        let rest = &self.ranges[self.ranges.partition_point(|it| (&it.vrf, it.range.last) < (vrf, span.first))..];
        rest[..rest.partition_point(|it| (&it.vrf, it.range.first) <= (vrf, span.last))].iter()
    }

    /// The address that a host on `""` was given.
    pub fn allocation(&self, host: &Host, attachment: &Attachment) -> Option<IpAddr> {
        if attachment.is_on_subnet6 {
            return None;
        }
        self.allocations.get(&(host.origin.span.file, attachment.network)).copied()
    }
}
