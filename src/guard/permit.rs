//! What the relay may write, given a plan that the gate has passed.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};

use super::{
    module::{Module, texts},
    plan::{Action, Plan, PlannedChange, Side},
    protocol::{Entries, NewPort, ObjectId, Permit, Update},
};
use crate::netbox::{self, Attr, DEVICE_HOST, Kind, OOB_IP, PortKind, ROUTER_GROUP, Shape, VM_HOST};

/// For each custom field, what NetBox is to be sent for each of its texts.
pub type CustomValues = BTreeMap<String, BTreeMap<String, Value>>;

/// Adds the plan's writes to what the gate has learnt. `ours` has the entries of each object that was there before.
pub fn permit(plan: &Plan, module: &Module, ours: &BTreeMap<ObjectId, Entries>, mut permit: Permit) -> Permit {
    for change in &plan.changes {
        permit.has_hand_written_changes |= is_hand_written(change);
        if change.deletes() {
            permit.deletes.extend(change.object());
        }
        if change.is_generated && change.creates() {
            let title = change.kind.attrs.first().map(|attr| change.after[attr.name].to_string());
            permit.creates.extend(change.kind.api.map(String::from).zip(title));
            permit.ports.extend(new_port(plan, module, change));
        }
        if let (true, Action::Update, Some(object)) = (change.is_generated, change.action, change.object()) {
            let update = update(change, ours.get(&object), &permit.custom_values);
            permit.leaving.extend(deleted_interface_of(plan, change).map(|interface| (object.clone(), interface)));
            permit.updates.push((object, update));
        }
    }
    permit
}

/// The interface or the router group that an address or a MAC is on before the apply, if the apply deletes that.
fn deleted_interface_of(plan: &Plan, part: &PlannedChange) -> Option<ObjectId> {
    let holders = [DEVICE_HOST.interface, VM_HOST.interface, &ROUTER_GROUP];
    let kind = holders.into_iter().find(|kind| part.old_value("object_type") == kind.object_type)?;
    let interface = plan.of_object(kind, &part.old_value("interface_id"))?;
    if interface.action == Action::Delete && part.sets_any(&["interface_id"]) { interface.object() } else { None }
}

/// Whether it is a change to NetBox that the relay is to pass on as it comes. The delete of a type that the table has
/// needs no such freedom, and may as well be of a resource that was generated.
fn is_hand_written(change: &PlannedChange) -> bool {
    let is_unlisted = change.kind == &netbox::UNLISTED;
    !change.is_generated && (change.writes() || is_unlisted && change.deletes())
}

/// The kind of object, and its field, that a resource such as a primary address sets.
pub fn linked_field(link: &PlannedChange) -> Option<(&'static Kind, &'static str)> {
    let side = if link.after.is_null() { &link.before } else { &link.after };
    for host in [&DEVICE_HOST, &VM_HOST] {
        if link.kind == host.primary_ip {
            return Some((host.host, if side["ip_address_version"] == 6 { "primary_ip6" } else { "primary_ip4" }));
        }
        if link.kind == host.primary_mac {
            return Some((host.interface, "primary_mac_address"));
        }
    }
    (link.kind == &OOB_IP).then_some((DEVICE_HOST.host, "oob_ip"))
}

/// The attributes of a new resource that the estate has a say over, as opposed to those that only need a first value.
pub fn claimed_attrs(module: &Module, change: &PlannedChange) -> Vec<&'static Attr> {
    let Some(declared) = module.declared.get(&change.address) else { return Vec::new() };
    let ignored = declared.block.ignored_changes();
    change
        .kind
        .attrs
        .iter()
        .filter(|attr| !ignored.contains(&attr.name) && attr.is_in(module.estate.settings.netbox.version))
        .collect()
}

fn new_port(plan: &Plan, module: &Module, change: &PlannedChange) -> Option<NewPort> {
    Some(NewPort {
        list: PortKind::of(change.kind)?.row().api?.into(),
        device: plan.host_of(change, Side::New)?.after["name"].as_str().unwrap_or_default().into(),
        name: change.after["name"].as_str()?.into(),
        fields: claimed_attrs(module, change).iter().map(|attr| attr.field.into()).collect(),
    })
}

fn update(change: &PlannedChange, entries: Option<&Entries>, custom_values: &CustomValues) -> Update {
    let mut update = Update::default();
    for attr in change.changed_attrs() {
        let is_emptied = change.new_value(attr.name).is_null();
        match (attr.shape, attr.field) {
            (Shape::Tags, _) => update.tags_before = Some(texts(&change.old_value(attr.name))),
            (_, "local_context_data") => {
                update.context_before = Some(change.old_value(attr.name).as_object().cloned().unwrap_or_default());
            }
            (_, "custom_fields") => {
                let fields = changed_custom_fields(change, entries, custom_values);
                if !fields.is_empty() {
                    update.fixed.insert(attr.field.into(), fields.into());
                }
            }
            (Shape::Scope(_), _) => update.set_pair(attr.scope_fields()),
            // The provider sets this by a write to the stack.
            (Shape::IsMaster, _) => {}
            (_, "assigned_object_type" | "assigned_object_id") if change.new_value("interface_id").is_null() => {
                update.fixed.extend(["assigned_object_type", "assigned_object_id"].map(|it| (it.into(), Value::Null)));
            }
            (_, "assigned_object_type" | "assigned_object_id") => {
                update.set_pair(["assigned_object_type", "assigned_object_id"]);
            }
            (Shape::Bool, field) => _ = update.fixed.insert(field.into(), change.new_value(attr.name)),
            (_, field) if is_emptied => _ = update.fixed.insert(field.into(), empty(attr)),
            (_, field) => update.copied.push(field.into()),
        }
    }
    // The provider leaves position 0 out, as it does an empty one.
    if change.sets_any(&["virtual_chassis_id", "virtual_chassis_position"]) {
        update.fixed.insert("vc_position".into(), stack_position(change).into());
    }
    update
}

/// Where a device stands in its stack after the apply, if it is in one.
pub fn stack_position(device: &PlannedChange) -> Option<u64> {
    let is_stacked = !device.new_value("virtual_chassis_id").is_null();
    is_stacked.then(|| device.new_value("virtual_chassis_position").as_u64().unwrap_or(0))
}

impl Update {
    /// NetBox takes a type and an ID only together. They are null where the provider sends none.
    fn set_pair(&mut self, fields: [&str; 2]) {
        for field in fields {
            self.fixed.insert(field.into(), Value::Null);
            self.copied.push(field.into());
        }
    }
}

fn empty(attr: &Attr) -> Value {
    match attr.shape {
        Shape::Text | Shape::Caseless | Shape::HostName if !attr.is_nullable => json!(""),
        Shape::List | Shape::Refs => json!([]),
        _ => Value::Null,
    }
}

/// A state from before the guard may hold other people's fields, which the plan then shows as removed. They stay.
fn changed_custom_fields(
    change: &PlannedChange,
    entries: Option<&Entries>,
    values: &CustomValues,
) -> Map<String, Value> {
    let (before, after) = (change.old_value("custom_fields"), change.new_value("custom_fields"));
    let mut fields = Map::new();
    for name in entries.and_then(|it| it.custom_fields.as_ref()).into_iter().flat_map(BTreeMap::keys) {
        if before.get(name).is_some() && after.get(name).is_none() {
            fields.insert(name.clone(), Value::Null);
        }
    }
    for (name, text) in after.as_object().into_iter().flatten().filter(|(name, text)| before[name] != **text) {
        let typed = values.get(name).and_then(|texts| texts.get(text.as_str()?));
        fields.insert(name.clone(), typed.unwrap_or(text).clone());
    }
    fields
}
