//! A JSON client that, like the real providers, never retries.

use std::time::Duration;

use anyhow::{Context, Result, bail};
use serde_json::Value;
use ureq::http::Request;

pub struct Client {
    agent: ureq::Agent,
    base: String,
    authorization: String,
    /// Added to every request's.
    query: String,
}

impl Client {
    pub fn new(base: String, authorization: String, timeout: Option<Duration>) -> Self {
        let config = ureq::Agent::config_builder()
            .http_status_as_error(false)
            .proxy(None)
            // Reusing a connection that the server has just closed would fail a request at random.
            .max_idle_connections(0)
            .timeout_global(timeout);
        Self { agent: config.build().into(), base, authorization, query: String::new() }
    }

    pub fn with_query(self, query: &str) -> Self {
        Self { query: query.to_owned(), ..self }
    }

    /// A 404 is an error. A null body is not sent.
    pub fn send(&self, method: &str, path: &str, body: &Value) -> Result<Value> {
        self.send_if_found(method, path, body)?.with_context(|| format!("[{method} {path}][404] not found"))
    }

    pub fn send_if_found(&self, method: &str, path: &str, body: &Value) -> Result<Option<Value>> {
        let separator = match (self.query.is_empty(), path.contains('?')) {
            (true, _) => "",
            (false, true) => "&",
            (false, false) => "?",
        };
        let request = Request::builder()
            .method(method)
            .uri(format!("{}{path}{separator}{}", self.base, self.query))
            .header("Authorization", &self.authorization)
            .header("Accept", "application/json")
            .header("Content-Type", "application/json");
        let response = match body {
            Value::Null => self.agent.run(request.body(())?),
            body => self.agent.run(request.body(body.to_string())?),
        };
        let mut response = response.with_context(|| format!("[{method} {path}]"))?;
        let answer = response.body_mut().read_to_string()?;
        match response.status().as_u16() {
            404 => Ok(None),
            204 => Ok(Some(Value::Null)),
            200..300 => Ok(Some(serde_json::from_str(&answer)?)),
            status => bail!("[{method} {path}][{status}] {answer}"),
        }
    }
}
