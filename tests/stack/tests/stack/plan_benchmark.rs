//! How long `tofu plan` takes on infragen's output, beside a `for_each` module over the same YAML.

use std::time::Instant;

use infragen_stack::{RunExt, Scenario, repository};

const OURS: &str = "generated/au/syd1";

#[test]
#[ignore = "a benchmark, which `make bench` runs"]
fn first_plan() {
    let stack = Scenario::new();
    stack.copy_in(&repository().join("tests/stack/fixtures/for-each"));
    println!("\n| Devices in the dc | infragen's output | `for_each` module | ratio |\n|---|---|---|---|");
    for devices in [100_usize, 1_000] {
        for subnet in 0..devices.div_ceil(200) {
            stack.subnet(&format!("lan{subnet}"), &format!("prefix: 198.18.{subnet}.0/24\n"));
            stack.network(&format!("mgmt{subnet}"), &format!("subnet: lan{subnet}\n"));
        }
        for host in 0..devices {
            // Half static and half allocated gives the barriers the most to do.
            let (subnet, octet) = (host / 200, host % 200 + 1);
            let address = if host % 2 == 0 { format!("198.18.{subnet}.{octet}/24") } else { String::new() };
            let mac = format!("a4:bb:6d:00:{subnet:02x}:{octet:02x}");
            stack.device(
                &format!("host{host}"),
                &format!("networks: {{mgmt{subnet}: \"{address}\"}}\nbootstrap_mac: \"{mac}\"\n"),
            );
        }
        stack.render();
        for name in ["versions.tf", "providers.tf", "variables.tf"] {
            stack.write(&format!("for-each/{name}"), &stack.read(&format!("{OURS}/{name}")));
        }
        let [ours, theirs] = [OURS, "for-each"].map(|module| {
            let tofu = |action: &str| {
                stack.command("tofu").args([&format!("-chdir={module}"), action, "-no-color"]).run().succeeds()
            };
            tofu("init");
            let started = Instant::now();
            assert_eq!(tofu("plan").stdout.matches("+ resource \"netbox_device_primary_ip\"").count(), devices);
            started.elapsed().as_secs_f64()
        });
        println!("| {devices} | {ours:.1} s | {theirs:.1} s | {:.2} |", ours / theirs);
    }
}
