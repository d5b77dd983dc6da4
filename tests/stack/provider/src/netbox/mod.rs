//! The NetBox provider, in its two versions.

mod lookup;
mod primary;
mod request;
mod response;
mod stack;
mod table;

use std::sync::OnceLock;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use self::primary::Primary;
use self::table::mapping;
use crate::backend::Backend;
use crate::contract::Kind;
use crate::http::Client;
use crate::value::{Object, is_empty, text};

#[derive(Clone, Copy, PartialEq)]
pub enum Version {
    V4,
    V5,
}

pub struct NetBox {
    version: Version,
    client: OnceLock<Client>,
}

impl NetBox {
    pub fn new(version: Version) -> Self {
        Self { version, client: OnceLock::new() }
    }

    fn client(&self) -> Result<&Client> {
        self.client.get().context("the provider is not configured")
    }

    /// Makes the first request of a creation, and says whether an update has to follow.
    fn post(&self, kind: &Kind, state: &mut Object) -> Result<bool> {
        let mapping = mapping(&kind.name)?;
        if kind.name == "available_ip_address" {
            let parent = match state["prefix_id"].as_i64() {
                Some(id) => format!("prefixes/{id}"),
                None => format!("ip-ranges/{}", state["ip_range_id"]),
            };
            let allocated = self.client()?.send("POST", &format!("ipam/{parent}/available-ips/"), &json!([{}]))?;
            state["id"] = text(&allocated[0]["id"]).into();
            state["ip_address"] = allocated[0]["address"].clone();
            return Ok(true);
        }
        let mut first = state.clone();
        for attribute in mapping.second_step.unwrap_or_default() {
            first[attribute] = Value::Null;
        }
        let created = self.client()?.send("POST", mapping.path, &self.body(kind, None, &first)?)?;
        state["id"] = text(&created["id"]).into();
        Ok(mapping.second_step.is_some())
    }
}

impl Backend for NetBox {
    fn configure(&self, config: &Object) -> Result<()> {
        let url = config["server_url"].as_str().context("server_url is required")?;
        let token = config["api_token"].as_str().context("api_token is required")?;
        ensure!(is_empty(&config["default_tags"]), "the stand-in does not model default_tags");
        let seconds: u64 = text(&config["request_timeout"]).parse()?;
        let (scheme, seconds) = match self.version {
            Version::V4 => ("Token", seconds.min(30)),
            Version::V5 if token.starts_with("nbt_") => ("Bearer", seconds),
            Version::V5 => ("Token", seconds),
        };
        // The provider decodes the URL's path, and its client then takes what follows a `?` for every request's query.
        let base = format!("{}/api", url.trim_end_matches('/').replace("%3F", "?"));
        let (base, query) = base.split_once('?').unwrap_or((&base, ""));
        let timeout = Some(Duration::from_secs(seconds));
        let client = Client::new(format!("{base}/"), format!("{scheme} {token}"), timeout).with_query(query);
        let client = self.client.get_or_init(|| client);
        if text(&config["skip_version_check"]) != "true" {
            client.send("GET", "status/", &Value::Null)?;
        }
        Ok(())
    }

    fn write(&self, kind: &Kind, prior: Option<&Object>, state: &mut Object) -> Result<()> {
        if let Some(primary) = Primary::of(kind) {
            primary.write(self.client()?, state)?;
        } else if prior.is_some() || self.post(kind, state)? {
            let body = self.body(kind, Some(prior.unwrap_or(&Value::Null)), state)?;
            self.client()?.send(mapping(&kind.name)?.update, &object_path(kind, state)?, &body)?;
        }
        if kind.name == "device" {
            stack::write(self.client()?, prior, state)?;
        }
        *state = self.read(kind, state)?.context("Provider produced inconsistent result after apply: now absent")?;
        Ok(())
    }

    fn read(&self, kind: &Kind, state: &Object) -> Result<Option<Object>> {
        if let Some(primary) = Primary::of(kind) {
            return primary.read(self.client()?, state);
        }
        let path = object_path(kind, state)?;
        let stored = self.client()?.send_if_found("GET", &path, &Value::Null)?;
        ensure!(stored.is_some() || !mapping(&kind.name)?.fails_to_read_missing, "[GET {path}][404] not found");
        stored.map(|stored| response::refreshed(self.version, kind, state, &stored)).transpose()
    }

    fn delete(&self, kind: &Kind, state: &Object) -> Result<()> {
        if let Some(primary) = Primary::of(kind) {
            return primary.delete(self.client()?, state);
        }
        if kind.name == "device" {
            stack::before_delete(self.client()?, state)?;
        }
        let path = object_path(kind, state)?;
        let found = self.client()?.send_if_found("DELETE", &path, &Value::Null)?.is_some();
        ensure!(found || !mapping(&kind.name)?.fails_to_delete_missing, "[DELETE {path}][404] not found");
        Ok(())
    }

    fn identifier(&self) -> &'static str {
        "id"
    }

    fn is_legacy(&self) -> bool {
        true
    }

    fn look_up(&self, kind: &Kind, config: &Object) -> Result<Object> {
        lookup::data_source(self.client()?, kind, config)
    }
}

fn object_path(kind: &Kind, state: &Object) -> Result<String> {
    Ok(format!("{}{}/", mapping(&kind.name)?.path, text(&state["id"])))
}
