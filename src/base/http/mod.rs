//! The only way to the network: GET requests to one service, bounded in time, size and attempts.

mod tls;

use std::{
    cmp::Reverse,
    sync::Arc,
    time::{Duration, SystemTime},
};

use reqwest::{
    ClientBuilder, StatusCode, Url,
    header::{ACCEPT, AUTHORIZATION, HeaderMap, HeaderValue, LOCATION, RETRY_AFTER},
    redirect,
};
use serde::de::DeserializeOwned;

pub use self::tls::{ClientCertificate, Tls};
use crate::{
    Error, Result,
    base::value::{Endpoint, is_unprintable},
};

/// The pause before each further attempt.
const PAUSES: [Duration; 2] = [Duration::from_millis(250), Duration::from_secs(1)];
/// How often one request pauses because the service asks it to, and for how long in all.
const ASKED_PAUSES: usize = 8;
const PATIENCE: Duration = Duration::from_secs(180);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const BODY_MIB: usize = 64;
const HIDDEN: &str = "(the token)";
const REDIRECTS: usize = 5;

/// Runs a command's requests. Commands that make none never start a runtime.
pub fn block_on<T>(requests: impl Future<Output = Result<T>>) -> Result<T> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let runtime = runtime.map_err(Error::io("start", "the network runtime"))?;
    let result = runtime.block_on(requests);
    // Dropping it would wait for a name lookup that has already timed out.
    runtime.shutdown_background();
    result
}

/// What it takes to reach one service.
#[derive(Debug, Default)]
pub struct Access {
    pub tls: Tls,
    /// Sent with every request. Their values are secrets.
    pub headers: HeaderMap,
    /// Whether to pass over a proxy that the environment names.
    pub skips_proxy: bool,
}

impl Access {
    /// Plain HTTP reads none of the files in `tls`, so it works in a container that has no trust store.
    pub fn builder(&self, base: &Endpoint) -> Result<ClientBuilder> {
        let mut builder = reqwest::Client::builder()
            .user_agent(concat!("infragen/", env!("CARGO_PKG_VERSION")))
            .default_headers(self.headers.clone())
            .redirect(redirect::Policy::custom(within_origin))
            .connect_timeout(CONNECT_TIMEOUT);
        if self.skips_proxy {
            builder = builder.no_proxy();
        }
        if base.split().0 == "http" {
            return Ok(builder.tls_certs_only([]));
        }
        Ok(builder.tls_backend_preconfigured(self.tls.config()?))
    }
}

/// A JSON client for one service. Clones share their connections.
#[derive(Clone, Debug)]
pub struct Client {
    http: reqwest::Client,
    base: Endpoint,
    timeout: Duration,
    secrets: Secrets,
}

/// What a server must not get us to print by repeating it.
#[derive(Clone)]
struct Secrets(Arc<[String]>);

impl Secrets {
    /// Each value's last word, which leaves out a scheme such as `Bearer`, and each cookie's value.
    fn of(headers: &HeaderMap) -> Self {
        let mut secrets = Vec::new();
        for value in headers.values() {
            for part in String::from_utf8_lossy(value.as_bytes()).split(';') {
                secrets.extend(part.split([' ', '=']).rfind(|word| !word.is_empty()).map(String::from));
            }
        }
        // One secret may hold another.
        secrets.sort_by_key(|secret| Reverse(secret.len()));
        Self(secrets.into())
    }

    fn hidden_in(&self, text: &str) -> String {
        self.0.iter().fold(text.to_owned(), |text, secret| text.replace(secret, HIDDEN))
    }
}

impl std::fmt::Debug for Secrets {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(HIDDEN)
    }
}

impl Client {
    /// `timeout` bounds each attempt, body included. `authorization` is that header's whole value.
    pub fn new(base: Endpoint, timeout: Duration, authorization: Option<&str>) -> Result<Self> {
        Self::with_tls(base, timeout, authorization, &Tls::default())
    }

    pub fn with_tls(base: Endpoint, timeout: Duration, authorization: Option<&str>, tls: &Tls) -> Result<Self> {
        Self::with_access(base, timeout, authorization, Access { tls: tls.clone(), ..Access::default() })
    }

    pub fn with_access(base: Endpoint, timeout: Duration, secret: Option<&str>, mut access: Access) -> Result<Self> {
        if let Some(secret) = secret {
            let mut value = HeaderValue::from_str(secret)
                .map_err(|_| Error::new("the token holds a line break or another character that HTTP cannot send"))?;
            value.set_sensitive(true);
            access.headers.insert(AUTHORIZATION, value);
        }
        let secrets = Secrets::of(&access.headers);
        access.headers.insert(ACCEPT, HeaderValue::from_static("application/json"));
        let http = access.builder(&base)?.timeout(timeout).build();
        let http = http.map_err(|error| Error::new(format!("cannot set up HTTPS: {}", causes(&error))))?;
        Ok(Self { http, base, timeout, secrets })
    }

    /// The URL of `path`, which starts with `/`, with `query` encoded.
    pub fn url(&self, path: &str, query: &[(&str, &str)]) -> Result<Url> {
        let text = format!("{}{path}", self.base);
        let mut url = Url::parse(&text).map_err(|error| Error::new(format!("{text} is not a URL: {error}")))?;
        if !query.is_empty() {
            url.query_pairs_mut().extend_pairs(query);
        }
        Ok(url)
    }

    /// Gets a whole answer, of any status. Asks again if the connection fails or the service says it is busy,
    /// after as long as its `Retry-After` asks.
    pub async fn get(&self, path: &str, query: &[(&str, &str)]) -> Result<Response> {
        self.retrying(path, query, |status| matches!(status.as_u16(), 429 | 502..=504)).await
    }

    /// Like [`get`](Self::get), but the first answer stands: for a health check, where "busy" is the news.
    pub async fn probe(&self, path: &str) -> Result<Response> {
        self.retrying(path, &[], |_| false).await
    }

    async fn retrying(&self, path: &str, query: &[(&str, &str)], is_busy: fn(StatusCode) -> bool) -> Result<Response> {
        let (url, place) = (self.url(path, query)?, format!("{}{path}", self.base));
        let (mut pauses, mut attempts, mut waited) = (PAUSES.into_iter(), 0, Duration::ZERO);
        let outcome = loop {
            let outcome = self.attempt(&url, &place).await;
            attempts += 1;
            let pause = match &outcome {
                Ok(response) if !is_busy(response.status) => None,
                Ok(response) => match response.retry_after() {
                    Some(asked) if waited.saturating_add(asked) > PATIENCE || attempts > ASKED_PAUSES => {
                        let (status, seconds) = (response.status, asked.as_secs());
                        return Err(response.error(format!("answered {status}, and asks to wait {seconds} s more")));
                    }
                    Some(asked) => Some(asked.max(PAUSES[0])),
                    None => pauses.next(),
                },
                Err(Failure::TooLarge) => None,
                Err(Failure::Transport(_)) => pauses.next(),
            };
            let Some(pause) = pause else { break outcome };
            tokio::time::sleep(pause).await;
            waited += pause;
        };
        outcome.map_err(|failure| {
            let cause = match failure {
                Failure::TooLarge => return Error::new(format!("{place} sent more than the limit of {BODY_MIB} MiB")),
                Failure::Transport(error) if error.is_timeout() && !error.is_connect() => {
                    format!("timed out after {:?}", self.timeout)
                }
                Failure::Transport(error) if error.is_decode() || error.is_body() => {
                    format!("the answer was cut off: {}", causes(&error))
                }
                Failure::Transport(error) => causes(&error),
            };
            Error::new(format!("cannot get {place} in {attempts} attempts: {cause}"))
        })
    }

    async fn attempt(&self, url: &Url, place: &str) -> Result<Response, Failure> {
        let mut answer = self.http.get(url.clone()).send().await.map_err(Failure::Transport)?;
        let mut body = Vec::new();
        while let Some(chunk) = answer.chunk().await.map_err(Failure::Transport)? {
            if body.len() + chunk.len() > BODY_MIB << 20 {
                return Err(Failure::TooLarge);
            }
            body.extend_from_slice(&chunk);
        }
        let (status, headers) = (answer.status(), answer.headers().clone());
        Ok(Response { status, headers, body, place: place.to_owned(), secrets: self.secrets.clone() })
    }
}

enum Failure {
    Transport(reqwest::Error),
    TooLarge,
}

/// A whole answer.
#[derive(Debug)]
pub struct Response {
    pub status: StatusCode,
    headers: HeaderMap,
    body: Vec<u8>,
    /// The URL without its query, which can run to pages.
    place: String,
    secrets: Secrets,
}

impl Response {
    /// Every value of a header, fit to print.
    pub fn headers(&self, name: &str) -> impl Iterator<Item = String> {
        self.headers.get_all(name).into_iter().map(|value| self.excerpt(value.as_bytes()))
    }

    /// The body of a `200 OK`. Any other answer is an error that shows how it began.
    pub fn json<T: DeserializeOwned>(&self) -> Result<T> {
        let status = self.status;
        if let (true, Some(target)) = (status.is_redirection(), self.headers(LOCATION.as_str()).next()) {
            let target = target.split('?').next().unwrap_or_default();
            return Err(self.error(format!("redirects to {target}, which is not followed; give the service's own URL")));
        }
        let start =
            if self.body.is_empty() { "an empty body".into() } else { format!("`{}`", self.excerpt(&self.body)) };
        if status != StatusCode::OK {
            return Err(self.error(format!("answered {status} with {start}")));
        }
        serde_json::from_slice(&self.body).map_err(|error| {
            let why = self.excerpt(error.to_string().as_bytes());
            self.error(format!("did not send the expected JSON ({why}); it sent {start}"))
        })
    }

    /// A text field of a JSON body, fit to print.
    pub fn field(&self, name: &str) -> Option<String> {
        let body: serde_json::Value = serde_json::from_slice(&self.body).ok()?;
        Some(self.excerpt(body[name].as_str()?.as_bytes()))
    }

    /// The header gives seconds, or a date.
    fn retry_after(&self) -> Option<Duration> {
        let text = self.headers.get(RETRY_AFTER)?.to_str().ok()?.trim();
        if let Ok(seconds) = text.parse() {
            return Some(Duration::from_secs(seconds));
        }
        Some(httpdate::parse_http_date(text).ok()?.duration_since(SystemTime::now()).unwrap_or_default())
    }

    /// The start of a server's text, on one line, and without control characters or our secrets.
    fn excerpt(&self, bytes: &[u8]) -> String {
        const SHOWN: usize = 200;
        let text = self.secrets.hidden_in(&String::from_utf8_lossy(bytes));
        let start = &text[..text.floor_char_boundary(SHOWN)];
        let words: Vec<_> =
            start.split(|c: char| c.is_whitespace() || is_unprintable(c)).filter(|w| !w.is_empty()).collect();
        words.join(" ") + if text.len() > SHOWN { "..." } else { "" }
    }

    /// An error whose subject is the URL: "`<url>` `did`".
    pub fn error(&self, did: impl std::fmt::Display) -> Error {
        Error::new(format!("{} {did}", self.place))
    }
}

/// Another scheme, host or port is another service, which is owed neither our token nor our trust.
fn within_origin(attempt: redirect::Attempt) -> redirect::Action {
    let same = attempt.previous().first().is_some_and(|first| first.origin() == attempt.url().origin());
    if same && attempt.previous().len() <= REDIRECTS { attempt.follow() } else { attempt.stop() }
}

/// What lies under a `reqwest` error, whose own text names the URL and leaves out the cause.
pub fn causes(error: &reqwest::Error) -> String {
    let chain = std::iter::successors(std::error::Error::source(error), |cause| cause.source());
    let mut causes: Vec<_> = chain.map(ToString::to_string).collect();
    causes.dedup();
    if causes.is_empty() { error.to_string() } else { causes.join(": ") }
}
