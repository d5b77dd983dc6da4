//! A hook's end of its talk with the relay.

use indicatif::ProgressBar;
use reqwest::{Client, RequestBuilder, header::CONTENT_TYPE};
use serde_json::Value;

use super::protocol::{Briefing, CONTROL_VARIABLE, Permit};
use crate::{
    Error, Result,
    base::{
        http::causes,
        value::{DcId, Endpoint},
    },
    netbox::api::NetBox,
};

/// The relay, for one unit.
pub struct Control {
    client: Client,
    url: Endpoint,
}

impl Control {
    pub fn connect(unit: &DcId) -> Result<Self> {
        let relay = std::env::var(CONTROL_VARIABLE)
            .map_err(|_| Error::new(format!("{CONTROL_VARIABLE} is not set: only Terragrunt can run this command")))?;
        let client = Client::builder().no_proxy().tls_certs_only([]).pool_max_idle_per_host(0).build();
        Ok(Self { client: client.map_err(Error::new)?, url: format!("{relay}/{unit}").parse().map_err(Error::new)? })
    }

    pub async fn begin(&self, briefing: &Briefing) -> Result<()> {
        self.post("", briefing).await
    }

    pub async fn permit(&self, permit: &Permit) -> Result<()> {
        self.post("/permit", permit).await
    }

    pub async fn end(&self) -> Result<()> {
        send(self.client.delete(&*self.url)).await.map(drop)
    }

    /// Whether the provider has made a request, and so has lent its token to the gate.
    pub async fn has_been_called(&self) -> Result<bool> {
        Ok(send(self.client.get(&*self.url)).await? == true)
    }

    /// NetBox, read through the relay with the provider's token.
    pub fn netbox(&self) -> Result<NetBox> {
        NetBox::with_authorization(&self.url, "Lent by-the-provider", ProgressBar::hidden())
    }

    /// Names NetBox in place of the relay, whose URL is a secret and would mean nothing to the reader.
    pub fn reworded(&self, error: Error) -> Error {
        Error::new(error.to_string().replace(&*self.url, "NetBox's "))
    }

    async fn post(&self, path: &str, body: &impl serde::Serialize) -> Result<()> {
        let request = self.client.post(format!("{}{path}", self.url)).header(CONTENT_TYPE, "application/json");
        send(request.body(serde_json::to_vec(body).map_err(Error::new)?)).await.map(drop)
    }
}

async fn send(request: RequestBuilder) -> Result<Value> {
    let unreachable = |error: reqwest::Error| Error::new(format!("cannot reach the relay: {}", causes(&error)));
    let response = request.send().await.map_err(unreachable)?;
    let status = response.status();
    let body: Value = serde_json::from_slice(&response.bytes().await.map_err(unreachable)?).unwrap_or_default();
    match body["detail"].as_str() {
        _ if status.is_success() => Ok(body),
        Some(why) => Err(Error::new(why)),
        None => Err(Error::new(format!("the relay answered {status}"))),
    }
}
