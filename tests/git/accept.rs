//! The hook fails on what the gate is known to refuse, and `infragen accept` lets that through.

use crate::*;

fn stage_rendered(estate: &Sandbox) {
    estate.run(&["render"]).exits(0);
    git(estate, "add --all").exits(0);
}

fn accept(estate: &Sandbox) -> Run {
    let run = estate.run(&["accept"]).exits(0);
    stage_rendered(estate);
    run
}

fn with_hosts(count: u8) -> Sandbox {
    let estate = committed();
    for number in 2..=count {
        host(&estate, &format!("web{number}"), 20 + number);
    }
    render_and_commit(&estate);
    estate
}

#[test]
fn a_deleted_dc_fails_the_hook_until_it_is_accepted() {
    let e = committed();
    lan(&e, "mel1", 25);
    render_and_commit(&e);
    e.remove("config/au/syd1");
    stage_rendered(&e);
    hook(&e).exits(1).says("refused[dc-removed] au/syd1");

    accept(&e).says("accepted[dc-removed] au/syd1");
    hook(&e).exits(0).says("danger[dc-removed]");
    e.run(&["accept"]).exits(0).says("Nothing more");
}

#[test]
fn a_few_hosts_go_without_ceremony_and_an_acceptance_covers_only_its_own() {
    let e = with_hosts(10);
    for number in 1..=4 {
        e.remove(&device(&format!("web{number}")));
    }
    stage_rendered(&e);
    hook(&e).exits(0).says("danger[destroyed] web1");

    e.remove(&device("web5"));
    stage_rendered(&e);
    hook(&e).exits(1).says("refused[many-removed] device web5");
    accept(&e).says("5 dangers added");
    hook(&e).exits(0);

    e.remove(&device("web6"));
    stage_rendered(&e);
    let refused = hook(&e).exits(1).says("refused[many-removed] device web6");
    assert_eq!(refused.stdout.matches("refused[").count(), 1);
}

#[test]
fn a_moved_file_fails_the_hook_until_it_says_what_it_was() {
    let e = committed();
    git(&e, &format!("mv {} {}", device("web1"), device("app1"))).exits(0);
    stage_rendered(&e);
    hook(&e).exits(1).says("refused[looks-renamed] device web1 for app1");

    e.write(&device("app1"), e.read(&device("app1")) + "renamed_from: web1\n");
    stage_rendered(&e);
    hook(&e).exits(0);
}

#[test]
fn a_swap_cannot_be_accepted() {
    let e = with_hosts(2);
    host(&e, "web1", 22);
    host(&e, "web2", 14);
    accept(&e).says("Nothing more");
    hook(&e).exits(1).says("Terraform cannot keep its order");
}

#[test]
fn without_the_guard_the_hook_only_prints_the_danger() {
    let e = committed();
    lan(&e, "mel1", 25);
    e.write("config/infragen.yaml", "guard: false\n");
    render_and_commit(&e);
    e.remove("config/au/syd1");
    stage_rendered(&e);
    hook(&e).exits(0).says("danger[dc-removed]");
}

#[test]
fn an_accepted_renumbering_keeps_its_new_label_after_a_prune() {
    let e = committed();
    put_device(&e, "syd1/web1", "networks: {mgmt: \"\"}\n");
    render_and_commit(&e);
    lan(&e, "syd1", 16);
    stage_rendered(&e);
    hook(&e).exits(1).says("refused[renumbered] web1 on mgmt to 198.18.16.0/24");

    accept(&e);
    hook(&e).exits(0);
    let output = "generated/au/syd1/device.web1.tf";
    let moved = e.read(output);
    assert!(moved.contains(r#""netbox_available_ip_address" "web1_mgmt_198-18-16-0_24""#), "{moved}");
    commit(&e);

    e.run(&["render", "--prune"]).exits(0);
    assert!(!e.exists("config/accepted.yaml"));
    assert_eq!(e.read(output), moved);
    stage_rendered(&e);
    hook(&e).exits(0);
}

#[test]
fn a_renumbering_is_one_danger_though_the_host_and_its_network_are_renamed_too() {
    let e = committed();
    put_device(&e, "syd1/web1", "networks: {mgmt: \"\"}\n");
    render_and_commit(&e);
    lan(&e, "syd1", 16);
    e.run(&["rename", "device", "web1", "app1"]).exits(0);
    e.run(&["rename", "network", "au/syd1/mgmt", "oob"]).exits(0);
    accept(&e);
    hook(&e).exits(0);
    assert!(!e.read("config/accepted.yaml").contains("allocation-released"));
}

#[test]
fn a_subject_from_a_refusal_stays_text() {
    let e = committed();
    let subject = "tag \"a: b\" # c";
    e.run(&["accept", "--unit", "global/catalog", "takes-others", subject]).exits(0);
    e.run(&["accept", "--unit", "global/catalog", "takes-others", subject]).exits(0).says("Nothing more");
    e.run(&["accept", "--unit", "au/syd1", "taken", "web1"]).exits(2).says("invalid value 'taken'");
}

#[test]
fn a_prefix_that_moves_host_numbers_fails_the_hook_until_it_is_accepted() {
    let (e, subnet) = (committed(), "config/au/syd1/subnets/lab.yaml");
    e.write(subnet, "prefix: 198.18.40.0/24\n");
    e.write("config/au/syd1/networks/lab.yaml", "subnet: lab\n");
    e.write(&device("db1"), "role: r\nmodel_hint: m\nnetworks: {lab: 20}\n");
    render_and_commit(&e);

    // It grows upwards, so its first address stays.
    e.write(subnet, "prefix: 198.18.40.0/23\n");
    stage_rendered(&e);
    hook(&e).exits(0);

    e.write(subnet, "prefix: 198.18.32.0/20\n");
    stage_rendered(&e);
    hook(&e).exits(1).says("refused[renumbered] host numbers of lab to 198.18.32.0/20");
    accept(&e);
    hook(&e).exits(0).says("1 static address will change");
}

#[test]
fn so_does_a_network_that_takes_its_host_numbers_to_another_subnet() {
    let (e, network) = (committed(), "config/au/syd1/networks/lab.yaml");
    e.write("config/au/syd1/subnets/lab.yaml", "prefix: 198.18.40.0/24\n");
    e.write("config/au/syd1/subnets/other.yaml", "prefix: 198.18.41.0/24\n");
    e.write(network, "subnet: lab\n");
    e.write(&device("db1"), "role: r\nmodel_hint: m\nnetworks: {lab: 20}\n");
    render_and_commit(&e);

    // Another number is an edit of the host's own.
    e.write(&device("db1"), "role: r\nmodel_hint: m\nnetworks: {lab: 21}\n");
    stage_rendered(&e);
    hook(&e).exits(0);
    render_and_commit(&e);

    e.write(network, "subnet: other\n");
    stage_rendered(&e);
    hook(&e).exits(1).says("refused[renumbered] host numbers of other to 198.18.41.0/24");
    accept(&e);
    hook(&e).exits(0);
}
