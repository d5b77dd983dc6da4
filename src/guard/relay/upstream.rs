//! Passes one request to NetBox, and tries again where a second try cannot act twice.

use std::{fmt::Display, time::Duration};

use axum::{
    body::Bytes,
    http::{HeaderMap, HeaderValue, Method, StatusCode, header},
    response::{IntoResponse, Response},
};
use serde_json::{Value, json};

use crate::{
    Error, Result,
    base::{http::causes, value::Endpoint},
    netbox::api::client_builder,
};

/// The pause before each further try, in milliseconds.
const PAUSES: [u64; 5] = [100, 300, 1000, 2000, 4000];
const LONGEST_PAUSE: Duration = Duration::from_secs(60);
/// The provider's own limit is 10 s, which a bulk read may well need. A create that is given up on leaves an orphan.
const TIMEOUT_SECONDS: u64 = 120;

#[derive(Clone)]
pub struct Request {
    pub method: Method,
    /// Under `/api/`, with its query.
    pub path: String,
    /// Those that say who is asking: the token, and whatever the provider is set to add.
    pub credentials: HeaderMap,
    pub body: Bytes,
}

impl Request {
    pub fn new(method: Method, path: String, mut headers: HeaderMap, body: Bytes) -> Self {
        use header::*;
        for name in [ACCEPT, ACCEPT_ENCODING, CONNECTION, CONTENT_LENGTH, CONTENT_TYPE, HOST, TRANSFER_ENCODING] {
            headers.remove(name);
        }
        Self { method, path, credentials: headers, body }
    }

    pub fn get(path: String, credentials: &HeaderMap) -> Self {
        Self { method: Method::GET, path, credentials: credentials.clone(), body: Bytes::new() }
    }

    pub fn with_body(&self, method: Method, body: impl serde::Serialize) -> Self {
        Self { method, body: serde_json::to_vec(&body).unwrap_or_default().into(), ..self.clone() }
    }
}

#[derive(Clone)]
pub struct Answer {
    pub status: StatusCode,
    content_type: Option<HeaderValue>,
    pub body: Bytes,
}

impl Answer {
    pub fn json(status: StatusCode, body: impl Into<Bytes>) -> Self {
        Self { status, content_type: Some(HeaderValue::from_static("application/json")), body: body.into() }
    }

    /// One that is the relay's and not NetBox's, in the form that the provider prints.
    pub fn own(status: StatusCode, why: impl Display) -> Self {
        Self::json(status, json!({"detail": format!("infragen's relay: {why}")}).to_string())
    }

    /// Null if it is not JSON.
    pub fn value(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap_or_default()
    }

    /// PostgreSQL has then rolled the whole request back.
    fn is_deadlock(&self) -> bool {
        self.status == StatusCode::INTERNAL_SERVER_ERROR
            && self.value()["error"].as_str().is_some_and(|error| error.starts_with("deadlock detected"))
    }
}

impl IntoResponse for Answer {
    fn into_response(self) -> Response {
        let headers = HeaderMap::from_iter(self.content_type.map(|value| (header::CONTENT_TYPE, value)));
        (self.status, headers, self.body).into_response()
    }
}

/// The one NetBox of a unit.
#[derive(Clone)]
pub struct Upstream {
    client: reqwest::Client,
    url: Endpoint,
}

impl Upstream {
    pub fn new(url: Endpoint) -> Result<Self> {
        let seconds = std::env::var("NETBOX_REQUEST_TIMEOUT").ok().and_then(|text| text.parse().ok());
        let timeout = Duration::from_secs(seconds.unwrap_or(0).max(TIMEOUT_SECONDS));
        // A redirect would turn a write into a GET, which looks like success.
        let builder = client_builder(&url)?.timeout(timeout).redirect(reqwest::redirect::Policy::none());
        Ok(Self { client: builder.build().map_err(Error::new)?, url })
    }

    pub async fn send(&self, request: &Request) -> Answer {
        let is_repeatable = request.method != Method::POST;
        let mut pauses = PAUSES.into_iter().map(Duration::from_millis);
        let mut may_have_acted = false;
        loop {
            let (answer, asked_pause, was_undone) = match self.attempt(request).await {
                Ok((answer, pause)) => {
                    let was_undone = answer.status == StatusCode::TOO_MANY_REQUESTS || answer.is_deadlock();
                    (answer, pause, was_undone)
                }
                Err(error) => {
                    let why = format!("no answer from {}: {}", self.url, causes(&error));
                    if error.is_timeout() {
                        return Answer::own(StatusCode::GATEWAY_TIMEOUT, why);
                    }
                    (Answer::own(StatusCode::BAD_GATEWAY, why), None, error.is_connect())
                }
            };
            if may_have_acted && request.method == Method::DELETE && answer.status == StatusCode::NOT_FOUND {
                return Answer::json(StatusCode::NO_CONTENT, "");
            }
            let is_lost = matches!(answer.status.as_u16(), 502..=504) && !was_undone;
            may_have_acted |= is_lost;
            match pauses.next() {
                Some(pause) if was_undone || is_lost && is_repeatable => {
                    tokio::time::sleep(asked_pause.unwrap_or(pause).min(LONGEST_PAUSE)).await;
                }
                _ => return answer,
            }
        }
    }

    /// Also gives the pause that NetBox asks for, if it does.
    async fn attempt(&self, request: &Request) -> reqwest::Result<(Answer, Option<Duration>)> {
        let mut outgoing = self.client.request(request.method.clone(), format!("{}/api/{}", self.url, request.path));
        outgoing = outgoing.headers(request.credentials.clone()).header(header::ACCEPT, "application/json");
        if !request.body.is_empty() {
            outgoing = outgoing.header(header::CONTENT_TYPE, "application/json").body(request.body.clone());
        }
        let response = outgoing.send().await?;
        let text_of = |name| response.headers().get(name).and_then(|value| value.to_str().ok());
        if response.status().is_redirection() {
            let target = text_of(header::LOCATION).and_then(|url| url.split('?').next()).unwrap_or_default();
            let why = format!("{} redirects to {target}, which is not followed; give NetBox's own URL", self.url);
            return Ok((Answer::own(StatusCode::MISDIRECTED_REQUEST, why), None));
        }
        let pause = text_of(header::RETRY_AFTER).and_then(|text| text.parse().ok()).map(Duration::from_secs);
        let (status, content_type) = (response.status(), response.headers().get(header::CONTENT_TYPE).cloned());
        Ok((Answer { status, content_type, body: response.bytes().await? }, pause))
    }
}
