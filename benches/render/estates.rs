//! Synthetic estates of any size.

use std::{fs, net::Ipv4Addr, path::Path};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shape {
    /// Static addresses, 200 devices to a /24 and 1,000 to a dc.
    Plain,
    /// The same, with a reality file for every host.
    WithReality,
    /// The same, but each host is racked, cabled and in a zone, and takes five interfaces from a preset.
    WithPreset,
    /// The same again, with two power cords and a console cable on each host, two PDUs on two feeds and a console server
    /// in each rack, and each switch in a stack.
    WithPower,
    /// Static addresses, all in one dc and one /15, since 100,000 do not fit a /16.
    OneSubnet,
    /// The same, but every device asks for the next available address.
    AllAllocate,
    /// Like `Plain`, with a misspelt key in every device.
    AllWrong,
}

const PRESETS: [(&str, &str); 2] = [
    (
        "r640",
        "role: server\nmodel_hint: r640\ninterfaces:\n  eno[1-2]: {type: 25gbase-x-sfp28, lag: bond0}\n  bond0: {mtu: 9000}\n  \
         bond0.15: {parent: bond0}\n  idrac: {bmc: true}\n",
    ),
    ("tor", "role: switch\nmodel_hint: tor\nposition: 42\ninterfaces:\n  Ethernet[1-48]: {type: 25gbase-x-sfp28}\n"),
];

const POWER: [(&str, &str); 4] = [
    ("presets/powered", "extends: r640\npower:\n  PSU[1-2]: {type: iec-60320-c14, allocated_draw: 120}\n"),
    (
        "presets/pdu",
        "role: pdu\nmodel_hint: pdu\noutlets:\n  Outlet [1-40]: {type: iec-60320-c13, power_port: Inlet}\n",
    ),
    (
        "presets/console",
        "role: console\nmodel_hint: console\nposition: 41\nconsole_server_ports:\n  ttyS[1-40]: {type: rj-45}\n",
    ),
    (
        "models/pdu",
        "manufacturer: Example\nmodel: PDU\nslug: pdu\nu_height: 0\npower-ports: [{name: Inlet, type: iec-60320-c20}]\n",
    ),
];

pub fn write(root: &Path, shape: Shape, devices: u32) {
    let put = |path: String, text: String| {
        let path = root.join("config/au").join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    };
    let is_racked = matches!(shape, Shape::WithPreset | Shape::WithPower);
    if shape == Shape::WithPower {
        for (name, text) in POWER {
            put(format!("../global/catalog/{name}.yaml"), text.into());
        }
    }
    let zone = if is_racked { "zone: main.example.net\n" } else { "" };
    if is_racked {
        for (name, text) in PRESETS.iter() {
            put(format!("../global/catalog/presets/{name}.yaml"), text.to_string());
        }
    }
    let is_flat = matches!(shape, Shape::OneSubnet | Shape::AllAllocate);
    let (per_dc, per_subnet, mask, top) =
        if is_flat { (u32::MAX, u32::MAX, 15, 131_000) } else { (1000, 200, 24, 220) };
    for index in 0..devices {
        let (dc, subnet) = (format!("syd{}", index / per_dc + 1), index / per_subnet);
        let at = |offset: u32| Ipv4Addr::from_bits(Ipv4Addr::new(198, 18, 0, 0).to_bits() + (subnet << 8) + offset);
        if index % per_subnet == 0 {
            let (network, stop, router) = (at(0), top + 20, top + 34);
            put(
                format!("{dc}/subnets/net-{subnet}.yaml"),
                format!(
                    "prefix: {network}/{mask}\ndescription: {dc} production\nsite: {dc}\ndhcp:\n  enabled: true\n  start: {top}\n  \
                     stop: {stop}\nrouter: {router}\ndns: [198.18.200.7]\nnext_server: 198.18.19.19\ndomain: main.example.net\n"
                ),
            );
            put(
                format!("{dc}/networks/mgmt{subnet}.yaml"),
                format!(
                    "subnet: net-{subnet}\ngateway: {}\ndns: [198.18.19.16]\nsearch: main.example.net\n{zone}",
                    at(router)
                ),
            );
        }
        let address = format!("{}/{mask}", at(index % per_subnet + 10));
        let request = if shape == Shape::AllAllocate { "\"\"" } else { &address };
        let [_, a, b, c] = index.to_be_bytes();
        let mac = format!("{a:02x}:{b:02x}:{c:02x}");
        let boot = match shape {
            Shape::WithReality => String::new(),
            Shape::AllWrong => format!("bootstrap_mca: a4:bb:6d:{mac}\n"),
            _ => format!("bootstrap_mac: a4:bb:6d:{mac}\n"),
        };
        if is_racked {
            let (rack, unit) = (index / 40, index % 40 + 1);
            if unit == 1 {
                put(format!("{dc}/racks/r{rack}.yaml"), "height: 42\n".into());
                put(format!("{dc}/devices/tor{rack}.yaml"), format!("extends: tor\nrack: r{rack}\n"));
            }
            if unit == 1 && shape == Shape::WithPower {
                for side in ["a", "b"] {
                    put(
                        format!("{dc}/feeds/r{rack}{side}.yaml"),
                        format!("panel: {side}\nrack: r{rack}\nvoltage: 230\namperage: 32\n"),
                    );
                    put(
                        format!("{dc}/devices/pdu{rack}{side}.yaml"),
                        format!("extends: pdu\nrack: r{rack}\npower: {{Inlet: feed/r{rack}{side}}}\n"),
                    );
                }
                put(format!("{dc}/devices/con{rack}.yaml"), format!("extends: console\nrack: r{rack}\n"));
                put(format!("{dc}/stacks/r{rack}.yaml"), format!("members: {{tor{rack}: 1}}\n"));
            }
            let (preset, cords) = match shape {
                Shape::WithPower => (
                    "powered",
                    format!(
                        "power:\n  PSU1: pdu{rack}a/Outlet {unit}\n  PSU2: pdu{rack}b/Outlet {unit}\nconsole: {{Serial: con{rack}/ttyS{unit}}}\n"
                    ),
                ),
                _ => ("r640", String::new()),
            };
            put(
                format!("{dc}/devices/host{index:05}.yaml"),
                format!(
                    "extends: {preset}\nrack: r{rack}\nposition: {unit}\ninterfaces:\n  eno1: {{cable: tor{rack}/Ethernet{unit}}}\n\
                     networks:\n  mgmt{subnet}: {{address: {address}, interface: bond0.15}}\n{cords}"
                ),
            );
            continue;
        }
        put(
            format!("{dc}/devices/host{index:05}.yaml"),
            format!(
                "site: {dc}\nrole: roles::base\nmodel_hint: optiplex-3070\nprovision:\n  profile: almalinux9-dell_3070\n  \
                 platform: almalinux9\nnetworks:\n  mgmt{subnet}: {request}\npxe: true\n{boot}"
            ),
        );
        if shape == Shape::WithReality {
            put(format!("{dc}/reality/host{index:05}.yaml"), reality(index, &mac, &address));
        }
    }
}

/// A Kubernetes node: a NIC, an overlay, a shared load balancer address and two disks.
fn reality(index: u32, mac: &str, address: &str) -> String {
    let (high, low) = (index >> 16, index & 0xffff);
    format!(
        "certname: host{index:05}.main.example.net
identity:
  manufacturer: Dell Inc.
  model: OptiPlex 3070
  serial: S{index:06}
  uuid: 4c4c4544-0051-5810-8034-{index:012}
interfaces:
- name: enp1s0
  mac: \"a4:bb:6d:{mac}\"
  physical: true
  ips:
  - {address}
- name: flannel.1
  mac: \"3a:9c:55:{mac}\"
  ips:
  - 2001:db8::{high:x}:{low:x}/128
- name: kube-lb0
  mac: \"92:07:e4:{mac}\"
  ips:
  - 203.0.113.7/32
inventory:
  cpu:
    model: Intel(R) Core(TM) i5-8500T CPU @ 2.10GHz
    count: 6
  memory_bytes: 33395216384
  disks:
  - name: nvme0n1
    model: Example NVMe 512GB
    serial: N{index:09}
    size_bytes: 512110190592
  - name: sda
    model: Example SATA 256GB
    serial: A{index:09}
    size_bytes: 256060514304
"
    )
}
