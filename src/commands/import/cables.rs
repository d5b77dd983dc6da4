//! Cables, between ports of any kind or to a feed or a circuit. Each is written at one of its ends.

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Value, json};

use super::{
    hosts::{HostDrafts, ImportedHost},
    instances::Socket,
    ports::{PortId, Ports},
    prelude::*,
};

#[derive(Default)]
pub struct Cables<'a> {
    /// By the port that it is written at.
    written: FxHashMap<PortId<'a>, WrittenCable>,
    /// Both ends of those.
    plugged: FxHashSet<PortId<'a>>,
}

struct WrittenCable {
    part: Part,
    to: String,
    details: Vec<PartKey>,
}

/// What one end of a cable is plugged into.
struct End<'h, 'a> {
    id: PortId<'a>,
    dc: DcId,
    /// As the other end's file says it.
    spelling: String,
    /// `None` for a feed or a circuit.
    port: Option<Port<'h, 'a>>,
    /// Whether it was asked for, or its host was. Its cable comes with it.
    is_wanted: bool,
}

#[derive(Clone, Copy)]
struct Port<'h, 'a> {
    host: &'h ImportedHost<'a>,
    /// The host's position.
    at: usize,
    kind: PortKind,
    name: &'a str,
}

impl<'a> Cables<'a> {
    pub fn of(pass: &mut Pass<'a>, hosts: &HostDrafts<'a>, ports: &mut Ports<'a>) -> Self {
        let mut cables = Self::default();
        for cable in pass.fetched.of(&CABLE) {
            let plugged = cables.plug(pass, hosts, ports, cable);
            pass.ledger.or_pass_over(Part::of(&CABLE, cable), plugged);
        }
        ports.needed.extend(&cables.plugged);
        cables
    }

    pub fn is_plugged(&self, port: PortId<'a>) -> bool {
        self.plugged.contains(&port)
    }

    /// Writes a port's cable at `path`, and says whether it is one that is written at this port.
    pub fn draft(&self, draft: &mut FileDraft, port: PortId<'a>, path: &[&str]) -> bool {
        let Some(WrittenCable { part, to, details }) = self.written.get(&port) else { return false };
        draft.set(path, if details.is_empty() { json!(to) } else { json!({"to": to}) }, Some(*part));
        for (key, value, part) in details {
            draft.set(&[path, &[key]].concat(), value.clone(), Some(*part));
        }
        true
    }

    /// Notes a cable, unless the estate has one at either end.
    fn plug(
        &mut self,
        pass: &mut Pass<'a>,
        hosts: &HostDrafts<'a>,
        ports: &Ports<'a>,
        cable: &'a Record,
    ) -> Result<(), &'static str> {
        let (part, side) = (Part::of(&CABLE, cable), |field: &str| end(pass, hosts, ports, &cable.fields[field]));
        let (a, b) = (side("a_terminations")?, side("b_terminations")?);
        let is_wanted = pass.scope.wants(part) || a.is_wanted || b.is_wanted;
        if !is_wanted || [a.port, b.port].into_iter().flatten().any(Port::is_spoken_for) {
            return Ok(());
        }
        if a.dc != b.dc {
            return Err("it runs between two dcs");
        }
        // It is written at its A end, but a power cord or a console cable belongs to the device that it serves.
        let mut ways = [(&a, &b, false), (&b, &a, true)];
        ways.sort_by_key(|(near, ..)| {
            near.port.is_some_and(|port| matches!(port.kind, PortKind::Outlet | PortKind::ConsoleServer))
        });
        let Some((near, far, is_reversed)) = ways.into_iter().find(|(near, far, _)| can_name(pass, ports, near, far))
        else {
            return Err("neither end can name the other");
        };
        if !pass.ledger.admits(part) {
            return Ok(());
        }
        let mut details = pass.plain_values(&a.dc, (&CABLE, cable), CableBlock::PLAIN_KEYS);
        if !cable.fields["length"].is_null() {
            let length = Length::of(&cable.fields["length"], cable.text("/length_unit/value"));
            let length = pass.ledger.or_pass_over(part.key("length"), length.ok_or("it is zero, or has no unit"));
            details.extend(length.map(|length| ("length", length.to_string().into(), part.key("length"))));
        }
        details.extend(is_reversed.then(|| ("reversed", true.into(), part)));
        let values = pass.custom_values(&CABLE, cable);
        details.extend((!values.is_empty()).then(|| ("custom_fields", values.into(), part.key("custom_fields"))));
        details.retain(|(_, _, part)| pass.ledger.admits(*part));
        details.sort_by_key(|(key, ..)| CableBlock::KEYS.iter().position(|own| own == key));
        self.written.insert(near.id, WrittenCable { part, to: far.spelling.clone(), details });
        self.plugged.extend([a.id, b.id]);
        Ok(())
    }
}

impl Port<'_, '_> {
    /// Whether the estate gives it a cable, or says that it has none.
    fn is_spoken_for(self) -> bool {
        let Self { host, kind, name, .. } = self;
        host.draft.has(&[kind.key(), name, "cable"]) || host.known.is_some_and(|it| it.peer(kind, name).is_some())
    }
}

fn end<'h, 'a>(
    pass: &Pass<'a>,
    hosts: &'h HostDrafts<'a>,
    ports: &Ports<'a>,
    terminations: &'a Value,
) -> Result<End<'h, 'a>, &'static str> {
    let Some([end]) = terminations.as_array().map(Vec::as_slice) else {
        return Err("it does not have one port at each end");
    };
    let id = (end["object_type"].as_str().unwrap_or_default(), end["object_id"].as_u64().unwrap_or_default());
    let Some(kind) = PortKind::ALL.into_iter().find(|kind| kind.row().object_type == id.0) else {
        let Socket { part, dc, spelling } =
            pass.instances.socket(id).ok_or("the feed or the circuit's end that it leads to was passed over")?;
        return Ok(End {
            id,
            dc: dc.clone(),
            spelling: spelling.clone(),
            port: None,
            is_wanted: pass.scope.wants(*part),
        });
    };
    let &(at, record) = ports.usable.get(&id).ok_or("a port at one end was passed over")?;
    let (host, name) = (&hosts.all[at], record.text("/name"));
    let spelling = format!("{}/{name}", host.name);
    let is_wanted = host.is_wanted(pass.scope) || pass.scope.wants(Part::of(kind.row(), record));
    Ok(End { id, dc: host.home.dc.clone(), spelling, port: Some(Port { host, at, kind, name }), is_wanted })
}

/// Whether the far end's name, written at the near one, means that port and no other kind of its name.
fn can_name<'a>(pass: &Pass<'a>, ports: &Ports<'a>, near: &End, far: &End<'_, 'a>) -> bool {
    let (Some(near), Some(far)) = (near.port, far.port) else { return near.port.is_some() };
    let has_one = |kind: &&PortKind| {
        ports.of_host(far.at, kind.row()).iter().any(|port| port.text("/name") == far.name)
            || pass.templates.get(far.host.record, **kind, far.name).is_some()
    };
    near.kind.joins().iter().find(has_one) == Some(&far.kind)
}
