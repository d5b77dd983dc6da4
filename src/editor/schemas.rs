//! Schemas with an estate's own names in them, for editors that cannot ask the language server.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{
    slots::{Slot, slots},
    *,
};
use crate::load::schemas;

/// Hosts and their ports are left out: there are many, and each new one would change the schemas.
pub fn schemas_for(model: &Model) -> Vec<Schema> {
    let mut all = Vec::from_iter(schemas());
    for schema in &mut all {
        for Slot { path, is_in_keys, referent } in slots(schema) {
            let others = match referent {
                Referent::Device | Referent::OwnPort(_) | Referent::FarEnd(_) => continue,
                Referent::Preset | Referent::Network | Referent::Subnet | Referent::Vlan => Others::Refused,
                Referent::PortType(_) => Others::InAnotherCase,
                // NetBox may have others, or Kea, or the name makes a new one.
                Referent::Class | Referent::Instance(_) | Referent::Catalog(_) => Others::Allowed,
            };
            let names = names_in_any_dc(model, referent);
            if !names.is_empty() {
                let path = Vec::from_iter(path.split('.'));
                visit(&mut schema.body, &path, &|form| {
                    let form = if is_in_keys { form.get_mut("propertyNames") } else { Some(form) };
                    if let Some(form) = form {
                        offer(form, &names, others);
                    }
                });
            }
        }
    }
    all
}

fn names_in_any_dc(model: &Model, referent: Referent) -> Vec<Value> {
    let named = Viewpoint { model, dc: None, host: None }.names(referent, "");
    let mut names = Vec::new();
    for name in BTreeSet::from_iter(named.into_iter().map(|named| named.name)) {
        // An editor's YAML reader takes `640` for a number.
        names.extend(name.parse::<serde_json::Number>().map(Value::from));
        names.push(name.into());
    }
    names
}

/// Calls `change` for each form that the value at `path` may take, but for lists, whose items it gets instead.
fn visit(schema: &mut Value, path: &[&str], change: &dyn Fn(&mut Value)) {
    if let Some(Value::Array(forms)) = schema.get_mut("anyOf") {
        for form in forms {
            visit(form, path, change);
        }
    }
    match (path.split_first(), schema.get_mut("items")) {
        (_, Some(items)) => visit(items, path, change),
        (None, None) => change(schema),
        (Some((&key, rest)), None) => {
            let pointer = if key == "*" { "/additionalProperties".into() } else { format!("/properties/{key}") };
            if let Some(inner) = schema.pointer_mut(&pointer) {
                visit(inner, rest, change);
            }
        }
    }
}

/// What becomes of a name that the estate does not have.
#[derive(Clone, Copy)]
enum Others {
    Refused,
    /// The loader takes the names in any case, so one with a capital is left to it.
    InAnotherCase,
    Allowed,
}

/// Gives `names` to a form that takes text.
fn offer(form: &mut Value, names: &[Value], others: Others) {
    if form["type"] != "string" && form["type"][0] != "string" {
        return;
    }
    match others {
        Others::Refused => *form = json!({"enum": names}),
        Others::InAnotherCase => *form = json!({"anyOf": [{"enum": names}, {"type": "string", "pattern": "[A-Z]"}]}),
        Others::Allowed => form["examples"] = names.into(),
    }
}
