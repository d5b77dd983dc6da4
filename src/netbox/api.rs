//! Lists from NetBox's API.

use std::{
    collections::{BTreeMap, BTreeSet},
    rc::Rc,
    time::Duration,
};

use reqwest::StatusCode;
use serde_json::Value;

use super::{Attr, Shape};
use crate::{
    Error, Result,
    base::{http::Client, value::Endpoint},
};

const TOKEN: &str = "NETBOX_API_TOKEN";
const TIMEOUT: Duration = Duration::from_secs(120);
/// NetBox's default limit. A server with a lower one sends shorter pages.
const PAGE: &str = "1000";
/// IDs in one query, which keeps its URL well under the 4 KB that gunicorn accepts.
const BATCH: usize = 100;

/// One of NetBox's objects, with the fields that were asked for.
#[derive(Debug, serde::Deserialize)]
pub struct Record {
    pub id: u64,
    #[serde(flatten)]
    fields: Value,
}

impl Record {
    /// An attribute's value as text; empty if there is none.
    pub fn value(&self, attr: &Attr) -> String {
        let inside = match attr.shape {
            Shape::Choice => "/value",
            Shape::Ref if self.fields[attr.field].is_object() => "/id",
            _ => "",
        };
        self.text(&format!("/{}{inside}", attr.field))
    }

    /// The text or number at a JSON pointer; empty if there is none.
    pub fn text(&self, pointer: &str) -> String {
        match self.fields.pointer(pointer) {
            Some(Value::String(text)) => text.clone(),
            Some(Value::Number(number)) => number.to_string(),
            _ => String::new(),
        }
    }
}

#[derive(serde::Deserialize)]
struct Page {
    count: usize,
    results: Vec<Record>,
}

pub struct NetBox {
    client: Client,
    /// Whole lists by path, since every unit asks for the same ones.
    lists: BTreeMap<&'static str, Vec<Rc<Record>>>,
}

impl NetBox {
    pub fn connect(url: &Endpoint) -> Result<Self> {
        let token = std::env::var(TOKEN).ok().map(|token| token.trim().to_owned()).filter(|token| !token.is_empty());
        let token =
            token.ok_or_else(|| Error::new(format!("{TOKEN} is not set; a token that may only read will do")))?;
        let scheme = if token.starts_with("nbt_") { "Bearer" } else { "Token" };
        let client = Client::new(url.clone(), TIMEOUT, Some(&format!("{scheme} {token}")))?;
        Ok(Self { client, lists: BTreeMap::new() })
    }

    /// Every object under `/api/<path>/`. One path is always asked for the same `fields`.
    pub async fn all(&mut self, path: &'static str, fields: &str) -> Result<Vec<Rc<Record>>> {
        if !self.lists.contains_key(path) {
            let list = self.pages(path, &[("fields", fields)]).await?;
            self.lists.insert(path, list.into_values().collect());
        }
        Ok(self.lists.get(path).cloned().unwrap_or_default())
    }

    /// The objects whose `filter`, such as `device_id`, is one of `ids`.
    pub async fn of(&self, path: &str, fields: &str, filter: &str, ids: BTreeSet<u64>) -> Result<Vec<Rc<Record>>> {
        let mut objects = BTreeMap::new();
        for batch in ids.iter().map(u64::to_string).collect::<Vec<_>>().chunks(BATCH) {
            let query: Vec<_> = batch.iter().map(|id| (filter, id.as_str())).chain([("fields", fields)]).collect();
            objects.extend(self.pages(path, &query).await?);
        }
        Ok(objects.into_values().collect())
    }

    /// Counts its own offsets. Behind a proxy, a page's `next` often names another host, which is owed no token.
    async fn pages(&self, path: &str, query: &[(&str, &str)]) -> Result<BTreeMap<u64, Rc<Record>>> {
        let (mut objects, mut total) = (BTreeMap::new(), None);
        loop {
            let (before, offset) = (objects.len(), objects.len().to_string());
            let query = [query, &[("ordering", "id"), ("limit", PAGE), ("offset", &offset)]].concat();
            let response = self.client.get(&format!("/api/{path}/"), &query).await?;
            if matches!(response.status, StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN) {
                return Err(response.error(format!("answered {}: it does not accept {TOKEN}", response.status)));
            }
            let Page { count, results } = response.json()?;
            objects.extend(results.into_iter().map(|object| (object.id, Rc::new(object))));
            // An object that slipped between two pages would be taken for missing.
            if count != *total.get_or_insert(count) || objects.len() < count && objects.len() == before {
                return Err(response.error("changed while it was being read, or sent too few objects; try again"));
            }
            if objects.len() >= count {
                return Ok(objects);
            }
        }
    }
}
