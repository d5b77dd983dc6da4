//! The resources that the estate has: those that are changed or missing, and those that cannot be made.

use super::{Entry, Sort, history};
use crate::{
    hcl::{Mode, TfAddress},
    lower::names,
    netbox::{ALLOCATION, CLUSTER, RACKS, SITE, VLAN_GROUP, api::Record},
    output::imports::Waiting,
    survey::{Difference, Resource, Survey, Verdict},
};

pub fn of(survey: &Survey, waiting: &Waiting) -> Vec<Entry> {
    let mut entries = Vec::new();
    let is_anothers = |at: &TfAddress| !waiting.imported.contains(&at.to_string()) && survey.is_anothers(at);
    for (at, resource) in &survey.view.resources {
        let subject = || survey.subject(at, resource);
        let entry = |code, message: &str| Entry::new(code, subject(), message).at(at.clone());
        // One entry for a host says it for all of its parts.
        let host = resource.host.map(names::host).filter(|host| host != at);
        let has_no_host = host.as_ref().is_some_and(|host| survey.record(host).is_none());
        let is_on_anothers = !has_no_host && host.as_ref().is_some_and(is_anothers);
        match survey.verdicts.get(at) {
            _ if at.mode == Mode::Data => {
                entries.extend(failing_lookup(survey, at, resource).map(|why| entry(Sort::NotFound, &why)))
            }
            Some(Verdict::Taken(why)) => entries.push(entry(Sort::Taken, why)),
            Some(Verdict::Matched(record)) if is_anothers(at) && !is_on_anothers => {
                let why = format!(
                    "NetBox has one already (ID {}) that infragen did not make; `infragen adopt` takes it over",
                    record.id
                );
                entries.push(entry(Sort::Taken, &why).of(resource.kind, record.id));
            }
            _ if has_no_host || is_on_anothers => {}
            Some(Verdict::Missing) => entries.push(entry(Sort::Missing, "it is not in NetBox; the apply creates it")),
            Some(Verdict::Ambiguous(why)) => entries.push(entry(Sort::Unclear, why)),
            Some(Verdict::Matched(record)) => {
                let differences = survey.differences(at, resource, record);
                let earlier = if differences.is_empty() { None } else { survey.earlier_differences(at, record) };
                for mut difference in differences {
                    let applied = history::applied(&difference, earlier.as_deref());
                    // The state lacks a value that was never applied, so a plan shows it.
                    difference.is_unseen &= applied.first().is_some_and(|it| Some(it) == difference.wanted.as_ref());
                    let entry = changed(subject(), difference).at(at.clone()).of(resource.kind, record.id);
                    entries.push(Entry { applied, ..entry });
                }
                entries.extend(in_pool(survey, at, resource, record).map(|why| entry(Sort::InPool, &why)));
            }
            None => entries.extend(survey.field_difference(resource).and_then(|(parent, difference)| {
                let owner = survey.view.resources.get(resource.block.referent(resource.kind.field_of?)?)?;
                Some(changed(owner.subject(None), difference).at(at.clone()).of(owner.kind, parent.id))
            })),
        }
    }
    entries
}

fn changed(subject: String, difference: Difference) -> Entry {
    let Difference { field, netbox, estate, .. } = &difference;
    let message = format!("{field} is {} in NetBox, and {} here", side(netbox), side(estate));
    let entry = if difference.is_unseen {
        Entry::new(Sort::Unseen, subject, message + history::UNSEEN)
    } else {
        Entry::new(Sort::Changed, subject, message)
    };
    Entry { applied: history::applied(&difference, None), difference: Some(difference), ..entry }
}

fn side(value: &Option<String>) -> String {
    value.as_ref().map_or("empty".into(), |value| format!("`{value}`"))
}

/// A lookup that finds nothing fails the plan, unless the catalogue is about to create its object.
fn failing_lookup(survey: &Survey, at: &TfAddress, resource: &Resource) -> Option<String> {
    let key = resource.kind.looked_up_by.unwrap_or("name");
    Some(match survey.verdicts.get(at).filter(|_| survey.failing_lookups.contains(at))? {
        Verdict::Matched(record) if key == "slug" => {
            format!(
                "its slug is now `{}`; put that back, or give it under `existing.device_types`",
                record.text("/slug")
            )
        }
        Verdict::Matched(record) => {
            format!("it is now named `{}`; apply the catalogue first, which names it back", record.title())
        }
        Verdict::Missing if !survey.fails_the_plan(at) => return None,
        Verdict::Missing if SITE.is(at) || VLAN_GROUP.is(at) => {
            format!("NetBox has no {} with this slug; create it there", resource.kind.noun)
        }
        Verdict::Missing if RACKS.is(at) || CLUSTER.is(at) => {
            format!("NetBox has no such {}; create it there, or give it a file", resource.kind.noun)
        }
        Verdict::Missing => format!("it is listed under `existing`, but NetBox has none with this {key}"),
        Verdict::Taken(why) | Verdict::Ambiguous(why) => format!("its lookup needs one match, and {why}"),
    })
}

fn in_pool(survey: &Survey, at: &TfAddress, resource: &Resource, record: &Record) -> Option<String> {
    let (estate, host) = (survey.view.estate, resource.host.filter(|_| ALLOCATION.is(at))?);
    let own = host.attachments.iter().find(|own| names::attachment(estate, host, own) == *at)?;
    let pool = estate.addresses.pool_holding(&estate.subnet_of(own).vrf, record.address()?.addr())?;
    Some(format!("it lies in the DHCP pool {}, so Kea may lease it too", pool.range.value))
}
