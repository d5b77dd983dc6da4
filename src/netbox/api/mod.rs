//! Lists from NetBox's API, read in bulk: large pages, several at once.

mod access;
mod lists;
mod paging;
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

use self::{access::TOKEN, paging::*};
pub use self::{
    access::client_builder,
    lists::Lists,
    query::Query,
    record::{Record, whole},
};
use crate::{
    Error, Result,
    base::{
        http::{Client, Response},
        value::{Endpoint, Slug, Version},
    },
};

const TIMEOUT: Duration = Duration::from_secs(120);
/// NetBox's default limit. A server with a lower one sends shorter pages.
const PAGE: &str = "1000";
/// NetBox's own set-up has five workers, and other people need one.
const AT_ONCE: usize = 4;

/// Sorted by ID.
pub type Records = Vec<Rc<Record>>;

pub struct NetBox {
    client: Client,
    progress: ProgressBar,
    /// Every unit asks for some of the same lists.
    answered: BTreeMap<Query, Records>,
}

impl NetBox {
    /// With the token that the environment holds.
    pub fn connect(url: &Endpoint, progress: ProgressBar) -> Result<Self> {
        Self::with_authorization(url, &access::authorization()?, progress)
    }

    /// `authorization` is that header's whole value.
    pub fn with_authorization(url: &Endpoint, authorization: &str, progress: ProgressBar) -> Result<Self> {
        let client = Client::with_access(url.clone(), TIMEOUT, Some(authorization), access::access(url)?)?;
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
            records.sort_by_key(|record| record.id);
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
        decode(&response).map(|page: ListPage| Some(page.results))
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
                let response = response?;
                let page = if response.status == StatusCode::FORBIDDEN { None } else { Some(decode(&response)?) };
                lengths.push((list, page.map(|page: ListPage| page.count)));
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

    /// Makes its own URLs. Behind a proxy, a page's `next` often names another host, which is owed no token.
    async fn fetch(&mut self, queries: Vec<Query>) -> Result<()> {
        let mut lists = vec![BTreeMap::new(); queries.len()];
        let mut waiting: VecDeque<_> = (0..queries.len()).map(|index| (index, Ids::default())).collect();
        let mut running = JoinSet::new();
        self.progress.inc_length(waiting.len() as u64);
        loop {
            for (index, ids) in waiting.drain(..waiting.len().min(AT_ONCE - running.len())) {
                let (client, mut query) = (self.client.clone(), queries[index].clone());
                for (filter, id) in ids.filters() {
                    query = query.with(filter, id);
                }
                running.spawn(async move {
                    (index, ids, client.get(&query.path(), &query.pairs(&[("ordering", "id"), ("limit", PAGE)])).await)
                });
            }
            let Some(joined) = running.join_next().await else { break };
            let (index, ids, response) = joined.map_err(Error::new)?;
            let response = response?;
            let page: ListPage = decode(&response)?;
            let rest = ids.rest(&page, AT_ONCE as u64).ok_or_else(|| response.error(INCOMPLETE))?;
            self.progress.inc_length(rest.len() as u64);
            waiting.extend(rest.into_iter().map(|ids| (index, ids)));
            for mut record in page.results {
                super::dialect::as_first(queries[index].list, &mut record.fields);
                lists[index].insert(record.id, Rc::new(record));
            }
            self.progress.inc(1);
        }
        for (query, records) in queries.into_iter().zip(lists) {
            self.answered.insert(query, records.into_values().collect());
        }
        Ok(())
    }
}

const INCOMPLETE: &str = "changed while it was being read, or sent too few objects; try again";

fn decode<T: DeserializeOwned>(response: &Response) -> Result<T> {
    let status = response.status;
    // Only the detail tells a bad token from a missing permission or a barred source address, and it may be in any
    // language. A refusal without one is a proxy's, and is shown as it came.
    if matches!(status, StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN)
        && let Some(detail) = response.field("detail")
    {
        return Err(response.error(format!(
            "answered {status}: `{detail}`; {TOKEN} must be valid from this address, and have `view` on this list"
        )));
    }
    response.json()
}
