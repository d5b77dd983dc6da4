//! The lock's lines for NICs. They are how a render knows that a NIC under a new name is the one that NetBox has.

use std::fmt::Write;

use rustc_hash::FxHashMap;

use crate::model::*;

pub const WORD: &str = "nic ";

/// A NIC as the last render saw it.
#[derive(Debug)]
pub struct KnownNic {
    pub mac: Mac,
    pub name: InterfaceName,
    /// Oldest first.
    pub earlier: Vec<InterfaceName>,
}

/// By host.
#[derive(Debug, Default)]
pub struct KnownNics(FxHashMap<Name, Vec<KnownNic>>);

impl KnownNics {
    /// `line` is what follows [`WORD`]: the host, the MAC, and the NIC's names in quotes, the present one last.
    pub(super) fn add(&mut self, line: &str) -> Result<(), Invalid> {
        let malformed = || Invalid::not(line, "a host, a MAC and the names of a NIC");
        let (host, rest) = line.split_once(' ').ok_or_else(malformed)?;
        let (mac, names) = rest.split_once(' ').ok_or_else(malformed)?;
        let names = serde_json::Deserializer::from_str(names).into_iter::<String>();
        let mut earlier: Vec<_> = names.map(|name| name.map_err(|_| malformed())?.parse()).collect::<Result<_, _>>()?;
        let nic = KnownNic { mac: mac.parse()?, name: earlier.pop().ok_or_else(malformed)?, earlier };
        self.0.entry(host.parse()?).or_default().push(nic);
        Ok(())
    }

    /// Those of a host, under the latest of its names that has any.
    pub fn of(&self, name: &Name, renamed_from: &[Name]) -> &[KnownNic] {
        let known = [name].into_iter().chain(renamed_from.iter().rev()).find_map(|name| self.0.get(name));
        known.map_or(&[], Vec::as_slice)
    }
}

/// A line for each NIC that is reported, or declared with its MAC.
pub fn lines(model: &Model) -> String {
    let mut text = String::new();
    let may_have_some = model.hosts.iter().filter(|host| host.report.is_some() || !host.declared.is_empty());
    for host in may_have_some.filter(|host| model.settings.dc(&host.origin.dc).netbox) {
        for (nic, mac) in host.interfaces.iter().filter(|it| it.kind.is_nic()).filter_map(|it| Some((it, it.mac?))) {
            _ = write!(text, "{WORD}{} {mac}", host.origin.name);
            for name in nic.earlier.iter().chain([&nic.name]) {
                _ = write!(text, " {}", serde_json::Value::from(&**name));
            }
            text.push('\n');
        }
    }
    text
}
