//! What a cable's keys say for one of its fields, or once it is pulled.

use serde_json::Value;

use super::{
    keys::{Keys, custom_field},
    writing::Writing,
};
use crate::{
    base::value::Length,
    kinds::SOCKETS,
    load::documents::CableBlock,
    lower::{cables, names},
    model::{Cable, Host},
    survey::prelude::*,
};

pub fn writings(keys: &Keys, host: &Host, record: &Record, field: &str) -> Vec<Writing> {
    let Some(cable) = own_cable(keys, host) else { return Vec::new() };
    if let Some(writing) = unplugged(keys, host) {
        return vec![writing];
    }
    let own = match field {
        "a_terminations" | "b_terminations" => ends(keys, host, cable, record).unwrap_or_default(),
        "length" | "length_unit" => {
            let length = Length::of(&record.fields["length"], record.text("/length_unit/value"));
            vec![Writing::new(&["length"], length.map(|length| length.to_string()))]
        }
        _ => Vec::from_iter(keys.plain(CableBlock::PLAIN_KEYS, record, field).or_else(|| custom_field(record, field))),
    };
    own.into_iter().map(|writing| writing.under(&cable.path())).collect()
}

/// For a cable whose port on this host is empty in NetBox.
pub fn unplugged(keys: &Keys, host: &Host) -> Option<Writing> {
    let cable = own_cable(keys, host)?;
    let port = keys.survey.matches.record(&names::port(host, cable.kind, &cable.port))?;
    port.fields["cable"].is_null().then(|| Writing::new(&cable.path(), Value::Null).or_blank(""))
}

/// The one that the resource is.
fn own_cable<'h>(keys: &Keys, host: &'h Host) -> Option<&'h Cable> {
    host.cables.iter().find(|cable| cables::address(keys.survey.view.estate, host, cable) == keys.resource.at)
}

/// Where it leads from the host's port, and which side that port is on.
fn ends(keys: &Keys, host: &Host, cable: &Cable, record: &Record) -> Option<Vec<Writing>> {
    let port = keys.survey.matches.record(&names::port(host, cable.kind, &cable.port))?;
    let is_near = |end: &Value| end["object_type"] == cable.kind.row().object_type && end["object_id"] == port.id;
    let (far, is_reversed) = match ["a_terminations", "b_terminations"].map(|side| &record.fields[side][0]) {
        [a, b] if is_near(a) => (b, false),
        [a, b] if is_near(b) => (a, true),
        _ => return None,
    };
    let reversed = Writing::new(&["reversed"], is_reversed.then_some(true));
    let reversed = (is_reversed != cable.is_reversed).then(|| reversed.or_blank(false));
    Some([Writing::new(&["to"], spell(keys, far)?)].into_iter().chain(reversed).collect())
}

/// An end as a file says it, if it is on one of the unit's devices, feeds or circuits.
fn spell(keys: &Keys, end: &Value) -> Option<String> {
    let (view, matches) = (keys.survey.view, &keys.survey.matches);
    let Some((spec, _)) = SOCKETS.iter().find(|(spec, _)| end["object_type"] == spec.socket().object_type) else {
        let device = keys.host_file(end["object"]["device"]["id"].as_u64())?;
        return Some(format!("{device}/{}", end["object"]["name"].as_str()?));
    };
    let is_it = |socket: &&Declaration| matches.record(&socket.at).is_some_and(|it| end["object_id"] == it.id);
    let socket = view.resources_of(spec.socket()).find(is_it)?;
    let instance = view.estate.instances(spec).iter().find(|it| *it.origin.path == *socket.source)?;
    Some(format!("{}/{}", spec.noun(), instance.origin.name))
}
