//! Gives new devices the next free units and ports.
//!
//! A preset may give a device its rack, its model and its interfaces, so the new files are resolved first.

use std::{
    collections::{BTreeMap, BTreeSet, btree_map::Entry},
    str::FromStr,
};

use serde_json::json;

use super::draft::Drafted;
use crate::{
    base::value::{CableEnd, InterfaceName, InterfaceNames, Invalid, Name, Position, nearest, printable, quoted, trim},
    compile::compile,
    edit::{Attempt, Edit, EditRefusal},
    free::{Offer, PortSearch, RackSpace, usual_kind},
    load::place_of,
    model::{Host, Model, in_dc, position},
    netbox::PortKind,
};

/// A unit, or `next`.
#[derive(Clone, Copy, Debug)]
pub enum PositionRequest {
    At(Position),
    Next,
}

impl FromStr for PositionRequest {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        if text.eq_ignore_ascii_case("next") {
            return Ok(Self::Next);
        }
        text.parse().map(Self::At).map_err(|why: Invalid| why.help("write a unit, or `next` for the lowest free one"))
    }
}

/// `eno1=tor1/Ethernet7`, `eno1=tor1/next` or `eno1=tor1/Ethernet[1-24]`.
#[derive(Clone, Debug)]
pub struct CableRequest {
    port: InterfaceName,
    device: Name,
    /// The far ports to choose from; `None` for all.
    among: Option<Vec<InterfaceName>>,
}

impl FromStr for CableRequest {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let parts = text.split_once('=').and_then(|(port, far)| Some((trim(port), far.split_once('/')?)));
        let Some((port, (device, far))) = parts.filter(|(port, (_, far))| !port.is_empty() && !trim(far).is_empty())
        else {
            return Err(Invalid::not(text, "a cable")
                .help("write `eno1=tor1/Ethernet7`, or `eno1=tor1/next` for the next free port"));
        };
        if port.parse::<InterfaceNames>()?.0.len() > 1 {
            return Err(Invalid::not(port, "one port").help("give each its own `--cable`"));
        }
        let among = if trim(far).eq_ignore_ascii_case("next") { None } else { Some(far.parse::<InterfaceNames>()?.0) };
        Ok(Self { port: port.parse()?, device: trim(device).parse()?, among })
    }
}

impl CableRequest {
    /// The far port, if there is no choice.
    fn fixed(&self) -> Option<&InterfaceName> {
        if let [only] = self.among.as_deref()? { Some(only) } else { None }
    }
}

/// Completes the drafted files, and gives a line on what each device got. What a sheet's row says stays.
pub fn place(edit: &mut Edit, drafted: &mut [Drafted], takes_units: bool, cables: &[CableRequest]) -> Attempt<String> {
    if !takes_units && cables.is_empty() {
        return Ok(String::new());
    }
    let mut ports = BTreeSet::new();
    if let Some(twice) = cables.iter().find(|cable| !ports.insert(&cable.port)) {
        return Err(EditRefusal::Because(format!("{} is given two cables", printable(&twice.port))));
    }
    // It may have errors that the units and the cables will mend, so those are left to the edit's own check.
    let mut compilation = compile(&edit.tree())?;
    let model = compilation.model();
    let is_unplaced = |file: &&Drafted| takes_units && file.keys["position"].is_null();
    let unplaced = drafted.iter().filter(is_unplaced).map(|file| file.path.clone()).collect();
    let mut placer = Placer { model, unplaced, racks: BTreeMap::new(), given: BTreeSet::new(), notes: Vec::new() };
    let mut lines = String::new();
    for file in drafted {
        let got = match placer.complete(file, cables) {
            Ok(got) => got,
            Err(Unplaced { why, may_follow_error: true, .. }) if compilation.estate.is_none() => {
                edit.passed_over.push(why + ".");
                compilation.diagnostics.retain(|found| found.is_error());
                return Err(EditRefusal::Invalid(compilation.into()));
            }
            Err(Unplaced { why, notes, .. }) => {
                edit.passed_over.extend(notes);
                return Err(EditRefusal::Because(why));
            }
        };
        edit.write(&file.path, Some(file.text()?))?;
        if !got.is_empty() {
            lines += &format!("{}: {}\n", file.name, printable(&got.join(", ")));
        }
    }
    let mut said = BTreeSet::new();
    edit.notes.extend(placer.notes.into_iter().filter(|note| said.insert(note.clone())));
    Ok(lines)
}

struct Unplaced {
    why: String,
    /// Those of the search that found nothing.
    notes: Vec<String>,
    /// Whether a mistake in the new file, such as an unknown preset, could be the cause.
    may_follow_error: bool,
}

impl Unplaced {
    fn new(why: String) -> Self {
        Self { why, notes: Vec::new(), may_follow_error: false }
    }
}

struct Placer<'m> {
    model: &'m Model,
    /// The paths of the files that wait for a unit. A preset's position does not count for these.
    unplaced: BTreeSet<String>,
    racks: BTreeMap<(&'m str, &'m str), RackSpace<'m>>,
    /// The far ports that have been given out, by their device's path.
    given: BTreeSet<(&'m str, PortKind, InterfaceName)>,
    notes: Vec<String>,
}

/// The ports that one cable could go to, in order.
struct Choice<'m, 'c> {
    cable: &'c CableRequest,
    near: PortKind,
    /// The path of the far device's file, and the kind of its ports. `None` once the port is settled.
    far: Option<(&'m str, PortKind)>,
    ports: Vec<InterfaceName>,
    /// What to say if it gets a port, and if it gets none.
    notes: Vec<String>,
    passed_over: Vec<String>,
}

impl<'m> Placer<'m> {
    /// Says what the device got.
    fn complete(&mut self, file: &mut Drafted, cables: &[CableRequest]) -> Result<Vec<String>, Unplaced> {
        let Some(at) = position(&self.model.hosts, &file.dc, &file.name) else {
            return Err(Unplaced { may_follow_error: true, ..Unplaced::new(format!("{} cannot be read", file.path)) });
        };
        let (host, mut got) = (&self.model.hosts[at], Vec::new());
        if host.is_vm() {
            return Err(Unplaced::new("a VM takes no unit and no cable".into()));
        }
        if self.unplaced.contains(&file.path) {
            let (position, rack) = self.mount(host)?;
            file.keys["position"] = position.number().into();
            got.push(format!("unit {position} of {rack}"));
        }
        let mut choices = Vec::new();
        for cable in cables.iter().filter(|cable| file.keys["interfaces"][&*cable.port]["cable"].is_null()) {
            choices.push(self.choice(host, cable, cables)?);
        }
        for at in 0..choices.len() {
            let Choice { cable, near, .. } = choices[at];
            let far = CableEnd { host: cable.device.clone(), port: self.pick(host, &mut choices, at)? };
            let path = [near.key(), &cable.port, "cable"];
            // For the other kinds, a cable alone is the short form.
            let path = if near == PortKind::Interface { &path[..] } else { &path[..2] };
            *place_of(&mut file.keys, path) = json!(far.to_string());
            got.push(format!("{} to {far}", cable.port));
        }
        Ok(got)
    }

    fn mount(&mut self, host: &'m Host) -> Result<(Position, &'m str), Unplaced> {
        let (model, name) = (self.model, &host.origin.name);
        let Some(identity @ (site, rack)) = model.rack_identity(host) else {
            let why = format!("{name} is in no rack; give one with `--rack`");
            return Err(Unplaced { may_follow_error: true, ..Unplaced::new(why) });
        };
        if model.model_file(host).is_some_and(|file| file.height.hundredths() == 0) {
            return Err(Unplaced::new(format!("{name} is 0U, so it can have no position")));
        }
        let space = match self.racks.entry((site, rack)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let counts = |other: &Host| !self.unplaced.contains(&*other.origin.path);
                new.insert(RackSpace::new(model, &host.origin.dc, identity, counts))
            }
        };
        let offer = space.mount(host);
        let Some(&position) = offer.free.first() else {
            let why = format!("the rack {} has no room for {name}", printable(rack));
            return Err(Unplaced { notes: offer.notes, ..Unplaced::new(why) });
        };
        self.notes.extend(offer.notes);
        Ok((position, rack))
    }

    fn choice<'c>(
        &self,
        host: &Host,
        cable: &'c CableRequest,
        all: &[CableRequest],
    ) -> Result<Choice<'m, 'c>, Unplaced> {
        let (model, dc) = (self.model, &host.origin.dc);
        let near = kind_of(model, host, &cable.port)?;
        if let Some(port) = cable.fixed() {
            let (notes, passed_over) = Default::default();
            return Ok(Choice { cable, near, far: None, ports: vec![port.clone()], notes, passed_over });
        }
        let Some(id) = model.device_named(dc, &cable.device) else {
            let devices = in_dc(&model.hosts, dc).iter().filter(|other| !other.is_vm());
            let meant = nearest(&cable.device, devices.map(|other| &*other.origin.name));
            let hint = meant.map(|meant| format!("; did you mean `{meant}`?")).unwrap_or_default();
            return Err(Unplaced::new(format!("{dc} has no device `{}`{hint}", cable.device)));
        };
        let (device, among) = (&model[id], cable.among.as_deref());
        let kind = usual_kind(model, device, near.joins(), among).unwrap_or(near.joins()[0]);
        let for_type = match host.interface(&cable.port) {
            Some(own) => own.given_type.as_ref(),
            None => model.model_file(host).and_then(|file| file.ports.get(&*cable.port)),
        };
        let for_type = for_type.map(|given| given.to_ascii_lowercase());
        let search = PortSearch { device, kind, among, for_type: for_type.as_deref() };
        let Offer { free: mut ports, notes: passed_over } = search.all(model);
        for other in all.iter().filter(|other| model.device_named(dc, &other.device) == Some(id)) {
            ports.retain(|port| other.fixed() != Some(port));
        }
        let notes = Vec::from_iter(search.caveat(model));
        Ok(Choice { cable, near, far: Some((&device.origin.path, kind)), ports, notes, passed_over })
    }

    /// The far port of the cable at `at`. The members of a bond take one name on each of their switches where they can,
    /// since a pair of switches numbers a shared LAG by its ports.
    fn pick(&mut self, host: &Host, choices: &mut [Choice<'m, '_>], at: usize) -> Result<InterfaceName, Unplaced> {
        let bond = |choice: &Choice| Some(host.spec(&choice.cable.port)?.lag.set()?.value.clone());
        let is_open = |choice: &Choice<'m, '_>, port: &InterfaceName| {
            choice.ports.contains(port)
                && choice.far.is_none_or(|(device, kind)| !self.given.contains(&(device, kind, port.clone())))
        };
        let own = &choices[at];
        let is_twin =
            |other: &&Choice| bond(own).is_some() && bond(other) == bond(own) && other.cable.device != own.cable.device;
        let twins: Vec<_> = choices.iter().filter(is_twin).collect();
        let mut open = own.ports.iter().filter(|port| is_open(own, port));
        let matching = open.clone().find(|port| twins.iter().all(|twin| is_open(twin, port)));
        let Some(port) = matching.or_else(|| open.next()).cloned() else {
            let CableRequest { port, device, .. } = own.cable;
            let why = format!("{device} has no free port for {} of {}", printable(port), host.origin.name);
            return Err(Unplaced { notes: own.passed_over.clone(), ..Unplaced::new(why) });
        };
        let own = &mut choices[at];
        if let Some((device, kind)) = own.far.take() {
            self.given.insert((device, kind, port.clone()));
        }
        own.ports = vec![port.clone()];
        self.notes.append(&mut own.notes);
        Ok(port)
    }
}

/// A name that the host has no port of is a new interface's, unless it is one of them in another case.
fn kind_of(model: &Model, host: &Host, name: &str) -> Result<PortKind, Unplaced> {
    let mut ports: Vec<(PortKind, &str)> =
        host.interfaces.iter().map(|own| (PortKind::Interface, &*own.name)).collect();
    ports.extend(host.connectors.iter().map(|own| (own.kind, &*own.name)));
    if let Some(file) = model.model_file(host) {
        ports.extend(file.ports.keys().map(|port| (PortKind::Interface, &**port)));
        ports.extend(file.connectors.keys().map(|(kind, port)| (*kind, &**port)));
    }
    ports.retain(|(_, port)| port.eq_ignore_ascii_case(name));
    // A panel's front port may have its rear port's name.
    match ports.into_iter().min_by_key(|&(kind, port)| (port != name, kind == PortKind::Rear, kind)) {
        None => Ok(PortKind::Interface),
        Some((kind, port)) if port == name => Ok(kind),
        Some((_, meant)) => Err(Unplaced::new(format!(
            "{} has no port {}; did you mean {}?",
            host.origin.name,
            quoted(name),
            quoted(meant)
        ))),
    }
}
