//! A unit's objects, read from NetBox in pages so that a refresh need not ask for each.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    sync::Arc,
    time::Duration,
};

use axum::{body::Bytes, http::HeaderMap};
use serde_json::value::RawValue;
use tokio::sync::{Semaphore, SetOnce};

use super::upstream::{Request, Upstream};
use crate::{
    guard::protocol::ObjectId,
    netbox::{ADDRESS, DEVICE, INTERFACE, INVENTORY_ITEM, Kind, MAC, PortKind, VM, VM_INTERFACE, dialect},
};

/// So many IDs keep a URL under the 4 KB that gunicorn accepts.
const PAGE: usize = 250;
/// NetBox's own set-up has five workers, and the provider and other people need some.
const AT_ONCE: usize = 2;
/// Provider 4.3.0 gives up on any request after 30 s.
const LONGEST_WAIT: Duration = Duration::from_secs(20);

/// Some objects of one list.
pub struct Page {
    path: String,
    objects: SetOnce<HashMap<u64, Bytes>>,
}

#[derive(Default)]
pub struct Pages {
    unread: Vec<Arc<Page>>,
    by_object: HashMap<ObjectId, Arc<Page>>,
}

impl Pages {
    /// Objects that are `ours` are read with only the fields that their resources have.
    pub fn add<'o>(&mut self, objects: impl Iterator<Item = &'o ObjectId>, are_ours: bool) {
        let mut by_list = BTreeMap::<&str, BTreeSet<u64>>::new();
        for object in objects {
            by_list.entry(&object.list).or_default().insert(object.id);
        }
        for (list, ids) in by_list {
            for ids in Vec::from_iter(ids).chunks(PAGE) {
                let mut path = format!("{list}/?limit={PAGE}&ordering=id&exclude=config_context");
                if are_ours && let Some(fields) = Kind::of_list(list).and_then(fields_to_read) {
                    path += &format!("&fields={fields}");
                }
                path.extend(ids.iter().map(|id| format!("&id={id}")));
                let page = Arc::new(Page { path, objects: SetOnce::new() });
                self.by_object.extend(ids.iter().map(|&id| (ObjectId { list: list.into(), id }, page.clone())));
                self.unread.push(page);
            }
        }
    }

    /// Starts to read every page, unless that has been done.
    pub fn read(&mut self, upstream: &Upstream, credentials: &HeaderMap) {
        let turns = Arc::new(Semaphore::new(AT_ONCE));
        for page in self.unread.drain(..) {
            let (upstream, turns) = (upstream.clone(), turns.clone());
            let request = Request::get(page.path.clone(), credentials);
            tokio::spawn(async move {
                let _turn = turns.acquire().await;
                _ = page.objects.set(split(&upstream.send(&request).await.body).unwrap_or_default());
            });
        }
    }

    /// `None` until [`Self::read`] has been called.
    pub fn holding(&self, object: &ObjectId) -> Option<Arc<Page>> {
        if self.unread.is_empty() { self.by_object.get(object).cloned() } else { None }
    }

    pub fn retain(&mut self, is_kept: impl Fn(&ObjectId) -> bool) {
        self.by_object.retain(|object, _| is_kept(object));
    }
}

impl Page {
    /// `None` if the page failed, is slow to come or lacks the object. NetBox is then asked for that one.
    pub async fn object(&self, id: u64) -> Option<Bytes> {
        tokio::time::timeout(LONGEST_WAIT, self.objects.wait()).await.ok()?.get(&id).cloned()
    }
}

/// Each object stays text, which takes a tenth of the memory that it would once parsed.
fn split(page: &[u8]) -> serde_json::Result<HashMap<u64, Bytes>> {
    #[derive(serde::Deserialize)]
    struct Results<'p> {
        #[serde(borrow)]
        results: Vec<&'p RawValue>,
    }
    #[derive(serde::Deserialize)]
    struct Identified {
        id: u64,
    }
    let mut objects = HashMap::new();
    for object in serde_json::from_slice::<Results>(page)?.results {
        objects.insert(serde_json::from_str::<Identified>(object.get())?.id, object.get().to_owned().into());
    }
    Ok(objects)
}

/// For the long lists, where NetBox spends most of its time on counts and traces that the provider drops.
fn fields_to_read(kind: &Kind) -> Option<String> {
    let computed: [(&Kind, &[&str]); 7] = [
        (&DEVICE, &["primary_ip4", "primary_ip6", "oob_ip"]),
        (&VM, &["primary_ip4", "primary_ip6"]),
        (&INTERFACE, &["mac_addresses", "primary_mac_address"]),
        (&VM_INTERFACE, &["primary_mac_address"]),
        (&ADDRESS, &["nat_outside", "family", "created", "last_updated"]),
        (&MAC, &[]),
        (&INVENTORY_ITEM, &[]),
    ];
    let connectors = PortKind::CONNECTORS.map(|it| (it.row(), dialect::later_fields(it.row().api.unwrap_or_default())));
    let (_, computed) = computed.into_iter().chain(connectors).find(|(long, _)| *long == kind)?;
    let arguments = kind.attrs.iter().map(|attr| attr.field);
    Some(Vec::from_iter(arguments.chain(computed.iter().copied()).chain(["id"])).join(","))
}
