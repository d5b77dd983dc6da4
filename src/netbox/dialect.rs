//! The fields that later NetBoxes have reshaped, and that a provider still knows only in their first form.
//!
//! NetBox ignores a field that it lacks. So a request carries both forms, and nothing asks which version it is.

use serde_json::{Value, json};

use super::{DEVICE, FRONT_PORT, OUTLET, PortKind, SERVICE, VM};

/// The first form of a service's host, by the type that the later form gives it.
fn host_fields() -> [(&'static str, &'static str); 2] {
    [("device", DEVICE.object_type), ("virtual_machine", VM.object_type)]
}

fn has_front_ports(list: &str) -> bool {
    FRONT_PORT.api == Some(list) || list == PortKind::Front.templates()
}

/// The fields that [`as_first`] reads.
pub fn later_fields(list: &str) -> &'static [&'static str] {
    if has_front_ports(list) {
        &["rear_ports"]
    } else if SERVICE.api == Some(list) {
        &["parent", "parent_object_id", "parent_object_type"]
    } else if OUTLET.api == Some(list) {
        &["power_port"]
    } else {
        &[]
    }
}

/// Adds the first form to an object that NetBox has sent.
pub fn as_first(list: &str, object: &mut Value) {
    if has_front_ports(list) {
        // From NetBox 4.5, a front port has a list of rear ports.
        let mapping = object["rear_ports"][0].clone();
        if let Some(id) = mapping["rear_port"].as_u64() {
            object["rear_port"] = json!({"id": id, "url": format!("/api/dcim/rear-ports/{id}/")});
            object["rear_port_position"] = mapping["rear_port_position"].clone();
        }
    } else if SERVICE.api == Some(list) {
        // From NetBox 4.3, a service has a parent of any type.
        for (field, object_type) in host_fields() {
            if object["parent_object_type"] == object_type {
                object[field] = object["parent"].clone();
            }
        }
    } else if OUTLET.api == Some(list)
        && let Some(power_port) = object["power_port"].as_object_mut()
    {
        // Provider 4.3.0 takes this cable for an ID, and crashes on the object that NetBox sends.
        power_port.remove("cable");
    }
}

/// Adds the later form to a request, for those of its fields that it has. `whole` has the object's other fields too.
pub fn as_later(list: &str, request: &mut Value, whole: &Value) {
    if has_front_ports(list) && (request["rear_port"].is_u64() || request["rear_port_position"].is_u64()) {
        let position = whole["rear_port_position"].as_u64().unwrap_or(1);
        request["rear_ports"] =
            json!([{"position": 1, "rear_port": whole["rear_port"], "rear_port_position": position}]);
    } else if SERVICE.api == Some(list) {
        for (field, object_type) in host_fields() {
            if let Some(id) = request[field].as_u64() {
                request["parent_object_type"] = object_type.into();
                request["parent_object_id"] = id.into();
            }
        }
    }
}
