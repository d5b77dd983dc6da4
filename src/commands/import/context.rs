//! A host's local context. Three of its keys are infragen's own, and become other keys than `context`.

use serde_json::{Map, Value};

use crate::netbox::api::Record;

pub struct LocalContext {
    /// `None` where a file's silence means the same.
    pub pxe: Option<bool>,
    pub profile: Value,
    /// What reality calls `identity`.
    pub hardware: Option<Value>,
    pub rest: Map<String, Value>,
}

impl LocalContext {
    /// One of our three keys that the apply would not put back as it is stays among the `rest`. An estate that
    /// `annotates` cannot have it there, so then this fails.
    pub fn of(host: &Record, platform: Option<&str>, annotates: bool) -> Result<Self, &'static str> {
        let mut rest = host.fields["local_context_data"].as_object().cloned().unwrap_or_default();
        let mut take =
            |key: &str, fits: &dyn Fn(&Value) -> bool| if fits(rest.get(key)?) { rest.shift_remove(key) } else { None };
        // Without annotations, `provision` is written only for a profile, and then with the platform.
        let is_whole =
            |provision: &Value| provision["profile"].is_string() && provision["platform"].as_str() == platform;
        let pxe = match take("pxe", &Value::is_boolean) {
            Some(Value::Bool(pxe)) if pxe || !annotates => Some(pxe),
            _ => None,
        };
        let provision = take("provision", &|it| is_our_provision(it, platform) && (annotates || is_whole(it)));
        let hardware = take("hardware", &is_our_hardware);
        if annotates && ["pxe", "provision", "hardware"].iter().any(|key| rest.contains_key(*key)) {
            return Err("its local context has a `pxe`, a `provision` or a `hardware` that infragen's would replace");
        }
        let profile = provision.map(|mut provision| provision["profile"].take()).unwrap_or_default();
        Ok(Self { pxe, profile, hardware, rest })
    }
}

fn is_our_provision(provision: &Value, platform: Option<&str>) -> bool {
    let is_ours = |(key, value): (&String, &Value)| match (key.as_str(), value.as_str()) {
        ("profile", Some(profile)) => !profile.is_empty() && profile.trim() == profile,
        ("platform", Some(name)) => platform == Some(name),
        _ => false,
    };
    provision.as_object().is_some_and(|keys| !keys.is_empty() && keys.iter().all(is_ours))
}

fn is_our_hardware(hardware: &Value) -> bool {
    let is_ours =
        |(key, value): (&String, &Value)| ["manufacturer", "model", "uuid"].contains(&&**key) && value.is_string();
    hardware.as_object().is_some_and(|keys| !keys.is_empty() && keys.iter().all(is_ours))
}
