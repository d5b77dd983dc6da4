//! Imports 1,000 and 10,000 devices from a loopback stand-in for NetBox's lists, and prints how the cost grows.
//! Then it does the same for shapes in which one file grows, or the number of dcs.
//!
//!     cargo bench --bench import

#[path = "../tests/support/mod.rs"]
mod support;

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    io::Read,
    path::Path,
    process::{Command, Stdio},
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
    time::Instant,
};

use serde_json::{Value, json};
use support::http::{self, Get};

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
        let imports = fs::read_to_string(estate.path().join("generated/global/site1/imports.tf")).unwrap();
        assert_eq!(imports.matches("netbox_cable.").count(), DEVICES_AT_A_SITE / 2);
        let requests = requests.load(Ordering::Relaxed);
        let (report, second) = import(estate.path(), &url);
        assert_eq!((&report["written"], &report["filled"]), (&json!({}), &json!(0)));
        let [a, b] = [first, second].map(|[seconds, megabytes]| format!("{seconds:.2} s | {megabytes:.0} MB"));
        println!("| {devices} | {objects} | {requests} | {a} | {b} |");
        [objects as f64, requests as f64, first[0], first[1], second[0], second[1]]
    });
    let ratios: Vec<_> = large.iter().zip(small).map(|(large, small)| format!("{:.1}", large / small)).collect();
    println!("| ratio | {} |", ratios.join(" | "));

    println!("\n| Shape | Size | Seconds | Requests | Seconds at ten times the size | Requests | Ratio of the times |");
    println!("|---|---|---|---|---|---|---|");
    let shapes: [(&str, usize, Shape); 5] = [
        ("import of interfaces into a written host", 1_000, written_host),
        ("rename of a device with many cables", 1_000, cabled_pair),
        ("pull of other people's addresses in a /16", 6_500, crowded_subnet),
        ("adopt of many dcs", 100, |root, sites| (many_dcs(root, sites), &["adopt", "--dry-run"])),
        ("drift of many dcs", 100, |root, sites| (many_dcs(root, sites), &["drift"])),
    ];
    for (name, size, shape) in shapes {
        let [(small, few), (large, many)] = [size, size * 10].map(|size| {
            let estate = tempfile::tempdir().unwrap();
            let (lists, arguments) = shape(estate.path(), size);
            let ((url, requests), started) = (serve(lists), Instant::now());
            let output = infragen(estate.path()).env("NETBOX_SERVER_URL", url).args(arguments).output().unwrap();
            // `drift` finds that no device has its local context yet.
            let expected = i32::from(arguments == ["drift"]);
            assert_eq!(output.status.code(), Some(expected), "{}", String::from_utf8_lossy(&output.stderr));
            (started.elapsed().as_secs_f64(), requests.load(Ordering::Relaxed))
        });
        println!("| {name} | {size} | {small:.2} | {few} | {large:.2} | {many} | {:.1} |", large / small);
    }
}

/// Writes an estate of some size, and gives what NetBox holds and the command to time.
type Shape = fn(&Path, usize) -> (Lists, &'static [&'static str]);

fn put(root: &Path, file: &str, text: &str) {
    let path = root.join(format!("config/au/{file}.yaml"));
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

/// Gives the object as others refer to it.
fn add(lists: &mut Lists, list: &str, mut object: Value) -> Value {
    let all = lists.entry(format!("/api/{list}/")).or_default();
    object["id"] = (all.len() + 1).into();
    all.push((all.len() + 1, object.to_string()));
    object
}

/// A site, and a device of the same name there.
fn add_site(lists: &mut Lists, slug: &str) -> Value {
    if lists.is_empty() {
        add(lists, "dcim/device-roles", json!({"name": "r", "slug": "r"}));
        add(lists, "dcim/device-types", json!({"model": "m", "slug": "m"}));
    }
    let site = add(lists, "dcim/sites", json!({"slug": slug}));
    add(lists, "dcim/devices", json!({"name": slug, "site": site, "role": {"id": 1}, "device_type": {"id": 1}}))
}

const HOST: &str = "role: r\nmodel_hint: m\ninterfaces:\n";

fn written_host(root: &Path, interfaces: usize) -> (Lists, &'static [&'static str]) {
    let mut lists = Lists::new();
    let device = add_site(&mut lists, "syd1");
    for n in 0..interfaces {
        let port = json!({"name": format!("ae0.{n}"), "device": device, "type": {"value": "virtual"}, "mtu": 9000});
        add(&mut lists, "dcim/interfaces", port);
    }
    let written: String = (0..interfaces).step_by(2).map(|n| format!("  ae0.{n}: {{}}\n")).collect();
    put(root, "syd1/devices/syd1", &format!("{HOST}{written}"));
    (lists, &["import"])
}

fn cabled_pair(root: &Path, cables: usize) -> (Lists, &'static [&'static str]) {
    let ports =
        |keys: fn(usize) -> String| (0..cables).map(|n| format!("  e{n}: {{{}}}\n", keys(n))).collect::<String>();
    put(root, "syd1/devices/a", &(HOST.to_owned() + &ports(|n| format!("cable: b/e{n}"))));
    put(root, "syd1/devices/b", &(HOST.to_owned() + &ports(|_| String::new())));
    (Lists::new(), &["rename", "device", "b", "c"])
}

fn crowded_subnet(root: &Path, addresses: usize) -> (Lists, &'static [&'static str]) {
    let mut lists = Lists::new();
    for n in 1..=addresses {
        let address = format!("10.0.{}.{}/16", n >> 8, n & 255);
        add(&mut lists, "ipam/ip-addresses", json!({"address": address, "dns_name": format!("pc{n}.example.net")}));
    }
    put(root, "syd1/subnets/campus", "prefix: 10.0.0.0/16\n");
    (lists, &["pull"])
}

fn many_dcs(root: &Path, sites: usize) -> Lists {
    let mut lists = Lists::new();
    for n in 0..sites {
        let (device, prefix) = (add_site(&mut lists, &format!("s{n}")), format!("10.{}.{}.0/24", n >> 8, n & 255));
        add(&mut lists, "dcim/interfaces", json!({"name": "e1", "device": device}));
        add(&mut lists, "ipam/prefixes", json!({"prefix": prefix}));
        put(root, &format!("s{n}/devices/s{n}"), &format!("{HOST}  e1: {{}}\n"));
        put(root, &format!("s{n}/subnets/lan"), &format!("prefix: {prefix}\n"));
    }
    lists
}

fn infragen(estate: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_infragen"));
    command.current_dir(estate).env("NETBOX_API_TOKEN", "token");
    command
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
                let end = |device: usize| {
                    let (id, device) = (device * 4 + 1, json!({"id": device}));
                    json!([{"object_type": "dcim.interface", "object_id": id, "object": {"id": id, "device": device}}])
                };
                add("dcim/cables", id, json!({"a_terminations": end(id - 1), "b_terminations": end(id)}));
            }
        }
    }
    lists
}

/// Serves until the process ends. Gives its URL, and a count of its requests.
fn serve(lists: Lists) -> (String, Arc<AtomicUsize>) {
    let requests = Arc::new(AtomicUsize::new(0));
    let count = requests.clone();
    let url = http::serve(move |Get { url, .. }, stream| {
        let number = |name| url.query_pairs().find(|(key, _)| key == name).map(|(_, value)| value.parse().unwrap());
        let all = lists.get(url.path()).map_or(&[][..], Vec::as_slice);
        let body = match number("limit") {
            Some(limit) => {
                let after = |bound: usize| all.partition_point(|&(id, _)| id <= bound);
                let selected = &all[number("id__gt").map_or(0, after)..number("id__lte").map_or(all.len(), after)];
                let ids: BTreeSet<usize> =
                    url.query_pairs().filter(|(key, _)| key == "id").map(|(_, id)| id.parse().unwrap()).collect();
                let selected: Vec<_> = selected.iter().filter(|(id, _)| ids.is_empty() || ids.contains(id)).collect();
                let page: Vec<_> = selected.iter().take(limit).map(|(_, object)| object.as_str()).collect();
                format!("{{\"count\": {}, \"results\": [{}]}}", selected.len(), page.join(","))
            }
            None if url.path() == "/api/status/" => json!({"netbox-version": "4.4.1"}).to_string(),
            None => "{}".into(),
        };
        count.fetch_add(1, Ordering::Relaxed);
        http::respond(stream, 200, body);
    });
    (url, requests)
}

/// The report, with the command's seconds and its peak resident memory in MB.
fn import(estate: &Path, url: &str) -> (Value, [f64; 2]) {
    let mut command = infragen(estate);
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
