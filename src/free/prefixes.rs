//! Free prefixes in a container. As in NetBox's own search, only what is in the container's VRF counts.

use std::{collections::BTreeSet, str::FromStr};

use ipnet::IpNet;

use super::*;
use crate::edit::Qualified;

/// The space to search.
pub struct Container<'m> {
    model: &'m Model,
    pub prefix: Prefix,
    pub vrf: Vrf,
    /// The smallest subnet that is it, or holds it.
    pub subnet: Option<&'m Subnet>,
}

/// `24` or `/24`.
#[derive(Clone, Copy, Debug)]
pub struct PrefixLength(u8);

impl FromStr for PrefixLength {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        match text.strip_prefix('/').unwrap_or(text).parse() {
            Ok(length @ 1..=128) => Ok(Self(length)),
            _ => Err(Invalid::not(text, "a prefix's length").help("write a number from 1 to 128, such as 24")),
        }
    }
}

impl<'m> Container<'m> {
    /// `wanted` is a subnet's name, `region/dc/name`, or any prefix. Of subnets with one name, that of `dc` is meant.
    pub fn find(model: &'m Model, wanted: &str, dc: Option<&DcId>, vrf: Option<&Title>) -> Result<Self, Invalid> {
        let address = wanted.split('/').next().unwrap_or_default();
        let is_a_name = model.subnets.iter().any(|subnet| *subnet.origin.name == *wanted);
        let (prefix, vrf) = if address.parse::<Address>().is_ok() && !is_a_name {
            let prefix = wanted.parse()?;
            (prefix, if vrf.is_some() { vrf.cloned() } else { vrf_around(model, prefix)? })
        } else {
            let subnet = wanted.parse::<Qualified>()?.or_in(dc, &model.subnets).pick(&model.subnets, "subnet")?;
            if let Some(vrf) = vrf
                && subnet.vrf.as_ref() != Some(vrf)
            {
                return Err(Invalid::new(format!("{wanted} is not in the VRF {}", quoted(vrf)))
                    .help(format!("to search its addresses in that VRF, write {}", *subnet.prefix)));
            }
            (*subnet.prefix, subnet.vrf.clone())
        };
        let around = model.subnets.iter().filter(|subnet| subnet.vrf == vrf && subnet.prefix.contains(&*prefix));
        let subnet = around.max_by_key(|subnet| subnet.prefix.prefix_len());
        if let Some(subnet) = subnet
            && subnet.is_in_use()
        {
            let Origin { dc, name, .. } = &subnet.origin;
            return Err(Invalid::new(format!("{dc}/{name} is no container: it has a router, DHCP or a network"))
                .help(format!("for a free address in it, run `infragen ips {dc}/{name} --next 1`")));
        }
        Ok(Self { model, prefix, vrf, subnet })
    }

    /// The length that is asked for, else the usual one of its family.
    pub fn length(&self, asked: Option<PrefixLength>) -> Result<u8, Invalid> {
        let length = asked.map_or(if self.prefix.is_ipv4() { 24 } else { 64 }, |asked| asked.0);
        let (own, longest) = (self.prefix.prefix_len(), self.prefix.max_prefix_len());
        if own < length && length <= longest {
            return Ok(length);
        }
        let invalid = Invalid::new(format!("{} cannot be divided into prefixes of length {length}", self.prefix));
        Err(if own < longest {
            invalid.help(format!("give a `--length` from {} to {longest}", own + 1))
        } else {
            invalid
        })
    }

    /// `length` is one that [`length`](Self::length) gave.
    pub fn offer(&self, length: u8, count: usize) -> Offer<Prefix> {
        let (span, size) = (self.prefix.span(), 1 << (self.prefix.max_prefix_len() - length));
        let taken = self.taken().into_iter().filter_map(|range| range.overlap(span));
        let taken = taken.map(|range| (span.offset_of(range.first), span.offset_of(range.last) + 1)).collect();
        let starts = blocks_around(taken, span.size(), size, size, count).into_iter();
        let free: Vec<_> =
            starts.filter_map(|start| IpNet::new(span.nth(start)?, length).ok()).map(Prefix::of).collect();
        let mut notes = Vec::new();
        if !free.is_empty() {
            notes.extend(self.in_another_vrf(&free));
            notes.extend(self.what_netbox_may_have());
        }
        Offer { free, notes }
    }

    /// All that a new prefix must keep clear of. Some of it may lie outside.
    fn taken(&self) -> Vec<IpRange> {
        let Self { model, vrf, .. } = self;
        let (span, mut taken) = (self.prefix.span(), Vec::new());
        let is_around = |prefix: Prefix| prefix.contains(&*self.prefix);
        for subnet in model.subnets.iter().filter(|subnet| subnet.vrf == *vrf) {
            if is_around(*subnet.prefix) {
                let set_aside = model.ranges(subnet).iter().map(|own| &own.range);
                taken.extend(subnet.pools().iter().chain(&subnet.allocate).chain(set_aside).map(|range| range.value));
            } else {
                taken.push(subnet.prefix.span());
            }
        }
        for foreign in model.pulled.prefixes.iter().filter(|foreign| foreign.vrf == *vrf) {
            // The record may be older than the subnet's file.
            let is_ours = self.subnet.is_some_and(|subnet| foreign.prefix.contains(&**subnet.prefix));
            if !(is_ours || foreign.is_container && is_around(foreign.prefix)) {
                taken.push(foreign.prefix.span());
            }
        }
        for entry in &model.released {
            if entry.kind == "subnet"
                && entry.within == vrf.as_deref().unwrap_or_default()
                && let Ok(prefix) = entry.known_as.parse::<Prefix>()
                && !is_around(prefix)
            {
                taken.push(prefix.span());
            }
        }
        taken.extend(model.addresses.held_in(vrf, span).iter().map(|held| IpRange::from(held.address.addr())));
        taken.extend(model.pulled.within(vrf, span).iter().map(|pulled| IpRange::from(*pulled.ip)));
        taken.extend(model.pulled.ranges_in(vrf, span).map(|foreign| foreign.range));
        taken
    }

    /// NetBox shows the prefixes of every VRF under a global container, so people may take those for its own.
    fn in_another_vrf(&self, free: &[Prefix]) -> Option<String> {
        if self.vrf.is_some() {
            return None;
        }
        for subnet in self.model.subnets.iter().filter(|subnet| self.prefix.contains(&**subnet.prefix)) {
            let span = subnet.prefix.span();
            if let Some(vrf) = &subnet.vrf
                && let Some(offered) = free.get(free.partition_point(|prefix| prefix.span().last < span.first))
                && offered.span().overlap(span).is_some()
            {
                let (Origin { dc, name, .. }, vrf) = (&subnet.origin, quoted(vrf));
                return Some(format!(
                    "{offered} is free in the global table, and overlaps {dc}/{name} in the VRF {vrf}."
                ));
            }
        }
        None
    }

    fn what_netbox_may_have(&self) -> Option<String> {
        let Self { model, prefix, .. } = self;
        let uses_netbox = |dc: &DcId| model.settings.dc(dc).netbox;
        if !self.subnet.map_or_else(|| model.dcs.iter().any(uses_netbox), |subnet| uses_netbox(&subnet.origin.dc)) {
            return None;
        }
        let holds_it = |vrf: &Vrf, outer: &Prefix| *vrf == self.vrf && outer.contains(&**prefix);
        if model.pulled.containers.iter().any(|(vrf, outer)| holds_it(vrf, outer)) {
            // A dc is released as one entry, which does not list its subnets.
            let has_released_dc = model.released.iter().any(|entry| entry.kind == WHOLE_DC);
            let whose = if has_released_dc { "Other people's and released dcs'" } else { "Other people's" };
            return Some(format!("{whose} prefixes are counted as of the last `infragen pull`."));
        }
        let mut containers = model.subnets.iter().filter(|subnet| *subnet.status == PrefixStatus::Container);
        let remedy = if containers.any(|subnet| holds_it(&subnet.vrf, &subnet.prefix)) {
            "`infragen pull` records them"
        } else {
            "`infragen pull` records those in a subnet with `status: container`"
        };
        Some(format!("NetBox may have other people's prefixes in {prefix}, which are not counted. {remedy}."))
    }
}

/// The VRF that a bare prefix is meant in: that of the subnets around it, and the global table where that is one.
fn vrf_around(model: &Model, prefix: Prefix) -> Result<Vrf, Invalid> {
    let around = model.subnets.iter().filter(|subnet| subnet.prefix.contains(&*prefix));
    let vrfs: BTreeSet<_> = around.map(|subnet| &subnet.vrf).collect();
    match vrfs.first() {
        Some(Some(_)) if vrfs.len() > 1 => {
            let names: Vec<_> = vrfs.into_iter().flatten().map(|vrf| quoted(vrf)).collect();
            Err(Invalid::new(format!("{prefix} is in several VRFs"))
                .help(format!("name one with `--vrf`: {}", names.join(", "))))
        }
        first => Ok(first.and_then(|&vrf| vrf.clone())),
    }
}
