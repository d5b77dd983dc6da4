//! The Kea provider: objects are PUT by name, and the server's answer becomes the state.

use std::sync::OnceLock;

use anyhow::{Context, Result, bail};
use serde_json::Value;

use crate::backend::Backend;
use crate::contract::Kind;
use crate::http::Client;
use crate::value::{Object, fields, is_empty, items, text};

/// The provider has no validators, so it has no rules file.
pub const RULES: &str = r#"{
    "provider": {"token": {"env": "KEA_API_TOKEN"}},
    "resources": {
        "kea_subnet": {"name": {"force_new": true}},
        "kea_clientclass": {"name": {"force_new": true}}
    }
}"#;

#[derive(Default)]
pub struct Kea(OnceLock<Client>);

impl Kea {
    fn client(&self) -> Result<&Client> {
        self.0.get().context("the provider is not configured")
    }
}

impl Backend for Kea {
    fn configure(&self, config: &Object) -> Result<()> {
        let endpoint = config["endpoint"].as_str().context("endpoint is required")?;
        let token = config["token"].as_str().unwrap_or_default();
        self.0.get_or_init(|| Client::new(format!("{endpoint}/api/v1/"), format!("Bearer {token}"), None));
        Ok(())
    }

    fn write(&self, kind: &Kind, _: Option<&Object>, state: &mut Object) -> Result<()> {
        let mut body = without_empty(state);
        if let Some(id) = body.as_object_mut().and_then(|body| body.remove("subnet_id")) {
            body["id"] = id;
        }
        *state = to_state(&self.client()?.send("PUT", &path(kind, state), &body)?);
        Ok(())
    }

    fn read(&self, kind: &Kind, state: &Object) -> Result<Option<Object>> {
        Ok(self.client()?.send_if_found("GET", &path(kind, state), &Value::Null)?.as_ref().map(to_state))
    }

    fn delete(&self, kind: &Kind, state: &Object) -> Result<()> {
        self.client()?.send("DELETE", &path(kind, state), &Value::Null).map(drop)
    }

    fn identifier(&self) -> &'static str {
        "name"
    }

    fn is_legacy(&self) -> bool {
        false
    }

    fn look_up(&self, _: &Kind, _: &Object) -> Result<Object> {
        bail!("the Kea provider has no data sources")
    }
}

fn path(kind: &Kind, state: &Object) -> String {
    let collection = if kind.name == "subnet" { "subnets" } else { "clientclasses" };
    format!("{collection}/{}", text(&state["name"]))
}

/// An option's `data` is the one value that is sent when empty.
fn without_empty(value: &Value) -> Value {
    match value {
        Value::Object(_) => fields(value)
            .filter(|(name, value)| *name == "data" || !is_empty(value))
            .map(|(name, value)| (name, without_empty(value)))
            .collect(),
        Value::Array(_) => items(value).map(without_empty).collect(),
        scalar => scalar.clone(),
    }
}

/// What was left out comes back as null, which Terraform refuses if the plan had `[]`, `""` or `0`.
fn to_state(answer: &Value) -> Object {
    let mut state = without_empty(answer);
    state["subnet_id"] = state["id"].take();
    state
}
