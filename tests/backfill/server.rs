//! A stand-in for pdbmux on a loopback port. It answers the two queries, and misbehaves on request.

use std::{
    collections::BTreeMap,
    io::Write,
    net::TcpStream,
    sync::{Arc, Mutex},
    thread,
    time::Duration,
};

use serde_json::{Value, json};

use crate::support::http::{self, Get};

/// The nodes that the server knows.
#[derive(Clone, Default)]
pub struct Fleet {
    nodes: Vec<Value>,
    /// Records that lose pdbmux's merge unless inactive nodes are left out.
    hidden: Vec<Value>,
    facts: BTreeMap<String, Arc<Value>>,
}

impl Fleet {
    pub fn host(mut self, certname: &str, facts: impl Into<Arc<Value>>) -> Self {
        self.nodes.push(json!({"certname": certname, "deactivated": null, "expired": null, "pdbmux_source": "new"}));
        self.facts.insert(certname.into(), facts.into());
        self
    }

    /// `how` is `deactivated` or `expired`.
    pub fn inactive(mut self, certname: &str, how: &str) -> Self {
        self.nodes.push(json!({"certname": certname, how: "2026-01-02T03:04:05.000Z"}));
        self
    }

    /// A host that two backends know. The `inactive` record has the later report, or ties and comes first.
    pub fn split(mut self, certname: &str, mut inactive: Value, facts_timestamp: &str, facts: Value) -> Self {
        inactive["certname"] = certname.into();
        self.nodes.push(inactive);
        self.hidden.push(json!({"certname": certname, "facts_timestamp": facts_timestamp}));
        self.facts.insert(certname.into(), facts.into());
        self
    }

    fn answer(&self, request: &Request) -> Reply {
        let rows = match request.path.as_str() {
            "/healthz" => return Reply::json(&json!({"status": "ok", "backends": {"old": "ok", "new": "ok"}})),
            "/pdb/query/v4/nodes" if request.query == json!(["=", "node_state", "any"]) => self.nodes.clone(),
            "/pdb/query/v4/nodes" if request.query == json!(["=", "node_state", "active"]) => {
                let is_active = |node: &&Value| node["deactivated"].is_null() && node["expired"].is_null();
                self.nodes.iter().chain(&self.hidden).filter(is_active).cloned().collect()
            }
            "/pdb/query/v4/facts" => request.certnames().iter().flat_map(|host| self.rows(host, request)).collect(),
            _ => return Reply::text(404, "not found"),
        };
        Reply::json(&rows.into()).header("X-Backends", "2/2").header("X-Cache", "miss")
    }

    fn rows(&self, certname: &str, request: &Request) -> Vec<Value> {
        let names = request.query[2][2][1].as_array().unwrap();
        let facts = self.facts.get(certname).and_then(|facts| facts.as_object()).into_iter().flatten();
        let asked = facts.filter(|(name, _)| names.contains(&json!(name)));
        asked.map(|(name, value)| json!({"certname": certname, "name": name, "value": value, "environment": "production"})).collect()
    }
}

#[derive(Clone, Debug)]
pub struct Request {
    /// The request line and the headers.
    pub head: Vec<String>,
    pub path: String,
    pub query: Value,
    /// How many requests for this path came before it.
    pub earlier: usize,
}

impl Request {
    pub fn is_facts(&self) -> bool {
        self.path.ends_with("/facts")
    }

    pub fn certnames(&self) -> Vec<&str> {
        self.query[1][2][1].as_array().into_iter().flatten().filter_map(Value::as_str).collect()
    }
}

#[derive(Clone, Default)]
pub struct Reply {
    pub status: u16,
    pub headers: BTreeMap<&'static str, String>,
    pub body: String,
    /// How long to wait half-way through the body.
    pub stall: Duration,
    /// Whether to hang up half-way through the body.
    pub cut_off: bool,
}

impl Reply {
    pub fn text(status: u16, body: &str) -> Self {
        Self { status, body: body.into(), ..Self::default() }
    }

    pub fn json(body: &Value) -> Self {
        Self::text(200, &body.to_string())
    }

    pub fn header(mut self, name: &'static str, value: &str) -> Self {
        self.headers.insert(name, value.into());
        self
    }

    fn send(&self, mut stream: &TcpStream) -> std::io::Result<()> {
        let headers: String = self.headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        let length = self.body.len();
        let (first, second) = self.body.as_bytes().split_at(length / 2);
        http::respond_raw(stream, self.status, &format!("Content-Length: {length}\r\n{headers}\r\n"));
        stream.write_all(first)?;
        thread::sleep(self.stall);
        if self.cut_off { Ok(()) } else { stream.write_all(second) }
    }
}

/// It serves until the process ends.
pub struct Server {
    pub url: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Server {
    pub fn of(fleet: Fleet) -> Self {
        Self::altered(fleet, |_, reply| reply)
    }

    /// `alter` is given each right answer, and returns the one to send.
    pub fn altered(fleet: Fleet, alter: impl Fn(&Request, Reply) -> Reply + Send + Sync + 'static) -> Self {
        let requests = Arc::<Mutex<Vec<Request>>>::default();
        let log = requests.clone();
        let url = http::serve(move |get, stream| {
            let request = record(get, &log);
            // A client that has given up is what some tests are after.
            _ = alter(&request, fleet.answer(&request)).send(stream);
        });
        Self { url, requests }
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }
}

fn record(Get { head, url }: Get, requests: &Mutex<Vec<Request>>) -> Request {
    let query =
        url.query_pairs().find(|(key, _)| key == "query").map_or(Value::Null, |(_, text)| text.parse().unwrap());
    let mut requests = requests.lock().unwrap();
    let earlier = requests.iter().filter(|request| request.path == url.path()).count();
    let request = Request { head, path: url.path().into(), query, earlier };
    requests.push(request.clone());
    request
}
