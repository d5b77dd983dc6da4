//! The resources that are a field of another object: a host's primary and out-of-band addresses, and a primary MAC.
//! Each reads its owner and writes it back, and keeps the ID of the owner that it was created on.

use anyhow::Result;
use serde_json::{Value, json};

use crate::contract::Kind;
use crate::http::Client;
use crate::value::{Object, items, text};

#[derive(Clone, Copy)]
pub struct Primary {
    path: &'static str,
    method: &'static str,
    owner: &'static str,
    target: &'static str,
    /// Its name in the API. `ip_address_version` completes it, where the resource has that.
    field: &'static str,
    /// The owner's fields that are written back as they were read.
    echoed: &'static [&'static str],
}

const DEVICE_IP: Primary = Primary {
    path: "dcim/devices",
    method: "PATCH",
    owner: "device_id",
    target: "ip_address_id",
    field: "primary_ip",
    echoed: &["name", "device_type", "site", "role", "primary_ip4", "primary_ip6"],
};

const VM_IP: Primary = Primary {
    path: "virtualization/virtual-machines",
    method: "PUT",
    owner: "virtual_machine_id",
    echoed: &[
        "name",
        "site",
        "cluster",
        "device",
        "role",
        "platform",
        "tenant",
        "vcpus",
        "memory",
        "disk",
        "primary_ip4",
        "primary_ip6",
    ],
    ..DEVICE_IP
};

const DEVICE_MAC: Primary = Primary {
    path: "dcim/interfaces",
    method: "PUT",
    owner: "interface_id",
    target: "mac_address_id",
    field: "primary_mac_address",
    echoed: &["device", "name", "type", "description", "enabled", "label", "mtu", "parent", "lag"],
};

const VM_MAC: Primary = Primary {
    path: "virtualization/interfaces",
    echoed: &["virtual_machine", "name", "description", "enabled", "mac_address", "mtu", "parent", "bridge"],
    ..DEVICE_MAC
};

impl Primary {
    pub fn of(kind: &Kind) -> Option<Self> {
        match kind.name.as_str() {
            "device_primary_ip" => Some(DEVICE_IP),
            "device_oob_ip" => Some(Self { field: "oob_ip", ..DEVICE_IP }),
            "primary_ip" => Some(VM_IP),
            "device_interface_primary_mac_address" => Some(DEVICE_MAC),
            "virtual_machine_interface_primary_mac_address" => Some(VM_MAC),
            _ => None,
        }
    }

    pub fn write(&self, client: &Client, state: &mut Object) -> Result<()> {
        if state["id"].is_null() {
            state["id"] = text(&state[self.owner]).into();
        }
        self.set(client, state, Some(&state[self.target]))
    }

    /// The field is unset. A device's address stays, since its null is left out of the request.
    pub fn delete(&self, client: &Client, state: &Object) -> Result<()> {
        self.set(client, state, (self.path != DEVICE_IP.path).then_some(&Value::Null))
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
        self.field.to_owned() + &state.get("ip_address_version").map(text).unwrap_or_default()
    }

    fn url(&self, id: &Value) -> String {
        format!("{}/{}/", self.path, text(id))
    }
}
