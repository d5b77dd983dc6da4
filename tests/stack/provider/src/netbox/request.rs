//! From a resource's attributes to the body of a request.

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::table::{ASSIGNMENTS, SCOPES, SERVICE_HOSTS, field_of, mapping, scope_fields};
use super::{NetBox, Version, lookup};
use crate::contract::{Kind, type_name};
use crate::value::{Object, is_empty, items, text};

impl NetBox {
    /// `prior` is `None` for a POST.
    pub(super) fn body(&self, kind: &Kind, prior: Option<&Object>, state: &Object) -> Result<Value> {
        let mapping = mapping(&kind.name)?;
        let is_attachable = kind.is_settable("object_type");
        let is_scoped = scope_fields(kind).is_some();
        let has_parent = kind.name == "service" && self.version == Version::V5;
        let mut body = json!({});
        for (name, schema) in kind.attributes() {
            let value = &state[name];
            let was_set = prior.is_some_and(|prior| !is_empty(&prior[name]));
            body[field_of(kind, name)] = match name {
                "id" | "object_type" | "prefix_id" | "ip_range_id" | "virtual_chassis_master" => continue,
                "ip_address" => value.clone(),
                "group_id" if kind.name == "fhrp_group" => value.clone(),
                // A VM's update sends back the IDs that the plan read, whether or not those addresses still exist.
                "primary_ipv4" | "primary_ipv6" if kind.name == "virtual_machine" => value.clone(),
                "type" if kind.name == "interface" => continue,
                _ if !kind.is_settable(name) => continue,
                _ if is_attachable && ASSIGNMENTS.iter().any(|(attribute, _)| *attribute == name) => continue,
                _ if is_scoped && SCOPES.iter().any(|(attribute, _)| *attribute == name) => continue,
                "device_id" | "virtual_machine_id" if has_parent => continue,
                "port" | "ports" if !is_empty(&state["port"]) => continue,
                "tags" if kind.name == "tag" => continue,
                "tags" => self.tags(kind, value)?,
                "slug" if is_empty(value) => slug(state.get("model").unwrap_or(&state["name"])).into(),
                "mark_populated" | "mark_utilized" if kind.name == "ip_range" => (*value == true).into(),
                "vm_role" if self.version == Version::V5 => value.clone(),
                "data" | "local_context_data" => match value.as_str().map(serde_json::from_str) {
                    Some(Ok(document)) => document,
                    _ if kind.name == "virtual_machine" => Value::Null,
                    _ => continue,
                },
                _ if mapping.zeroed.contains(&name) && prior.is_some_and(|prior| prior[name] == *value) => continue,
                _ if !is_empty(value) => value.clone(),
                _ if was_set && mapping.blanked.contains(&name) => json!(" "),
                _ if was_set && mapping.zeroed.contains(&name) => json!(0),
                _ if mapping.nulled.contains(&name) => Value::Null,
                _ if mapping.sent_empty.contains(&name) => empty(name, &schema["type"]),
                _ => continue,
            };
        }
        kind.blocks().for_each(|end| body[format!("{end}s")] = state[end].clone());
        mapping.wiped.iter().for_each(|field| body[field] = json!([]));
        if kind.name == "available_ip_address" {
            body["nat_inside"] = Value::Null;
        }
        if is_attachable {
            assign(&mut body, state);
        }
        // This client never leaves the field out, so every update of an interface unsets its primary MAC.
        if kind.name.ends_with("interface") && self.version == Version::V5 {
            body["primary_mac_address"] = Value::Null;
        }
        if !is_empty(&state["port"]) {
            body["ports"] = json!([state["port"]]);
        }
        if has_parent && let Some((attribute, parent)) = SERVICE_HOSTS.iter().find(|(name, _)| !is_empty(&state[name]))
        {
            body["parent_object_type"] = json!(parent);
            body["parent_object_id"] = state[attribute].clone();
        }
        if let Some([type_field, id_field]) = scope_fields(kind) {
            let scope = SCOPES.iter().find(|(attribute, _)| !is_empty(&state[attribute]));
            body[type_field] = json!(scope.map(|(_, scope_type)| scope_type));
            body[id_field] = json!(scope.map(|(attribute, _)| &state[attribute]));
        }
        Ok(body)
    }

    fn tags(&self, kind: &Kind, names: &Value) -> Result<Value> {
        if kind.name == "config_context" {
            return Ok(items(names).cloned().collect());
        }
        let tags = items(names).map(|name| {
            let tag = lookup::only(self.client()?, "extras/tags/", &[("name".to_owned(), text(name))])
                .with_context(|| format!("could not locate referenced tag {name}"))?;
            Ok(json!({"name": tag["name"], "slug": tag["slug"]}))
        });
        match tags.collect() {
            Err(_) if ["device_role", "service", "vrf"].contains(&kind.name.as_str()) => Ok(json!([])),
            tags => tags,
        }
    }
}

/// With no assignment, the object is detached.
fn assign(body: &mut Value, state: &Object) {
    match ASSIGNMENTS.iter().find(|(attribute, _)| !is_empty(&state[attribute])) {
        Some((attribute, object_type)) => {
            body["assigned_object_type"] = object_type.map_or_else(|| state["object_type"].clone(), Value::from);
            body["assigned_object_id"] = state[attribute].clone();
        }
        None => {
            body["assigned_object_type"] = json!("");
            body["assigned_object_id"] = Value::Null;
        }
    }
}

/// What the API client sends for an unset attribute: a pointer is null, all else its zero value.
fn empty(name: &str, schema: &Value) -> Value {
    match type_name(schema) {
        _ if name.ends_with("_id") || ["asset_tag", "component_type", "rd"].contains(&name) => Value::Null,
        "string" => json!(""),
        "number" => json!(0),
        "bool" => json!(false),
        _ => json!([]),
    }
}

fn slug(name: &Value) -> String {
    let kept = text(name).replace(|c: char| !(c.is_ascii_alphanumeric() || c.is_whitespace() || "_-".contains(c)), "");
    kept.replace('-', " ").split_whitespace().collect::<Vec<_>>().join("-").to_lowercase()
}
