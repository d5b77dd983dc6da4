//! How NetBox is reached: by the environment variables that its provider reads.

use std::{collections::BTreeMap, env, net::IpAddr};

use reqwest::{
    ClientBuilder, Url,
    header::{AUTHORIZATION, HeaderMap, HeaderName, HeaderValue},
};

use crate::{
    Error, Result,
    base::{
        http::{Access, Tls},
        value::Endpoint,
    },
};

pub const TOKEN: &str = "NETBOX_API_TOKEN";
const CA_FILE: &str = "NETBOX_CA_CERT_FILE";
const INSECURE: &str = "NETBOX_ALLOW_INSECURE_HTTPS";
/// The provider has a `NETBOX_HEADERS`, but cannot start while that is set.
const HEADERS: &str = "INFRAGEN_NETBOX_HEADERS";

/// A client for this NetBox alone, with its TLS, proxy and extra headers. It has no token and no time limit for an
/// answer, and follows a redirect only within the origin.
pub fn client_builder(url: &Endpoint) -> Result<ClientBuilder> {
    access(url)?.builder(url)
}

pub(super) fn access(url: &Endpoint) -> Result<Access> {
    let trusts_any_server = match variable(INSECURE).to_lowercase().as_str() {
        "true" | "1" => true,
        "false" | "0" | "" => false,
        _ => return Err(Error::new(format!("{INSECURE} must be `true` or `false`"))),
    };
    let ca_file = env::var_os(CA_FILE).filter(|path| !path.is_empty()).map(Into::into);
    let tls = Tls { ca_file, client: None, trusts_any_server };
    Ok(Access { tls, headers: headers(&variable(HEADERS))?, skips_proxy: is_loopback(url) })
}

/// The `Authorization` header's value.
pub(super) fn authorization() -> Result<String> {
    let token = variable(TOKEN);
    if token.is_empty() {
        return Err(Error::new(format!("{TOKEN} is not set; a token that may only read will do")));
    }
    let scheme = if token.starts_with("nbt_") { "Bearer" } else { "Token" };
    Ok(format!("{scheme} {token}"))
}

fn variable(name: &str) -> String {
    env::var_os(name).unwrap_or_default().to_string_lossy().trim().to_owned()
}

/// No error repeats any of the text, since a secret may stand where a name should.
fn headers(json: &str) -> Result<HeaderMap> {
    let mut headers = HeaderMap::new();
    if json.is_empty() {
        return Ok(headers);
    }
    let given: BTreeMap<String, String> = serde_json::from_str(json).map_err(|_| {
        Error::new(format!(r#"{HEADERS} must be a JSON object of strings, as in {{"X-Name": "value"}}"#))
    })?;
    for (name, value) in given {
        let (Ok(name), Ok(mut value)) = (HeaderName::try_from(name), HeaderValue::try_from(value)) else {
            return Err(Error::new(format!("{HEADERS} holds a name or a value that HTTP cannot send")));
        };
        if name == AUTHORIZATION {
            return Err(Error::new(format!("{HEADERS} may not set `Authorization`, which carries {TOKEN}")));
        }
        value.set_sensitive(true);
        headers.insert(name, value);
    }
    Ok(headers)
}

/// The provider never asks a proxy for such a host.
fn is_loopback(url: &Endpoint) -> bool {
    let Ok(url) = Url::parse(url) else { return false };
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
    host == "localhost" || host.parse().is_ok_and(|address: IpAddr| address.is_loopback())
}
