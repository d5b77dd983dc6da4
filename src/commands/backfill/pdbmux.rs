//! The two queries that pdbmux merges correctly, and the checks that an answer covers every PuppetDB behind it.

use std::collections::BTreeMap;

use reqwest::StatusCode;
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Map, Value, json};
use tokio::task::JoinSet;

use super::facts;
use crate::{
    Error, Result,
    base::{
        http::{Client, Response},
        value::quoted,
    },
};

const NODES: &str = "/pdb/query/v4/nodes";
const FACTS: &str = "/pdb/query/v4/facts";

/// pdbmux ignores paging, so an answer's size is bounded by asking for few hosts.
const BATCH_HOSTS: usize = 50;
/// PuppetDB allows 8,192 bytes for the request line and the headers, to which gateways add.
const URL_BYTES: usize = 4000;
const BATCHES_AT_ONCE: usize = 4;

/// A host that PuppetDB knows.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct PuppetNode {
    pub certname: String,
    pub deactivated: Option<String>,
    pub expired: Option<String>,
    pub facts_timestamp: Option<String>,
}

impl PuppetNode {
    pub fn is_active(&self) -> bool {
        self.deactivated.is_none() && self.expired.is_none()
    }

    /// Whether this record shows that the host lives, though another backend has `inactive`.
    ///
    /// Otherwise it is a copy that has yet to expire. PuppetDB writes every time in UTC, so they sort as text.
    fn outlives(&self, inactive: &Self) -> bool {
        let is_later = match &inactive.deactivated {
            Some(_) => self.facts_timestamp > inactive.deactivated,
            None => self.facts_timestamp > inactive.facts_timestamp || inactive.facts_timestamp.is_none(),
        };
        self.is_active() && is_later
    }
}

#[derive(Deserialize)]
struct FactRow {
    certname: String,
    name: String,
    value: Value,
}

#[derive(Deserialize)]
struct Health {
    status: String,
}

/// A pdbmux, or a plain PuppetDB.
pub struct Pdbmux(pub Client);

impl Pdbmux {
    /// Every node, inactive ones too, sorted by certname.
    pub async fn nodes(&self) -> Result<Vec<PuppetNode>> {
        let mut answer = self.nodes_that_are("any").await?;
        let is_merged = answer.counts_backends || self.check_health().await?;
        if is_merged && !answer.counts_backends {
            // The first answer came before the check, so a backend may have been missing from it.
            answer = self.nodes_that_are("any").await?;
        }
        answer.rows.sort_by(|a, b| (&a.certname, !a.is_active()).cmp(&(&b.certname, !b.is_active())));
        answer.rows.dedup_by(|a, b| a.certname == b.certname);
        if is_merged && answer.rows.iter().any(|node| !node.is_active()) {
            // pdbmux keeps one record of a host, by its last report and whatever its state. That can hide a live one.
            for live in self.nodes_that_are("active").await?.rows {
                if let Ok(index) = answer.rows.binary_search_by(|node| node.certname.cmp(&live.certname))
                    && !answer.rows[index].is_active()
                    && live.outlives(&answer.rows[index])
                {
                    answer.rows[index] = live;
                }
            }
        }
        Ok(answer.rows)
    }

    async fn nodes_that_are(&self, state: &str) -> Result<QueryAnswer<PuppetNode>> {
        QueryAnswer::read(&self.0.get(NODES, &[("query", &json!(["=", "node_state", state]).to_string())]).await?)
    }

    /// Gives `each` every host's facts by name, as they arrive, so that only a few batches are in memory at once.
    /// What it was given is to be trusted only if the result is `Ok`.
    pub async fn facts(&self, certnames: &[&str], mut each: impl FnMut(&str, Option<Value>)) -> Result<()> {
        let batches = self.batches(certnames)?;
        let (mut waiting, mut running, mut counts_backends) = (batches.iter().enumerate(), JoinSet::new(), true);
        loop {
            for (index, batch) in waiting.by_ref().take(BATCHES_AT_ONCE - running.len()) {
                let (client, query) = (self.0.clone(), facts_query(batch));
                running.spawn(async move { (index, client.get(FACTS, &[("query", &query)]).await) });
            }
            let Some(joined) = running.join_next().await else { break };
            let (index, response) = joined.map_err(Error::new)?;
            // Decoded here, one at a time: a tree of values is many times the size of its text.
            let answer = QueryAnswer::read(&response?)?;
            counts_backends &= answer.counts_backends;
            let mut hosts = by_host(answer.rows)?;
            for certname in batches[index] {
                each(certname, hosts.remove(*certname).map(Value::Object));
            }
        }
        if !counts_backends {
            self.check_health().await?;
        }
        Ok(())
    }

    /// Splits by host and never by fact, since each request may be answered by another backend.
    fn batches<'a>(&self, mut certnames: &'a [&'a str]) -> Result<Vec<&'a [&'a str]>> {
        let mut batches = Vec::new();
        while !certnames.is_empty() {
            let mut count = certnames.len().min(BATCH_HOSTS);
            let url = |count| self.0.url(FACTS, &[("query", &facts_query(&certnames[..count]))]);
            while count > 1 && url(count)?.as_str().len() >= URL_BYTES {
                count -= 1;
            }
            let (batch, rest) = certnames.split_at(count);
            batches.push(batch);
            certnames = rest;
        }
        Ok(batches)
    }

    /// The only sign of a missing backend that an early pdbmux gives. It gives `false` for a plain PuppetDB.
    async fn check_health(&self) -> Result<bool> {
        let response = self.0.probe("/healthz").await?;
        if response.status == StatusCode::NOT_FOUND {
            return Ok(false);
        }
        match response.json::<Health>()?.status.as_str() {
            "ok" => Ok(true),
            status => Err(response.error(format!("says {}, so answers may be partial", quoted(status)))),
        }
    }
}

struct QueryAnswer<T> {
    rows: Vec<T>,
    /// Whether it says how many backends answered, in which case they all did.
    counts_backends: bool,
}

impl<T: DeserializeOwned> QueryAnswer<T> {
    fn read(response: &Response) -> Result<Self> {
        let rows = response.json()?;
        if response.headers("x-cache").any(|state| state.to_lowercase().contains("stale")) {
            return Err(response.error("gave a stale answer from its cache (X-Cache: stale): every backend has failed"));
        }
        let mut counts_backends = false;
        for header in response.headers("x-backends") {
            let count = |text: &str| text.trim().parse::<u32>().ok();
            match header.split_once('/').and_then(|(answered, all)| count(answered).zip(count(all))) {
                Some((answered, all)) if answered == all && all > 0 => counts_backends = true,
                Some(_) => return Err(response.error(format!("gave a partial answer, from {header} backends"))),
                None => return Err(response.error(format!("may have given a partial answer (X-Backends: {header})"))),
            }
        }
        Ok(Self { rows, counts_backends })
    }
}

fn facts_query(certnames: &[&str]) -> String {
    json!(["and", ["in", "certname", ["array", certnames]], ["in", "name", ["array", facts::NAMES]]]).to_string()
}

fn by_host(rows: Vec<FactRow>) -> Result<BTreeMap<String, Map<String, Value>>> {
    let mut hosts = BTreeMap::<_, Map<_, _>>::new();
    for FactRow { certname, name, value } in rows.into_iter().filter(|row| facts::NAMES.contains(&&*row.name)) {
        // Rows have no order, so there is no telling which is the newer.
        if hosts.get(&certname).and_then(|facts| facts.get(&name)).is_some_and(|other| *other != value) {
            return Err(Error::new(format!("pdbmux gave two different `{name}` facts for {}", quoted(&certname))));
        }
        hosts.entry(certname).or_default().insert(name, value);
    }
    Ok(hosts)
}
