//! The relay by itself, between this test as the provider and a stand-in for NetBox.

use std::{
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
    sync::{Arc, Mutex},
};

use axum::http::{HeaderMap, Method, StatusCode, Uri};
use serde_json::{Value, json};

const TOKEN: &str = "Token the-providers-own";

struct Relay {
    process: Child,
    /// Stands in for Terragrunt.
    parent: Child,
    urls: Value,
    runtime: tokio::runtime::Runtime,
    /// Each request that the stand-in got, as `METHOD path body`.
    requests: Arc<Mutex<Vec<String>>>,
    /// Statuses for it to give before it behaves.
    faults: Arc<Mutex<Vec<u16>>>,
}

fn device() -> Value {
    json!({"id": 1, "description": "Old", "tags": [{"name": "ours"}, {"name": "theirs"}], "primary_ip4": null})
}

impl Relay {
    /// For the unit au/syd1, whose one object is device 1.
    fn start() -> Self {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let (requests, faults) = (Arc::new(Mutex::new(Vec::new())), Arc::new(Mutex::new(Vec::new())));
        let (log, planned) = (requests.clone(), faults.clone());
        let netbox = move |method: Method, uri: Uri, headers: HeaderMap, body: String| async move {
            log.lock().unwrap().push(format!("{method} {} {body}", uri.path()).trim().to_owned());
            let is_known = headers.get("authorization").is_some_and(|token| token == TOKEN);
            let status = planned.lock().unwrap().pop().unwrap_or(if is_known { 200 } else { 403 });
            let is_list = method == Method::GET && uri.path() == "/api/dcim/devices/";
            let body = if is_list { json!({"results": [device()]}) } else { device() };
            (StatusCode::from_u16(status).unwrap(), if status == 200 { body.to_string() } else { "{}".into() })
        };
        let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
        let netbox_url = format!("http://{}", listener.local_addr().unwrap());
        runtime.spawn(axum::serve(listener, axum::Router::new().fallback(netbox)).into_future());

        let parent = Command::new("sleep").arg("600").spawn().unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_infragen"));
        command.args(["guard", "relay", &parent.id().to_string()]).env("NETBOX_SERVER_URL", netbox_url);
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let urls = BufReader::new(process.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap().parse().unwrap();
        let relay = Self { process, parent, urls, runtime, requests, faults };
        let ours = json!([[{"list": "dcim/devices", "id": 1}, {"tags": ["ours"]}]]);
        relay.tell("", &json!({"ours": ours, "others": [], "single_reads": 0}));
        relay
    }

    fn send(&self, method: &str, url: &str, token: &str, body: &Value) -> (u16, Value) {
        let client = reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap();
        let mut request = client.request(method.parse().unwrap(), url).header("authorization", token);
        if !body.is_null() {
            request = request.header("content-type", "application/json").body(body.to_string());
        }
        self.runtime.block_on(async {
            let response = request.send().await.unwrap();
            (response.status().as_u16(), response.text().await.unwrap().parse().unwrap_or_default())
        })
    }

    fn url(&self, side: &str, path: &str) -> String {
        format!("{}/au/syd1{path}", self.urls[side].as_str().unwrap())
    }

    fn tell(&self, path: &str, body: &Value) {
        assert_eq!(self.send("POST", &self.url("control", path), "", body).0, 200);
    }

    /// Lets the description of device 1 change, and lets the device be deleted.
    fn permit(&self) {
        let object = json!({"list": "dcim/devices", "id": 1});
        let permit = json!({
            "creates": [], "ports": [], "updates": [[object, {"copied": ["description"], "fixed": {}}]],
            "deletes": [object], "kept": [], "successors": [], "leaving": [],
            "custom_values": {}, "has_hand_written_changes": false,
        });
        self.tell("/permit", &permit);
    }

    fn provider(&self, method: &str, path: &str, body: &Value) -> (u16, Value) {
        self.send(method, &self.url("relay", &format!("/api/{path}")), TOKEN, body)
    }

    /// Those since it was last asked.
    fn requests(&self) -> Vec<String> {
        std::mem::take(&mut self.requests.lock().unwrap())
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        for child in [&mut self.parent, &mut self.process] {
            _ = child.kill();
            _ = child.wait();
        }
    }
}

#[test]
fn it_starts_no_write_and_passes_none_that_the_gate_has_not() {
    let (relay, edit) = (Relay::start(), json!({"status": "active", "description": "New", "comments": "Stale"}));
    assert_eq!(relay.provider("GET", "dcim/devices/1/", &Value::Null).1["tags"], json!([{"name": "ours"}]));
    for (method, path) in [("PUT", "dcim/devices/1/"), ("DELETE", "dcim/devices/1/"), ("POST", "dcim/devices/")] {
        assert_eq!(relay.provider(method, path, &edit).0, 409, "{method}");
    }
    assert_eq!(relay.send("PATCH", &relay.url("control", "/api/dcim/devices/1/"), "", &edit).0, 405);
    relay.permit();
    assert_eq!(relay.provider("DELETE", "dcim/devices/2/", &Value::Null).0, 409);
    assert_eq!(relay.provider("PUT", "dcim/devices/2/", &edit).0, 409);
    assert_eq!(relay.requests(), ["GET /api/dcim/devices/"]);

    assert_eq!(relay.provider("PUT", "dcim/devices/1/", &edit).0, 200);
    assert_eq!(relay.requests(), [r#"PATCH /api/dcim/devices/1/ {"description":"New"}"#]);
}

#[test]
fn an_interface_is_deleted_only_once_its_address_has_left_and_a_built_in_port_never() {
    let (relay, id) = (Relay::start(), |list, id: u64| json!({"list": list, "id": id}));
    let (address, [old, built_in]) = (id("ipam/ip-addresses", 5), [7, 8].map(|port| id("dcim/interfaces", port)));
    let permit = json!({
        "creates": [], "ports": [], "updates": [[address, {"copied": ["assigned_object_id"], "fixed": {}}]],
        "deletes": [old, built_in], "kept": [built_in], "successors": [], "leaving": [[address, old]], "custom_values": {},
        "has_hand_written_changes": false,
    });
    relay.tell("/permit", &permit);
    assert_eq!(relay.provider("DELETE", "dcim/interfaces/8/", &Value::Null).0, 204);
    std::thread::scope(|threads| {
        let delete = threads.spawn(|| relay.provider("DELETE", "dcim/interfaces/7/", &Value::Null).0);
        std::thread::sleep(std::time::Duration::from_millis(300));
        relay.provider("PUT", "ipam/ip-addresses/5/", &json!({"assigned_object_id": 9}));
        assert_eq!(delete.join().unwrap(), 200);
    });
    let writes = Vec::from_iter(relay.requests().into_iter().filter(|request| !request.starts_with("GET")));
    assert_eq!(
        writes,
        [r#"PATCH /api/ipam/ip-addresses/5/ {"assigned_object_id":9}"#, "DELETE /api/dcim/interfaces/7/"]
    );
}

#[test]
fn a_bulk_read_answers_only_the_token_that_made_it_and_only_until_a_write() {
    let relay = Relay::start();
    let read = |token| relay.send("GET", &relay.url("relay", "/api/dcim/devices/1/"), token, &Value::Null).0;
    assert_eq!([read(TOKEN), read(TOKEN), read("Token another")], [200, 200, 403]);
    assert_eq!(relay.requests(), ["GET /api/dcim/devices/", "GET /api/dcim/devices/1/"]);

    relay.permit();
    relay.provider("POST", "dcim/regions/", &json!({}));
    read(TOKEN);
    assert_eq!(relay.requests(), ["POST /api/dcim/regions/ {}", "GET /api/dcim/devices/1/"]);
}

#[test]
fn it_answers_nobody_who_lacks_its_url() {
    let relay = Relay::start();
    relay.provider("GET", "status/", &Value::Null);
    let (origin, _) = relay.urls["relay"].as_str().unwrap().rsplit_once('/').unwrap();
    assert!(origin.starts_with("http://127.0.0.1:"));
    for path in ["/api/status/", "/guess/au/syd1/api/status/"] {
        assert_eq!(relay.send("GET", &format!("{origin}{path}"), TOKEN, &Value::Null).0, 404);
    }
    // The provider's URL may be printed in an error, so it must not lend the token.
    assert_eq!(relay.send("GET", &relay.url("relay", "/api/status/"), "", &Value::Null).0, 403);
}

#[test]
fn it_tries_again_only_where_that_cannot_act_twice() {
    let relay = Relay::start();
    relay.permit();
    let tries = |method, path, faults: &[u16]| {
        relay.faults.lock().unwrap().extend(faults.iter().rev());
        (relay.provider(method, path, &json!({"status": "active", "description": "New"})).0, relay.requests().len())
    };
    assert_eq!(tries("POST", "dcim/devices/", &[429]), (200, 2));
    assert_eq!(tries("POST", "dcim/devices/", &[502]), (502, 1));
    assert_eq!(tries("POST", "dcim/devices/", &[500]), (500, 1));
    assert_eq!(tries("PUT", "dcim/devices/1/", &[502, 503]), (200, 3));
    assert_eq!(tries("DELETE", "dcim/devices/1/", &[502, 404]), (204, 2));
    assert_eq!(tries("DELETE", "dcim/devices/1/", &[404]), (404, 1));
    assert_eq!(tries("PUT", "dcim/devices/1/", &[308]), (421, 1));
}

#[test]
fn it_ends_with_its_terragrunt_and_has_logged_nothing() {
    let mut relay = Relay::start();
    relay.provider("GET", "dcim/devices/1/", &Value::Null);
    relay.parent.kill().unwrap();
    assert!(relay.process.wait().unwrap().success());
    assert_eq!(std::io::read_to_string(relay.process.stdout.take().unwrap()).unwrap(), "");
    assert_eq!(std::io::read_to_string(relay.process.stderr.take().unwrap()).unwrap(), "");
}
