//! Imports 1,000 and 10,000 devices from a loopback stand-in for NetBox's lists, and prints how the cost grows.
//!
//!     cargo bench --bench import

use std::{
    collections::BTreeMap,
    fs,
    io::{BufRead, BufReader, Read, Write},
    net::TcpListener,
    path::Path,
    process::{Command, Stdio},
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
    time::Instant,
};

use reqwest::Url;
use serde_json::{Value, json};

const DEVICES_AT_A_SITE: usize = 200;

/// Each object as JSON, by its list's path.
type Lists = BTreeMap<String, Vec<(usize, String)>>;

fn main() {
    println!("| Devices | Objects | Requests | First import | Memory | Second import | Memory |");
    println!("|---|---|---|---|---|---|---|");
    let [small, large] = [1_000, 10_000].map(|devices| {
        let lists = netbox(devices);
        let objects: usize = lists.values().map(Vec::len).sum();
        let (estate, (url, requests)) = (tempfile::tempdir().unwrap(), serve(lists));
        let (report, first) = import(estate.path(), &url);
        assert_eq!(
            (&report["written"]["device"], &report["written"]["cable"]),
            (&devices.into(), &(devices / 2).into())
        );
        let requests = requests.load(Ordering::Relaxed);
        let (report, second) = import(estate.path(), &url);
        assert_eq!((&report["written"], &report["filled"]), (&json!({}), &json!(0)));
        let [a, b] = [first, second].map(|[seconds, megabytes]| format!("{seconds:.2} s | {megabytes:.0} MB"));
        println!("| {devices} | {objects} | {requests} | {a} | {b} |");
        [objects as f64, requests as f64, first[0], first[1], second[0], second[1]]
    });
    let ratios: Vec<_> = large.iter().zip(small).map(|(large, small)| format!("{:.1}", large / small)).collect();
    println!("| ratio | {} |", ratios.join(" | "));
}

/// Each device is racked, and has four interfaces: one with its primary address, one cabled, and two untouched.
fn netbox(devices: usize) -> Lists {
    let mut lists = Lists::new();
    let mut add = |list: &str, id: usize, mut object: Value| {
        object["id"] = id.into();
        lists.entry(format!("/api/{list}/")).or_default().push((id, object.to_string()));
        json!({"id": id, "url": format!("/api/{list}/{id}/"), "name": object["name"], "display": object["name"]})
    };
    let role = add("dcim/device-roles", 1, json!({"name": "Server"}));
    let model = add("dcim/device-types", 1, json!({"model": "R640", "slug": "r640"}));
    let active = json!({"value": "active", "label": "Active"});
    for port in 0..4 {
        add("dcim/interface-templates", port + 1, json!({"name": format!("eth{port}"), "device_type": model}));
    }
    for number in 0..devices / DEVICES_AT_A_SITE {
        let id = number + 1;
        let site = add("dcim/sites", id, json!({"name": format!("Site {id}"), "slug": format!("site{id}")}));
        let prefix = format!("198.18.{number}.0/24");
        add(
            "ipam/prefixes",
            id,
            json!({"prefix": prefix, "scope_type": "dcim.site", "scope_id": id, "status": active}),
        );
        let racks: Vec<_> = (0..5)
            .map(|rack| add("dcim/racks", id * 5 + rack, json!({"name": format!("R{rack}"), "site": site})))
            .collect();
        for index in 0..DEVICES_AT_A_SITE {
            let id = number * DEVICES_AT_A_SITE + index + 1;
            let device = json!({
                "name": format!("host{id}"), "site": site, "role": role, "device_type": model, "status": active,
                "serial": format!("S{id}"), "rack": racks[index / 40], "position": index % 40 + 1, "primary_ip4": {"id": id},
            });
            let device = add("dcim/devices", id, device);
            for port in 0..4 {
                let interface =
                    json!({"name": format!("eth{port}"), "device": device, "type": {"value": "1000base-t"}});
                add("dcim/interfaces", id * 4 + port, interface);
            }
            let address = json!({
                "address": format!("198.18.{number}.{}/24", index + 1), "status": active,
                "assigned_object_type": "dcim.interface", "assigned_object_id": id * 4,
            });
            add("ipam/ip-addresses", id, address);
            if index % 2 == 1 {
                let end = |device: usize| json!([{"object_type": "dcim.interface", "object_id": device * 4 + 1}]);
                add("dcim/cables", id, json!({"a_terminations": end(id - 1), "b_terminations": end(id)}));
            }
        }
    }
    lists
}

/// Serves until the process ends. Gives its URL, and a count of its requests.
fn serve(lists: Lists) -> (String, Arc<AtomicUsize>) {
    let (listener, requests) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::new(AtomicUsize::new(0)));
    let served = (format!("http://{}", listener.local_addr().unwrap()), requests.clone());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let head: Vec<_> =
                BufReader::new(&stream).lines().map_while(Result::ok).take_while(|it| !it.is_empty()).collect();
            let url = Url::parse(&format!("http://netbox{}", head[0].split(' ').nth(1).unwrap())).unwrap();
            let number = |name| url.query_pairs().find(|(key, _)| key == name).map(|(_, value)| value.parse().unwrap());
            let all = lists.get(url.path()).map_or(&[][..], Vec::as_slice);
            let body = match number("limit") {
                Some(limit) => {
                    let after = |bound: usize| all.partition_point(|&(id, _)| id <= bound);
                    let selected = &all[number("id__gt").map_or(0, after)..number("id__lte").map_or(all.len(), after)];
                    let page: Vec<_> = selected.iter().take(limit).map(|(_, object)| object.as_str()).collect();
                    format!("{{\"count\": {}, \"results\": [{}]}}", selected.len(), page.join(","))
                }
                None if url.path() == "/api/status/" => json!({"netbox-version": "4.4.1"}).to_string(),
                None => "{}".into(),
            };
            requests.fetch_add(1, Ordering::Relaxed);
            stream.write_all(format!("HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n{body}").as_bytes()).unwrap();
        }
    });
    served
}

/// The report, with the command's seconds and its peak resident memory in MB.
fn import(estate: &Path, url: &str) -> (Value, [f64; 2]) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_infragen"));
    command.current_dir(estate).env("NO_PROXY", "*").env("NETBOX_API_TOKEN", "token");
    let started = Instant::now();
    let mut child = command.args(["import", "--format", "json", "--url", url]).stdout(Stdio::piped()).spawn().unwrap();
    let (mut stdout, mut report) = (child.stdout.take().unwrap(), vec![0]);
    // The report comes last and is more than a pipe holds, so at its first byte the child has peaked and still lives.
    stdout.read_exact(&mut report).unwrap();
    let seconds = started.elapsed().as_secs_f64();
    let status = fs::read_to_string(format!("/proc/{}/status", child.id())).expect("memory is read from Linux's /proc");
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB")).unwrap();
    stdout.read_to_end(&mut report).unwrap();
    assert!(child.wait().unwrap().success());
    (serde_json::from_slice(&report).unwrap(), [seconds, peak.trim().parse::<f64>().unwrap() * 1.024e-3])
}
