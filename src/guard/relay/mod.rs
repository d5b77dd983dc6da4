//! The loopback server between NetBox's provider and NetBox. It never starts a write, and it logs nothing.

mod bulk;
mod entries;
mod session;
mod start;
mod takeover;
mod upstream;
mod write;

use std::{collections::HashMap, sync::Arc, time::Duration};

use axum::{
    Json, Router,
    body::Bytes,
    extract::{DefaultBodyLimit, Path, State},
    http::{HeaderMap, Method, StatusCode, Uri},
    routing::{any, get, post},
};
use tokio::{net::TcpListener, sync::Mutex};

pub use self::start::{run, start};
use self::{
    session::Session,
    upstream::{Answer, Request},
};
use super::protocol::{Briefing, Permit};
use crate::{Error, Result};

/// How long requests that are under way may take once Terragrunt has gone.
const LAST_ANSWERS: Duration = Duration::from_secs(2);

/// Where a relay is reached. Other users of the machine can find its port, so each path holds a secret.
#[derive(serde::Serialize)]
struct Urls {
    /// The provider's. A unit's name follows.
    relay: String,
    control: String,
}

/// By region and dc.
type Sessions = Arc<Mutex<HashMap<(String, String), Arc<Session>>>>;
type Unit = Path<(String, String)>;
type Call = Path<(String, String, String)>;

/// Serves until `stop` has come. `announce` gets the URLs once they answer.
async fn serve(announce: impl FnOnce(Urls) -> Result<()>, stop: Arc<tokio::sync::SetOnce<()>>) -> Result<()> {
    let listener = TcpListener::bind("127.0.0.1:0").await.map_err(Error::io("listen on", "127.0.0.1"))?;
    let address = listener.local_addr().map_err(Error::io("listen on", "127.0.0.1"))?;
    let (relay, control) = (secret()?, secret()?);
    let unit = "{region}/{dc}";
    let router = Router::new()
        .route(&format!("/{relay}/{unit}/api/{{*rest}}"), any(from_provider))
        .route(&format!("/{control}/{unit}/api/{{*rest}}"), get(from_gate))
        .route(&format!("/{control}/{unit}"), post(begin).get(has_been_called).delete(end))
        .route(&format!("/{control}/{unit}/permit"), post(permit))
        .layer(DefaultBodyLimit::disable())
        .with_state(Sessions::default());
    announce(Urls { relay: format!("http://{address}/{relay}"), control: format!("http://{address}/{control}") })?;

    let stopping = stop.clone();
    let server = axum::serve(listener, router).with_graceful_shutdown(async move { *stopping.wait().await });
    let server = tokio::spawn(server.into_future());
    stop.wait().await;
    _ = tokio::time::timeout(LAST_ANSWERS, server).await;
    Ok(())
}

fn secret() -> Result<String> {
    let half = || getrandom::u64().map_err(Error::new);
    Ok(format!("{:016x}{:016x}", half()?, half()?))
}

async fn session(sessions: &Sessions, region: String, dc: String) -> Result<Arc<Session>, Answer> {
    let found = sessions.lock().await.get(&(region, dc)).cloned();
    found.ok_or_else(|| Answer::own(StatusCode::SERVICE_UNAVAILABLE, "Terragrunt did not run the hook for this unit"))
}

/// The part of a URL that follows the secret, the unit and `/api/`, as it was spelt.
fn under_api(uri: &Uri) -> String {
    let whole = uri.path_and_query().map_or("", |it| it.as_str());
    whole.splitn(6, '/').nth(5).unwrap_or_default().to_owned()
}

async fn from_provider(
    State(sessions): State<Sessions>,
    Path((region, dc, _)): Call,
    (method, uri, headers): (Method, Uri, HeaderMap),
    body: Bytes,
) -> Result<Answer, Answer> {
    let request = Request::new(method, under_api(&uri), headers, body);
    Ok(session(&sessions, region, dc).await?.answer(request).await)
}

/// A hook has no token where Vault holds it, so the gate reads with the provider's. It can only read.
async fn from_gate(State(sessions): State<Sessions>, Path((region, dc, _)): Call, uri: Uri) -> Result<Answer, Answer> {
    Ok(session(&sessions, region, dc).await?.read_for_gate(under_api(&uri)).await)
}

async fn begin(
    State(sessions): State<Sessions>,
    Path(unit): Unit,
    Json(briefing): Json<Briefing>,
) -> Result<(), Answer> {
    let session = Session::new(briefing).map_err(|error| Answer::own(StatusCode::BAD_REQUEST, error))?;
    sessions.lock().await.insert(unit, Arc::new(session));
    Ok(())
}

async fn has_been_called(State(sessions): State<Sessions>, Path((region, dc)): Unit) -> Result<Json<bool>, Answer> {
    Ok(Json(session(&sessions, region, dc).await?.has_been_called()))
}

async fn permit(
    State(sessions): State<Sessions>,
    Path((region, dc)): Unit,
    Json(permit): Json<Permit>,
) -> Result<(), Answer> {
    session(&sessions, region, dc).await?.permit(permit).await;
    Ok(())
}

async fn end(State(sessions): State<Sessions>, Path(unit): Unit) {
    sessions.lock().await.remove(&unit);
}
