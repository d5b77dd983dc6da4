//! Asking the real NetBox what it holds, and changing it as a person would by hand.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::server::Request;
use crate::services::cache;

/// The kinds of object that an estate of devices and subnets may create or look up.
const ENDPOINTS: [&str; 17] = [
    "dcim/device-roles",
    "dcim/device-types",
    "dcim/devices",
    "dcim/interfaces",
    "dcim/inventory-items",
    "dcim/mac-addresses",
    "dcim/manufacturers",
    "dcim/platforms",
    "dcim/sites",
    "extras/config-contexts",
    "extras/tags",
    "ipam/ip-addresses",
    "ipam/ip-ranges",
    "ipam/prefixes",
    "ipam/roles",
    "ipam/vlans",
    "ipam/vrfs",
];

/// Paths are those under `/api/`, such as `dcim/devices/?name=web1`.
pub struct NetBox {
    pub url: String,
    pub token: String,
}

/// Two are equal only if they are the same object with the same address.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Address {
    /// With its mask.
    pub address: String,
    pub id: u64,
}

impl Address {
    pub fn of(object: &Value) -> Self {
        Self { address: object["address"].as_str().unwrap().to_owned(), id: object["id"].as_u64().unwrap() }
    }
}

impl NetBox {
    #[track_caller]
    pub fn get(&self, path: &str) -> Value {
        self.send("GET", path, &Value::Null)
    }

    #[track_caller]
    pub fn post(&self, path: &str, body: &Value) -> Value {
        self.send("POST", path, body)
    }

    #[track_caller]
    pub fn patch(&self, path: &str, body: &Value) -> Value {
        self.send("PATCH", path, body)
    }

    #[track_caller]
    pub fn delete(&self, path: &str) {
        self.request("DELETE", path, &Value::Null).expect(&self.url);
    }

    #[track_caller]
    pub fn list(&self, path: &str) -> Vec<Value> {
        let page = self.get(path);
        assert!(page["next"].is_null(), "{path} has more than a page: add a limit");
        page["results"].as_array().unwrap().clone()
    }

    /// The only match.
    #[track_caller]
    pub fn one(&self, path: &str) -> Value {
        let mut found = self.list(path);
        assert!(found.len() == 1, "{path} has {} matches: {found:#?}", found.len());
        found.remove(0)
    }

    /// One text field of every match, sorted.
    #[track_caller]
    pub fn texts(&self, path: &str, field: &str) -> Vec<String> {
        let mut texts: Vec<_> =
            self.list(path).iter().map(|object| object[field].as_str().unwrap().to_owned()).collect();
        texts.sort();
        texts
    }

    #[track_caller]
    pub fn device(&self, host: &str) -> Value {
        self.one(&format!("dcim/devices/?name={host}"))
    }

    #[track_caller]
    pub fn primary(&self, host: &str) -> Address {
        let primary = &self.device(host)["primary_ip"];
        assert!(!primary.is_null(), "{host} has no primary address");
        Address::of(primary)
    }

    /// Every address on the host's interfaces, sorted.
    #[track_caller]
    pub fn addresses(&self, host: &str) -> Vec<Address> {
        let mut addresses: Vec<_> =
            self.list(&format!("ipam/ip-addresses/?device={host}")).iter().map(Address::of).collect();
        addresses.sort();
        addresses
    }

    /// The names of the host's interfaces, sorted.
    #[track_caller]
    pub fn interfaces(&self, host: &str) -> Vec<String> {
        self.texts(&format!("dcim/interfaces/?device={host}"), "name")
    }

    /// The name of the interface that an address sits on.
    #[track_caller]
    pub fn interface_of(&self, address: &Address) -> String {
        let object = self.get(&format!("ipam/ip-addresses/{}/", address.id));
        object["assigned_object"]["name"].as_str().unwrap_or_else(|| panic!("{address:?} is detached")).to_owned()
    }

    /// Its OpenAPI description, which takes it so long to make that it is kept with the stack's tools.
    pub fn openapi(&self) -> Value {
        let version = self.get("status/")["netbox-version"].as_str().unwrap().to_owned();
        let path = cache().join(format!("netbox-{version}.openapi.json"));
        std::fs::read_to_string(&path).ok().and_then(|text| text.parse().ok()).unwrap_or_else(|| {
            let api = self.get("schema/?format=json");
            std::fs::write(&path, api.to_string()).unwrap();
            api
        })
    }

    /// The ID of the newest entry of its change log.
    #[track_caller]
    pub fn last_change(&self) -> Value {
        self.get("core/object-changes/?ordering=-id&limit=1&fields=id")["results"][0]["id"].clone()
    }

    /// One line for every object: `dcim/devices web1 #1`.
    #[track_caller]
    pub fn everything(&self) -> BTreeSet<String> {
        let lines = ENDPOINTS.iter().flat_map(|endpoint| {
            let line =
                move |object: Value| format!("{endpoint} {} #{}", object["display"].as_str().unwrap(), object["id"]);
            self.list(&format!("{endpoint}/?brief=true&limit=1000")).into_iter().map(line)
        });
        lines.collect()
    }

    #[track_caller]
    fn send(&self, method: &str, path: &str, body: &Value) -> Value {
        serde_json::from_str(&self.request(method, path, body).expect(&self.url)).unwrap()
    }

    fn request(&self, method: &str, path: &str, body: &Value) -> Request {
        Request {
            authorization: format!("Token {}", self.token),
            ..Request::new(method, &format!("/api/{path}"), body)
        }
    }
}
