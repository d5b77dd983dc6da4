//! Lists from NetBox's API, read in bulk: large pages, several at once.

mod lists;
mod query;
mod record;

use std::{
    collections::{BTreeMap, VecDeque},
    rc::Rc,
    time::Duration,
};

use indicatif::ProgressBar;
use reqwest::StatusCode;
use serde::de::DeserializeOwned;
use tokio::task::JoinSet;

pub use self::{lists::Lists, query::Query, record::Record};
use crate::{
    Error, Result,
    base::{
        http::{Client, Response, Tls},
        order::Order,
        value::{Endpoint, Slug, Version},
    },
};

const TOKEN: &str = "NETBOX_API_TOKEN";
/// The provider reads the same variable.
const CA_FILE: &str = "NETBOX_CA_CERT_FILE";
const TIMEOUT: Duration = Duration::from_secs(120);
/// NetBox's default limit. A server with a lower one sends shorter pages.
const PAGE: &str = "1000";
/// NetBox's own set-up has five workers, and other people need one.
const AT_ONCE: usize = 4;

/// Sorted by ID.
pub type Records = Vec<Rc<Record>>;

#[derive(serde::Deserialize)]
struct Page {
    count: usize,
    results: Vec<Record>,
}

/// A list of which some pages have come.
#[derive(Default)]
struct Partial {
    count: usize,
    records: BTreeMap<u64, Rc<Record>>,
}

pub struct NetBox {
    client: Client,
    progress: ProgressBar,
    /// Every unit asks for some of the same lists.
    answered: BTreeMap<Query, Records>,
}

impl NetBox {
    pub fn connect(url: &Endpoint, progress: ProgressBar) -> Result<Self> {
        let token = std::env::var(TOKEN).ok().map(|token| token.trim().to_owned()).filter(|token| !token.is_empty());
        let token =
            token.ok_or_else(|| Error::new(format!("{TOKEN} is not set; a token that may only read will do")))?;
        let scheme = if token.starts_with("nbt_") { "Bearer" } else { "Token" };
        let ca_file = std::env::var_os(CA_FILE).filter(|path| !path.is_empty()).map(Into::into);
        let authorization = format!("{scheme} {token}");
        let client = Client::with_tls(url.clone(), TIMEOUT, Some(&authorization), &Tls { ca_file, client: None })?;
        Ok(Self { client, progress, answered: BTreeMap::new() })
    }

    /// Every object that each query selects, by list.
    pub async fn read(&mut self, queries: Vec<Query>) -> Result<BTreeMap<&'static str, Records>> {
        self.fetch(queries.iter().filter(|query| !self.answered.contains_key(query)).cloned().collect()).await?;
        let mut lists = BTreeMap::<_, Records>::new();
        for query in &queries {
            lists.entry(query.list).or_default().extend(self.answered.get(query).into_iter().flatten().cloned());
        }
        for records in lists.values_mut() {
            records.order_by_key(|record| record.id);
            records.dedup_by_key(|record| record.id);
        }
        Ok(lists)
    }

    /// The newest page of a list, or `None` if the token may not read it.
    pub async fn newest(&self, query: &Query) -> Result<Option<Vec<Record>>> {
        let response = self.client.get(&query.path(), &query.pairs(&[("ordering", "-id"), ("limit", PAGE)])).await?;
        if matches!(response.status, StatusCode::FORBIDDEN | StatusCode::NOT_FOUND) {
            return Ok(None);
        }
        decode(&response).map(|page: Page| Some(page.results))
    }

    /// The lists of one part of NetBox, such as `dcim/devices` of `dcim`.
    pub async fn lists_of(&self, app: &str) -> Result<Vec<String>> {
        let index: BTreeMap<String, String> = decode(&self.client.get(&format!("/api/{app}/"), &[]).await?)?;
        Ok(index.into_keys().filter(|name| name.parse::<Slug>().is_ok()).map(|name| format!("{app}/{name}")).collect())
    }

    /// How many objects each list has; `None` if the token may not read it.
    pub async fn lengths(&self, lists: Vec<String>) -> Result<Vec<(String, Option<usize>)>> {
        let mut lengths = Vec::new();
        self.progress.inc_length(lists.len() as u64);
        for batch in lists.chunks(AT_ONCE) {
            let ask = |list: &String| {
                let (client, list) = (self.client.clone(), list.clone());
                async move { (client.get(&format!("/api/{list}/"), &[("fields", "id"), ("limit", "1")]).await, list) }
            };
            for (response, list) in batch.iter().map(ask).collect::<JoinSet<_>>().join_all().await {
                let page = Some(response?).filter(|it| it.status != StatusCode::FORBIDDEN).map(|it| decode(&it));
                lengths.push((list, page.transpose()?.map(|page: Page| page.count)));
                self.progress.inc(1);
            }
        }
        Ok(lengths)
    }

    /// `None` if NetBox names its version in a form that is not known.
    pub async fn version(&self) -> Result<Option<Version>> {
        let status: serde_json::Value = decode(&self.client.get("/api/status/", &[]).await?)?;
        // A container's build adds its own number, as in `4.2.9-Docker-3.2.1`.
        Ok(status["netbox-version"].as_str().and_then(|text| text.split('-').next()?.parse().ok()))
    }

    /// Counts its own offsets. Behind a proxy, a page's `next` often names another host, which is owed no token.
    async fn fetch(&mut self, queries: Vec<Query>) -> Result<()> {
        let mut lists: Vec<_> = queries.iter().map(|_| Partial::default()).collect();
        let mut waiting: VecDeque<_> = (0..queries.len()).map(|index| (index, 0)).collect();
        let mut running = JoinSet::new();
        self.progress.inc_length(waiting.len() as u64);
        loop {
            for (index, offset) in waiting.drain(..waiting.len().min(AT_ONCE - running.len())) {
                let (client, query) = (self.client.clone(), queries[index].clone());
                running.spawn(async move {
                    let paging = [("ordering", "id"), ("limit", PAGE), ("offset", &usize::to_string(&offset))];
                    (index, offset, client.get(&query.path(), &query.pairs(&paging)).await)
                });
            }
            let Some(joined) = running.join_next().await else { break };
            let (index, offset, response) = joined.map_err(Error::new)?;
            let (response, list) = (response?, &mut lists[index]);
            let Page { count, results } = decode(&response)?;
            if offset == 0 {
                list.count = count;
            }
            // An object that slipped between two pages would be taken for missing.
            if count != list.count || results.is_empty() && offset < count {
                return Err(response.error(INCOMPLETE));
            }
            // The first page shows how long the server lets a page be.
            if offset == 0 && count > results.len() {
                let further = (results.len()..count.min(MOST_OBJECTS)).step_by(results.len());
                self.progress.inc_length(further.len() as u64);
                waiting.extend(further.map(|offset| (index, offset)));
            }
            list.records.extend(results.into_iter().map(|record| (record.id, Rc::new(record))));
            self.progress.inc(1);
        }
        for (query, Partial { count, records }) in queries.into_iter().zip(lists) {
            if records.len() < count {
                return Err(Error::new(format!("{} {INCOMPLETE}", self.client.url(&query.path(), &[])?)));
            }
            self.answered.insert(query, records.into_values().collect());
        }
        Ok(())
    }
}

const INCOMPLETE: &str = "changed while it was being read, or sent too few objects; try again";
/// A larger count is a broken answer, whose pages could not even be queued.
const MOST_OBJECTS: usize = 10_000_000;

fn decode<T: DeserializeOwned>(response: &Response) -> Result<T> {
    match response.status {
        // NetBox answers 403 both to a token that it does not know and to one that lacks a permission.
        StatusCode::FORBIDDEN if response.says("permission") => {
            Err(response.error(format!("may not be read with {TOKEN}; give the token `view` on this list too")))
        }
        StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => {
            Err(response.error(format!("answered {}: it does not accept {TOKEN}", response.status)))
        }
        _ => response.json(),
    }
}
