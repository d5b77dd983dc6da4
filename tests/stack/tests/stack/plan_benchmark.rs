//! How long `tofu plan` takes on infragen's output. It prints the tables of `docs/performance.md`.

use std::time::Instant;

use infragen_stack::{Guard, RunExt, Scenario, repository};

const OURS: &str = "generated/au/syd1";
/// Seconds after which the `for_each` module's plan is stopped.
const PEERS_LIMIT: f64 = 600.0;

#[test]
#[ignore = "a benchmark, which `make bench` runs"]
fn first_plan() {
    println!("\n| Devices | Resources | Ours | With no barriers or gates | `for_each` | `for_each` / ours |");
    println!("|---|---|---|---|---|---|");
    for (devices, per_subnet) in [(100, 200), (300, 200), (1_000, 200), (1_000, 1_000)] {
        let s = dc(devices, per_subnet);
        let (ours, resources) = plan_from_nothing(&s, OURS, devices);
        [Guard::Barrier, Guard::Gates].iter().for_each(|guard| guard.take_out(&s));
        let (bare, _) = plan_from_nothing(&s, OURS, devices);
        let start = format!("{resources} | {ours:.1} s | {bare:.1} s");
        // The module's one `depends_on` takes no notice of subnets, so its slow run is not repeated.
        if per_subnet > 200 {
            println!("| {devices} in one subnet | {start} | | |");
            continue;
        }
        s.copy_in(&repository().join("tests/stack/fixtures/for-each"));
        for name in ["versions.tf", "providers.tf", "variables.tf"] {
            s.write(&format!("for-each/{name}"), &s.read(&format!("{OURS}/{name}")));
        }
        match try_tofu(&s, "for-each", &["plan"], PEERS_LIMIT) {
            Some((theirs, plan)) => {
                assert_plans(&plan, devices);
                println!("| {devices} | {start} | {theirs:.1} s | {:.1} |", theirs / ours);
            }
            None => println!("| {devices} | {start} | over {PEERS_LIMIT} s | over {:.1} |", PEERS_LIMIT / ours),
        }
    }
}

#[test]
#[ignore = "a benchmark, which `make bench` runs"]
fn plan_with_nothing_to_change() {
    const DEVICES: usize = 300;
    let s = dc(DEVICES, 200);
    let (apply, applied) = tofu(&s, OURS, &["apply", "-auto-approve"]);
    let [plan, offline] = ["true", "false"]
        .map(|refresh| tofu(&s, OURS, &["plan", "-detailed-exitcode", &format!("-refresh={refresh}")]).0);
    let mut drifts = [(); 5].map(|()| {
        let started = Instant::now();
        s.infragen(&["drift"]).succeeds().says("No drift");
        started.elapsed().as_secs_f64()
    });
    drifts.sort_by(f64::total_cmp);
    let (resources, drift) = (applied.matches("will be created").count(), drifts[2]);
    let megabytes = s.read(&format!("{OURS}/terraform.tfstate")).len() as f64 / 1e6;
    println!(
        "\n| Devices | Resources | State | First apply | Plan with nothing to change | With `-refresh=false` | `drift` | Plan / `drift` |"
    );
    println!("|---|---|---|---|---|---|---|---|");
    let times = format!("{apply:.0} s | {plan:.0} s | {offline:.0} s | {drift:.2} s | {:.0}", plan / drift);
    println!("| {DEVICES} | {resources} | {megabytes:.1} MB | {times} |");
}

/// A rendered dc whose catalogue is applied. Half static and half allocated gives the barriers the most to do.
fn dc(devices: usize, per_subnet: usize) -> Scenario {
    let s = Scenario::new();
    let mask = 32 - per_subnet.next_power_of_two().ilog2();
    for subnet in 0..devices.div_ceil(per_subnet) {
        s.subnet(&format!("lan{subnet}"), &format!("prefix: 198.18.{subnet}.0/{mask}\n"));
        s.network(&format!("mgmt{subnet}"), &format!("subnet: lan{subnet}\n"));
    }
    for host in 0..devices {
        let subnet = host / per_subnet;
        let [.., third, fourth] = (subnet * 256 + host % per_subnet + 1).to_be_bytes();
        let address = if host % 2 == 0 { format!("198.18.{third}.{fourth}/{mask}") } else { String::new() };
        let mac = format!("a4:bb:6d:00:{third:02x}:{fourth:02x}");
        s.device(&format!("host{host}"), &format!("networks: {{mgmt{subnet}: {address:?}}}\nbootstrap_mac: {mac:?}\n"));
    }
    s.render();
    tofu(&s, "generated/global/catalog", &["apply", "-auto-approve"]);
    s
}

/// The seconds that it takes, and how many resources it would create.
fn plan_from_nothing(s: &Scenario, module: &str, devices: usize) -> (f64, usize) {
    let (seconds, plan) = tofu(s, module, &["plan"]);
    assert_plans(&plan, devices);
    (seconds, plan.matches("will be created").count())
}

#[track_caller]
fn assert_plans(plan: &str, devices: usize) {
    assert_eq!(plan.matches("+ resource \"netbox_device_primary_ip\"").count(), devices);
}

/// The seconds that a command takes after `init`, and what it prints.
fn tofu(s: &Scenario, module: &str, arguments: &[&str]) -> (f64, String) {
    try_tofu(s, module, arguments, 3600.0).expect("tofu took over an hour")
}

/// `None` if it was stopped after `limit` seconds.
fn try_tofu(s: &Scenario, module: &str, arguments: &[&str], limit: f64) -> Option<(f64, String)> {
    let run = |arguments: &[&str]| {
        let mut command = s.command("timeout");
        command.args(["--signal=KILL", &limit.to_string(), "tofu"]).args(arguments).arg("-no-color");
        command.current_dir(s.root().join(module)).run()
    };
    run(&["init"]).succeeds();
    let started = Instant::now();
    let (run, seconds) = (run(arguments), started.elapsed().as_secs_f64());
    (seconds < limit).then(|| (seconds, run.succeeds().stdout))
}
