//! The addresses that Kea keeps for the estate's hosts.

use std::{collections::BTreeMap, net::IpAddr};

use rustc_hash::FxHashMap;

use crate::{
    base::{
        order::{Gather, Order},
        value::{KeaMode, Mac},
    },
    model::{Attachment, Host, Model, Rank, SubnetId},
};

/// A host's place on a subnet that has `reservations`.
pub struct Reservation<'m> {
    pub host: &'m Host,
    pub attachment: &'m Attachment,
    pub reserved: Result<(Mac, IpAddr), Unreserved<'m>>,
}

pub enum Unreserved<'m> {
    NoMac,
    /// Only NetBox knows the address.
    NotPulled,
    /// An allocation that stayed behind when its subnet was renumbered.
    Outside(IpAddr),
    /// Kea takes a MAC and an address once in a subnet, and this other one has either.
    Taken(&'m Host, &'m Attachment),
}

impl Model {
    /// By subnet, in the order of the hosts. An anycast address is no one host's, so it has none.
    pub fn reservations(&self) -> BTreeMap<SubnetId, Vec<Reservation<'_>>> {
        let reserves = |index: &usize| {
            let subnet = &self.subnets[*index];
            self.settings.dc(&subnet.origin.dc).kea == KeaMode::File
                && subnet.dhcp.as_ref().is_some_and(|dhcp| dhcp.reservations.is_some())
        };
        let mut all: BTreeMap<_, _> =
            (0..self.subnets.len()).filter(reserves).map(|it| (SubnetId(it), Vec::new())).gather();
        for host in if all.is_empty() { &[] } else { &self.hosts[..] } {
            for attachment in host.attachments.iter().filter(|attachment| !attachment.anycast) {
                if let Some(list) = all.get_mut(&self[attachment.network].subnet) {
                    list.push(Reservation { host, attachment, reserved: self.wanted(host, attachment) });
                }
            }
        }
        all.values_mut().for_each(|list| settle(list));
        all
    }

    fn wanted(&self, host: &Host, attachment: &Attachment) -> Result<(Mac, IpAddr), Unreserved<'_>> {
        let named = |name: &str| host.interfaces.iter().find(|interface| *interface.name == *name);
        // A VLAN's interface asks with its parent's MAC. The bound is for a circle of parents, which is an error.
        let upwards =
            std::iter::successors(named(&attachment.interface), |it| named(&it.spec.as_ref()?.parent.get()?.0));
        let mac = upwards.take(host.interfaces.len()).find_map(|interface| interface.mac).ok_or(Unreserved::NoMac)?;
        let fixed = attachment.address.fixed().map(|address| address.addr());
        let ip = fixed.or_else(|| self.pulled.allocation(host, attachment)).ok_or(Unreserved::NotPulled)?;
        if self.subnet_of(attachment).prefix.contains(&ip) { Ok((mac, ip)) } else { Err(Unreserved::Outside(ip)) }
    }
}

/// Leaves each MAC and address to one: a MAC that people wrote comes before a reported one, and then a primary address.
fn settle(list: &mut [Reservation]) {
    let mut in_turn: Vec<_> = list.iter_mut().collect();
    in_turn.order_by_cached_key(|it| {
        let is_declared = |(mac, _): &(Mac, _)| it.host.declared_macs().any(|declared| *declared == *mac);
        (!it.reserved.as_ref().is_ok_and(is_declared), it.attachment.rank != Rank::Primary)
    });
    let (mut macs, mut ips) = (FxHashMap::default(), FxHashMap::default());
    for it in in_turn {
        let Ok((mac, ip)) = it.reserved else { continue };
        if let Some(&(host, attachment)) = macs.get(&mac).or(ips.get(&ip)) {
            it.reserved = Err(Unreserved::Taken(host, attachment));
        } else {
            macs.insert(mac, (it.host, it.attachment));
            ips.insert(ip, (it.host, it.attachment));
        }
    }
}
