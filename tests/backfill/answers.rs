//! Every way that pdbmux can answer. A doubtful answer writes nothing at all.

use std::time::Duration;

use serde_json::{Value, json};

use crate::{
    backfill, composed, config_files, estate, host,
    server::{Fleet, Reply, Request, Server},
};

/// Enough for two batches.
const HOSTS: usize = 60;

fn fleet() -> Fleet {
    (0..HOSTS).fold(Fleet::default(), |fleet, number| fleet.host(&format!("web{number:02}.example.net"), host("S1")))
}

/// Sends `bad` first for the node list, then for the last batch alone, when all the rest has been read.
#[track_caller]
fn check_refused(bad: fn(Reply) -> Reply, cause: &str) {
    let spoiled: [fn(&Request) -> bool; 2] =
        [|request| request.path.ends_with("/nodes"), |request| request.certnames().contains(&"web59.example.net")];
    for is_spoiled in spoiled {
        let server =
            Server::altered(fleet(), move |request, reply| if is_spoiled(request) { bad(reply) } else { reply });
        check_nothing_written(&server, &[], cause);
    }
}

#[track_caller]
fn check_nothing_written(server: &Server, options: &[&str], cause: &str) {
    let estate = estate(&[("au/syd1/reality/web00.yaml", "certname: web00.example.net\n")]);
    let before = config_files(&estate);
    let run = backfill(&estate, server, &[options, &["web*"]].concat());
    assert_eq!((run.code, run.stdout.as_str()), (Some(2), ""), "{}", run.stderr);
    assert!(run.stderr.contains(cause) && run.stderr.contains("nothing was written"), "{}", run.stderr);
    assert_eq!(config_files(&estate), before);
}

#[track_caller]
fn check_accepted(server: &Server) {
    let estate = estate(&[]);
    let run = backfill(&estate, server, &["web*"]);
    assert_eq!((run.code, config_files(&estate).len()), (Some(0), HOSTS), "{}", run.stderr);
}

fn paths(server: &Server) -> Vec<String> {
    server.requests().iter().map(|request| request.path.rsplit('/').next().unwrap().to_owned()).collect()
}

/// A server that sends no `X-Backends`, with its answer to each health check in turn.
fn early(health: fn(usize) -> Reply) -> Server {
    Server::altered(fleet(), move |request, reply| match request.path.as_str() {
        "/healthz" => health(request.earlier),
        _ => Reply::text(reply.status, &reply.body),
    })
}

fn health(status: &str) -> Reply {
    Reply::json(&json!({"status": status, "backends": {"old": {"reachable": status == "ok"}, "new": "ok"}}))
}

#[test]
fn a_complete_answer_is_taken_from_the_cache_or_not() {
    for cache in ["hit", "miss"] {
        let server = Server::altered(fleet(), move |_, reply| reply.header("X-Cache", cache).header("Age", "12"));
        check_accepted(&server);
        assert_eq!(paths(&server), ["nodes", "facts", "facts"]);
    }
}

#[test]
fn a_partial_answer_is_refused() {
    check_refused(|reply| reply.header("X-Backends", "1/2"), "partial answer, from 1/2 backends");
    check_refused(|reply| reply.header("X-Backends", "0/0"), "partial answer, from 0/0 backends");
    check_refused(|reply| reply.header("X-Backends", "some"), "partial answer (X-Backends: some)");
}

#[test]
fn a_stale_answer_is_refused_though_it_claims_every_backend() {
    check_refused(|reply| reply.header("X-Cache", "stale"), "stale answer");
}

#[test]
fn an_early_pdbmux_must_be_healthy_before_and_after() {
    let server = early(|_| health("ok"));
    check_accepted(&server);
    assert_eq!(paths(&server), ["nodes", "healthz", "nodes", "facts", "facts", "healthz"]);

    check_nothing_written(&early(|turn| health(["degraded", "ok"][turn])), &[], "/healthz says `degraded`");
    check_nothing_written(&early(|turn| health(["ok", "degraded"][turn])), &[], "/healthz says `degraded`");
    let down_once = |turn| if turn == 1 { Reply { status: 503, ..health("down") } } else { health("ok") };
    check_nothing_written(&early(down_once), &[], "/healthz answered 503");
    check_nothing_written(&early(|_| Reply::text(200, "<html>")), &[], "/healthz did not send the expected JSON");
}

#[test]
fn a_plain_puppetdb_has_no_health_to_check() {
    check_accepted(&early(|_| Reply::text(404, "Not Found")));
}

#[test]
fn an_error_is_shown_with_its_body() {
    check_refused(|_| Reply::text(400, "bad query\n\x1b[2Jat 1"), "400 Bad Request with `bad query [2Jat 1`");
    check_refused(|_| Reply::text(405, "method not allowed"), "405 Method Not Allowed with `method not allowed`");
    check_refused(|_| Reply::text(500, ""), "500 Internal Server Error with an empty body");
}

#[test]
fn a_failed_gateway_is_asked_three_times() {
    check_refused(|_| Reply::text(502, "all backends failed"), "502 Bad Gateway with `all backends failed`");
    let server = Server::altered(fleet(), |_, _| Reply::text(504, "<html>\n<h1>Time-out</h1>"));
    check_nothing_written(&server, &[], "504 Gateway Timeout with `<html> <h1>Time-out</h1>`");
    assert_eq!(paths(&server), ["nodes"; 3]);
}

#[test]
fn a_passing_fault_is_outlasted() {
    check_accepted(&Server::altered(fleet(), |request, reply| match request.earlier {
        0 => Reply::text(503, "busy"),
        1 => Reply { cut_off: true, ..reply },
        _ => reply,
    }));
}

#[test]
fn a_body_that_is_not_the_expected_json_is_refused() {
    let cause = "did not send the expected JSON";
    check_refused(|reply| Reply { body: "<html>Sign in</html>".into(), ..reply }, "it sent `<html>Sign in</html>`");
    check_refused(|reply| Reply { body: String::new(), ..reply }, cause);
    check_refused(|reply| Reply { body: "null".into(), ..reply }, cause);
    check_refused(|reply| Reply { body: r#"{"error": "no"}"#.into(), ..reply }, cause);
    check_refused(|reply| Reply { body: r#"[{"count": 60}]"#.into(), ..reply }, cause);
    check_refused(|reply| Reply { body: reply.body[..reply.body.len() - 1].into(), ..reply }, cause);
}

#[test]
fn a_cut_off_answer_is_refused() {
    check_refused(|reply| Reply { cut_off: true, ..reply }, "in 3 attempts: the answer was cut off");
}

#[test]
fn a_slow_answer_is_waited_for_until_the_time_out() {
    let stalling = |stall| {
        Server::altered(
            fleet(),
            move |request, reply| if request.is_facts() { Reply { stall, ..reply } } else { reply },
        )
    };
    check_accepted(&stalling(Duration::from_millis(300)));
    check_nothing_written(&stalling(Duration::from_secs(600)), &["--timeout", "1"], "timed out after 1s");
}

#[test]
fn an_endless_answer_is_refused() {
    let server = Server::altered(fleet(), |_, reply| Reply { body: " ".repeat(65 << 20) + &reply.body, ..reply });
    check_nothing_written(&server, &[], "more than the limit of 64 MiB");
    assert_eq!(paths(&server), ["nodes"]);
}

#[test]
fn a_failed_exchange_shows_the_cause_under_it() {
    let server = Server::altered(fleet(), |_, reply| reply.header("Content-Length", "many"));
    check_nothing_written(&server, &[], "in 3 attempts: client error (SendRequest): invalid content-length");
}

/// Changes the rows of every answer to a query.
fn with_rows(fleet: Fleet, change: impl Fn(&Request, &mut Vec<Value>) + Send + Sync + 'static) -> Server {
    Server::altered(fleet, move |request, reply| {
        let mut rows = serde_json::from_str(&reply.body).unwrap();
        change(request, &mut rows);
        Reply { body: Value::from(rows).to_string(), ..reply }
    })
}

#[test]
fn two_values_for_one_fact_are_refused() {
    let other = json!({"certname": "web07.example.net", "name": "dmi", "value": {}});
    let server = with_rows(fleet(), move |request, rows| rows.extend(request.is_facts().then(|| other.clone())));
    check_nothing_written(&server, &[], "two different `dmi` facts for `web07.example.net`");
}

/// Puts every list and every object's keys in an order that depends on `seed`.
fn shuffle(value: &mut Value, seed: u64) {
    let rank = |item: &Value| std::hash::BuildHasher::hash_one(&rustc_hash::FxBuildHasher, (seed, item.to_string()));
    match value {
        Value::Array(items) => {
            items.sort_by_cached_key(rank);
            for item in items.iter_mut() {
                shuffle(item, seed);
            }
        }
        Value::Object(object) => {
            let mut entries: Vec<_> = std::mem::take(object).into_iter().collect();
            entries.sort_by_cached_key(|(key, _)| rank(&key.as_str().into()));
            for (_, item) in entries.iter_mut() {
                shuffle(item, seed);
            }
            object.extend(entries);
        }
        _ => {}
    }
}

#[test]
fn order_and_rows_not_asked_for_change_no_byte() {
    let fleet = crate::COMPOSED.iter().fold(Fleet::default(), |fleet, name| fleet.host(name, composed(name)));
    let written = |server: &Server| {
        let estate = estate(&[]);
        (backfill(&estate, server, &["*"]).stdout, config_files(&estate))
    };
    let expected = written(&Server::of(fleet.clone()));
    assert_eq!(expected.1.len(), crate::COMPOSED.len());
    for seed in 0..4 {
        let server = with_rows(fleet.clone(), move |request, rows| {
            if request.is_facts() {
                rows.push(json!({"certname": "aliases", "name": "pdbmux_source", "value": "old"}));
                rows.push(json!({"certname": "stranger", "name": "networking", "value": {}}));
            }
            let mut all = Value::from([rows.as_slice(), &rows[..1]].concat());
            shuffle(&mut all, seed);
            *rows = serde_json::from_value(all).unwrap();
        });
        assert_eq!(written(&server), expected);
    }
}

#[test]
fn long_certnames_make_smaller_batches_and_each_host_is_asked_for_once() {
    let certnames: Vec<_> =
        (0..HOSTS).map(|number| format!("web{number:02}.{}example.net", "sub&domain.".repeat(15))).collect();
    let server =
        Server::of(certnames.iter().fold(Fleet::default(), |fleet, certname| fleet.host(certname, host("S1"))));
    check_accepted(&server);
    let requests = server.requests();
    assert!(requests.iter().all(|request| request.head[0].len() < 4000));
    let mut asked: Vec<_> = requests.iter().flat_map(Request::certnames).collect();
    asked.sort();
    assert_eq!(asked, certnames);
}
