//! A seeded random walk of edits. Each step applies in one run, or is refused with NetBox untouched, and no
//! allocation moves unless that was accepted.
//!
//! `INFRAGEN_WALK_SEED` and `INFRAGEN_WALK_STEPS` choose another walk. Its everyday edits use no address or name
//! twice, and all must apply. Between them come swaps, hand-overs, renumberings and removals.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use infragen_stack::{Address, Scenario};
use serde_json::json;

#[test]
fn random_edits_apply_with_provider_4() {
    walk("4.3.0", 4);
}

#[test]
fn random_edits_apply_with_provider_5() {
    walk("5.7.0", 5);
}

const EDITS_PER_STEP: usize = 4;
const NIC_NAMES: [&str; 3] = ["eth0", "eno1", "enp2s0"];

fn walk(provider: &str, default_seed: u64) {
    let s = Scenario::with_provider(provider);
    let mut model = Model::new(default_seed);
    for _ in 0..2 {
        let last = model.fresh();
        model.add_host(Some(last));
    }
    s.commit();
    let mut outcomes = BTreeSet::new();
    for step in 0..steps() {
        model.step(&s, EDITS_PER_STEP, |s| drop(s.apply()));
        outcomes.insert(model.risky_step(&s, step));
    }
    println!("{outcomes:?}");
    assert!(outcomes.len() > 1, "the walk is too tame: {outcomes:?}");
}

#[test]
fn plan_changed_takes_the_actions_of_a_full_plan() {
    let s = Scenario::with_provider("5.7.0");
    let mut model = Model::new(7);
    let step = |model: &mut Model| {
        model.write(&s);
        let planned = s.apply_changed();
        model.compare(&s);
        planned
    };
    s.commit();
    step(&mut model).says("au/syd1, since it is new");
    model.step(&s, EDITS_PER_STEP, |s| drop(s.apply_changed()));

    model.add_host(None);
    let (name, like) = (model.hosts.last().unwrap().name.now(), s.netbox.device(model.hosts[0].name.now()));
    let [site, role, device_type] = ["site", "role", "device_type"].map(|key| &like[key]["id"]);
    s.netbox.post("dcim/devices/", &json!({"name": name, "site": site, "role": role, "device_type": device_type}));
    model.write(&s);
    s.infragen(&["adopt"]).succeeds();
    step(&mut model).says("1 to import");

    s.shell("rm -f generated/*/*/imports.tf").succeeds();
    model.hosts[0].role = 1;
    step(&mut model).says("netbox_device_role.role1 will be created");
    model.hosts.remove(0);
    step(&mut model).says("will be destroyed");
    s.infragen(&["render", "--prune"]).succeeds();
    assert!(!step(&mut model).says("netbox_device_role.role1 will be destroyed").stdout.contains("au/syd1"));
}

fn steps() -> u64 {
    variable("INFRAGEN_WALK_STEPS", 8)
}

fn variable(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |value| value.parse().unwrap())
}

#[derive(Clone)]
struct Model {
    rng: Rng,
    /// Makes names, MACs and static addresses that were never used before.
    counter: u8,
    hosts: Vec<Host>,
    /// Network `i` is on subnet `i`.
    networks: [Name; 2],
    subnets: [Name; 2],
    /// Each subnet's third octet, in `198.18.0.0/16`.
    thirds: [u8; 2],
}

/// Every name that an object has had, the present one last.
#[derive(Clone)]
struct Name(Vec<String>);

#[derive(Clone)]
struct Host {
    name: Name,
    role: u8,
    /// By network: the last octet of a static address, or `None` for an allocation.
    requests: BTreeMap<usize, Option<u8>>,
    /// By network: what NetBox held after the last apply.
    held: BTreeMap<usize, Address>,
    primary: usize,
    mac: u8,
    has_bootstrap_mac: bool,
    reality: Option<Reality>,
}

#[derive(Clone)]
struct Reality {
    nic: &'static str,
    mac: u8,
    is_bonded: bool,
    has_balancer: bool,
}

impl Model {
    fn new(default_seed: u64) -> Self {
        let seed = variable("INFRAGEN_WALK_SEED", default_seed);
        println!("seed {seed}");
        let names = |names: [&str; 2]| names.map(|name| Name(vec![name.to_owned()]));
        let (networks, subnets) = (names(["mgmt", "storage"]), names(["lan", "san"]));
        let mut model =
            Self { rng: Rng::with_seed(seed), counter: 50, hosts: Vec::new(), networks, subnets, thirds: [0, 1] };
        model.add_host(None);
        model
    }

    /// A host that leaves a network frees its allocation, which has to be accepted.
    fn step(&mut self, s: &Scenario, edits: usize, apply: impl Fn(&Scenario)) {
        println!("{}", Vec::from_iter((0..edits).map(|_| self.edit())).join("; "));
        self.write(s);
        s.infragen(&["accept"]).succeeds();
        apply(s);
        self.compare(s);
        s.commit();
    }

    /// What the gate refuses is accepted if it can be, and else taken back. It gives what became of the edit.
    fn risky_step(&mut self, s: &Scenario, step: u64) -> &'static str {
        let before = self.clone();
        println!("{}", self.risky_edit(step));
        self.write(s);
        let outcome = match s.try_apply() {
            Ok(()) => "applied",
            Err(refusal) if refusal.output().contains("refused[order]") => {
                *self = Self { rng: self.rng.clone(), counter: self.counter, ..before };
                s.shell("git reset --hard && git clean --force").succeeds();
                "taken back"
            }
            Err(refusal) => {
                s.accept(&refusal);
                s.apply();
                "accepted"
            }
        };
        self.compare(s);
        s.commit();
        outcome
    }

    fn risky_edit(&mut self, step: u64) -> String {
        let (network, fresh) = (self.rng.usize(..2), self.fresh());
        let is_static = |host: &Host| host.requests.get(&0).is_some_and(Option::is_some);
        let mut statics: Vec<_> = (0..self.hosts.len()).filter(|&at| is_static(&self.hosts[at])).collect();
        self.rng.shuffle(&mut statics);
        match (step % 4, &statics[..]) {
            (0, &[a, b, ..]) => {
                let (of_a, of_b) = (self.hosts[a].requests[&0], self.hosts[b].requests[&0]);
                for (at, request) in [(a, of_b), (b, of_a)] {
                    self.hosts[at].requests.insert(0, request);
                    self.hosts[at].held.remove(&0);
                }
                format!("swap the addresses of {} and {}", self.hosts[a].name.now(), self.hosts[b].name.now())
            }
            (2, &[old, ..]) => {
                let old = self.hosts.remove(old);
                format!("{} in place of {}", self.add_host(old.requests[&0]), old.name.now())
            }
            (3, _) if self.hosts.len() > 1 => format!("remove {}", self.hosts.remove(0).name.now()),
            _ => {
                self.thirds[network] = fresh;
                self.hosts.iter_mut().for_each(|host| _ = host.held.remove(&network));
                format!("renumber subnet {network}")
            }
        }
    }

    fn fresh(&mut self) -> u8 {
        self.counter += 1;
        assert!(self.counter < 200, "the walk is too long: its static addresses have reached the pool");
        self.counter
    }

    fn add_host(&mut self, request: Option<u8>) -> String {
        let mac = self.fresh();
        self.hosts.push(Host {
            name: Name(vec![format!("host{mac}")]),
            role: 0,
            requests: BTreeMap::from([(0, request)]),
            held: BTreeMap::new(),
            primary: 0,
            mac,
            has_bootstrap_mac: true,
            reality: None,
        });
        format!("add host{mac}")
    }

    /// Makes one edit, and describes it.
    fn edit(&mut self) -> String {
        let fresh = self.fresh();
        let (chosen, network) = (self.rng.usize(..self.hosts.len()), self.rng.usize(..2));
        let request = (self.rng.u8(..3) == 0).then_some(fresh);
        match self.rng.u8(..16) {
            0..3 if self.hosts.len() < 4 => self.add_host(request),
            0 => format!("remove {}", self.hosts.remove(chosen).name.now()),
            3 => self.networks[network].rename(format!("network{fresh}")),
            4 => self.subnets[network].rename(format!("subnet{fresh}")),
            _ => {
                let host = &mut self.hosts[chosen];
                let edit = host.edit(&mut self.rng, fresh, network, request);
                format!("{}: {edit}", host.name.now())
            }
        }
    }

    fn write(&self, s: &Scenario) {
        if s.exists("config/au") {
            s.remove("config/au");
        }
        for (index, (network, subnet)) in self.networks.iter().zip(&self.subnets).enumerate() {
            let yaml =
                format!("prefix: 198.18.{}.0/24\nrouter: 1\ndhcp: {{start: 200, stop: 220}}\n", self.thirds[index]);
            s.subnet(subnet.now(), &(yaml + &subnet.history()));
            s.network(network.now(), &format!("subnet: {}\n{}", subnet.now(), network.history()));
        }
        for host in &self.hosts {
            host.write(s, &self.networks, self.thirds);
        }
    }

    fn compare(&mut self, s: &Scenario) {
        assert_eq!(s.netbox.list("dcim/devices/?brief=true").len(), self.hosts.len());
        for host in &mut self.hosts {
            host.compare(s, self.thirds);
        }
    }
}

impl Host {
    fn edit(&mut self, rng: &mut Rng, fresh: u8, network: usize, request: Option<u8>) -> String {
        match rng.u8(..10) {
            0 => self.name.rename(format!("host{fresh}")),
            1 => {
                self.role = fresh;
                "new role".to_owned()
            }
            2 => {
                self.has_bootstrap_mac ^= true;
                format!("bootstrap_mac {}", self.has_bootstrap_mac)
            }
            3 => {
                (self.mac, self.has_bootstrap_mac) = (fresh, true);
                "new motherboard".to_owned()
            }
            4 if self.reality.is_some() => {
                self.reality = None;
                "reality deleted".to_owned()
            }
            5 | 6 => self.change_network(network, request),
            _ => {
                let (nic, is_bonded, has_balancer) = (rng.choice(NIC_NAMES).unwrap(), rng.bool(), rng.bool());
                self.reality = Some(Reality { nic, mac: self.mac, is_bonded, has_balancer });
                format!("reports {nic}, bonded {is_bonded}, balancer {has_balancer}")
            }
        }
    }

    fn change_network(&mut self, network: usize, request: Option<u8>) -> String {
        if self.requests.len() == 1 {
            self.requests.insert(1 - self.primary, request);
            "joins its second network".to_owned()
        } else if network != self.primary {
            self.primary = network;
            format!("primary network {network}")
        } else {
            self.primary = 1 - network;
            self.requests.remove(&network);
            self.held.remove(&network);
            format!("leaves network {network}")
        }
    }

    fn write(&self, s: &Scenario, networks: &[Name; 2], thirds: [u8; 2]) {
        let mut yaml = format!("role: role{}\n{}networks:\n", self.role, self.name.history());
        for (&index, request) in &self.requests {
            let address = request.map(|octet| format!("198.18.{}.{octet}", thirds[index])).unwrap_or_default();
            yaml += &format!("  {}: \"{address}\"\n", networks[index].now());
        }
        yaml += &format!("primary_network: {}\n", networks[self.primary].now());
        if self.has_bootstrap_mac {
            yaml += &format!("bootstrap_mac: a4:bb:6d:00:00:{:02x}\n", self.mac);
        }
        s.device(self.name.now(), &yaml);

        let Some(reality) = &self.reality else { return };
        let held = self.held.values().map(|held| held.address.as_str()).collect::<Vec<_>>().join(", ");
        let interface = |name: &str, is_physical: bool, ips: &str| {
            format!("name: {name}, mac: \"a4:bb:6d:00:00:{:02x}\", physical: {is_physical}, ips: [{ips}]", reality.mac)
        };
        let mut interfaces = vec![interface(reality.nic, true, if reality.is_bonded { "" } else { &held })];
        interfaces.extend(reality.is_bonded.then(|| interface("bond0", false, &held)));
        interfaces.extend(reality.has_balancer.then(|| "name: kube-lb0, physical: false, ips: [198.19.0.1/32]".into()));
        s.reality(self.name.now(), &interfaces.iter().map(String::as_str).collect::<Vec<_>>());
    }

    fn compare(&mut self, s: &Scenario, thirds: [u8; 2]) {
        let name = self.name.now();
        let addresses = s.netbox.addresses(name);
        for (&index, request) in &self.requests {
            let network = format!("198.18.{}.", thirds[index]);
            let found: Vec<_> = addresses.iter().filter(|held| held.address.starts_with(&network)).collect();
            let [found] = found[..] else { panic!("{name} has {found:?} on network {index}") };
            assert_eq!(self.held.entry(index).or_insert_with(|| found.clone()), found, "{name} was re-addressed");
            let octet: u8 = found.address[network.len()..].trim_end_matches("/24").parse().unwrap();
            assert!(request.map_or((2..50).contains(&octet), |wanted| wanted == octet), "{name} has {found:?}");
        }
        assert_eq!(s.netbox.primary(name), self.held[&self.primary]);
    }
}

impl Name {
    fn now(&self) -> &str {
        self.0.last().unwrap()
    }

    fn rename(&mut self, new: String) -> String {
        let description = format!("rename {} to {new}", self.now());
        self.0.push(new);
        description
    }

    fn history(&self) -> String {
        format!("renamed_from: [{}]\n", self.0[..self.0.len() - 1].join(", "))
    }
}
