use crate::*;

/// Renames the device `a` to `b`, and compares what follows its role and model.
#[track_caller]
fn check_history(before: &str, after: &str) {
    check_file("device a b", "devices/b", &format!("{BASICS}{before}"), &format!("{BASICS}{after}"));
}

/// Renames au/syd1's `mgmt` to `oob`, and compares what follows the role and model of the device `a`.
#[track_caller]
fn check_member(before: &str, after: &str) {
    check_file("network au/syd1/mgmt oob", "devices/a", &format!("{BASICS}{before}"), &format!("{BASICS}{after}"));
}

#[track_caller]
fn check_file(rename: &str, result: &str, before: &str, after: &str) {
    let estate = two_dcs();
    estate.write(&syd1("subnets/six"), "prefix: 2001:db8::/64\n");
    estate.write(&syd1("networks/six"), "subnet: six\n");
    estate.write(&syd1("devices/a"), before);
    run(&estate, &format!("rename {rename}")).exits(0);
    assert_eq!(estate.read(&syd1(result)), after);
}

#[test]
fn the_old_name_joins_a_list_of_any_style() {
    check_history("", "renamed_from: [a]\n");
    check_history("renamed_from:   # none\n", "renamed_from: [a]   # none\n");
    check_history("renamed_from: ~\n", "renamed_from: [a]\n");
    check_history("renamed_from: []\n", "renamed_from: [a]\n");
    check_history("renamed_from: 'x'  # 2024\n", "renamed_from: ['x', a]  # 2024\n");
    check_history("renamed_from: [w, \"x\", ]\n", "renamed_from: [w, \"x\", a, ]\n");
    check_history("renamed_from:\n  - x  # 2024\npxe: no\n", "renamed_from:\n  - x  # 2024\n  - a\npxe: no\n");
    check_history("renamed_from:\n- x", "renamed_from:\n- x\n- a");
}

#[test]
fn renaming_back_takes_the_name_out_of_the_list() {
    check_history("renamed_from: b\n", "renamed_from: [a]\n");
    check_history("renamed_from: [w, b, x]\n", "renamed_from: [w, x, a]\n");
    check_history("renamed_from:\n- b # 1\n# 2\n- x\n", "renamed_from:\n# 2\n- x\n- a\n");
}

#[test]
fn a_file_keeps_the_form_that_it_was_saved_in() {
    let check = |before: &str, after: &str| check_file("device a b", "devices/b", before, after);
    check("\u{feff}role: é\r\nmodel_hint: m\r\n", "\u{feff}role: é\r\nmodel_hint: m\r\nrenamed_from: [a]\r\n");
    check("role: r\rmodel_hint: m\r", "role: r\rmodel_hint: m\rrenamed_from: [a]\r");
    check("\u{feff}{role: r, model_hint: m}", "\u{feff}{role: r, model_hint: m, renamed_from: [a]}");
    check("{\n  role: r,\n  model_hint: m\n}\n", "{\n  role: r,\n  model_hint: m, renamed_from: [a]\n}\n");
    check("---\n  role: r\n  model_hint: m\n...\n", "---\n  role: r\n  model_hint: m\n  renamed_from: [a]\n...\n");
    check_history("description: |\n  one\n  two", "description: |\n  one\n  two\nrenamed_from: [a]");
}

#[test]
fn a_device_takes_its_reality_and_its_extension_along() {
    let estate = Sandbox::small();
    estate.write("config/au/syd1/devices/null.yml", BASICS);
    estate.write(&syd1("reality/null"), "certname: null.example.net\n");
    run(&estate, "rename device null no").exits(0);
    assert_eq!(estate.read("config/au/syd1/devices/no.yml"), format!("{BASICS}renamed_from: [\"null\"]\n"));
    assert_eq!(estate.read(&syd1("reality/no")), "certname: null.example.net\n");
    assert!(estate.files().keys().all(|path| !path.contains("null") && path.starts_with("config/")));
}

#[test]
fn a_subnet_is_followed_by_its_networks_in_every_dc() {
    let estate = two_dcs();
    estate.write("config/au/mel1/networks/far.yaml", "subnet: 'au/syd1/san'  # stretched\n");
    run(&estate, "rename subnet san iscsi").exits(0);
    assert_eq!(estate.read(&syd1("subnets/iscsi")), "prefix: 198.18.16.0/24\nrenamed_from: [san]\n");
    assert_eq!(estate.read(&syd1("networks/storage")), "subnet: iscsi\n");
    assert_eq!(estate.read("config/au/mel1/networks/far.yaml"), "subnet: 'au/syd1/iscsi'  # stretched\n");
}

#[test]
fn a_network_is_followed_by_its_devices_and_their_primary_stays() {
    check_member("networks:\n  \"mgmt\": \"\"  # mgmt\n", "networks:\n  \"oob\": \"\"  # mgmt\n");
    check_member("networks: {mgmt: '', six: ''}\n", "networks: {oob: '', six: ''}\n");
    let (before, after) = ("networks: {mgmt: '', storage: ''}\n", "networks: {oob: '', storage: ''}\n");
    check_member(before, &format!("{after}primary_network: oob\n"));
    check_member(&format!("primary_network: mgmt\n{before}"), &format!("primary_network: oob\n{after}"));
    check_member(&format!("primary_network: storage\n{before}"), &format!("primary_network: storage\n{after}"));
    let six = |name| format!("{BASICS}networks: {{mgmt: '', {name}: ''}}\nprimary_network6: {name}\n");
    check_file("network six v6", "devices/a", &six("six"), &six("v6"));
}

#[test]
fn a_network_that_becomes_mgmt_does_not_become_primary() {
    let estate = Sandbox::empty();
    for (name, prefix) in [("four", "198.18.15.0/24"), ("six", "2001:db8::/64")] {
        estate.write(&syd1(&format!("subnets/{name}")), format!("prefix: {prefix}\n"));
        estate.write(&syd1(&format!("networks/{name}")), format!("subnet: {name}\n"));
    }
    estate.write(&syd1("devices/a"), format!("{BASICS}networks: {{four: '', six: ''}}\n"));
    run(&estate, "rename network six mgmt").exits(0);
    assert!(estate.read(&syd1("devices/a")).ends_with("{four: '', mgmt: ''}\nprimary_network: four\n"));
}

#[test]
fn an_anchor_that_would_change_something_else_stops_the_rename() {
    let estate = two_dcs();
    let shared = "tags: [&n storage]\nnetworks: {mgmt: '', storage: ''}\nprimary_network: *n\n";
    estate.write(&syd1("devices/z"), format!("{BASICS}{shared}"));
    assert_refused(&estate, "rename network storage disks", "devices/z.yaml:5: `primary_network` cannot be changed");
    check_member("<<: {networks: {mgmt: ''}}\n", "<<: {networks: {oob: ''}}\n");
}

#[test]
fn a_device_moves_to_another_dc_without_moved_blocks() {
    let estate = two_dcs();
    let rest = "networks:\n  mgmt: {address: 198.18.15.9, interface: bmc}\n";
    estate.write(&syd1("devices/a"), format!("site: syd1\nrenamed_from:\n  - x\n{BASICS}{rest}"));
    estate.write(&syd1("reality/a"), "certname: a.example.net\n");
    assert_refused(&estate, "rename device a au/mel1/b", "ip-outside-subnet");

    let notes = run(&estate, "rename device a au/mel1/b --network mgmt=198.18.25.9/24").exits(0).stderr;
    assert!(notes.contains("Apply au/syd1 first, then au/mel1"), "{notes}");
    let moved = format!("site: mel1\n{BASICS}{}", rest.replace("15.9", "25.9/24"));
    assert_eq!(estate.read("config/au/mel1/devices/b.yaml"), moved);
    assert!(estate.exists("config/au/mel1/reality/b.yaml"));

    estate.write(&syd1("devices/c"), "{role: r, renamed_from: [y, z], model_hint: m}");
    run(&estate, "rename device c au/mel1/c").exits(0);
    assert_eq!(estate.read("config/au/mel1/devices/c.yaml"), "{role: r, model_hint: m}");
}

#[test]
fn what_cannot_be_done_changes_nothing() {
    let estate = two_dcs();
    estate.write(&syd1("devices/a"), format!("{BASICS}renamed_from: [old]\n"));
    estate.write(&syd1("reality/a"), "certname: a.example.net\n");
    estate.write(&syd1("reality/spare"), "certname: spare.example.net\n");
    for (arguments, message) in [
        ("device prodnxsr014 x", "did you mean `prodnxsr0014`?"),
        ("device a a", "its name already"),
        ("device a prodnxsr0014", "prodnxsr0014.yaml already exists"),
        ("device a spare", "reality/spare.yaml already exists"),
        ("device a au/mel1/prodnxsr0014", "duplicate-name"),
        ("device a au/mel2/a", "the estate has au/mel1, au/syd1"),
        ("device a b --network mgmt=next", "is for a move"),
        ("device prodnxsr0014 old", "rename-conflict"),
        ("network mgmt oob", "`au/mel1/mgmt` or `au/syd1/mgmt`"),
        ("network storage mgmt", "mgmt.yaml already exists"),
        ("subnet san au/mel1/san", "only a device can move"),
    ] {
        assert_refused(&estate, &format!("rename {arguments}"), message);
    }
    estate.write(&syd1("devices/broken"), "role: [");
    assert_refused(&estate, "rename device a b", "has to be valid first");
}

#[cfg(unix)]
#[test]
fn a_linked_file_is_not_replaced_by_a_copy() {
    let estate = Sandbox::small();
    estate.write("shared.yaml", BASICS);
    std::os::unix::fs::symlink(estate.path("shared.yaml"), estate.path(&syd1("devices/a"))).unwrap();
    assert_refused(&estate, "rename device a b", "is a symbolic link");
}

#[test]
fn a_file_keeps_its_mode_when_it_is_edited_or_moved() {
    use std::{fs, os::unix::fs::PermissionsExt};
    let estate = Sandbox::small();
    let files = [("devices/prodnxsr0014", 0o664), ("devices/prodnxsr0015", 0o600), ("networks/mgmt", 0o640)];
    for (file, mode) in files {
        fs::set_permissions(estate.path(&syd1(file)), fs::Permissions::from_mode(mode)).unwrap();
    }
    run(&estate, "rename network mgmt oob").exits(0);
    for (file, mode) in files {
        let path = estate.path(&syd1(&file.replace("mgmt", "oob")));
        assert_eq!(fs::metadata(path).unwrap().permissions().mode() & 0o777, mode, "{file}");
    }
}

#[test]
fn a_name_can_change_in_case_alone() {
    for reality in ["web1", "Web1", "WEB1"] {
        let estate = Sandbox::small();
        estate.write(&syd1("devices/Web1"), BASICS);
        estate.write(&syd1(&format!("reality/{reality}")), "identity: {serial: ABC1234}\n");
        run(&estate, "rename device Web1 web1").exits(0);
        run(&estate, "render").exits(0);
        assert!(estate.read("generated/au/syd1/device.web1.tf").contains("ABC1234"));
        assert!(estate.exists(&syd1("reality/web1")));
    }
}

#[test]
fn hand_written_hcl_follows_a_rename() {
    let (estate, path) = (Sandbox::small(), "generated/au/syd1/mine.tf");
    let text = |name: &str| {
        format!(
            "# For netbox_device.prodnxsr0014.\noutput \"box\" {{\n  value = [netbox_device.{name}.id, \"é${{netbox_device.{name}.name}}\", \
             data.netbox_tag.net-mgmt.id]\n  description = <<-END\n    Of\n    ${{netbox_device.{name}.name}}\n  END\n}}\n"
        )
    };
    estate.write(path, text("prodnxsr0014"));
    run(&estate, "rename device prodnxsr0014 app1").exits(0);
    assert_eq!(estate.read(path), text("app1"));
    run(&estate, "check --deny-warnings").exits(0);
    // A lookup does not move.
    assert_holds(
        &run(&estate, "rename network mgmt oob").exits(0).stderr,
        &["no `data.netbox_tag.net-mgmt`", "mine.tf:3"],
    );
}
