//! What each removal deletes, what it would fail on, and what of other people's it takes along.

use std::collections::BTreeMap;

use super::{
    DriftCode, DriftEntry,
    removals::{Removal, Removals},
};
use crate::survey::{self, Attached, prelude::*};

/// Where there is no earlier block to say, these attributes are taken to have been set by it.
const OFTEN_OURS: [&str; 5] = ["platform_id", "serial", "object_type", "interface_id", "role"];
/// Fields that some kinds have in NetBox, and not in the provider.
const NOT_IN_PROVIDER: [&str; 9] = [
    "config_template",
    "export_targets",
    "import_targets",
    "nat_inside",
    "role",
    "tags",
    "vdcs",
    "virtual_machine_type",
    "wireless_lans",
];

pub async fn entries(survey: &Survey<'_>, removals: &Removals<'_>, netbox: &mut NetBox) -> Result<Vec<DriftEntry>> {
    let mut parts_by_host = BTreeMap::<_, Vec<_>>::new();
    for part in removals.by_key.values().filter(|removal| *removal.kind != MAC) {
        parts_by_host.entry(part.with_host).or_default().push(format!("{} {}", part.kind.noun, part.record.title()));
    }
    let in_full = survey::with_every_field(netbox, removals.by_key.keys()).await?;
    let (mut entries, mut doomed) = (Vec::new(), Vec::new());
    for (&key @ (list, id), removal) in &removals.by_key {
        if removal.with_host.is_none() {
            entries.push(removed(removal, parts_by_host.get(&Some(key))));
        }
        let Some(record) = in_full.find(list, id) else { continue };
        let lost = set_by_hand(survey, removal, record);
        if !lost.is_empty() {
            entries.push(entry(removal, DriftCode::Lost, format!("it goes with {}", lost.join(", "))));
        }
        doomed.push((removal.kind, record.clone()));
    }

    let attached = survey::attached_to(netbox, &doomed).await?;
    let removal_of = |(kind, id): (&Kind, u64)| removals.by_key.get(&(kind.api?, id));
    for object in attached.objects {
        let key = (object.dependent.list, object.record.id);
        if !removals.by_key.contains_key(&key) && !survey.matches.has_claimed(key) {
            entries.extend(removal_of(object.parent).map(|parent| of_attached(parent, &object)));
        }
    }
    for (parent, what) in attached.unseen {
        entries.extend(removal_of(parent).map(|it| entry(it, DriftCode::Lost, format!("it is removed from {what}"))));
    }
    Ok(entries)
}

fn entry(Removal { kind, record, subject, resource, .. }: &Removal, code: DriftCode, message: String) -> DriftEntry {
    DriftEntry::new(code, subject, message).in_terraform(resource.as_ref()).in_netbox(kind, record.id)
}

fn removed(removal: &Removal, parts: Option<&Vec<String>>) -> DriftEntry {
    let fate = match parts {
        _ if removal.is_guessed => {
            "it looks like one that infragen made, and if so the apply deletes it; if not, give it its real type"
        }
        Some(parts) => &format!("the apply deletes it, with {}", parts.join(", ")),
        None => "the apply deletes it",
    };
    entry(removal, DriftCode::Removed, format!("the estate no longer has it; {fate}"))
}

fn of_attached(parent: &Removal, Attached { dependent, record, .. }: &Attached) -> DriftEntry {
    let other = format!("{} {}", dependent.noun, record.title());
    match dependent.fate {
        Fate::Blocks => entry(parent, DriftCode::Blocked, format!("NetBox will not delete it while {other} is on it")),
        Fate::Deleted => entry(parent, DriftCode::Lost, format!("{other} is deleted with it")),
        Fate::Detached => {
            let cable_ends = record.shown("a_terminations").zip(record.shown("b_terminations"));
            let cable_ends = cable_ends.map(|(a, b)| format!(", from {a} to {b},")).unwrap_or_default();
            entry(parent, DriftCode::Lost, format!("{other}{cable_ends} is cut off from it"))
        }
    }
}

/// The fields that have a value which the estate did not give.
fn set_by_hand(survey: &Survey, Removal { kind, resource, .. }: &Removal, record: &Record) -> Vec<String> {
    let earlier = resource.as_ref().and_then(|at| survey.earlier.as_ref()?.view.declarations.get(at));
    let ignored = earlier.map(|resource| resource.block.ignored_changes());
    let mut fields = Vec::new();
    for attr in kind.attrs.iter().filter(|attr| !record.value(attr).is_null()) {
        let is_peoples = match (attr.owner, &ignored) {
            (Owner::OursIfSet, Some(ignored)) => ignored.contains(&attr.name) && attr.name != "object_type",
            (Owner::OursIfSet, None) => !OFTEN_OURS.contains(&attr.name),
            (owner, _) => owner == Owner::People,
        };
        if is_peoples && record.shown(attr.field).as_deref() != Some(attr.unset) {
            fields.push(attr.field);
        }
    }
    fields.extend(NOT_IN_PROVIDER.into_iter().filter(|field| kind.attrs.iter().all(|attr| attr.field != *field)));
    fields.into_iter().filter_map(|field| Some(format!("{field} `{}`", record.shown(field)?))).collect()
}
