//! A stand-in for NetBox's lists on a loopback port. Its pages hold two objects, and it answers only GET.

use std::{
    collections::BTreeMap,
    net::TcpStream,
    sync::{Arc, Mutex},
};

use reqwest::Url;
use serde_json::{Value, json};

use crate::{
    Run, Sandbox,
    support::http::{self, Get},
};

pub const TOKEN: &str = "0123456789abcdef";

/// It is served below the root, as behind a proxy.
const PREFIX: &str = "/netbox";

#[derive(Default)]
struct State {
    lists: BTreeMap<String, Vec<Value>>,
    last_id: u64,
    /// Added to every page's count, as if objects had gone while the list was read.
    lost: usize,
    next: String,
    has_long_pages: bool,
    meanwhile: Option<Box<dyn FnOnce() + Send>>,
    /// The head of each.
    requests: Vec<String>,
    /// A status with its headers and body, by the path that gets them in place of a page.
    spoilt: BTreeMap<String, (u16, String)>,
}

/// It serves until the process ends.
pub struct NetBox {
    pub url: String,
    state: Arc<Mutex<State>>,
}

impl NetBox {
    /// Holds the site `syd1`, whose ID is 1.
    pub fn start() -> Self {
        let state = Arc::<Mutex<State>>::default();
        let served = state.clone();
        let url = http::serve(move |get, stream| served.lock().unwrap().answer(get, stream));
        let netbox = Self { url: url + PREFIX, state };
        netbox.add("dcim/sites", json!({"slug": "syd1"}));
        netbox.spoil("status", 200, "\r\n{\"netbox-version\": \"4.2.9\"}");
        netbox
    }

    pub fn add(&self, list: &str, mut object: Value) -> u64 {
        let mut state = self.state.lock().unwrap();
        state.last_id += 1;
        object["id"] = state.last_id.into();
        state.lists.entry(format!("/api/{list}/")).or_default().push(object);
        state.last_id
    }

    /// Adds an object, and gives it as other objects refer to it.
    pub fn nested(&self, list: &str, mut object: Value) -> Value {
        object["id"] = self.add(list, object.clone()).into();
        object
    }

    /// A device in `syd1` with one interface, `bootstrap`, that has these addresses. Gives the addresses' IDs.
    pub fn host(&self, name: &str, addresses: &[&str]) -> Vec<u64> {
        let device = json!({"id": self.add("dcim/devices", json!({"name": name, "site": {"id": 1}})), "name": name});
        let interface = self.add("dcim/interfaces", json!({"name": "bootstrap", "device": device}));
        let address = |address| {
            json!({
                "address": address,
                "assigned_object_type": "dcim.interface",
                "assigned_object_id": interface,
                "assigned_object": {"name": "bootstrap", "device": device},
            })
        };
        addresses.iter().map(|text| self.add("ipam/ip-addresses", address(text))).collect()
    }

    /// Makes an address the primary one of the device that was added last.
    pub fn make_primary(&self, address: u64) {
        let mut state = self.state.lock().unwrap();
        state.lists.get_mut("/api/dcim/devices/").unwrap().last_mut().unwrap()["primary_ip4"] = json!({"id": address});
    }

    /// Changes the fields of one object.
    pub fn set(&self, id: u64, fields: Value) {
        let mut state = self.state.lock().unwrap();
        let object = state.lists.values_mut().flatten().find(|object| object["id"] == id).unwrap();
        object.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    }

    /// The ID of the first object of a list that has `value` in any field.
    pub fn id(&self, list: &str, value: &str) -> u64 {
        let state = self.state.lock().unwrap();
        let has = |object: &&Value| object.as_object().unwrap().values().any(|field| field == value);
        state.lists[&format!("/api/{list}/")].iter().find(has).unwrap()["id"].as_u64().unwrap()
    }

    /// Answers every request for a list with this status, and these headers and body.
    pub fn spoil(&self, list: &str, status: u16, rest: &str) {
        self.state.lock().unwrap().spoilt.insert(format!("/api/{list}/"), (status, rest.into()));
    }

    /// Does something when the next request has come, and before it is answered.
    pub fn meanwhile(&self, deed: impl FnOnce() + Send + 'static) {
        self.state.lock().unwrap().meanwhile = Some(Box::new(deed));
    }

    /// Pages of 1,000, as a real one has.
    pub fn lengthen_pages(&self) {
        self.state.lock().unwrap().has_long_pages = true;
    }

    pub fn lose_an_object(&self) {
        self.state.lock().unwrap().lost = 1;
    }

    /// Points every page's `next` at another server.
    pub fn link_pages_to(&self, other: &Self) {
        self.state.lock().unwrap().next = other.url.clone();
    }

    pub fn requests(&self) -> usize {
        self.state.lock().unwrap().requests.len()
    }

    /// How many requests have had this line in their head.
    pub fn requests_with(&self, header: &str) -> usize {
        self.state.lock().unwrap().requests.iter().filter(|head| head.lines().any(|line| line == header)).count()
    }

    /// How many requests have asked a list for a field by name.
    pub fn requests_for(&self, list: &str, field: &str) -> usize {
        let asks = |line: &&String| {
            line.contains(list) && line.split(['=', '&']).flat_map(|it| it.split("%2C")).any(|it| it == field)
        };
        self.state.lock().unwrap().requests.iter().filter(asks).count()
    }

    pub fn run(&self, estate: &Sandbox, line: &str) -> Run {
        let mut command = estate.command(&line.split(' ').collect::<Vec<_>>());
        Run::of(command.env("NETBOX_SERVER_URL", &self.url).env("NETBOX_API_TOKEN", TOKEN))
    }
}

impl State {
    fn answer(&mut self, Get { head, mut url }: Get, stream: &TcpStream) {
        self.requests.push(head.join("\n"));
        if let Some(deed) = self.meanwhile.take() {
            deed();
        }
        let Some(path) = url.path().strip_prefix(PREFIX).map(String::from) else {
            return http::respond(stream, 404, "");
        };
        url.set_path(&path);
        if let Some((status, rest)) = self.spoilt.get(&path) {
            http::respond_raw(stream, *status, rest);
        } else if head.contains(&format!("authorization: Token {TOKEN}")) {
            http::respond(stream, 200, self.page(&url));
        } else {
            http::respond(stream, 403, json!({"detail": "Invalid token"}));
        }
    }

    fn page(&self, url: &Url) -> Value {
        if url.query().is_none() {
            let names = self.lists.keys().filter_map(|list| list.strip_prefix(url.path())?.strip_suffix('/'));
            return names.map(|name| (name, "")).collect();
        }
        let values = |name: &str| -> Vec<_> {
            url.query_pairs().filter(|(key, _)| key == name).map(|(_, value)| value.into_owned()).collect()
        };
        let passes = |object: &&Value| {
            let holder = object.get("assigned_object").unwrap_or(object);
            let ends = ["/a_terminations/0/object", "/b_terminations/0/object"].map(|end| object.pointer(end));
            let holder = ends.into_iter().flatten().find(|port| port["device"].is_object()).unwrap_or(holder);
            let mut devices = self.lists.get("/api/dcim/devices/").into_iter().flatten();
            let placed = devices.find(|device| device["id"] == holder["device"]["id"]).unwrap_or(object);
            let filters = [
                ("site_id", &placed["site"]["id"]),
                ("device_id", &holder["device"]["id"]),
                ("interface_id", &object["assigned_object_id"]),
                ("vminterface_id", &object["assigned_object_id"]),
                ("id", &object["id"]),
            ];
            let bound = |name| values(name).first().map(|id| id.parse::<u64>().unwrap());
            filters.iter().all(|(name, id)| values(name).is_empty() || values(name).contains(&id.to_string()))
                // It has no regions. A test gives a VLAN the one site that it is available at.
                && bound("available_at_site").zip(object["available_at"].as_u64()).is_none_or(|(asked, own)| asked == own)
                && object["id"].as_u64() > bound("id__gt")
                && object["id"].as_u64() <= bound("id__lte").or(Some(u64::MAX))
        };
        let all: Vec<_> = self.lists.get(url.path()).into_iter().flatten().filter(passes).collect();
        let cut = |object: &&Value| match values("fields").first() {
            Some(fields) => fields.split(',').map(|field| (field, object[field].clone())).collect(),
            None => (*object).clone(),
        };
        json!({
            "count": all.len() + self.lost,
            "next": (all.len() > 2).then(|| format!("{}{}?offset=2", self.next, url.path())),
            "results": all.iter().take(if self.has_long_pages { 1000 } else { 2 }).map(cut).collect::<Vec<_>>(),
        })
    }
}

/// The block that imports `id`.
pub fn import(to: &str, id: u64) -> String {
    format!("import {{\n  to = {to}\n  id = \"{id}\"\n}}\n")
}
