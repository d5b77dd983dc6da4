//! Changing the last user of a role, model or platform applies in one run. So does a later `--prune`.

use infragen_stack::{Applied, Safeguard, Scenario};

#[test]
fn the_last_user_changes_and_a_prune_follows() {
    change_the_last_user_and_prune(&Scenario::new());
}

#[test]
#[should_panic(expected = "[409]")]
fn an_entry_in_use_is_deleted_without_the_lock() {
    change_the_last_user_and_prune(&Scenario::new().without(Safeguard::Lock));
}

#[test]
fn an_entry_that_becomes_existing_is_let_go() {
    let s = Scenario::new();
    s.lan();
    s.device("web1", &host("roles::web", "optiplex-3070", "almalinux8"));
    s.apply();
    let before = s.netbox.everything();

    s.settings("tokens: env\nexisting:\n  roles: [roles::web]\n  platforms: [almalinux8]\n");

    assert_destroys_only_gates(&s.apply());
    assert_eq!(s.netbox.everything(), before);
}

fn change_the_last_user_and_prune(s: &Scenario) {
    s.lan();
    s.device("web1", &host("roles::web", "optiplex-3070", "almalinux8"));
    s.apply();
    let held = s.netbox.primary("web1");

    s.device("web1", &host("roles::db", "optiplex-7080", "almalinux9"));
    assert_destroys_only_gates(&s.apply());
    let device = s.netbox.device("web1");
    assert_eq!(device["role"]["name"], "roles::db");
    assert_eq!(device["device_type"]["slug"], "optiplex-7080");
    assert_eq!(device["platform"]["name"], "almalinux9");
    assert_eq!(s.netbox.texts("dcim/device-roles/", "name"), ["roles::db", "roles::web"]);

    s.infragen(&["render", "--prune"]).succeeds();
    let pruned = s.apply_as_rendered();
    assert!(pruned.destroyed.iter().all(|resource| resource.unit == "global/catalog"), "{:?}", pruned.destroyed);
    assert_eq!(s.netbox.texts("dcim/device-roles/", "name"), ["roles::db"]);
    assert_eq!(s.netbox.texts("dcim/device-types/", "slug"), ["optiplex-7080"]);
    assert_eq!(s.netbox.texts("dcim/platforms/", "name"), ["almalinux9"]);
    assert_eq!(s.netbox.device("web1")["platform"]["name"], "almalinux9");
    assert_eq!(s.netbox.primary("web1"), held);
}

/// The gate in front of a lookup goes with that lookup, and stands for nothing in NetBox.
#[track_caller]
fn assert_destroys_only_gates(applied: &Applied) {
    let destroyed = applied.destroyed_addresses();
    assert!(destroyed.iter().all(|address| address.starts_with("terraform_data.lookup_")), "{destroyed:?}");
}

fn host(role: &str, model: &str, platform: &str) -> String {
    format!(
        "role: {role}\nmodel_hint: {model}\nprovision: {{profile: base, platform: {platform}}}\nnetworks: {{mgmt: \"\"}}\n"
    )
}
