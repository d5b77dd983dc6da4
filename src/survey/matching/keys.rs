//! Matches resources by the natural keys in their kind's row.

use std::{collections::BTreeMap, iter::successors};

use rustc_hash::FxHashMap;

use super::{addresses, preferring, settle, stacks, vlans};
use crate::{
    model::Host,
    survey::{hosts::CLUSTER_ID, netbox_names, ownership::HostMarks, prelude::*},
};

pub fn match_kind(survey: &mut Survey, kind: &'static Kind) {
    // A key may refer to a parent of the same kind, which must be matched first.
    let (view, mut by_depth) = (survey.view, BTreeMap::<_, Vec<_>>::new());
    for resource in view.resources_of(kind) {
        let lineage = successors(Some(resource), |child| view.identifiers(child).find(|it| it.kind == kind));
        by_depth.entry(lineage.take(view.declarations.len()).count()).or_default().push(resource);
    }
    if by_depth.is_empty() {
        return;
    }
    let indexes: Vec<_> = kind.keys.iter().map(|key| KeyIndex::new(survey, kind, key)).collect();
    for resources in by_depth.into_values() {
        let mut unmatched = Vec::new();
        for resource in resources {
            match by_keys(survey, resource, &indexes).unwrap_or_else(|unmatched| unmatched) {
                found @ Match::Found(_) => settle(survey, resource, found),
                other => unmatched.push((resource, other)),
            }
        }
        match_elsewhere(survey, kind, unmatched);
    }
}

/// The first key that finds anything decides.
fn by_keys(survey: &Survey, resource: &Declaration, indexes: &[KeyIndex]) -> OrUnmatched<Match> {
    for index in indexes {
        let candidates = match index.find(survey, resource) {
            Err(Match::Missing) => continue,
            candidates => candidates?,
        };
        let found = if *resource.kind == ADDRESS {
            addresses::choose(&survey.matches, resource, candidates)
        } else if *resource.kind == VLAN {
            vlans::choose(survey, resource, candidates)?
        } else if *resource.kind == STACK {
            stacks::choose(survey, resource, candidates)
        } else if resource.is_host() && resource.host.is_some_and(Host::is_nameless) {
            Match::among(in_its_place(survey, resource, candidates)?)
        } else {
            Match::among(in_own_cluster(survey, resource, candidates))
        };
        if !matches!(found, Match::Missing) {
            return Ok(found);
        }
    }
    Ok(Match::Missing)
}

/// Of the devices with no name, the one that stands where the resource does.
fn in_its_place(survey: &Survey, resource: &Declaration, mut nameless: Records) -> OrUnmatched<Records> {
    for attr in ["rack_id", "rack_position", "rack_face"].into_iter().filter_map(|name| DEVICE.attr(name)) {
        let ours = survey.matches.value(resource, attr)?;
        nameless.retain(|device| is_same(&device.value(attr), &ours));
    }
    Ok(nameless)
}

/// Of hosts with one name, those in the resource's cluster, if any is.
fn in_own_cluster(survey: &Survey, resource: &Declaration, namesakes: Records) -> Records {
    if let Some(attr) = resource.kind.attr(CLUSTER_ID)
        && let Ok(cluster) = survey.matches.value(resource, attr)
        && !cluster.is_null()
    {
        return preferring(namesakes, |host| host.value(attr) == cluster);
    }
    namesakes
}

/// Looks for VLANs and hosts that are not at their site. This comes last, so that it takes nothing that a key finds.
fn match_elsewhere(survey: &mut Survey, kind: &Kind, unmatched: Vec<(&Declaration, Match)>) {
    let mut our_hosts = FxHashMap::<_, Records>::default();
    for record in survey.records(kind) {
        if HostMarks::of(record) == HostMarks::OnlyOurs
            && !record.text("/name").is_empty()
            && survey.matches.is_unclaimed(kind, record.id)
        {
            our_hosts.entry(record.folded_name()).or_default().push(record.clone());
        }
    }
    for (resource, mut found) in unmatched {
        if *kind == VLAN {
            found = vlans::elsewhere(survey, resource).unwrap_or(found);
        } else if resource.is_host() && survey.purpose == Purpose::Inspect && matches!(found, Match::Missing) {
            let name = resource.block.title().unwrap_or_default().to_lowercase();
            found = Match::among(our_hosts.get(&name).cloned().unwrap_or_default());
        }
        settle(survey, resource, found);
    }
}

/// A kind's objects, by their values for one key.
struct KeyIndex {
    key: Vec<&'static Attr>,
    records: FxHashMap<Vec<String>, Records>,
}

impl KeyIndex {
    fn new(survey: &Survey, kind: &Kind, key: &[&str]) -> Self {
        let key: Vec<_> = key.iter().filter_map(|name| kind.attr(name)).collect();
        let mut records = FxHashMap::<_, Records>::default();
        for record in survey.records(kind) {
            let values = key.iter().map(|attr| attr.identity(&record.value(attr))).collect();
            records.entry(values).or_default().push(record.clone());
        }
        Self { key, records }
    }

    fn find(&self, survey: &Survey, resource: &Declaration) -> OrUnmatched<Records> {
        let mut values = Vec::new();
        for attr in &self.key {
            values.push(attr.identity(&survey.matches.value(resource, attr)?));
        }
        // A host whose rename is not yet applied is still there under an earlier name.
        if resource.is_host()
            && let Some(host) = resource.host
            && let Some(name_at) = self.key.iter().position(|attr| attr.name == "name")
        {
            for earlier_name in netbox_names(host).skip(1) {
                if !self.records.contains_key(&values) {
                    values[name_at] = self.key[name_at].identity(&earlier_name.into());
                }
            }
        }
        Ok(self.records.get(&values).cloned().unwrap_or_default())
    }
}
