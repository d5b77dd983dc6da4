//! The real-stack suite, one module a topic. Start it with `tests/stack/run`.

mod allocation;
mod anycast;
mod by_hand;
mod cases;
mod catalogue;
mod changes;
mod colo;
mod custom_fields;
mod disks;
mod editing;
mod fabric;
mod facts;
mod faults;
mod first_apply;
mod gate;
mod kea6;
mod kea_file;
mod kea_rules;
mod letting_go;
mod lint;
mod locations;
mod make;
mod neovim;
mod newer_kea;
mod ordering;
mod pipeline;
mod plan_benchmark;
mod plan_changed;
mod pool;
mod relay;
mod removal;
mod renames;
mod review;
mod shapes;
mod shared_netbox;
mod site_parts;
mod stand_in;
mod state;
mod story;
mod targets;
mod tls;
mod tokens;
mod tutorial;
mod upgrade;
mod walk;

/// A host that asks for the next free address on `mgmt`, and has yet to boot.
const NEW_HOST: &str = "networks: {mgmt: \"\"}\nbootstrap_mac: a4:bb:6d:00:00:01\n";
/// The same host with no `bootstrap_mac`.
const BOOTED_HOST: &str = "networks: {mgmt: \"\"}\n";

/// The NIC that has [`NEW_HOST`]'s MAC, as a line of reality.
fn nic(name: &str, address: &str) -> String {
    format!("name: {name}, mac: \"a4:bb:6d:00:00:01\", physical: true, ips: [{address}]")
}
