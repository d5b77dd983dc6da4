//! What NetBox has of ours that the estate no longer does, and what hangs on it.
//!
//! An earlier estate says exactly which objects those are. Without one, only hosts and interfaces can be told.

use std::{
    collections::{BTreeMap, BTreeSet},
    rc::Rc,
};

use rustc_hash::FxHashSet;

use super::{Entry, Sort};
use crate::{
    Result,
    hcl::{Mode, TfAddress},
    netbox::{
        ADDRESS, Attr, DEVICE, Dependent, Fate, HostKind, INTERFACE, INVENTORY_ITEM, Kind, MAC, Owner,
        api::{NetBox, Record},
    },
    output::imports::Waiting,
    resolve::PLACEHOLDER,
    survey::{self, Attached, HOST_KINDS, Survey, host_field, is_made_by_us},
};

/// By list and ID.
pub type Removed = BTreeMap<(&'static str, u64), Removal>;

type Whole = BTreeMap<(&'static str, u64), Rc<Record>>;

pub struct Removal {
    kind: &'static Kind,
    record: Rc<Record>,
    subject: String,
    resource: Option<TfAddress>,
    /// The list and the ID of the removed host that takes it along.
    with_host: Option<(&'static str, u64)>,
    /// Whether only its looks say that it is ours.
    is_guessed: bool,
}

/// `names` are those of all the estate's hosts, by kind.
pub fn of(survey: &Survey, waiting: &Waiting, names: &[BTreeSet<String>]) -> Removed {
    let mut found = Finder { survey, removed: Removed::new() };
    found.since_the_earlier_estate(waiting);
    for (kind, names) in HOST_KINDS.iter().zip(names) {
        found.hosts_that_look_ours(kind, names);
    }
    found.interfaces_that_look_ours();
    HOST_KINDS.iter().for_each(|kind| found.parts_of_hosts(kind));
    found.removed
}

struct Finder<'f> {
    survey: &'f Survey<'f>,
    removed: Removed,
}

impl Finder<'_> {
    /// `None` if a resource has it.
    fn add(&mut self, kind: &'static Kind, record: &Rc<Record>, subject: String) -> Option<&mut Removal> {
        let list = kind.api.filter(|list| !self.survey.has_claimed(list, record.id))?;
        let removal =
            Removal { kind, record: record.clone(), subject, resource: None, with_host: None, is_guessed: false };
        Some(self.removed.entry((list, record.id)).or_insert(removal))
    }

    fn since_the_earlier_estate(&mut self, waiting: &Waiting) {
        let (view, Some(earlier)) = (self.survey.view, &self.survey.earlier) else { return };
        let kept: FxHashSet<_> =
            view.resources.keys().flat_map(|at| view.spellings(at)).chain(&view.released).collect();
        for (at, resource) in earlier.view.resources.iter().filter(|(at, _)| at.mode == Mode::Resource) {
            let is_kept = kept.contains(at) || waiting.forgotten.contains(&at.to_string());
            if let Some(record) = earlier.record(at).filter(|_| !is_kept && !earlier.is_anothers(at))
                && let Some(removal) = self.add(resource.kind, record, earlier.subject(at, resource))
            {
                removal.resource.get_or_insert(at.clone());
            }
        }
    }

    fn hosts_that_look_ours(&mut self, kind: &HostKind, names: &BTreeSet<String>) {
        let contents = &self.survey.contents;
        for host in contents.of(kind.host).iter().filter(|host| is_made_by_us(host) && contents.is_at_our_site(host)) {
            if !names.contains(&host.folded_name()) {
                self.add(kind.host, host, format!("{} {}", kind.host.noun, host.title()));
            }
        }
    }

    fn interfaces_that_look_ours(&mut self) {
        let (survey, contents) = (self.survey, &self.survey.contents);
        let macs = contents.of(&MAC).iter().filter(|it| it.text("/assigned_object_type") == INTERFACE.object_type);
        let with_mac: FxHashSet<_> = macs.filter_map(|mac| mac.id_at("/assigned_object_id")).collect();
        for interface in contents.of(&INTERFACE) {
            let is_on_our_device =
                DEVICE.api.zip(interface.id_in("device")).is_some_and(|(list, id)| survey.has_claimed(list, id));
            let is_placeholder = interface.text("/name") == PLACEHOLDER;
            let looks_reported = interface.text("/type/value") == "other"
                && with_mac.contains(&interface.id)
                && interface.fields["mgmt_only"] != true;
            if is_on_our_device && (is_placeholder || looks_reported && interface.fields["cable"].is_object()) {
                let subject = format!("interface {} of {}", interface.title(), interface.text("/device/name"));
                let removal = self.add(&INTERFACE, interface, subject).filter(|removal| removal.resource.is_none());
                removal.into_iter().for_each(|removal| removal.is_guessed = !is_placeholder);
            }
        }
    }

    fn parts_of_hosts(&mut self, host: &HostKind) {
        let (contents, field, Some(list)) = (&self.survey.contents, host_field(host), host.host.api) else { return };
        for kind in [host.interface, &INVENTORY_ITEM, &ADDRESS, &MAC] {
            for part in contents.of(kind) {
                let interface = part.id_at("/assigned_object_id").and_then(|id| contents.get(host.interface, id));
                let owner =
                    interface.filter(|_| part.text("/assigned_object_type") == host.object_type).unwrap_or(part);
                let Some(key) = owner.id_in(field).map(|id| (list, id)).filter(|key| self.removed.contains_key(key))
                else {
                    continue;
                };
                let subject = format!("{} {} of {}", kind.noun, part.title(), owner.text(&format!("/{field}/name")));
                self.add(kind, part, subject).into_iter().for_each(|removal| removal.with_host = Some(key));
            }
        }
    }
}

/// An entry for each removal, and for each thing that it would fail on or take with it.
pub async fn consequences(survey: &Survey<'_>, removed: &Removed, netbox: &mut NetBox) -> Result<Vec<Entry>> {
    let mut parts = BTreeMap::<_, Vec<_>>::new();
    for part in removed.values().filter(|it| it.kind.api != MAC.api) {
        parts.entry(part.with_host).or_default().push(format!("{} {}", part.kind.noun, part.record.title()));
    }
    let whole = survey::in_full(netbox, removed.values().map(|removal| (removal.kind, removal.record.id))).await?;
    let mut entries = Vec::new();
    for (key, removal) in removed {
        let own_parts = parts.get(&Some(*key));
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
                .with_host
                .is_none()
                .then(|| removal.entry(Sort::Removed, format!("the estate no longer has it; {fate}"))),
        );
        let set_by_hand = whole.get(key).map(|record| set_by_hand(survey, removal, record)).unwrap_or_default();
        entries.extend(
            (!set_by_hand.is_empty())
                .then(|| removal.entry(Sort::Lost, format!("it goes with {}", set_by_hand.join(", ")))),
        );
    }
    entries.extend(dependents(survey, removed, &whole, netbox).await?);
    Ok(entries)
}

/// `whole` has the removed objects with every field.
async fn dependents(survey: &Survey<'_>, removed: &Removed, whole: &Whole, netbox: &mut NetBox) -> Result<Vec<Entry>> {
    let doomed: Vec<_> = removed.iter().filter_map(|(key, it)| Some((it.kind, whole.get(key)?.clone()))).collect();
    let removal_of = |(kind, id): (&Kind, u64)| removed.get(&(kind.api?, id));
    let (found, mut entries) = (survey::attached_to(netbox, &doomed).await?, Vec::new());
    for Attached { parent, dependent: Dependent { noun, list, fate, .. }, record } in found.objects {
        let is_ours = removed.contains_key(&(list, record.id)) || survey.has_claimed(list, record.id);
        let (Some(parent), false) = (removal_of(parent), is_ours) else { continue };
        let other = format!("{noun} {}", record.title());
        entries.push(match fate {
            Fate::Blocks => parent.entry(Sort::Blocked, format!("NetBox will not delete it while {other} is on it")),
            Fate::Deleted => parent.entry(Sort::Lost, format!("{other} is deleted with it")),
            Fate::Detached => parent.entry(Sort::Lost, format!("{other}{} is cut off from it", ends(&record))),
        });
    }
    for (parent, what) in found.unseen {
        entries.extend(removal_of(parent).map(|it| it.entry(Sort::Lost, format!("it is removed from {what}"))));
    }
    Ok(entries)
}

/// Where a cable runs; nothing for any other object.
fn ends(record: &Record) -> String {
    let ends = record.shown("a_terminations").zip(record.shown("b_terminations"));
    ends.map(|(a, b)| format!(", from {a} to {b},")).unwrap_or_default()
}

/// The fields that have a value which the estate did not give.
fn set_by_hand(survey: &Survey, Removal { kind, resource, .. }: &Removal, record: &Record) -> Vec<String> {
    /// With no block to say, these are taken to have come from it.
    const OFTEN_OURS: [&str; 5] = ["platform_id", "serial", "object_type", "interface_id", "role"];
    /// Fields that some kinds have in NetBox, and not in the provider.
    const UNLISTED: [&str; 9] = [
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
    let earlier = survey.earlier.as_ref().zip(resource.as_ref()).and_then(|(it, at)| it.view.resources.get(at));
    let ignored = earlier.map(|resource| resource.block.ignored_changes());
    let is_peoples = |attr: &&Attr| match (attr.owner, &ignored) {
        (Owner::OursIfSet, Some(ignored)) => ignored.contains(&attr.name) && attr.name != "object_type",
        (Owner::OursIfSet, None) => !OFTEN_OURS.contains(&attr.name),
        (owner, _) => owner == Owner::People,
    };
    let people = kind.attrs.iter().filter(is_peoples).filter(|attr| !record.value(attr).is_null());
    let unlisted = UNLISTED.into_iter().filter(|field| kind.attrs.iter().all(|attr| attr.field != *field));
    let fields = people.map(|attr| (attr.field, attr.unset)).chain(unlisted.map(|field| (field, "")));
    fields
        .filter_map(|(field, unset)| Some(format!("{field} `{}`", record.shown(field).filter(|it| it != unset)?)))
        .collect()
}

impl Removal {
    fn entry(&self, code: Sort, message: String) -> Entry {
        Entry::new(code, &self.subject, message).at(self.resource.clone()).of(self.kind, self.record.id)
    }
}
