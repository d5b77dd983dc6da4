//! What a column's title means.

use super::ports::{ColumnPort, Fact, KnownPorts};
use crate::{
    base::value::Name,
    kinds::{Holds, Key},
    load::documents::{HostFile, HostForm},
    model::Estate,
};

#[derive(Clone, Debug, PartialEq)]
pub enum Column {
    Name,
    Dc,
    Site,
    /// A key whose value is a name in the catalogue.
    Title(&'static str),
    /// A key whose value is the name of another file.
    FileName(&'static str),
    Mac,
    Pxe,
    Profile,
    Platform,
    Plain(&'static Key),
    Tags,
    Extends,
    Serial,
    Position,
    Face,
    /// An address on whichever network it fits.
    Address,
    Network(Name),
    Port(ColumnPort, Fact),
}

pub const ROLE: Column = Column::Title("role");
pub const MODEL: Column = Column::Title("model_hint");

impl Column {
    /// `None` for a column that is not ours, such as a price.
    pub fn titled(title: &str, estate: &Estate, ports: &KnownPorts, form: &HostForm) -> Option<Self> {
        let networks = || estate.networks.iter().map(|network| &network.origin.name);
        let (plain, takes) = (letters(title), |key| !form.lacks.contains(&key));
        let key = HostFile::PLAIN_KEYS.iter().find(|key| letters(key.name) == plain && takes(key.name));
        // A key that names another object gives way to a network, like those of `unless_a_network`.
        if let Some(key) = key
            && !matches!(key.holds, Holds::Catalog(_) | Holds::Reference(_))
        {
            return Some(Self::Plain(key));
        }
        Some(match plain.as_str() {
            "host" | "device" if takes("host") => Self::FileName("host"),
            "name" | "host" | "hostname" | "device" | "devicename" | "vm" | "vmname"
                if takes("host") || !plain.starts_with("vm") =>
            {
                Self::Name
            }
            "dc" => Self::Dc,
            "site" => Self::Site,
            "role" => ROLE,
            "model" | "modelhint" if takes("model_hint") => MODEL,
            "mac" | "macaddress" | "bootstrapmac" => Self::Mac,
            "pxe" => Self::Pxe,
            "profile" | "provisionprofile" => Self::Profile,
            "platform" | "provisionplatform" => Self::Platform,
            "tags" => Self::Tags,
            "primarynetwork" => Self::FileName("primary_network"),
            "ip" | "address" | "ipaddress" => Self::Address,
            _ => {
                let is_named = |name: &&Name| {
                    let forms = [("", ""), ("networks", ""), ("", "ip"), ("", "address"), ("", "ipaddress")];
                    forms.iter().any(|(before, after)| plain == [before, &*letters(name), after].concat())
                };
                // `lan-1` and `lan1` have the same letters.
                let exact = networks().find(|name| title.eq_ignore_ascii_case(name));
                let network = exact.or_else(|| networks().find(is_named));
                let column = network.cloned().map(Self::Network).or(key.map(Self::Plain));
                let column = column.or_else(|| Self::unless_a_network(&plain, takes));
                // A VM has neither a cable nor a BMC.
                let fits = |(port, fact): &(ColumnPort, Fact)| {
                    takes("rack") || matches!((port, fact), (ColumnPort::Named(_), Fact::Mac))
                };
                column.or_else(|| ports.titled(title).filter(fits).map(|(port, fact)| Self::Port(port, fact)))?
            }
        })
    }

    /// Networks are often called `rack`, `cluster` or `tenant`, and a column of a network's name holds addresses.
    fn unless_a_network(letters: &str, takes: impl Fn(&'static str) -> bool) -> Option<Self> {
        let (key, column) = match letters {
            "extends" | "preset" => ("extends", Self::Extends),
            "serial" | "serialnumber" | "serialno" => ("serial", Self::Serial),
            "position" | "rackposition" | "rackunit" => ("position", Self::Position),
            "face" | "rackface" => ("face", Self::Face),
            _ => return None,
        };
        takes(key).then_some(column)
    }

    pub fn is_prose(&self) -> bool {
        matches!(self, Self::Plain(key) if key.is_prose())
    }

    /// What NetBox's own sheets mean by a title. A supplier's "device type" may be no more than "server".
    pub fn titled_by_netbox(title: &str) -> Option<Self> {
        match letters(title).as_str() {
            "devicetype" => Some(MODEL),
            "devicerole" => Some(ROLE),
            _ => None,
        }
    }
}

/// A title without its case, spaces and punctuation.
pub fn letters(title: &str) -> String {
    title.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
