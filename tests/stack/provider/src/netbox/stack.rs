//! A virtual chassis's master, which a device's resource sets by rewriting the chassis.

use anyhow::Result;
use serde_json::{Value, json};

use crate::http::Client;
use crate::value::{Object, is_empty, items, text};

const CHASSIS: &str = "virtual_chassis_id";
const MASTER: &str = "virtual_chassis_master";
const POSITION: &str = "virtual_chassis_position";

/// Follows the device's own request. `prior` is `None` for a new device.
pub fn write(client: &Client, prior: Option<&Object>, device: &Object) -> Result<()> {
    let is_master = device[MASTER] == true;
    if is_empty(&device[CHASSIS]) || is_master == prior.is_some_and(|prior| prior[MASTER] == true) {
        return Ok(());
    }
    let master = if is_master { Some(text(&device["id"]).parse()?) } else { None };
    rewrite(client, &device[CHASSIS], master)
}

pub fn before_delete(client: &Client, device: &Object) -> Result<()> {
    if is_empty(&device[CHASSIS]) || device[MASTER] != true {
        return Ok(());
    }
    rewrite(client, &device[CHASSIS], None)
}

/// A member's `false` and 0 are values that its configuration may spell out, so they are not left null.
pub fn read(device: &mut Object, stored: &Value) {
    if !stored["virtual_chassis"].is_null() {
        device[MASTER] = (stored["virtual_chassis"]["master"]["id"] == stored["id"]).into();
        device[POSITION] = stored["vc_position"].clone();
    } else if device[MASTER] == true {
        device[MASTER] = Value::Null;
    }
}

/// With no master, the field is left out, and NetBox keeps the one that it has.
fn rewrite(client: &Client, id: &Value, master: Option<u64>) -> Result<()> {
    let url = format!("dcim/virtual-chassis/{id}/");
    let chassis = client.send("GET", &url, &Value::Null)?;
    let tags = items(&chassis["tags"]).map(|tag| json!({"name": tag["name"], "slug": tag["slug"]}));
    let mut body = json!({"tags": tags.collect::<Value>()});
    for name in ["id", "name", "domain", "description", "comments"] {
        if !is_empty(&chassis[name]) {
            body[name] = chassis[name].clone();
        }
    }
    if let Some(master) = master {
        body["master"] = master.into();
    }
    client.send("PUT", &url, &body).map(drop)
}
