//! What NetBox has of ours that the estate no longer does, and what hangs on it.
//!
//! An earlier estate says exactly which objects those are. Without one, only devices and interfaces can be told.

use std::{
    collections::{BTreeMap, BTreeSet},
    rc::Rc,
};

use super::{Entry, Sort};
use crate::{
    Result,
    commands::survey::{self, Survey, folded_names, is_made_by_us},
    hcl::{Mode, TfAddress},
    netbox::{
        ADDRESS, DEVICE, Dependent, Fate, INTERFACE, INVENTORY_ITEM, Kind, MAC, Owner,
        api::{NetBox, Query, Record},
    },
    output::imports::Waiting,
    resolve::PLACEHOLDER,
};

/// By list and ID.
pub type Removed = BTreeMap<(&'static str, u64), Removal>;

pub struct Removal {
    kind: &'static Kind,
    record: Rc<Record>,
    subject: String,
    resource: Option<TfAddress>,
    /// The ID of the removed device that takes it along.
    with_device: Option<u64>,
    /// Whether only its looks say that it is ours.
    is_guessed: bool,
}

pub fn of(survey: &Survey, waiting: &Waiting) -> Removed {
    let (view, contents, mut removed) = (survey.view, &survey.contents, Removed::new());
    let add = |removed: &mut Removed, kind: &'static Kind, record: &Rc<Record>, subject, resource, is_guessed| {
        if let Some(list) = kind.api.filter(|list| !survey.has_claimed(list, record.id)) {
            let removal = Removal { kind, record: record.clone(), subject, resource, with_device: None, is_guessed };
            removed.entry((list, record.id)).or_insert(removal);
        }
    };
    if let Some(earlier) = &survey.earlier {
        let kept: BTreeSet<_> = view.resources.keys().flat_map(|at| view.spellings(at)).chain(&view.released).collect();
        for (at, resource) in earlier.view.resources.iter().filter(|(at, _)| at.mode == Mode::Resource) {
            let is_kept = kept.contains(at) || waiting.forgotten.contains(&at.to_string());
            if let Some(record) = earlier.record(at).filter(|_| !is_kept && !earlier.is_anothers(at)) {
                add(
                    &mut removed,
                    resource.kind,
                    record,
                    resource.subject(Some(record.title())),
                    Some(at.clone()),
                    false,
                );
            }
        }
    }

    let names = folded_names(&view.estate.hosts);
    for device in contents.of(&DEVICE).iter().filter(|device| is_made_by_us(device) && contents.is_at_our_site(device))
    {
        if !names.contains(&device.folded_name()) {
            add(&mut removed, &DEVICE, device, format!("device {}", device.title()), None, false);
        }
    }

    let devices: BTreeSet<_> = removed.values().filter(|it| it.kind.api == DEVICE.api).map(|it| it.record.id).collect();
    let on_interfaces =
        |kind| contents.of(kind).iter().filter(|it| it.text("/assigned_object_type") == INTERFACE.object_type);
    let with_mac: BTreeSet<_> = on_interfaces(&MAC).filter_map(|mac| mac.id_at("/assigned_object_id")).collect();
    for interface in contents.of(&INTERFACE) {
        let is_on_our_device =
            DEVICE.api.zip(interface.id_at("/device/id")).is_some_and(|(list, id)| survey.has_claimed(list, id));
        let is_placeholder = interface.text("/name") == PLACEHOLDER;
        let looks_reported = interface.text("/type/value") == "other"
            && with_mac.contains(&interface.id)
            && interface.fields["mgmt_only"] != true;
        if is_on_our_device && (is_placeholder || looks_reported && interface.fields["cable"].is_object()) {
            let subject = format!("interface {} of {}", interface.title(), interface.text("/device/name"));
            add(&mut removed, &INTERFACE, interface, subject, None, !is_placeholder);
        }
    }

    for kind in [&INTERFACE, &INVENTORY_ITEM, &ADDRESS, &MAC] {
        for part in contents.of(kind) {
            let interface = || {
                contents
                    .get(&INTERFACE, part.id_at("/assigned_object_id")?)
                    .filter(|_| part.text("/assigned_object_type") == INTERFACE.object_type)
            };
            let Some(owner) = [Some(part), interface()]
                .into_iter()
                .flatten()
                .find(|it| it.id_at("/device/id").is_some_and(|id| devices.contains(&id)))
            else {
                continue;
            };
            let subject = format!("{} {} of {}", kind.noun, part.title(), owner.text("/device/name"));
            add(&mut removed, kind, part, subject, None, false);
            if let Some(removal) = kind.api.and_then(|list| removed.get_mut(&(list, part.id))) {
                removal.with_device = owner.id_at("/device/id");
            }
        }
    }
    removed
}

/// An entry for each removal, and for each thing that it would fail on or take with it.
pub async fn consequences(survey: &Survey<'_>, removed: &Removed, netbox: &mut NetBox) -> Result<Vec<Entry>> {
    let mut parts = BTreeMap::<_, Vec<_>>::new();
    for part in removed.values().filter(|it| it.kind.api != MAC.api) {
        parts.entry(part.with_device).or_default().push(format!("{} {}", part.kind.noun, part.record.title()));
    }
    let whole = survey::in_full(netbox, removed.values().map(|removal| (removal.kind, removal.record.id))).await?;
    let mut entries = Vec::new();
    for (key, removal) in removed {
        let own_parts = parts.get(&Some(removal.record.id)).filter(|_| removal.kind.api == DEVICE.api);
        let fate = match removal.is_guessed {
            true => {
                "it looks like one that infragen made, and if so the apply deletes it; if not, give it its real type"
                    .into()
            }
            false => {
                "the apply deletes it".to_owned()
                    + &own_parts.map(|it| format!(", with {}", it.join(", "))).unwrap_or_default()
            }
        };
        entries.extend(
            removal
                .with_device
                .is_none()
                .then(|| removal.entry(Sort::Removed, format!("the estate no longer has it; {fate}"))),
        );
        let set_by_hand = whole.get(key).map(|record| set_by_hand(removal.kind, record)).unwrap_or_default();
        entries.extend(
            (!set_by_hand.is_empty())
                .then(|| removal.entry(Sort::Lost, format!("it goes with {}", set_by_hand.join(", ")))),
        );
    }
    entries.extend(dependents(survey, removed, netbox).await?);
    Ok(entries)
}

async fn dependents(survey: &Survey<'_>, removed: &Removed, netbox: &mut NetBox) -> Result<Vec<Entry>> {
    let (mut entries, mut told) = (Vec::new(), BTreeSet::new());
    for of_kind in Vec::from_iter(removed).chunk_by(|(a, _), (b, _)| a.0 == b.0) {
        let ((own_list, _), Removal { kind, .. }) = of_kind[0];
        for &Dependent { noun, list, filter, fate } in kind.dependents {
            let queries = Query::of(list).any_of(filter, of_kind.iter().map(|((_, id), _)| id));
            for record in netbox.read(queries).await?.into_values().flatten() {
                let is_ours = removed.contains_key(&(list, record.id)) || survey.has_claimed(list, record.id);
                // Held against what it refers to, since NetBox ignores a filter that its version lacks.
                let parent = record.mentions(own_list).into_iter().find_map(|id| removed.get(&(own_list, id)));
                let Some(parent) = parent.filter(|_| !is_ours && told.insert((list, record.id))) else { continue };
                let other = format!("{noun} {}", record.title());
                entries.push(match fate {
                    Fate::Blocks => parent.entry(
                        Sort::Blocked,
                        format!("NetBox will not delete it while {other} is on it, so the apply stops half way"),
                    ),
                    Fate::Deleted => parent.entry(Sort::Lost, format!("{other} is deleted with it")),
                    Fate::Detached => parent.entry(Sort::Lost, format!("{other}{} is cut off from it", ends(&record))),
                });
            }
        }
    }
    Ok(entries)
}

/// Where a cable runs; nothing for any other object.
fn ends(record: &Record) -> String {
    let end = |side| {
        let part = |name| record.text(&format!("/{side}_terminations/0/object/{name}")).to_owned();
        Some(format!("{} {}", part("device/name"), part("display")).trim().to_owned()).filter(|end| !end.is_empty())
    };
    end("a").zip(end("b")).map(|(a, b)| format!(", from {a} to {b},")).unwrap_or_default()
}

/// People's fields that have a value.
fn set_by_hand(kind: &Kind, record: &Record) -> Vec<String> {
    let people = kind.attrs.iter().filter(|attr| attr.owner == Owner::People && !record.value(attr).is_null());
    let fields = people.map(|attr| (attr.field, attr.unset)).chain(kind.wiped.iter().map(|field| (*field, "")));
    fields
        .filter_map(|(field, unset)| Some(format!("{field} `{}`", record.shown(field).filter(|it| it != unset)?)))
        .collect()
}

impl Removal {
    fn entry(&self, code: Sort, message: String) -> Entry {
        Entry::new(code, &self.subject, message).at(self.resource.clone()).of(self.kind, self.record.id)
    }
}
