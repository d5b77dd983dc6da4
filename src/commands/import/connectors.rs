//! The ports that are no interfaces. One is written if it has a cable, or differs from its template.

use serde_json::{Value, json};

use super::{cables::Cables, hosts::ImportedHost, ports::Ports, prelude::*};
use crate::load::is_blank_value;

/// The keys that a model file does not give its ports.
pub const OF_ONE_PORT: [&str; 2] = ["label", "description"];

/// A port's keys and their values, in the order of a file.
type Values = Vec<(&'static str, Value)>;

pub fn of_template(fetched: &Fetched, kind: PortKind, template: &Record) -> Values {
    values(fetched, kind, template, PortKind::templates)
}

/// `list` gives the list that holds the port behind it.
fn values(fetched: &Fetched, kind: PortKind, port: &Record, list: fn(PortKind) -> &'static str) -> Values {
    let mut values = Values::new();
    if let Some((key, behind)) = kind.behind()
        && let Some(other) = port.id_in(key).and_then(|id| fetched.find(list(behind), id))
    {
        values.push((key, other.text("/name").into()));
    }
    for key in ConnectorSpec::PLAIN_KEYS {
        values.extend(kind.row().attr(key.attribute).map(|attr| (key.name, port.value(attr))));
    }
    values.retain(|(_, value)| !is_blank_value(value));
    values.sort_by_key(|(key, _)| ConnectorSpec::KEYS.iter().position(|own| own == key));
    values
}

/// What the estate's model file says of a port, or will. `None` if it lacks the port.
fn modelled<'a>(pass: &Pass<'a>, host: &ImportedHost, kind: PortKind, name: &'a str) -> Option<Values> {
    let mut values = Values::new();
    if pass.templates.are_drafted(host.record, kind) {
        values = of_template(pass.fetched, kind, pass.templates.get(host.record, kind, name)?);
        values.retain(|(key, _)| !OF_ONE_PORT.contains(key));
        return Some(values);
    }
    let file = pass.estate.settings.models.get(host.record.text("/device_type/slug"))?;
    let spec = file.connectors.get(&(kind, name.parse().ok()?))?;
    for (key, given) in spec.plain().given().filter(|(key, _)| !OF_ONE_PORT.contains(&key.name)) {
        values.push((key.name, given.to_json()));
    }
    values.extend(kind.behind().zip(spec.behind()).map(|((key, _), name)| (key, Value::from(&*name.value))));
    Some(values)
}

/// Adds these ports of the host at position `at` to its file.
pub fn draft<'a>(pass: &mut Pass<'a>, ports: &Ports<'a>, cables: &Cables, at: usize, host: &mut ImportedHost) {
    // The ports behind those that are written, each by its kind and its ID.
    let mut behind = Vec::new();
    let mut kinds = PortKind::CONNECTORS;
    kinds.sort_by_key(|kind| kind.behind().is_none());
    for kind in kinds {
        for &record in ports.of_host(at, kind.row()) {
            let (part, id, name) =
                (Part::of(kind.row(), record), (kind.row().object_type, record.id), record.text("/name"));
            let is_needed = cables.is_plugged(id)
                || pass.scope.is_by_name() && pass.scope.wants(part)
                || behind.contains(&(kind, record.id));
            if !is_needed && !host.is_wanted(pass.scope) {
                continue;
            }
            let own = values(pass.fetched, kind, record, |kind| kind.row().api.unwrap_or_default());
            let template = pass.templates.get(host.record, kind, name).map(|it| of_template(pass.fetched, kind, it));
            let is_touched = match &template {
                Some(template) => own.iter().any(|value| !template.contains(value)),
                None => record.id_in("module").is_none() || !record.text("/description").is_empty(),
            };
            let is_known = host.known.is_some_and(|known| known.connector(kind, name).is_some());
            if !is_touched && !is_needed {
                if !is_known {
                    pass.ledger.pass_over(part, "nothing is set on it but what it came with");
                }
                continue;
            }
            if !is_known {
                pass.out.implied.insert(part);
            }
            behind.extend(kind.behind().and_then(|(key, kind)| Some((kind, record.id_in(key)?))));

            let modelled = modelled(pass, host, kind, name);
            let mut keys = unsaid(own, name, template.unwrap_or_default(), modelled.as_deref().unwrap_or_default());
            keys.retain(|(key, _)| !host.draft.has(&[kind.key(), name, key]) && pass.ledger.admits(part.key(key)));
            if keys.is_empty() && !host.draft.has(&[kind.key(), name]) {
                if !cables.draft(&mut host.draft, id, &[kind.key(), name]) && modelled.is_none() && !is_known {
                    host.draft.set(&[kind.key(), name], json!({}), Some(part));
                }
                continue;
            }
            if !host.draft.has(&[kind.key(), name]) {
                host.draft.set(&[kind.key(), name], json!({}), (!is_known).then_some(part));
            }
            for (key, value) in keys {
                host.draft.set(&[kind.key(), name, key], value, Some(part.key(key)));
            }
            cables.draft(&mut host.draft, id, &[kind.key(), name, "cable"]);
        }
    }
}

/// Those of a port's values that it would not have if its host's file were silent.
fn unsaid(mut own: Values, name: &str, template: Values, modelled: &[(&'static str, Value)]) -> Values {
    own.retain(|entry @ (key, value)| match modelled.iter().find(|(given, _)| given == key) {
        Some((_, given)) => !is_same(given, value),
        None if OF_ONE_PORT.contains(key) => !template.contains(entry),
        None if *key == "rear_port" => value != name,
        None => !(["positions", "rear_port_position"].contains(key) && *value == 1),
    });
    own
}
