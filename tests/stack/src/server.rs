//! A small loopback HTTP server, for the Kea stand-in and the fault proxy, and the client for everything.

use std::io::Write;
use std::sync::Arc;
use std::thread;

use serde_json::Value;

#[derive(Clone)]
pub(crate) struct Request {
    pub method: String,
    pub path: String,
    pub authorization: String,
    pub body: String,
}

/// A status and a body.
pub(crate) type Answer = (u16, String);

pub(crate) const ANY_PORT: &str = "127.0.0.1:0";

/// Stops when dropped.
pub(crate) struct Server(Arc<tiny_http::Server>);

impl Server {
    pub fn start(address: &str, answer: impl Fn(&Request) -> Answer + Send + Sync + 'static) -> Self {
        let server = Arc::new(tiny_http::Server::http(address).unwrap());
        let (listener, answer) = (server.clone(), Arc::new(answer));
        thread::spawn(move || {
            for incoming in listener.incoming_requests() {
                let answer = answer.clone();
                thread::spawn(move || respond(incoming, &*answer));
            }
        });
        Self(server)
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.0.server_addr())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.0.unblock();
    }
}

fn respond(mut incoming: tiny_http::Request, answer: &impl Fn(&Request) -> Answer) {
    let authorization = incoming.headers().iter().find(|header| header.field.equiv("Authorization"));
    let request = Request {
        method: incoming.method().to_string(),
        path: incoming.url().to_owned(),
        authorization: authorization.map(|header| header.value.to_string()).unwrap_or_default(),
        body: std::io::read_to_string(incoming.as_reader()).unwrap(),
    };
    let (status, body) = answer(&request);
    // `tiny_http` can leave a new connection waiting behind an idle one, and its own responses cannot ask for a close.
    let headers = format!("Connection: close\r\nContent-Type: application/json\r\nContent-Length: {}", body.len());
    let mut writer = incoming.into_writer();
    // An interrupted client may be gone.
    let _ = write!(writer, "HTTP/1.1 {status} \r\n{headers}\r\n\r\n{body}").and_then(|()| writer.flush());
}

impl Request {
    /// A null body is not sent.
    pub fn new(method: &str, path: &str, body: &Value) -> Self {
        let body = if body.is_null() { String::new() } else { body.to_string() };
        Self { method: method.to_owned(), path: path.to_owned(), authorization: String::new(), body }
    }

    pub fn send(&self, base: &str) -> Answer {
        let agent: ureq::Agent = ureq::Agent::config_builder().http_status_as_error(false).proxy(None).build().into();
        let request = ureq::http::Request::builder()
            .method(self.method.as_str())
            .uri(format!("{base}{}", self.path))
            .header("Authorization", &self.authorization)
            .header("Accept", "application/json")
            .header("Content-Type", "application/json");
        let mut response = agent.run(request.body(&self.body).unwrap()).unwrap();
        // NetBox's OpenAPI description is over the default limit.
        (response.status().as_u16(), response.body_mut().with_config().limit(u64::MAX).read_to_string().unwrap())
    }

    /// The body of an answer that must be a success.
    #[track_caller]
    pub fn expect(&self, base: &str) -> String {
        let (status, body) = self.send(base);
        assert!(status < 300, "{} {base}{} gave {status}: {body}", self.method, self.path);
        body
    }
}
