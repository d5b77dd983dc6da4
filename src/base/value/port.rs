//! An interface's name, and the far end of a cable.

use std::{fmt, str::FromStr};

use super::{Invalid, Line, Name, trim};

/// NetBox's limit for an interface's name.
pub type InterfaceName = Line<64>;

/// One port of one device, written `tor1/Ethernet1`. `feed/a` and `circuit/transit` have the same form.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CableEnd {
    pub host: Name,
    pub port: InterfaceName,
}

impl FromStr for CableEnd {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let (host, port) = text.split_once('/').filter(|(_, port)| !trim(port).is_empty()).ok_or_else(|| {
            Invalid::not(text, "a device and its port")
                .help("write the device's file name, then its port: `tor1/Ethernet1`")
        })?;
        Ok(Self { host: trim(host).parse()?, port: port.parse()? })
    }
}

impl fmt::Display for CableEnd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.host, self.port)
    }
}

/// Whether a name starts as those do that an operating system gives to a host's own interfaces.
pub fn is_named_like_a_nic(name: &str) -> bool {
    const STARTS: [&str; 10] = ["eth", "en", "em", "wl", "bond", "team", "lagg", "br", "vmbr", "vlan"];
    STARTS.iter().any(|start| name.starts_with(start))
}
