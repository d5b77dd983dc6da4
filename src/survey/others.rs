//! What NetBox holds that is other people's, though it stands among ours or in their way.

use std::{collections::BTreeSet, rc::Rc};

use rustc_hash::FxHashSet;

use super::{Survey, hosts::is_host};
use crate::{
    hcl::TfAddress,
    lower::names,
    model::{Subnet, in_dc},
    netbox::{ADDRESS, api::Record},
};

impl<'v> Survey<'v> {
    /// Whether a resource has matched an object that no apply of ours made, so that creating it would fail.
    pub fn is_anothers(&self, at: &TfAddress) -> bool {
        let Some((record, resource)) = self.record(at).zip(self.view.resources.get(at)) else { return false };
        if is_host(at) {
            let mut tags =
                record.fields["tags"].as_array().into_iter().flatten().filter_map(|tag| tag["name"].as_str());
            return record.fields["local_context_data"]["pxe"].is_null() && !tags.any(|tag| tag.starts_with("net:"));
        }
        if ADDRESS.is(at) && resource.host.is_some_and(|host| self.record(&names::host(host)).is_none()) {
            return true;
        }
        // A resource that is new, or has a new key, may have been applied since. Then nothing differs.
        let is_new = self.earlier.is_some() && self.before(at).is_none();
        let had_another = self
            .before(at)
            .and_then(|it| it.record())
            .is_some_and(|it| it.id != record.id && self.is_free(resource.kind, it));
        (is_new || had_another) && !self.differences(at, resource, record).is_empty()
    }

    /// The addresses in the unit's subnets that no resource has, each with the smallest subnet that holds it.
    pub fn foreign_addresses(&self) -> Vec<(&'v Subnet, &Rc<Record>)> {
        let (estate, unit) = (self.view.estate, &self.view.unit);
        let vrfs: BTreeSet<_> = in_dc(&estate.subnets, unit).iter().map(|subnet| &subnet.vrf).collect();
        let in_the_way = self.view.of_kind(&ADDRESS).filter(|(at, _)| self.is_anothers(at));
        let in_the_way: FxHashSet<_> = in_the_way.filter_map(|(at, _)| Some(self.record(at)?.id)).collect();
        let place = |record: &Record| {
            let (ip, vrf) = (
                record.address()?.addr(),
                vrfs.iter().find(|vrf| vrf.as_deref().unwrap_or_default() == record.text("/vrf/name"))?,
            );
            let is_of_another_dc =
                estate.addresses.held_in(vrf, ip.into()).iter().any(|held| estate.origin_of(held.holder).dc != *unit);
            Some(&estate[estate.addresses.subnet_holding(vrf, ip)?])
                .filter(|subnet| subnet.origin.dc == *unit && !is_of_another_dc)
        };
        let others =
            self.contents.of(&ADDRESS).iter().filter(|it| self.is_free(&ADDRESS, it) || in_the_way.contains(&it.id));
        let mut foreign: Vec<_> = others.filter_map(|record| Some((place(record)?, record))).collect();
        foreign.sort_by_key(|(subnet, record)| (&subnet.vrf, record.address().map(|it| it.addr())));
        foreign
    }
}
