//! Who holds which address, across every dc. Each question is a binary search, whatever the size of a prefix.

use std::{collections::BTreeSet, net::IpAddr};

use ipnet::IpNet;
use rustc_hash::FxHashSet;

use super::*;

#[derive(Debug, Default)]
pub struct AddressPlan {
    /// Sorted, so a supernet comes just before its children.
    prefixes: Vec<(Vrf, Prefix, SubnetId)>,
    masks: BTreeSet<u8>,
    pools: Vec<Pool>,
    holdings: Vec<Holding>,
    /// The addresses that more than one host reports, in subnets that allocate.
    pub reported_twice: FxHashSet<(Vrf, IpAddr)>,
}

/// One address that is known without asking NetBox.
#[derive(Clone, Debug)]
pub struct Holding {
    pub vrf: Vrf,
    pub address: Spanned<IpNet>,
    pub holder: Holder,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Holder {
    Gateway(SubnetId),
    Managed(ManagedId),
    Static(HostId),
    /// Only reality says so.
    Observed(HostId),
}

#[derive(Clone, Debug)]
pub struct Pool {
    pub vrf: Vrf,
    pub range: Spanned<IpRange>,
    pub subnet: SubnetId,
}

impl AddressPlan {
    pub fn of(subnets: &[Subnet]) -> Self {
        let mut plan = Self::default();
        for (index, subnet) in subnets.iter().enumerate() {
            let (id, vrf) = (SubnetId(index), &subnet.vrf);
            plan.prefixes.push((vrf.clone(), subnet.prefix.value, id));
            plan.masks.insert(subnet.prefix.prefix_len());
            plan.pools.extend(subnet.pools().iter().map(|&range| Pool { vrf: vrf.clone(), range, subnet: id }));
        }
        plan.prefixes.sort();
        plan.pools.sort_by(|a, b| (&a.vrf, a.range.value).cmp(&(&b.vrf, b.range.value)));
        plan
    }

    pub fn add(&mut self, holdings: impl IntoIterator<Item = Holding>) {
        self.holdings.extend(holdings);
        self.holdings.sort_by(|a, b| (&a.vrf, a.address.addr(), a.holder).cmp(&(&b.vrf, b.address.addr(), b.holder)));
    }

    /// Sorted by VRF, then address.
    pub fn holdings(&self) -> &[Holding] {
        &self.holdings
    }

    pub fn held_in(&self, vrf: &Vrf, range: IpRange) -> &[Holding] {
        let start = self.holdings.partition_point(|held| (&held.vrf, held.address.addr()) < (vrf, range.first));
        let rest = &self.holdings[start..];
        &rest[..rest.partition_point(|held| (&held.vrf, held.address.addr()) <= (vrf, range.last))]
    }

    pub fn is_reported_twice(&self, vrf: &Vrf, ip: IpAddr) -> bool {
        self.reported_twice.contains(&(vrf.clone(), ip))
    }

    /// The DHCP pools that overlap `range`, lowest first.
    pub fn pools_in<'a>(&'a self, vrf: &'a Vrf, range: IpRange) -> impl Iterator<Item = &'a Pool> {
        let start = self.pools.partition_point(|pool| (&pool.vrf, pool.range.last) < (vrf, range.first));
        let below_end =
            self.pools[start..].iter().take_while(move |pool| pool.vrf == *vrf && pool.range.first <= range.last);
        below_end.filter(move |pool| pool.range.overlap(range).is_some())
    }

    /// The DHCP pool that holds `ip`. A host that reports such an address has it on lease.
    pub fn pool_holding<'a>(&'a self, vrf: &'a Vrf, ip: IpAddr) -> Option<&'a Pool> {
        self.pools_in(vrf, ip.into()).next()
    }

    /// The smallest subnet that holds `ip`.
    pub fn subnet_holding(&self, vrf: &Vrf, ip: IpAddr) -> Option<SubnetId> {
        self.masks.iter().rev().filter_map(|&mask| IpNet::new(ip, mask).ok()).find_map(|net| {
            let found =
                self.prefixes.binary_search_by(|(in_vrf, prefix, _)| (in_vrf, *prefix).cmp(&(vrf, Prefix::of(net))));
            Some(self.prefixes[found.ok()?].2)
        })
    }

    /// The other subnets that lie inside this one.
    pub fn children<'a>(&'a self, parent: &'a Subnet) -> impl Iterator<Item = SubnetId> {
        let start =
            self.prefixes.partition_point(|(vrf, prefix, _)| (vrf, *prefix) <= (&parent.vrf, parent.prefix.value));
        let inside =
            move |(vrf, prefix, _): &&(Vrf, Prefix, _)| *vrf == parent.vrf && parent.prefix.contains(&**prefix);
        self.prefixes[start..].iter().take_while(inside).map(|&(.., id)| id)
    }

    /// What `range` has left once pools and fixed addresses are taken out, with or without those of reality.
    pub fn free_in(&self, vrf: &Vrf, range: IpRange, with_reality: bool) -> u128 {
        let copies = self.held_in(vrf, range).chunk_by(Holding::is_same_address);
        let held = copies.filter(|copies| with_reality || !matches!(copies[0].holder, Holder::Observed(_))).count();
        let pooled = self.pools_in(vrf, range).filter_map(|pool| pool.range.overlap(range)).map(IpRange::size);
        pooled.fold(range.size(), u128::saturating_sub).saturating_sub(held as u128)
    }

    /// The addresses that a subnet's allocations are drawn from if NetBox starts empty: it gives out the lowest free.
    pub fn likely_allocated(&self, subnet: &Subnet) -> Option<IpRange> {
        self.drawn_from(subnet, true)
    }

    /// The same, with or without the addresses of reality, which push allocations further up.
    pub fn drawn_from(&self, subnet: &Subnet, with_reality: bool) -> Option<IpRange> {
        let window = subnet.window();
        let mut last = (subnet.allocations.len() as u128).checked_sub(1)?;
        let held = self.held_in(&subnet.vrf, window).iter();
        let held = held.filter(|held| with_reality || !matches!(held.holder, Holder::Observed(_)));
        let held = held.map(|held| IpRange::from(held.address.addr()));
        let mut taken: Vec<_> =
            held.chain(self.pools_in(&subnet.vrf, window).filter_map(|pool| pool.range.overlap(window))).collect();
        taken.sort();
        taken.dedup();
        for range in taken {
            if window.offset_of(range.first) <= last {
                last = last.saturating_add(range.size());
            }
        }
        Some(IpRange { last: window.nth(last).unwrap_or(window.last), ..window })
    }
}

impl Model {
    /// The file whose object holds an address.
    pub fn origin_of(&self, holder: Holder) -> &Origin {
        match holder {
            Holder::Gateway(id) => &self[id].origin,
            Holder::Managed(id) => &self[id].origin,
            Holder::Static(id) | Holder::Observed(id) => &self[id].origin,
        }
    }

    /// A holder in the operator's words.
    pub fn describe(&self, holder: Holder) -> String {
        let Origin { dc, name, .. } = self.origin_of(holder);
        match holder {
            Holder::Gateway(_) => format!("the router of {name}"),
            Holder::Managed(_) => format!("a managed address of {dc}"),
            Holder::Static(_) | Holder::Observed(_) => name.to_string(),
        }
    }

    /// The subnets that `ip` may belong to for an object that names no VRF: one for each of `vrfs` that has it.
    pub fn subnets_holding<'a>(
        &'a self,
        vrfs: impl IntoIterator<Item = &'a Vrf>,
        ip: IpAddr,
    ) -> impl Iterator<Item = &'a Subnet> {
        vrfs.into_iter().filter_map(move |vrf| Some(&self[self.addresses.subnet_holding(vrf, ip)?]))
    }
}

impl Holding {
    pub fn new(vrf: &Vrf, address: IpNet, span: Span, holder: Holder) -> Self {
        Self { vrf: vrf.clone(), address: span.holding(address), holder }
    }

    /// As NetBox judges it: within a VRF, and whatever the masks.
    pub fn is_same_address(&self, other: &Self) -> bool {
        self.address.addr() == other.address.addr() && self.vrf == other.vrf
    }
}
