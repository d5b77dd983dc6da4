//! Which of NetBox's addresses a host on `""` was given.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{
    Purpose, Survey, Verdict,
    hosts::{HOST_KINDS, holder},
    matching::{Judged, one_of, preferring},
};
use crate::{
    hcl::TfAddress,
    lower::names,
    model::{Attachment, Host, allocation::Candidate},
    netbox::{
        ADDRESS, ALLOCATION,
        api::{Record, Records},
    },
};

impl Survey<'_> {
    pub(super) fn match_allocations(&mut self) {
        let (view, contents) = (self.view, self.contents.clone());
        let mut held = FxHashMap::<_, Records>::default();
        for address in contents.of(&ADDRESS) {
            let host = HOST_KINDS.iter().find_map(|kind| Some((kind.object_type, holder(kind, address)?)));
            held.entry(host).or_default().push(address.clone());
        }
        let mut requests: Vec<_> = (view.hosts().flat_map(|host| host.attachments.iter().map(move |own| (host, own))))
            .map(|(host, own)| (host, own, names::attachment(view.estate, host, own)))
            .filter(|(.., at)| ALLOCATION.is(at) && view.resources.contains_key(at))
            .collect();
        // Of two networks on one subnet, the primary can tell which address is its own.
        requests.sort_by_key(|(_, own, _)| !own.is_primary_ip());
        for (host, own, at) in requests {
            let verdict = self.parent(&names::host(host)).and_then(|record| {
                let held = held.get(&Some((host.kind.object_type, record.id)));
                self.allocation(host, own, &at, record, held.map_or(&[], Vec::as_slice))
            });
            self.settle(&ALLOCATION, &at, verdict.unwrap_or_else(|of_parent| of_parent));
        }
    }

    fn allocation(
        &self,
        host: &Host,
        own: &Attachment,
        at: &TfAddress,
        machine: &Record,
        held: &[Rc<Record>],
    ) -> Judged<Verdict> {
        let (estate, block) = (self.view.estate, &self.view.resources[at].block);
        let subnet = estate.subnet_of(own);
        let vrf = block.referent("vrf_id").map(|vrf| self.parent(vrf)).transpose()?.map(|vrf| vrf.id);
        let primary = machine.id_at(if subnet.prefix.is_ipv4() { "/primary_ip4/id" } else { "/primary_ip6/id" });
        let free = || held.iter().filter(|record| self.is_free(&ADDRESS, record));
        let candidate = |record: &Rc<Record>| {
            let (role, is_primary) = (record.text("/role/value").parse().ok(), Some(record.id) == primary);
            Some((Candidate { address: record.address()?, role, is_primary }, record.clone()))
        };
        let likely =
            estate.allocations_among(own, free().filter(|it| it.id_at("/vrf/id") == vrf).filter_map(candidate));
        if self.purpose == Purpose::Import {
            // Provider 4.3.0 lets NetBox allocate inside a pool, where a host's own report would mean a lease.
            let is_pooled = |record: &&Rc<Record>| {
                let is_own = record.id_at("/vrf/id") == vrf
                    && record.text("/status/value") != "dhcp"
                    && record.shown("role").is_none();
                is_own && record.address().is_some_and(|ip| subnet.pools().iter().any(|pool| pool.contains(ip.addr())))
            };
            return Ok(one_of(if likely.is_empty() { free().filter(is_pooled).cloned().collect() } else { likely }));
        }

        // Someone may have given it a role or a VRF, or its subnet and pools may have changed around it.
        let interface = self.record(&names::interface(host, &own.interface)).map(|interface| interface.id);
        let is_in_place = |record: &Record| record.id_at("/assigned_object_id") == interface;
        let may_be = |record: &&Rc<Record>| {
            own.is_primary_ip() && Some(record.id) == primary
                || is_in_place(record) && record.address().is_some_and(|ip| subnet.prefix.contains(&ip.addr()))
        };
        let likely = if likely.is_empty() { free().filter(may_be).cloned().collect() } else { likely };
        Ok(preferring(likely, is_in_place).into_iter().next().map_or(Verdict::Missing, Verdict::Matched))
    }
}
