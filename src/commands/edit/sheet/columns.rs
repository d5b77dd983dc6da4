//! What a column's title means.

use crate::{
    base::value::Name,
    load::{PlainKey, documents::HostFile},
    model::Estate,
};

#[derive(Clone, Debug, PartialEq)]
pub enum Column {
    Name,
    Dc,
    Site,
    Role,
    Model,
    Mac,
    Pxe,
    Profile,
    Platform,
    Plain(&'static PlainKey),
    Tags,
    PrimaryNetwork,
    /// An address on whichever network it fits.
    Address,
    Network(Name),
}

impl Column {
    /// `None` for a column that is not ours, such as a price.
    pub fn titled(title: &str, estate: &Estate) -> Option<Self> {
        let networks = || estate.networks.iter().map(|network| &network.origin.name);
        let plain = letters(title);
        if let Some(key) = HostFile::PLAIN_KEYS.iter().find(|key| letters(key.name) == plain) {
            return Some(Self::Plain(key));
        }
        Some(match plain.as_str() {
            "name" | "host" | "hostname" | "device" | "devicename" => Self::Name,
            "dc" => Self::Dc,
            "site" => Self::Site,
            "role" => Self::Role,
            "model" | "modelhint" => Self::Model,
            "mac" | "macaddress" | "bootstrapmac" => Self::Mac,
            "pxe" => Self::Pxe,
            "profile" | "provisionprofile" => Self::Profile,
            "platform" | "provisionplatform" => Self::Platform,
            "tags" => Self::Tags,
            "primarynetwork" => Self::PrimaryNetwork,
            "ip" | "address" | "ipaddress" => Self::Address,
            _ => {
                let is_named = |name: &&Name| {
                    let forms = [("", ""), ("networks", ""), ("", "ip"), ("", "address"), ("", "ipaddress")];
                    forms.iter().any(|(before, after)| plain == [before, &*letters(name), after].concat())
                };
                // `lan-1` and `lan1` have the same letters.
                let exact = networks().find(|name| title.eq_ignore_ascii_case(name));
                Self::Network(exact.or_else(|| networks().find(is_named))?.clone())
            }
        })
    }

    pub fn is_prose(&self) -> bool {
        matches!(self, Self::Plain(key) if key.is_prose)
    }

    /// What NetBox's own sheets mean by a title. A supplier's "device type" may be no more than "server".
    pub fn titled_by_netbox(title: &str) -> Option<Self> {
        match letters(title).as_str() {
            "devicetype" => Some(Self::Model),
            "devicerole" => Some(Self::Role),
            _ => None,
        }
    }
}

/// A title without its case, spaces and punctuation.
pub fn letters(title: &str) -> String {
    title.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
