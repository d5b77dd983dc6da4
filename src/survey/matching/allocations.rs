//! Which of a host's addresses NetBox allocated for a network that the host joins with `""`.

use rustc_hash::FxHashMap;

use super::{preferring, settle};
use crate::{
    lower::names,
    model::{Attachment, allocation::HeldAddress},
    survey::{hosts::host_id_of, prelude::*},
};

/// By the host's type of interface, and its ID.
type AddressesByHost = FxHashMap<(&'static str, u64), Records>;

pub fn match_all(survey: &mut Survey) {
    let (view, mut addresses) = (survey.view, AddressesByHost::default());
    for address in survey.records(&ADDRESS) {
        if let Some(host) = HOST_KINDS.iter().find_map(|kind| Some((kind.object_type, host_id_of(kind, address)?))) {
            addresses.entry(host).or_default().push(address.clone());
        }
    }
    let mut attachments: Vec<_> = view.attachments().collect();
    // Of two networks on one subnet, only the primary can tell which address is its own, so it chooses first.
    attachments.sort_by_key(|(_, attachment, _)| !attachment.is_primary_ip());
    for (_, attachment, at) in attachments {
        if ALLOCATION.is(&at)
            && let Some(resource) = view.declarations.get(&at)
        {
            let found = find(survey, resource, attachment, &addresses);
            settle(survey, resource, found.unwrap_or_else(|unmatched| unmatched));
        }
    }
}

fn find(survey: &Survey, resource: &Declaration, attachment: &Attachment, all: &AddressesByHost) -> OrUnmatched<Match> {
    let host = resource.host.ok_or(Match::Missing)?;
    let (estate, matches) = (survey.view.estate, &survey.matches);
    let subnet = estate.subnet_of(attachment);
    let host_record = matches.referent(&names::host(host))?;
    let primary = host_record.id_in(if subnet.prefix.is_ipv4() { "primary_ip4" } else { "primary_ip6" });
    let vrf = matches.argument(resource, "vrf_id")?.as_u64();
    let mut unclaimed = all.get(&(host.kind.object_type, host_record.id)).cloned().unwrap_or_default();
    unclaimed.retain(|record| matches.is_unclaimed(&ADDRESS, record.id));

    let candidates = unclaimed.iter().filter(|record| record.id_in("vrf") == vrf).filter_map(|record| {
        let (role, is_primary) = (record.text("/role/value").parse().ok(), Some(record.id) == primary);
        Some((HeldAddress { address: record.address()?, role, is_primary }, record.clone()))
    });
    let mut likely = estate.allocations_among(attachment, candidates);
    if survey.purpose == Purpose::Import {
        // Provider 4.3.0 lets NetBox allocate inside a pool, where a host's own report would mean a lease.
        let is_allocated_in_pool = |record: &Record| {
            record.id_in("vrf") == vrf
                && record.text("/status/value") != "dhcp"
                && record.shown("role").is_none()
                && record.address().is_some_and(|ip| subnet.pools().iter().any(|pool| pool.contains(ip.addr())))
        };
        if likely.is_empty() {
            likely.extend(unclaimed.into_iter().filter(|record| is_allocated_in_pool(record)));
        }
        return Ok(Match::among(likely));
    }

    let interface = matches.record(&names::interface(host, &attachment.interface)).map(|interface| interface.id);
    let is_on_interface = |record: &Record| record.id_at("/assigned_object_id") == interface;
    if likely.is_empty() {
        // Someone may have given it a role or a VRF, or its subnet and pools may have changed around it.
        likely.extend(unclaimed.into_iter().filter(|record| {
            attachment.is_primary_ip() && Some(record.id) == primary
                || is_on_interface(record) && record.address().is_some_and(|ip| subnet.prefix.contains(&ip.addr()))
        }));
    }
    Ok(preferring(likely, is_on_interface).into_iter().next().map_or(Match::Missing, Match::Found))
}
