//! A plan in the table's terms: what happens to each resource, and its attributes before and after.
//!
//! An ID that only the apply will know is text, the address of its resource. So two references to one new object are
//! equal, and none is equal to an ID of NetBox's.

#![warn(clippy::disallowed_methods)]

mod foreseen;
mod from_terraform;

use std::collections::{HashMap, HashSet};

use serde_json::{Value, json};

use super::protocol::ObjectId;
pub use crate::plan::Action;
use crate::{
    base::value::printable,
    netbox::{Attr, DEVICE_HOST, DISK, HostKind, Kind, PortKind, SERVICE, Shape, VM_HOST, is_same},
};

pub struct PlannedChange {
    pub address: String,
    pub kind: &'static Kind,
    pub action: Action,
    /// Whether the estate declares it. One that is being destroyed is declared by nobody.
    pub is_generated: bool,
    pub is_imported: bool,
    /// Terraform's word for why it acts, such as `replace_because_tainted`.
    pub reason: String,
    pub before: Value,
    pub after: Value,
}

/// What the state says of a resource, beyond what the plan does.
pub struct Recorded {
    pub kind: &'static Kind,
    pub attributes: Value,
    pub dependencies: Vec<String>,
    pub is_destroyed_last: bool,
}

#[derive(Default)]
pub struct Plan {
    pub changes: Vec<PlannedChange>,
    /// Every resource of the state, by the address that it moves to. A plan with targets leaves most out.
    pub state: HashMap<String, Recorded>,
    /// The generated lookups that are put off until the apply, and that find nothing as NetBox stands.
    pub failing_lookups: Vec<String>,
    by_address: HashMap<String, usize>,
    /// By list and ID. Where an object is handed from one resource to another, it is the one that takes it.
    by_object: HashMap<(&'static str, String), usize>,
    in_state: HashSet<(&'static str, String)>,
}

impl PlannedChange {
    pub fn creates(&self) -> bool {
        matches!(self.action, Action::Create | Action::Replace)
    }

    pub fn deletes(&self) -> bool {
        matches!(self.action, Action::Delete | Action::Replace)
    }

    /// Whether NetBox is given its values.
    pub fn writes(&self) -> bool {
        self.creates() || self.action == Action::Update
    }

    /// The ID that it has before the apply.
    pub fn old_id(&self) -> Value {
        id_in(&self.before)
    }

    pub fn new_id(&self) -> Value {
        if self.creates() { self.address.as_str().into() } else { self.old_id() }
    }

    pub fn object(&self) -> Option<ObjectId> {
        Some(ObjectId { list: self.kind.api?.into(), id: self.old_id().as_u64()? })
    }

    /// An attribute in the form of `Record::value`; null if the kind has no such attribute.
    pub fn old_value(&self, name: &str) -> Value {
        self.kind.attr(name).map_or(Value::Null, |attr| normal(&self.before, attr))
    }

    pub fn new_value(&self, name: &str) -> Value {
        self.kind.attr(name).map_or(Value::Null, |attr| normal(&self.after, attr))
    }

    /// Whether the apply gives any of these attributes a value that it does not have now.
    pub fn sets_any(&self, names: &[&str]) -> bool {
        let differs = |name: &&str| !is_same(&self.old_value(name), &self.new_value(name));
        self.creates() || self.action == Action::Update && names.iter().any(differs)
    }

    /// Those that an update changes.
    pub fn changed_attrs(&self) -> impl Iterator<Item = &'static Attr> {
        self.kind.attrs.iter().filter(|attr| self.action == Action::Update && self.sets_any(&[attr.name]))
    }

    /// Its name or its address, as text.
    pub fn title(&self) -> Option<String> {
        let side = if self.after.is_null() { &self.before } else { &self.after };
        let name = match self.kind.attrs.first() {
            Some(first) if !matches!(first.shape, Shape::Ref | Shape::Choice) => first.name,
            _ => "ip_address",
        };
        match &side[name] {
            Value::String(text) => Some(printable(text).to_string()),
            Value::Number(number) => Some(number.to_string()),
            _ => None,
        }
    }
}

fn id_in(attributes: &Value) -> Value {
    match attributes["id"].as_str().map(str::parse::<u64>) {
        Some(Ok(number)) => number.into(),
        _ => attributes["id"].clone(),
    }
}

/// The provider holds an empty number as 0, an empty flag as nothing, and JSON as text.
fn normal(attributes: &Value, attr: &Attr) -> Value {
    let value = &attributes[attr.name];
    attr.normal(match attr.shape {
        Shape::Ref | Shape::Scope(_) | Shape::Number if value.as_f64() == Some(0.0) => Value::Null,
        Shape::Bool | Shape::IsMaster => (value == true).into(),
        Shape::Tags if attributes["tags_all"].is_array() => attributes["tags_all"].clone(),
        Shape::CableEnd if value.is_array() => {
            json!({"object_type": value[0]["object_type"], "object_id": value[0]["object_id"]})
        }
        Shape::Json => match value {
            Value::String(text) => text.parse().unwrap_or_default(),
            Value::Object(entries) if entries.is_empty() => Value::Null,
            _ => value.clone(),
        },
        _ => value.clone(),
    })
}

/// Before the apply, or after it.
#[derive(Clone, Copy)]
pub enum Side {
    Old,
    New,
}

impl Plan {
    fn index(&mut self) {
        for (at, change) in self.changes.iter().enumerate() {
            self.by_address.entry(change.address.clone()).or_insert(at);
            let Some(list) = change.kind.api else { continue };
            for id in [change.old_id(), change.new_id()].iter().filter(|id| !id.is_null()) {
                let taken = self.by_object.entry((list, id.to_string())).or_insert(at);
                if change.action != Action::Forget {
                    *taken = at;
                }
            }
        }
        for Recorded { kind, attributes, .. } in self.state.values() {
            self.in_state.extend(kind.api.map(|list| (list, id_in(attributes).to_string())));
        }
    }

    pub fn at(&self, address: &str) -> Option<&PlannedChange> {
        self.changes.get(*self.by_address.get(address)?)
    }

    /// What happens to an object of this kind's list.
    pub fn of_object(&self, kind: &Kind, id: &Value) -> Option<&PlannedChange> {
        self.changes.get(*self.by_object.get(&(kind.api?, id.to_string()))?)
    }

    /// Whether one of the unit's resources is this object.
    pub fn has(&self, kind: &Kind, id: u64) -> bool {
        self.of_object(kind, &id.into()).is_some()
            || kind.api.is_some_and(|list| self.in_state.contains(&(list, id.to_string())))
    }

    pub fn of_kind<'p>(&'p self, kind: &Kind) -> impl Iterator<Item = &'p PlannedChange> {
        self.changes.iter().filter(move |change| change.kind == kind)
    }

    /// The generated resources of a kind that the apply creates or updates.
    pub fn written<'p>(&'p self, kind: &Kind) -> impl Iterator<Item = &'p PlannedChange> {
        self.of_kind(kind).filter(|change| change.is_generated && change.writes())
    }

    /// The device or the VM that a port, a service, a disk, an address or a MAC is on.
    pub fn host_of(&self, part: &PlannedChange, side: Side) -> Option<&PlannedChange> {
        let value = |change: &PlannedChange, name| match side {
            Side::Old => change.old_value(name),
            Side::New => change.new_value(name),
        };
        if PortKind::of(part.kind).is_some() || part.kind == &SERVICE || part.kind == &DISK {
            return [&DEVICE_HOST, &VM_HOST]
                .iter()
                .find_map(|kind| self.of_object(kind.host, &value(part, kind.parent)));
        }
        let is_of = |kind: &&HostKind| part.kind == kind.interface || value(part, "object_type") == kind.object_type;
        let kind = [&DEVICE_HOST, &VM_HOST].into_iter().find(is_of)?;
        let interface = if part.kind == kind.interface {
            part
        } else {
            self.of_object(kind.interface, &value(part, "interface_id"))?
        };
        self.of_object(kind.host, &value(interface, kind.parent))
    }

    /// What an operator calls it, such as `interface eth0 of web1`.
    pub fn subject(&self, change: &PlannedChange) -> String {
        let Some(title) = change.title() else { return printable(&change.address).to_string() };
        let side = if change.after.is_null() { Side::Old } else { Side::New };
        match self.host_of(change, side).and_then(PlannedChange::title) {
            Some(host) => format!("{} {title} of {host}", change.kind.noun),
            None => format!("{} {title}", change.kind.noun),
        }
    }
}
