//! How long `tofu plan` takes on infragen's output. It prints the tables of `docs/performance.md`.

use std::time::Instant;

use infragen_stack::{Estate, RunExt, Safeguard, Scenario, repository};

const OURS: &str = "generated/au/syd1";
/// Seconds after which the `for_each` module's plan is stopped.
const PEERS_LIMIT: f64 = 240.0;

#[test]
#[ignore = "a benchmark, which `make bench` runs"]
fn first_plan() {
    println!("\n| Devices | Resources | Ours | `outputs: false` | And no barrier | `for_each` | `for_each` / ours |");
    println!("|---|---|---|---|---|---|---|");
    for (devices, per_subnet) in [(100, 200), (300, 200), (1_000, 200), (1_000, 1_000)] {
        let s = dc(devices, per_subnet);
        tofu(&s, "generated/global/catalog", &["apply", "-auto-approve"]);
        let (ours, resources) = plan_from_nothing(&s, OURS, devices);
        s.settings("tokens: env\noutputs: false\n");
        s.render();
        let (lean, _) = plan_from_nothing(&s, OURS, devices);
        Safeguard::Barrier.take_out(&s);
        let (bare, _) = plan_from_nothing(&s, OURS, devices);
        let start = format!("{resources} | {ours:.1} s | {lean:.1} s | {bare:.1} s");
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
fn later_plans_of_300() {
    later_plans(300);
}

#[test]
#[ignore = "a benchmark, which `make bench` runs"]
fn later_plans_of_1000() {
    later_plans(1_000);
}

fn later_plans(devices: usize) {
    let mut s = dc(devices, 200);
    s.set_variable("TF_CLI_ARGS", "-no-color");
    s.infragen(&["init"]).succeeds();
    let timed = |script: &str, says: &str| {
        let started = Instant::now();
        s.shell(script).succeeds().says(says);
        started.elapsed().as_secs_f64()
    };
    let first_apply = "cd environments && terragrunt run --all --non-interactive -- apply";
    let mut rows = vec![("the first apply", timed(first_apply, "Apply complete"))];
    s.commit();
    s.edit(&Estate::path("devices", "host1"), "networks:", "description: Edited\nnetworks:");
    s.render();
    rows.push(("`make plan-changed`, for one host's edit", timed("make plan-changed", "0 to add, 1 to change")));
    s.shell("make apply").succeeds();

    let empty_plan = || {
        s.render();
        let started = Instant::now();
        assert_eq!(s.shell("make plan").succeeds().output().matches("No changes.").count(), 2);
        started.elapsed().as_secs_f64()
    };
    let mut guarded = [(); 3].map(|()| empty_plan());
    guarded.sort_by(f64::total_cmp);
    s.set_guard(false);
    let full = empty_plan();
    s.set_guard(true);
    s.render();
    let mut drifts = [(); 5].map(|()| timed("infragen drift", "No drift"));
    drifts.sort_by(f64::total_cmp);
    rows.extend([("an empty `make plan`", guarded[1]), ("the same with `guard: false`", full), ("`drift`", drifts[2])]);
    println!("\n| {devices} devices | Time | The unguarded plan / that |\n|---|---|---|");
    rows.iter().for_each(|(title, seconds)| println!("| {title} | {seconds:.1} s | {:.1} |", full / seconds));
    let (requests, megabytes) = (s.requests_of(&["plan"]).1.len(), relays_peak_megabytes(&s));
    println!("\nThe guarded plan makes {requests} requests, and its relay takes {megabytes} MB.");
}

fn relays_peak_megabytes(s: &Scenario) -> u64 {
    let script = "cd environments; terragrunt run --all plan >/dev/null 2>&1 & \
        while kill -0 $!; do \
          for relay in $(pgrep --full \"guard relay $!$\"); do grep VmHWM /proc/$relay/status || true; done; sleep 0.2; \
        done";
    let samples = s.shell(script).succeeds().stdout;
    samples.split_whitespace().filter_map(|word| word.parse::<u64>().ok()).max().unwrap() / 1024
}

#[test]
#[ignore = "a benchmark, which `make bench` runs"]
fn first_apply() {
    let [guarded, unguarded] = [true, false].map(|is_guarded| {
        let s = dc(100, 200);
        s.set_guard(is_guarded);
        s.render();
        let started = Instant::now();
        s.terragrunt(&["apply"]).run().succeeds();
        started.elapsed().as_secs_f64()
    });
    println!("\nA first apply of 100 devices: {guarded:.1} s, and {unguarded:.1} s with `guard: false`.");
}

/// A rendered dc. Half static and half allocated gives the barriers the most to do.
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
