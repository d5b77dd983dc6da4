//! Tells our objects from other people's, which may stand among ours or in their way.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::{compare, prelude::*};
use crate::{
    lower::names,
    model::{Subnet, Vrf, in_dc},
};

/// What shows that an apply of ours made a host.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum HostMarks {
    /// Its local context has our keys and no others. That is proof enough where no file names the host.
    OnlyOurs,
    /// It has our `pxe` key or a network's tag. That is enough only where a file names it too.
    Partly,
    Unmarked,
}

impl HostMarks {
    pub fn of(host: &Record) -> Self {
        let context = &host.fields["local_context_data"];
        let mut keys = context.as_object().into_iter().flat_map(|context| context.keys());
        let mut tags = host.fields["tags"].as_array().into_iter().flatten().filter_map(|tag| tag["name"].as_str());
        if context["pxe"].is_boolean() && keys.all(|key| ["pxe", "provision", "hardware"].contains(&key.as_str())) {
            Self::OnlyOurs
        } else if !context["pxe"].is_null() || tags.any(|tag| tag.starts_with("net:")) {
            Self::Partly
        } else {
            Self::Unmarked
        }
    }
}

/// Whether a resource has matched an object that no apply of ours made, so that creating it would fail.
pub fn is_foreign(survey: &Survey, at: &TfAddress) -> bool {
    let matches = &survey.matches;
    let (Some(record), Some(resource)) = (matches.record(at), survey.view.declarations.get(at)) else { return false };
    if resource.is_host() && survey.view.estate.settings.annotate {
        return HostMarks::of(record) == HostMarks::Unmarked;
    }
    if ADDRESS.is(at) && resource.host.is_some_and(|host| matches.record(&names::host(host)).is_none()) {
        return true;
    }
    // A resource that is new, or has a new key, may have been applied since. Then nothing differs.
    let is_left_behind = |earlier: &Record| earlier.id != record.id && matches.is_unclaimed(resource.kind, earlier.id);
    let has_new_key = survey.earlier_record(at).is_some_and(|earlier| is_left_behind(earlier));
    (survey.is_new(at) || has_new_key) && !compare::differences(survey, resource, record).is_empty()
}

/// Other people's addresses in the unit's subnets, each with the smallest subnet that holds it.
pub fn foreign_addresses<'s>(survey: &'s Survey) -> Vec<(&'s Subnet, &'s Record)> {
    let view = survey.view;
    let vrfs: BTreeSet<_> = in_dc(&view.estate.subnets, &view.unit).iter().map(|subnet| &subnet.vrf).collect();
    let in_the_way = view.of_kind(&ADDRESS).filter(|address| is_foreign(survey, &address.at));
    let in_the_way: FxHashSet<_> = in_the_way.filter_map(|it| Some(survey.matches.record(&it.at)?.id)).collect();
    let mut foreign = Vec::new();
    for record in survey.records(&ADDRESS) {
        if (survey.matches.is_unclaimed(&ADDRESS, record.id) || in_the_way.contains(&record.id))
            && let Some(vrf) = vrfs.iter().find(|vrf| vrf.as_deref().unwrap_or_default() == record.text("/vrf/name"))
            && let Some(subnet) = own_subnet_of(view, vrf, record)
        {
            foreign.push((subnet, &**record));
        }
    }
    foreign.sort_by_key(|(subnet, record)| (&subnet.vrf, record.address().map(|it| it.addr())));
    foreign
}

/// `None` if the address, or the smallest subnet around it, belongs to another dc.
fn own_subnet_of<'v>(View { estate, unit, .. }: &'v View, vrf: &Vrf, address: &Record) -> Option<&'v Subnet> {
    let ip = address.address()?.addr();
    let subnet = &estate[estate.addresses.subnet_holding(vrf, ip)?];
    let holdings = estate.addresses.held_in(vrf, ip.into());
    let is_own = subnet.origin.dc == *unit && holdings.iter().all(|it| estate.origin_of(it.holder).dc == *unit);
    is_own.then_some(subnet)
}
