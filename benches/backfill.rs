//! Backfills 2,000 hosts from a loopback stand-in for pdbmux, and prints the requests made and the peak memory.
//!
//!     cargo bench --bench backfill

#[allow(dead_code, reason = "the tests use the ways it misbehaves")]
#[path = "../tests/backfill/server.rs"]
mod server;
#[path = "../tests/support/mod.rs"]
mod support;

use std::{
    fs,
    io::Read,
    path::Path,
    process::{Command, Stdio},
    sync::Arc,
    time::Instant,
};

use serde_json::Value;
use server::{Fleet, Server};

const HOSTS: usize = 2000;
/// Each pod adds an interface to its node's facts. This is the kubelet's default limit.
const PODS: usize = 110;
const MOST_REQUESTS: usize = 45;
const MOST_MEGABYTES: u64 = 200;

fn main() {
    let mut facts: Value = include_str!("../tests/backfill/facts/k8s-optiplex-3060.json").parse().unwrap();
    let interfaces = &mut facts["networking"]["interfaces"];
    for pod in 0..PODS {
        interfaces[format!("cali{pod:011x}")] = interfaces["cali84a516841ba"].clone();
    }
    let facts = Arc::new(facts);
    let certname = |number| format!("prodnxsr{number:04}.main.example.net");
    let fleet = (0..HOSTS).fold(Fleet::default(), |fleet, number| fleet.host(&certname(number), facts.clone()));
    // Without this header, backfill must ask for the service's health too: its costliest case.
    let server = Server::altered(fleet, |_, mut reply| {
        reply.headers.remove("X-Backends");
        reply
    });
    let estate = tempfile::tempdir().unwrap();
    fs::create_dir_all(estate.path().join("config/au/syd1")).unwrap();

    println!("{HOSTS} hosts, {} kB of facts each", facts.to_string().len() / 1000);
    for (state, hosts) in [("new", &["prodnxsr*"][..]), ("unchanged", &[])] {
        let (before, started) = (server.requests().len(), Instant::now());
        let (summary, megabytes) = backfill(estate.path(), &server.url, hosts);
        let (requests, seconds) = (server.requests().len() - before, started.elapsed().as_secs_f64());
        println!("{state:9}  {requests} requests  {megabytes} MB at peak  {seconds:.1} s");
        assert_eq!(summary.lines().filter(|line| line.starts_with(state)).count(), HOSTS);
        assert!(requests <= MOST_REQUESTS && megabytes < MOST_MEGABYTES);
    }
}

/// The summary, and the command's peak resident memory in MB.
fn backfill(estate: &Path, url: &str, hosts: &[&str]) -> (String, u64) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_infragen"));
    command.current_dir(estate).env("NO_PROXY", "*").args(["backfill", "--url", url]).args(hosts);
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    let (mut stdout, mut summary) = (child.stdout.take().unwrap(), vec![0]);
    // The summary comes last and is more than a pipe holds, so at its first byte the child has peaked and still lives.
    stdout.read_exact(&mut summary).unwrap();
    let status =
        fs::read_to_string(format!("/proc/{}/status", child.id())).expect("peak memory is read from Linux's /proc");
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB")).unwrap();
    stdout.read_to_end(&mut summary).unwrap();
    assert!(child.wait().unwrap().success());
    (String::from_utf8(summary).unwrap(), peak.trim().parse::<u64>().unwrap() * 1024 / 1_000_000)
}
