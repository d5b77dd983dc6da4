//! A host's local context. Three of its keys are infragen's own, and become other keys than `context`.

use serde_json::{Map, Value};

use crate::netbox::api::Record;

pub struct LocalContext {
    pub pxe: bool,
    pub profile: Value,
    /// What reality calls `identity`.
    pub hardware: Option<Value>,
    pub rest: Map<String, Value>,
}

impl LocalContext {
    /// It fails unless the apply would put our three keys back as they are.
    pub fn of(host: &Record, platform: Option<&str>) -> Result<Self, &'static str> {
        let mut rest = host.fields["local_context_data"].as_object().cloned().unwrap_or_default();
        let [pxe, provision, hardware] = ["pxe", "provision", "hardware"].map(|key| rest.shift_remove(key));
        let fits = pxe.as_ref().is_none_or(Value::is_boolean)
            && provision.as_ref().is_none_or(|provision| is_our_provision(provision, platform))
            && hardware.as_ref().is_none_or(is_our_hardware);
        if !fits {
            return Err("its local context has a `pxe`, a `provision` or a `hardware` that infragen's would replace");
        }
        let profile = provision.map(|mut provision| provision["profile"].take()).unwrap_or_default();
        Ok(Self { pxe: pxe == Some(true.into()), profile, hardware, rest })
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
    hardware.as_object().is_some_and(|keys| keys.iter().all(is_ours))
}
