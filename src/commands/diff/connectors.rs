//! The ports that are no interfaces, on a host and in a model file.

use super::{
    cables::{self, KeptPort},
    prelude::*,
};
use crate::{load::documents::ConnectorSpec, netbox::PortKind};

pub fn of_host(review: &Review, old: &Host, new: &Host, fields: &mut FieldDiff, notes: &mut Notes) {
    if old.connectors.is_empty() && new.connectors.is_empty() {
        return;
    }
    for port in old.connectors.iter().filter(|port| port.spec.is_none()) {
        // Only its model has it, so it goes with its cable, and the cable is what the report tells of.
        notes.explain(&old.origin.dc, names::port(old, port.kind, &port.name));
    }
    for kind in PortKind::CONNECTORS {
        fields.set(kind.noun(), declared_only_by(old, new, kind), declared_only_by(new, old, kind));
        for port in new.connectors.iter().filter(|port| port.kind == kind) {
            let before = old.connector(kind, &port.name);
            let mut own = match before {
                Some(before) => keys(kind, before.spec.as_deref(), port.spec.as_deref()),
                None => FieldDiff::default(),
            };
            let kept = KeptPort { kind, old: (old, before.map(|it| &*it.name)), new: (new, &port.name) };
            cables::review(review, kept, &mut own, notes);
            fields.under(format_args!("{} {}", kind.noun(), port.name), own);
        }
    }
}

fn declared_only_by<'h>(host: &'h Host, other: &Host, kind: PortKind) -> Vec<&'h InterfaceName> {
    let declared = host.connectors.iter().filter(|port| port.kind == kind && port.spec.is_some());
    declared.map(|port| &port.name).filter(|name| other.connector(kind, name).is_none()).collect()
}

pub fn of_model(old: &DeviceModel, new: &DeviceModel, fields: &mut FieldDiff) {
    for kind in PortKind::CONNECTORS {
        let [from, to] =
            [old, new].map(|file| file.connectors.keys().filter(move |(of, _)| *of == kind).map(|(_, name)| name));
        fields.set(kind.noun(), from, to);
    }
    for (port @ (kind, name), to) in &new.connectors {
        if let Some(from) = old.connectors.get(port) {
            fields.under(format_args!("{} {name}", kind.noun()), keys(*kind, Some(from), Some(to)));
        }
    }
}

fn keys(kind: PortKind, old: Option<&ConnectorSpec>, new: Option<&ConnectorSpec>) -> FieldDiff {
    let (mut fields, silent) = (FieldDiff::default(), ConnectorSpec::default());
    let (old, new) = (old.unwrap_or(&silent), new.unwrap_or(&silent));
    fields.plain(kind.row(), &old.plain(), &new.plain(), |_| true);
    if let Some((key, _)) = kind.behind() {
        let [from, to] = [old, new].map(|spec| IfSet::from(spec.behind().cloned()));
        fields.if_set(key, &from, &to);
    }
    fields
}
