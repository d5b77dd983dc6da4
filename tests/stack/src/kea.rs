//! A stand-in for the API server behind the Kea provider. The real `kea-dhcp4` judges what it holds.

use std::collections::BTreeMap;
use std::process::Command;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use crate::RunExt;
use crate::server::{Answer, Request, Server};

/// Objects by path, such as `subnets/au-syd1-lan`.
type Store = BTreeMap<String, Value>;

pub struct KeaApi {
    server: Server,
    store: Arc<Mutex<Store>>,
}

impl KeaApi {
    pub fn start_at(address: &str, token: &str) -> Self {
        let store = Arc::new(Mutex::new(Store::new()));
        let (shared, authorization) = (store.clone(), format!("Bearer {token}"));
        let server = Server::start(address, move |request| {
            if request.authorization == authorization {
                answer(&mut shared.lock().unwrap(), request)
            } else {
                (401, "wrong token".to_owned())
            }
        });
        Self { server, store }
    }

    pub fn url(&self) -> String {
        self.server.url()
    }

    /// By name, each as the provider sent it.
    pub fn subnets(&self) -> BTreeMap<String, Value> {
        self.collection("subnets/")
    }

    pub fn client_classes(&self) -> BTreeMap<String, Value> {
        self.collection("clientclasses/")
    }

    fn collection(&self, prefix: &str) -> BTreeMap<String, Value> {
        let store = self.store.lock().unwrap();
        store
            .iter()
            .filter_map(|(path, object)| Some((path.strip_prefix(prefix)?.to_owned(), object.clone())))
            .collect()
    }

    /// Kea takes or refuses its configuration whole, and only after the API has answered.
    #[track_caller]
    pub(crate) fn assert_kea_accepts_it(&self) {
        let mut config = json!({"Dhcp4": {
            "interfaces-config": {"interfaces": []},
            "lease-database": {"type": "memfile", "persist": false},
            "subnet4": self.subnets().values().map(subnet).collect::<Vec<_>>(),
        }});
        let classes: Vec<_> = self.client_classes().values().map(client_class).collect();
        // Kea's grammar has no empty list of classes.
        if !classes.is_empty() {
            config["Dhcp4"]["client-classes"] = classes.into();
        }
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("kea.json"), config.to_string()).unwrap();
        let mut kea = Command::new("/usr/sbin/kea-dhcp4");
        kea.args(["-t", "kea.json"]).current_dir(&folder).env("KEA_LOCKFILE_DIR", "none").run().succeeds();
    }
}

fn answer(store: &mut Store, request: &Request) -> Answer {
    let path = request.path.trim_start_matches("/api/v1/");
    let found = match request.method.as_str() {
        "PUT" if !path.split_once('/').is_some_and(|(_, name)| is_kubernetes_name(name)) => {
            return (422, format!("{path} is not a valid name"));
        }
        "PUT" => {
            store.insert(path.to_owned(), serde_json::from_str(&request.body).unwrap());
            store.get(path).cloned()
        }
        "DELETE" => store.remove(path),
        _ => store.get(path).cloned(),
    };
    found.map_or((404, String::new()), |object| (200, object.to_string()))
}

fn is_kubernetes_name(name: &str) -> bool {
    let is_part = |part: &str| {
        let is_allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-';
        !part.is_empty() && part.trim_matches('-') == part && part.chars().all(is_allowed)
    };
    name.len() <= 253 && name.split('.').all(is_part)
}

fn subnet(object: &Value) -> Value {
    let mut options = object["option_data"].as_array().cloned().unwrap_or_default();
    for (key, name) in [("routers", "routers"), ("dns_servers", "domain-name-servers"), ("domain_name", "domain-name")]
    {
        if !object[key].is_null() {
            options.push(json!({"name": name, "data": strings(&object[key]).join(",")}));
        }
    }
    let mut subnet = kea_keys(object, &["id", "subnet", "next_server", "boot_file_name", "valid_lifetime"]);
    subnet["pools"] = strings(&object["pools"]).iter().map(|pool| json!({"pool": pool})).collect();
    if let Some(classes) = object.get("client_classes") {
        subnet["require-client-classes"] = classes.clone();
    }
    subnet["option-data"] = options.into();
    subnet
}

fn client_class(object: &Value) -> Value {
    let keys = ["name", "test", "next_server", "boot_file_name", "server_hostname", "option_data"];
    let mut class = kea_keys(object, &keys);
    if object["test"].is_null() {
        let architectures = strings(&object["arch_hex"]);
        let tests = architectures.iter().map(|hex| format!("option[93].hex == 0x{}", hex.trim_start_matches("0x")));
        class["test"] = tests.collect::<Vec<_>>().join(" or ").into();
    }
    class
}

/// The keys that are set, spelled as Kea does.
fn kea_keys(object: &Value, keys: &[&str]) -> Value {
    keys.iter().filter_map(|key| Some((key.replace('_', "-"), object.get(key)?.clone()))).collect()
}

fn strings(value: &Value) -> Vec<&str> {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().filter_map(Value::as_str).collect()
}
