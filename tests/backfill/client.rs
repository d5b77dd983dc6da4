//! The HTTP client's promises to the commands that send a token.

use std::time::Duration;

use infragen::internal::{Client, block_on};
use serde_json::{Value, json};

use crate::server::{Fleet, Reply, Server};

fn get(server: &Server, token: &str) -> infragen::Result<Value> {
    let client = Client::new(format!("{}/base/", server.url).parse().unwrap(), Duration::from_secs(30), Some(token))?;
    block_on(async { client.get("/api", &[("name", "a&b c")]).await?.json() })
}

#[test]
fn a_token_is_sent_and_follows_a_redirect_within_the_service() {
    let server = Server::altered(Fleet::default(), |request, _| match request.path.as_str() {
        "/base/api" => Reply::text(301, "").header("Location", "/base/api/"),
        _ => Reply::json(&json!([1])),
    });
    assert_eq!(get(&server, "Token abc").unwrap(), json!([1]));
    let requests = server.requests();
    assert_eq!(requests[0].head[0], "GET /base/api?name=a%26b+c HTTP/1.1");
    assert!(requests[1].head.contains(&"authorization: Token abc".into()));
}

#[test]
fn a_redirect_to_another_service_is_not_followed() {
    let other = Server::of(Fleet::default());
    let target = format!("{}/login?next=api", other.url);
    let server = Server::altered(Fleet::default(), move |_, _| Reply::text(302, "").header("Location", &target));
    let error = get(&server, "Token abc").unwrap_err().to_string();
    assert!(error.contains(&format!("redirects to {}/login, which is not followed", other.url)), "{error}");
    assert!(other.requests().is_empty());
}

#[test]
fn a_loop_of_redirects_ends() {
    let server = Server::altered(Fleet::default(), |_, _| Reply::text(302, "").header("Location", "/again"));
    assert!(get(&server, "Token abc").unwrap_err().to_string().contains("redirects to /again"));
    assert_eq!(server.requests().len(), 6);
}

#[test]
fn a_rate_limit_is_waited_out_for_more_attempts_than_a_failure_gets() {
    let server = Server::altered(Fleet::default(), |request, _| match request.earlier {
        0..4 => Reply::text(429, "").header("Retry-After", "0"),
        _ => Reply::json(&json!([1])),
    });
    assert_eq!(get(&server, "Token abc").unwrap(), json!([1]));
}

#[test]
fn a_token_that_cannot_be_sent_is_not_shown() {
    let error = get(&Server::of(Fleet::default()), "Token secret\n").unwrap_err().to_string();
    assert!(error.contains("line break") && !error.contains("secret"), "{error}");
}

#[test]
fn a_file_that_is_unfit_for_tls_is_named_before_any_request() {
    let (estate, server) = (crate::estate(&[]), Server::of(Fleet::default()));
    estate.write("notes.txt", "no PEM\n");
    let (notes, missing) = (estate.path("notes.txt"), estate.path("missing.pem"));
    for (flag, file, message) in [
        ("--ca-cert", &notes, "notes.txt holds no certificate in PEM form"),
        ("--cert", &notes, "notes.txt holds no certificate in PEM form"),
        ("--cert", &missing, "missing.pem: "),
        ("--key", &notes, "a key needs its certificate"),
    ] {
        let url = server.url.replace("http:", "https:");
        let said = estate.run(&["backfill", "--url", &url, flag, file.to_str().unwrap()]).exits(2).stderr;
        assert!(said.contains(message), "{said}");
    }
}
