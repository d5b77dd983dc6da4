//! Custom fields of every type: ours are set and cleared from the YAML, and people's stay.

use infragen_stack::{NetBox, RunExt, Scenario};
use serde_json::{Value, json};

/// Defines a field of every type for these kinds of object, and gives a value for each, by its name.
pub fn define_every_type(netbox: &NetBox, prefix: &str, object_types: &[&str]) -> Value {
    let choices = json!({"name": prefix, "extra_choices": [["a", "A"], ["b", "B"]]});
    let choices = netbox.post("extras/custom-field-choice-sets/", &choices)["id"].clone();
    let region = netbox.post("dcim/regions/", &json!({"name": prefix, "slug": prefix}))["id"].clone();
    let values = json!({
        "text": "DBA", "longtext": "On loan", "integer": 161, "decimal": 1.5, "boolean": true, "date": "2030-01-31",
        "datetime": "2030-01-31T09:00:00Z", "url": "https://wiki.example.net/a", "json": {"ports": [22, 443]},
        "select": "a", "multiselect": ["a", "b"], "object": region, "multiobject": [region],
    });
    let (mut fields, mut named) = (Vec::new(), json!({}));
    for (field_type, value) in values.as_object().unwrap() {
        let name = format!("{prefix}_{field_type}");
        let mut field = json!({"name": name, "type": field_type, "object_types": object_types});
        if field_type.ends_with("object") {
            field["related_object_type"] = "dcim.region".into();
        } else if field_type.ends_with("select") {
            field["choice_set"] = choices.clone();
        }
        fields.push(field);
        named[name] = value.clone();
    }
    netbox.post("extras/custom-fields/", &fields.into());
    named
}

#[test]
fn ours_are_set_and_cleared_and_peoples_stay_with_provider_4() {
    ours_and_theirs(&Scenario::with_provider("4.3.0"));
}

#[test]
fn ours_are_set_and_cleared_and_peoples_stay_with_provider_5() {
    ours_and_theirs(&Scenario::with_provider("5.7.0"));
}

fn ours_and_theirs(s: &Scenario) {
    let ours = define_every_type(&s.netbox, "our", &["dcim.device"]);
    let theirs = define_every_type(&s.netbox, "their", &["dcim.device"]);
    let write = |values: &Value| {
        let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
        let texts: Value = values.as_object().unwrap().iter().map(|(name, value)| (name, text(value))).collect();
        s.device("web1", &format!("custom_fields: {texts}\n"));
    };
    let held = |prefix: &str| -> Value {
        let fields = s.netbox.device("web1")["custom_fields"].take();
        let set =
            fields.as_object().unwrap().iter().filter(|(name, value)| name.starts_with(prefix) && !value.is_null());
        set.map(|(name, value)| (name, crate::shared_netbox::plain(value))).collect()
    };
    write(&ours);
    s.apply();
    assert_eq!(held("our"), ours);

    fill(s, &theirs);
    fill(s, &json!({"our_boolean": null}));
    let fewer = json!({"our_integer": 162, "our_boolean": true});
    write(&fewer);
    s.apply();
    assert_eq!((held("our"), held("their")), (fewer, theirs.clone()));

    write(&json!({"our_integer": "many", "our_typo": 1}));
    s.refused("blocked").says("`our_integer` takes a whole number").says("no custom field `our_typo`");

    s.device("web1", "");
    s.apply();
    assert_eq!((held("our"), held("their")), (json!({}), theirs));
}

/// A state that was made without the guard holds people's fields beside ours.
#[test]
fn peoples_fields_in_an_older_state_are_not_taken_for_ours() {
    let s = Scenario::with_settings("existing: {custom_fields: [owner]}\n");
    for name in ["owner", "team"] {
        s.netbox.post("extras/custom-fields/", &json!({"name": name, "type": "text", "object_types": ["dcim.device"]}));
    }
    s.set_guard(false);
    s.device("web1", "custom_fields: {team: web}\n");
    s.apply();
    fill(&s, &json!({"owner": "DBA"}));
    s.terragrunt(&["apply", "-refresh-only"]).run().succeeds();

    s.settings("tokens: env\n");
    s.device("web1", "description: Edited\n");
    s.apply();

    assert_eq!(s.netbox.device("web1")["custom_fields"], json!({"owner": "DBA", "team": null}));
}

fn fill(s: &Scenario, values: &Value) {
    s.netbox.patch(&format!("dcim/devices/{}/", s.netbox.device("web1")["id"]), &json!({"custom_fields": values}));
}

#[test]
fn every_kind_takes_every_type_with_provider_4() {
    on_every_kind(&Scenario::with_provider("4.3.0"), false);
}

#[test]
fn every_kind_takes_every_type_with_provider_5() {
    on_every_kind(&Scenario::with_provider("5.7.0"), true);
}

fn on_every_kind(s: &Scenario, is_newer: bool) {
    // Each object's type, where NetBox lists it, and whether provider 4.3.0 can set its custom fields.
    let objects = [
        ("dcim.site", "dcim/sites/?slug=lab1", true),
        ("dcim.location", "dcim/locations/", true),
        ("dcim.rack", "dcim/racks/", true),
        ("dcim.cable", "dcim/cables/", true),
        ("ipam.ipaddress", "ipam/ip-addresses/?address=10.1.0.5", true),
        ("ipam.ipaddress", "ipam/ip-addresses/?address=10.1.0.9", true),
        ("ipam.ipaddress", "ipam/ip-addresses/?device=b", false),
        ("ipam.vlan", "ipam/vlans/", false),
        ("ipam.iprange", "ipam/ip-ranges/", false),
        ("dcim.devicetype", "dcim/device-types/", false),
    ];
    let values = define_every_type(&s.netbox, "ours", &objects.map(|it| it.0));
    let describe = |fields: &Value| {
        let key = format!("custom_fields: {fields}");
        let newer = if is_newer { &key } else { "" };
        let device = |keys: String| format!("role: r\nmodel_hint: m\n{keys}");
        let cable = format!("interfaces: {{eth0: {{cable: {{to: b/eth0, {key}}}}}}}");
        for (file, text) in [
            ("site", key.clone()),
            ("locations/hall", key.clone()),
            ("racks/r1", key.clone()),
            ("vlans/voice", format!("id: 16\n{newer}")),
            ("subnets/lan", format!("prefix: 10.1.0.0/24\ndhcp: {{start: 200, stop: 210, {newer}}}")),
            ("networks/lan", "subnet: lan".into()),
            ("managed-ips", format!("- {{address: 10.1.0.9, {key}}}")),
            ("devices/a", device(format!("{cable}\nnetworks: {{lan: {{address: 10.1.0.5, {key}}}}}"))),
            ("devices/b", device(format!("interfaces: {{eth0: {{}}}}\nnetworks: {{lan: {{address: '', {newer}}}}}"))),
            ("../../global/catalog/models/m", format!("manufacturer: Acme\nmodel: m\nslug: m\n{newer}")),
        ] {
            s.write(&format!("config/au/lab1/{file}.yaml"), &(text + "\n"));
        }
    };
    let assert_held = |wanted: &Value| {
        for (_, path, _) in objects.iter().filter(|it| it.2 || is_newer) {
            let held = &s.netbox.one(path)["custom_fields"];
            for (name, value) in wanted.as_object().unwrap() {
                assert_eq!(&crate::shared_netbox::plain(&held[name]), value, "{name} of {path}");
            }
        }
    };
    describe(&values);
    s.apply();
    assert_held(&values);

    describe(&json!({"ours_select": "c"}));
    s.refused("blocked").says("`ours_select` takes one of");
    describe(&json!({"ours_integer": 162, "ours_text": ""}));
    s.apply();
    assert_held(
        &json!({"ours_integer": 162, "ours_text": null, "ours_json": null, "ours_object": null, "ours_boolean": null}),
    );
    s.infragen(&["drift"]).succeeds();
}
