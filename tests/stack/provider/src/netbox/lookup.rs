//! Data sources, and the search for a tag by name.

use anyhow::{Result, bail, ensure};
use serde_json::{Value, json};

use super::response::{attributes, conform};
use super::table::mapping;
use crate::contract::Kind;
use crate::http::Client;
use crate::value::{Object, fields, is_empty, items, text};

pub fn data_source(client: &Client, kind: &Kind, config: &Object) -> Result<Object> {
    let path = mapping(&kind.name)?.path;
    // A plural data source has an attribute of its own name. Only that of racks must find something.
    if let Some((name, schema)) = kind.attributes().find(|(name, _)| *name == kind.name && name.ends_with('s')) {
        let filter = |filter: &Value| (text(&filter["name"]), text(&filter["value"]));
        let found = search(client, path, &items(&config["filter"]).map(filter).collect::<Vec<_>>())?;
        ensure!(name != "racks" || !is_empty(&found), "no result");
        return Ok(json!({"id": name, name: conform(&found, &schema["type"])}));
    }
    let given = fields(config).chain(items(&config["filter"]).flat_map(fields));
    let filters: Vec<_> = given
        .filter(|(name, value)| *name != "filter" && !is_empty(value))
        // Version 4 takes a VLAN group's scope as a number, and never sends it.
        .filter(|(name, value)| !(*name == "scope_id" && value.is_number()))
        .map(|(name, value)| (parameter(kind, name).to_owned(), text(value)))
        .collect();
    Ok(attributes(kind, &only(client, path, &filters)?))
}

/// No match, or several, is an error.
pub fn only(client: &Client, path: &str, filters: &[(String, String)]) -> Result<Value> {
    match search(client, path, filters)?.as_array().map(Vec::as_slice) {
        Some([found]) => Ok(found.clone()),
        Some([]) | None => bail!("no result in {path} for {filters:?}"),
        Some(_) => bail!("more than one result in {path} for {filters:?}"),
    }
}

fn search(client: &Client, path: &str, filters: &[(String, String)]) -> Result<Value> {
    let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(filters).finish();
    Ok(client.send("GET", &format!("{path}?{query}"), &Value::Null)?["results"].take())
}

fn parameter<'a>(kind: &Kind, attribute: &'a str) -> &'a str {
    match (kind.name.as_str(), attribute) {
        ("cluster", "cluster_group_id") => "group_id",
        ("prefix", "cidr") => "prefix",
        ("vlan", "role") => "role_id",
        ("vlan", "tenant") => "tenant_id",
        _ => attribute,
    }
}
