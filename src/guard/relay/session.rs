//! One unit's run of Terraform, as the relay sees it: which request is what, and how a read is answered.

use std::{
    collections::{HashMap, HashSet},
    sync::OnceLock,
};

use axum::http::{HeaderMap, Method, StatusCode};
use serde_json::{Map, Value};
use tokio::sync::Mutex;

use super::{
    bulk::Pages,
    upstream::{Answer, Request, Upstream},
    write::{LINKS, Writes},
};
use crate::{
    Error, Result,
    guard::protocol::{Briefing, Entries, ObjectId, Permit},
    netbox::{Kind, dialect},
};

pub struct Session {
    pub(super) upstream: Upstream,
    /// Those of the provider's first request. Bulk reads are made with them, and answer no other caller.
    credentials: OnceLock<HeaderMap>,
    /// Empty until the gate has passed a plan.
    pub(super) writes: OnceLock<Writes>,
    pub(super) objects: Mutex<Objects>,
}

#[derive(Default)]
pub(super) struct Objects {
    pub ours: HashMap<ObjectId, Ours>,
    /// Those that this run has made, whoever's they are.
    pub created: HashSet<ObjectId>,
    /// Dropped at the first write, after which they may be stale.
    pub pages: Pages,
    /// NetBox's answer to the last write of an object, for the read that the provider makes right after it.
    pub written: HashMap<ObjectId, Answer>,
    single_reads_left: Option<usize>,
}

/// An object of a generated resource.
#[derive(Default)]
pub(super) struct Ours {
    pub entries: Entries,
    /// The IDs in its [`LINKS`], as the provider was last shown them.
    pub links: Map<String, Value>,
}

/// What a request is addressed to, if the table has a row for it.
enum Target {
    List(&'static Kind),
    Object(&'static Kind, ObjectId),
    /// `available-ips` of a prefix or a range.
    FreeAddresses,
    Other,
}

impl Target {
    fn of(path: &str) -> Self {
        let parts: Vec<_> = path.trim_end_matches('/').split('/').collect();
        let [app, name, rest @ ..] = &parts[..] else { return Self::Other };
        let list = format!("{app}/{name}");
        let Some(kind) = Kind::of_list(&list) else { return Self::Other };
        match rest {
            [] => Self::List(kind),
            [id] => id.parse().map_or(Self::Other, |id| Self::Object(kind, ObjectId { list, id })),
            [_, "available-ips"] => Self::FreeAddresses,
            _ => Self::Other,
        }
    }
}

impl Session {
    pub fn new(briefing: Briefing) -> Result<Self> {
        let from_environment = || std::env::var("NETBOX_SERVER_URL").ok().filter(|url| !url.is_empty());
        let url = briefing.netbox.or_else(from_environment).ok_or_else(|| {
            Error::new("NetBox's URL is not known; set NETBOX_SERVER_URL, or `endpoints.netbox` in the settings")
        })?;
        let mut objects = Objects { single_reads_left: briefing.single_reads, ..Objects::default() };
        objects.pages.add(briefing.ours.iter().map(|(object, _)| object), true);
        objects.pages.add(briefing.others.iter(), false);
        for (object, entries) in briefing.ours {
            objects.ours.insert(object, Ours { entries, ..Ours::default() });
        }
        let upstream = Upstream::new(url.parse().map_err(Error::new)?)?;
        Ok(Self { upstream, credentials: OnceLock::new(), writes: OnceLock::new(), objects: Mutex::new(objects) })
    }

    pub fn has_been_called(&self) -> bool {
        self.credentials.get().is_some()
    }

    pub async fn permit(&self, permit: Permit) {
        let Objects { ours, pages, .. } = &mut *self.objects.lock().await;
        // A hand-written resource may send back all that it reads, so from here on it reads from NetBox.
        pages.retain(|object| ours.contains_key(object) || permit.deletes.contains(object));
        _ = self.writes.set(Writes::new(permit));
    }

    pub async fn read_for_gate(&self, path: String) -> Answer {
        match self.credentials.get() {
            Some(credentials) => self.upstream.send(&Request::get(path, credentials)).await,
            None => Answer::own(StatusCode::SERVICE_UNAVAILABLE, "the provider has not called yet"),
        }
    }

    pub async fn answer(&self, request: Request) -> Answer {
        self.credentials.get_or_init(|| request.credentials.clone());
        let target = Target::of(&request.path);
        if request.method == Method::GET {
            return self.read(&request, target).await;
        }
        self.objects.lock().await.pages = Pages::default();
        let done = match (target, &request.method) {
            (Target::List(kind), &Method::POST) => self.create(kind, &request).await,
            (Target::FreeAddresses, _) => self.allocate(&request).await,
            (Target::Object(_, object), &Method::DELETE) => self.delete(&object, &request).await,
            (Target::Object(kind, object), _) => self.update(kind, &object, &request).await,
            _ => Ok(self.upstream.send(&request).await),
        };
        done.unwrap_or_else(|refusal| refusal)
    }

    async fn read(&self, request: &Request, target: Target) -> Answer {
        let is_first_caller = self.credentials.get() == Some(&request.credentials);
        let mut objects = self.objects.lock().await;
        if is_first_caller && objects.single_reads_left == Some(0) {
            objects.pages.read(&self.upstream, &request.credentials);
        }
        let Target::Object(_, object) = target else {
            drop(objects);
            return self.upstream.send(request).await;
        };
        objects.single_reads_left = objects.single_reads_left.map(|left| left.saturating_sub(1));
        let (mut known, mut page) = (None, None);
        if is_first_caller {
            (known, page) = (objects.written.remove(&object), objects.pages.holding(&object));
        }
        drop(objects);

        if let Some(page) = page {
            known = page.object(object.id).await.map(|body| Answer::json(StatusCode::OK, body));
        }
        let answer = match known {
            Some(answer) => answer,
            None => self.upstream.send(request).await,
        };
        self.shown(&object, answer).await
    }

    /// An answer about one object, as the provider is to see it.
    pub(super) async fn shown(&self, object: &ObjectId, mut answer: Answer) -> Answer {
        if answer.status.is_success()
            && !dialect::later_fields(&object.list).is_empty()
            && let mut fields @ Value::Object(_) = answer.value()
        {
            dialect::as_first(&object.list, &mut fields);
            answer = Answer::json(answer.status, fields.to_string());
        }
        let mut objects = self.objects.lock().await;
        let Some(ours) = objects.ours.get_mut(object) else { return answer };
        let (true, Value::Object(mut fields)) = (answer.status.is_success(), answer.value()) else { return answer };
        for link in LINKS {
            if let Some(linked) = fields.get(link) {
                ours.links.insert(link.into(), linked["id"].clone());
            }
        }
        ours.entries.hide_others(&mut fields);
        Answer::json(answer.status, Value::Object(fields).to_string())
    }
}
