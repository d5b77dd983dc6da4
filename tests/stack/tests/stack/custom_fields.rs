//! The provider sends every custom field back as text. `docs/operations.md` says what that breaks, and the ways out.

use infragen_stack::{Estate, RunExt, Scenario, repository};
use serde_json::{Value, json};

#[test]
fn hidden_from_provider_4_fields_of_every_type_stay() {
    hide_them(&Scenario::with_provider("4.3.0"));
}

#[test]
fn hidden_from_provider_5_fields_of_every_type_stay() {
    hide_them(&Scenario::with_provider("5.7.0"));
}

fn hide_them(s: &Scenario) {
    let manual = std::fs::read_to_string(repository().join("docs/operations.md")).unwrap();
    let recipe = manual.split("```hcl\n").nth(1).unwrap().split("```").next().unwrap();
    assert!(recipe.contains("omit=custom_fields"), "{recipe}");
    s.write("environments/root.local.hcl", &recipe.replace("https://netbox.example.net", &s.netbox.url));
    define(s, &["integer", "boolean", "object", "text"]);
    s.lan();
    describe(s, "One");
    s.apply();
    let filled = fill(s, &json!({"integer": 5, "boolean": true, "text": "DBA"}));

    describe(s, "Two");
    s.apply();

    assert_eq!(s.netbox.device("web1")["custom_fields"], filled);
}

#[test]
fn a_number_fails_an_update_until_custom_fields_are_not_ignored() {
    let s = Scenario::with_provider("5.7.0");
    define(&s, &["integer"]);
    s.lan();
    describe(&s, "One");
    s.apply();
    let filled = fill(&s, &json!({"integer": 5}));

    describe(&s, "Two");
    s.render();
    s.terragrunt(&["apply"]).run().exits(1).says("Value must be an integer");

    s.edit("generated/au/syd1/device.web1.tf", "custom_fields,", "");
    s.terragrunt(&["apply"]).run().succeeds();
    s.render();
    s.assert_settled();
    let device = s.netbox.device("web1");
    assert_eq!((&device["description"], &device["custom_fields"]), (&json!("Two"), &filled));
}

#[test]
fn provider_4_blanks_a_boolean_that_was_set_since_its_last_update() {
    let s = Scenario::with_provider("4.3.0");
    define(&s, &["boolean"]);
    s.lan();
    for description in ["One", "Two"] {
        describe(&s, description);
        s.apply();
    }
    fill(&s, &json!({"boolean": true}));

    describe(&s, "Three");
    s.apply();

    assert_eq!(s.netbox.device("web1")["custom_fields"], json!({"boolean": ""}));
}

/// A field of devices for each type, named after it.
fn define(s: &Scenario, types: &[&str]) {
    for kind in types {
        let mut field = json!({"name": kind, "type": kind, "object_types": ["dcim.device"]});
        if *kind == "object" {
            field["related_object_type"] = "dcim.site".into();
        }
        s.netbox.post("extras/custom-fields/", &field);
    }
}

fn describe(estate: &Estate, description: &str) {
    estate.device("web1", &format!("description: {description}\nnetworks: {{mgmt: \"\"}}\n"));
}

/// Returns all of the device's fields.
fn fill(s: &Scenario, values: &Value) -> Value {
    let device = format!("dcim/devices/{}/", s.netbox.device("web1")["id"]);
    s.netbox.patch(&device, &json!({"custom_fields": values}))["custom_fields"].take()
}
