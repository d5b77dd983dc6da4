//! The columns that speak of one interface: its MAC, or the far end of its cable.

use std::collections::{BTreeMap, BTreeSet};

use super::columns::letters;
use crate::{
    base::value::{CableEnd, DcId, InterfaceName, Invalid, Mac, Name},
    commands::new::draft::HostDraft,
    load::{Config, documents::InterfaceSpec},
    model::Estate,
};

/// What makers and people call a BMC.
const BMCS: [&str; 9] = ["bmc", "ipmi", "idrac", "drac", "ilo", "xcc", "imm", "cimc", "oob"];
/// How Linux starts the name of a NIC.
const NICS: [&str; 7] = ["eth", "eno", "ens", "enp", "em", "ib", "swp"];

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ColumnPort {
    Named(InterfaceName),
    /// With the title's word for it, which names it if no preset and no model does.
    Bmc(&'static str),
    /// The title names none, so it is the one NIC that the host's presets declare.
    Only,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fact {
    Mac,
    /// As in `tor1/Ethernet1`.
    Cable,
    /// The two halves of that, in a column each.
    Switch,
    SwitchPort,
}

/// The interfaces that the estate knows of.
pub struct KnownPorts<'e> {
    estate: &'e Estate,
    config: &'e Config,
    /// By their names in lower case.
    known: BTreeMap<String, InterfaceName>,
}

/// The interfaces of a host's presets, each with whether it is a BMC's.
type OfPresets<'e> = BTreeMap<&'e InterfaceName, bool>;

/// One row's cells.
#[derive(Default)]
pub struct Cells(BTreeMap<ColumnPort, Cell>);

#[derive(Default)]
struct Cell {
    mac: Option<Mac>,
    switch: Option<Name>,
    switch_port: Option<InterfaceName>,
}

impl Cells {
    pub fn take(&mut self, port: &ColumnPort, fact: Fact, text: &str) -> Result<(), Invalid> {
        let cell = self.0.entry(port.clone()).or_default();
        match fact {
            Fact::Mac => cell.mac = Some(text.parse()?),
            Fact::Switch => cell.switch = Some(text.parse()?),
            Fact::SwitchPort => cell.switch_port = Some(text.parse()?),
            Fact::Cable => {
                let CableEnd { host, port } = text.parse()?;
                (cell.switch, cell.switch_port) = (Some(host), Some(port));
            }
        }
        Ok(())
    }
}

impl<'e> KnownPorts<'e> {
    pub fn of(estate: &'e Estate, config: &'e Config) -> Self {
        let presets = config.presets.iter().filter_map(|preset| preset.body.as_ref()?.interfaces.get());
        let mut names: BTreeSet<&str> = presets.flat_map(|it| &it.0.entries).map(|(name, _)| &*name.value).collect();
        names.extend(estate.hosts.iter().flat_map(|host| &host.interfaces).map(|interface| &*interface.name));
        names.extend(estate.settings.models.all().iter().flat_map(|model| model.ports.keys()).map(String::as_str));
        let known = names.into_iter().filter_map(|name| Some((name.to_lowercase(), name.parse().ok()?))).collect();
        Self { estate, config, known }
    }

    /// What a title such as `eno1 cable`, `BMC MAC` or `interfaces.eno1.mac` means.
    pub fn titled(&self, title: &str) -> Option<(ColumnPort, Fact)> {
        if let Some((name, key)) = title.strip_prefix("interfaces.").and_then(|rest| rest.rsplit_once('.')) {
            return Some((ColumnPort::Named(name.parse().ok()?), fact(key)?));
        }
        if let Some(fact) = fact(title).filter(|&fact| fact != Fact::Mac && letters(title) != "port") {
            return Some((ColumnPort::Only, fact));
        }
        for bmc in BMCS {
            if let Some(fact) = letters(title).strip_prefix(bmc).and_then(fact) {
                return Some((ColumnPort::Bmc(bmc), fact));
            }
        }
        for (at, gap) in title.match_indices([' ', '_', '-', '.', ':']) {
            let (before, after) = (title[..at].trim(), title[at + gap.len()..].trim());
            for (name, rest) in [(before, after), (after, before)] {
                if let Some(meaning) = fact(rest).and_then(|fact| Some((self.port(name)?, fact))) {
                    return Some(meaning);
                }
            }
        }
        None
    }

    /// `None` for a word that names no interface, as in `power cable`.
    fn port(&self, word: &str) -> Option<ColumnPort> {
        let lower = word.trim_matches(['(', ')']).to_lowercase();
        if let Some(bmc) = BMCS.into_iter().find(|bmc| *bmc == lower) {
            return Some(ColumnPort::Bmc(bmc));
        }
        if let Some(name) = self.known.get(&lower) {
            return Some(ColumnPort::Named(name.clone()));
        }
        let is_numbered = |rest: &str| rest.starts_with(|c: char| c.is_ascii_digit()) && !rest.contains(' ');
        if NICS.iter().any(|start| lower.strip_prefix(start).is_some_and(is_numbered)) {
            return lower.parse().ok().map(ColumnPort::Named);
        }
        None
    }

    /// Gives a host its row's interfaces. The result is a note on each cable that has no port.
    pub fn give(&self, cells: Cells, dc: &DcId, name: &Name, draft: &mut HostDraft) -> Result<Vec<String>, Invalid> {
        let (declared, mut notes) = (self.declared_by(dc, &draft.extends), Vec::new());
        for (port, Cell { mac, switch, switch_port }) in cells.0 {
            let mut nics = declared.iter().filter(|(_, is_bmc)| !**is_bmc).map(|(name, _)| *name);
            let interface = match (&port, nics.next(), nics.next()) {
                (ColumnPort::Named(name), ..) => name.clone(),
                (ColumnPort::Bmc(word), ..) => self.bmc(word, &declared, draft)?,
                (ColumnPort::Only, Some(only), None) => only.clone(),
                (ColumnPort::Only, ..) => {
                    notes.push(format!("{name} gets no cable: name its port in the title, as in `eno1 cable`."));
                    continue;
                }
            };
            let cable = match (switch, switch_port) {
                (Some(host), Some(port)) => Some(CableEnd { host, port }),
                (None, None) => None,
                _ => return Err(Invalid::new(format!("the cable of {interface} needs both a switch and its port"))),
            };
            let own = draft.interfaces.entry(interface.clone()).or_default();
            if own.mac.is_some() && mac.is_some() || own.cable.is_some() && cable.is_some() {
                return Err(Invalid::new(format!("two columns speak of {interface}")).help("delete one"));
            }
            own.mac = own.mac.or(mac);
            own.cable = own.cable.take().or(cable);
            own.is_new_bmc |= matches!(port, ColumnPort::Bmc(_)) && declared.get(&interface) != Some(&true);
        }
        // On a network that is named for BMCs, the address is the BMC's and not a NIC's.
        let bmc = draft.interfaces.iter().find(|(_, own)| own.is_new_bmc).map(|(name, _)| name.clone());
        for join in draft.networks.iter().filter(|join| BMCS.contains(&&*join.network.to_lowercase())) {
            draft.holders.extend(bmc.clone().map(|bmc| (join.network.clone(), bmc)));
        }
        Ok(notes)
    }

    /// An interface that only bundles or divides others is left out.
    fn declared_by(&self, dc: &DcId, presets: &[Name]) -> OfPresets<'e> {
        let mut declared = BTreeMap::new();
        let files = self.config.presets.iter().filter(|preset| presets.contains(&preset.origin.name));
        let files = files.filter(|preset| [dc, &DcId::catalog()].contains(&&preset.origin.dc));
        for interfaces in files.filter_map(|preset| preset.body.as_ref()?.interfaces.get()) {
            for (name, spec) in &interfaces.0.entries {
                let Some(spec): Option<&InterfaceSpec> = spec.get().map(|spec| &*spec.0) else { continue };
                if spec.parent.set().is_none()
                    && spec.r#type.set().is_none_or(|it| !["lag", "virtual"].contains(&&**it.value))
                {
                    *declared.entry(&name.value).or_default() |= spec.is_bmc();
                }
            }
        }
        declared
    }

    /// The preset's BMC, else the model's, else one that is named as the title has it.
    fn bmc(&self, word: &str, declared: &OfPresets, draft: &HostDraft) -> Result<InterfaceName, Invalid> {
        if let Some((&name, _)) = declared.iter().find(|(_, is_bmc)| **is_bmc) {
            return Ok(name.clone());
        }
        let model = draft.keys["model_hint"].as_str().and_then(|hint| self.estate.settings.models.get(hint));
        let ports = model.into_iter().flat_map(|model| model.ports.keys()).map(String::as_str);
        let names = ports.chain(declared.keys().map(|name| &***name));
        let is_bmc = |name: &&str| BMCS.contains(&letters(name).trim_end_matches(|c: char| c.is_ascii_digit()));
        names.filter(is_bmc).min().unwrap_or(word).parse()
    }
}

fn fact(words: &str) -> Option<Fact> {
    Some(match letters(words).as_str() {
        "mac" | "macaddress" => Fact::Mac,
        "cable" | "cableto" | "cabledto" => Fact::Cable,
        "switch" => Fact::Switch,
        "switchport" | "port" => Fact::SwitchPort,
        _ => return None,
    })
}
