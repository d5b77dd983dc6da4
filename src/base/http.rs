//! The only way to the network: GET requests to one service, bounded in time, size and attempts.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use reqwest::{
    Certificate, ClientBuilder, Identity, StatusCode, Url,
    header::{ACCEPT, AUTHORIZATION, HeaderMap, HeaderValue, LOCATION},
    redirect,
};
use serde::de::DeserializeOwned;

use crate::{Error, Result, base::value::Endpoint};

/// The pause before each further attempt.
const PAUSES: [Duration; 2] = [Duration::from_millis(250), Duration::from_secs(1)];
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

/// Whom a client trusts over HTTPS, and how it proves who it is. Every file is PEM.
#[derive(Clone, Debug, Default)]
pub struct Tls {
    /// The authorities to trust, in place of the system's.
    pub ca_file: Option<PathBuf>,
    pub client: Option<ClientCertificate>,
}

#[derive(Clone, Debug)]
pub struct ClientCertificate {
    pub cert_file: PathBuf,
    pub key_file: PathBuf,
}

impl Tls {
    fn configure(&self, mut builder: ClientBuilder) -> Result<ClientBuilder> {
        let read = |path: &Path| std::fs::read(path).map_err(Error::io("read", path.display()));
        let certificates = |path: &Path, pem: &[u8]| {
            let found = Certificate::from_pem_bundle(pem).ok().filter(|found| !found.is_empty());
            found.ok_or_else(|| Error::new(format!("{} holds no certificate in PEM form", path.display())))
        };
        if let Some(path) = &self.ca_file {
            builder = builder.tls_certs_only(certificates(path, &read(path)?)?);
        }
        if let Some(ClientCertificate { cert_file, key_file }) = &self.client {
            let chain = read(cert_file)?;
            certificates(cert_file, &chain)?;
            let identity = Identity::from_pem(&[chain, read(key_file)?].join(&b'\n')).map_err(|_| {
                Error::new(format!("{} holds no private key in PEM form without a passphrase", key_file.display()))
            })?;
            builder = builder.identity(identity);
        }
        Ok(builder)
    }
}

/// A JSON client for one service. Clones share their connections.
#[derive(Clone, Debug)]
pub struct Client {
    http: reqwest::Client,
    base: Endpoint,
    timeout: Duration,
    /// What a server must not get us to print by repeating it.
    token: Secret,
}

#[derive(Clone)]
struct Secret(Option<Arc<str>>);

impl std::fmt::Debug for Secret {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(HIDDEN)
    }
}

impl Client {
    /// `timeout` bounds each attempt, body included. `authorization` is that header's whole value.
    pub fn new(base: Endpoint, timeout: Duration, authorization: Option<&str>) -> Result<Self> {
        Self::with_tls(base, timeout, authorization, &Tls::default())
    }

    /// Like [`new`](Self::new). Plain HTTP reads none of the files in `tls`.
    pub fn with_tls(base: Endpoint, timeout: Duration, authorization: Option<&str>, tls: &Tls) -> Result<Self> {
        let mut headers = HeaderMap::from_iter([(ACCEPT, HeaderValue::from_static("application/json"))]);
        if let Some(secret) = authorization {
            let mut value = HeaderValue::from_str(secret)
                .map_err(|_| Error::new("the token holds a line break or another character that HTTP cannot send"))?;
            value.set_sensitive(true);
            headers.insert(AUTHORIZATION, value);
        }
        let builder = reqwest::Client::builder()
            .user_agent(concat!("infragen/", env!("CARGO_PKG_VERSION")))
            .default_headers(headers)
            .redirect(redirect::Policy::custom(within_origin))
            .connect_timeout(CONNECT_TIMEOUT)
            .timeout(timeout);
        // Plain HTTP must work in a container that has no trust store to load.
        let builder = if base.split().0 == "http" { builder.tls_certs_only([]) } else { tls.configure(builder)? };
        let http = builder.build().map_err(|error| Error::new(format!("cannot set up HTTPS: {}", causes(&error))))?;
        let token = Secret(authorization.and_then(|value| value.rsplit(' ').next()).map(Arc::from));
        Ok(Self { http, base, timeout, token })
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

    /// Gets a whole answer, of any status. Asks again if the connection fails or the service says it is busy.
    pub async fn get(&self, path: &str, query: &[(&str, &str)]) -> Result<Response> {
        self.retrying(path, query, |status| matches!(status.as_u16(), 429 | 502..=504)).await
    }

    /// Like [`get`](Self::get), but the first answer stands: for a health check, where "busy" is the news.
    pub async fn probe(&self, path: &str) -> Result<Response> {
        self.retrying(path, &[], |_| false).await
    }

    async fn retrying(&self, path: &str, query: &[(&str, &str)], is_busy: fn(StatusCode) -> bool) -> Result<Response> {
        let (url, place) = (self.url(path, query)?, format!("{}{path}", self.base));
        let mut outcome = self.attempt(&url, &place).await;
        for pause in PAUSES {
            match &outcome {
                Ok(response) if !is_busy(response.status) => break,
                Err(Failure::TooLarge) => break,
                _ => tokio::time::sleep(pause).await,
            }
            outcome = self.attempt(&url, &place).await;
        }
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
            Error::new(format!("cannot get {place} in {} attempts: {cause}", PAUSES.len() + 1))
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
        Ok(Response {
            status: answer.status(),
            headers: answer.headers().clone(),
            body,
            place: place.to_owned(),
            token: self.token.clone(),
        })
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
    token: Secret,
}

impl Response {
    /// Every value of a header, fit to print.
    pub fn headers(&self, name: &str) -> impl Iterator<Item = String> {
        self.headers.get_all(name).into_iter().map(|value| self.excerpt(value.as_bytes()))
    }

    /// The body of a `200 OK`. Any other answer is an error that shows how it began.
    pub fn json<T: DeserializeOwned>(&self) -> Result<T> {
        let status = self.status;
        if let Some(target) = self.headers(LOCATION.as_str()).next().filter(|_| status.is_redirection()) {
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

    /// Whether the body holds this word.
    pub fn says(&self, word: &str) -> bool {
        String::from_utf8_lossy(&self.body).contains(word)
    }

    /// The start of a server's text, on one line, and without control characters or our token.
    fn excerpt(&self, bytes: &[u8]) -> String {
        const SHOWN: usize = 200;
        let text = String::from_utf8_lossy(bytes);
        let text = self.token.0.as_deref().map_or_else(|| text.to_string(), |token| text.replace(token, HIDDEN));
        let start = &text[..text.floor_char_boundary(SHOWN)];
        let words: Vec<_> =
            start.split(|c: char| c.is_whitespace() || c.is_control()).filter(|w| !w.is_empty()).collect();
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
fn causes(error: &reqwest::Error) -> String {
    let chain = std::iter::successors(std::error::Error::source(error), |cause| cause.source());
    let mut causes: Vec<_> = chain.map(ToString::to_string).collect();
    causes.dedup();
    if causes.is_empty() { error.to_string() } else { causes.join(": ") }
}
