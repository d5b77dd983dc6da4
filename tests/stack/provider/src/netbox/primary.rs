//! The two resources that are a field of another object: a device's primary address and an interface's primary MAC.
//! Each reads its owner and writes it back, and keeps the ID of the owner that it was created on.

use anyhow::Result;
use serde_json::{Value, json};

use crate::contract::Kind;
use crate::http::Client;
use crate::value::{Object, items, text};

pub struct Primary {
    path: &'static str,
    method: &'static str,
    owner: &'static str,
    target: &'static str,
    /// The owner's fields that are written back as they were read.
    echoed: &'static [&'static str],
}

impl Primary {
    pub fn of(kind: &Kind) -> Option<Self> {
        match kind.name.as_str() {
            "device_primary_ip" => Some(Self {
                path: "dcim/devices",
                method: "PATCH",
                owner: "device_id",
                target: "ip_address_id",
                echoed: &["name", "device_type", "site", "role", "primary_ip4", "primary_ip6"],
            }),
            "device_interface_primary_mac_address" => Some(Self {
                path: "dcim/interfaces",
                method: "PUT",
                owner: "interface_id",
                target: "mac_address_id",
                echoed: &["device", "name", "type", "description", "enabled", "label", "mtu", "parent", "lag"],
            }),
            _ => None,
        }
    }

    pub fn write(&self, client: &Client, state: &mut Object) -> Result<()> {
        if state["id"].is_null() {
            state["id"] = text(&state[self.owner]).into();
        }
        self.set(client, state, Some(&state[self.target]))
    }

    /// A MAC is unset. An address stays, since its null is left out of the request.
    pub fn delete(&self, client: &Client, state: &Object) -> Result<()> {
        self.set(client, state, (self.target == "mac_address_id").then_some(&Value::Null))
    }

    pub fn read(&self, client: &Client, state: &Object) -> Result<Option<Object>> {
        let owner = client.send_if_found("GET", &self.url(&state["id"]), &Value::Null)?.unwrap_or_default();
        Ok(owner[self.field(state)].get("id").map(|target| {
            let mut state = state.clone();
            state[self.owner] = owner["id"].clone();
            state[self.target] = target.clone();
            state
        }))
    }

    fn set(&self, client: &Client, state: &Object, target: Option<&Value>) -> Result<()> {
        let (url, field) = (self.url(&state[self.owner]), self.field(state));
        let owner = client.send("GET", &url, &Value::Null)?;
        let mut body = json!({"tags": items(&owner["tags"]).map(|tag| &tag["id"]).collect::<Vec<_>>()});
        for name in self.echoed.iter().filter(|name| **name != field && !owner[name].is_null()) {
            let value = &owner[name];
            body[name] = value.get("id").or(value.get("value")).unwrap_or(value).clone();
        }
        if let Some(target) = target {
            body[field] = target.clone();
        }
        client.send(self.method, &url, &body).map(drop)
    }

    fn field(&self, state: &Object) -> String {
        match self.owner {
            "device_id" => format!("primary_ip{}", state["ip_address_version"]),
            _ => "primary_mac_address".to_owned(),
        }
    }

    fn url(&self, id: &Value) -> String {
        format!("{}/{}/", self.path, text(id))
    }
}
