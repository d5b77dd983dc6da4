use std::{collections::BTreeSet, fmt, str::FromStr};

use super::{Invalid, trim};

/// Where a service listens, such as `tcp/22` or `udp/67-68,4011`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Listener {
    pub protocol: &'static str,
    pub ports: BTreeSet<u16>,
}

/// The output names each port.
const MOST_PORTS: usize = 1024;

impl Listener {
    /// From a list of numbers, as NetBox has it.
    pub fn of(protocol: &str, ports: &serde_json::Value) -> Option<Self> {
        let ports = Vec::from_iter(ports.as_array()?.iter().map(ToString::to_string));
        format!("{protocol}/{}", ports.join(",")).parse().ok()
    }
}

impl FromStr for Listener {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let invalid = || {
            Invalid::not(text, "a protocol and its ports")
                .help("write tcp, udp or sctp, then ports from 1 to 65535: `tcp/80,443`")
        };
        let (first, second) = text.split_once('/').ok_or_else(invalid)?;
        // `/etc/services` and Docker put the port first.
        let (name, list) = if first.starts_with(char::is_numeric) { (second, first) } else { (first, second) };
        let protocol =
            ["tcp", "udp", "sctp"].into_iter().find(|it| it.eq_ignore_ascii_case(trim(name))).ok_or_else(invalid)?;
        let mut ports = BTreeSet::new();
        for item in list.split(',') {
            let (low, high) = item.split_once('-').unwrap_or((item, item));
            match (trim(low).parse::<u16>(), trim(high).parse::<u16>()) {
                (Ok(low), Ok(high)) if 0 < low && low <= high => ports.extend((low..=high).take(MOST_PORTS + 1)),
                _ => return Err(invalid()),
            }
            if ports.len() > MOST_PORTS {
                return Err(Invalid::new(format!("a service can have at most {MOST_PORTS} ports")));
            }
        }
        Ok(Self { protocol, ports })
    }
}

impl fmt::Display for Listener {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.protocol, Vec::from_iter(self.ports.iter().map(u16::to_string)).join(","))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ports_are_sorted_and_ranges_spelt_out() {
        let shown = |text: &str| text.parse::<Listener>().map(|it| it.to_string()).ok();
        let wanted = ["tcp/80,443", "udp/67,68", "tcp/22"].map(|it| Some(it.to_owned()));
        assert_eq!(["TCP/443, 80", "udp/67-68", "22/tcp"].map(shown), wanted);
        assert_eq!(["22", "tcp/0", "tcp/65536", "icmp/1", "tcp/9-1", "tcp/1-65535"].map(shown), [const { None }; 6]);
    }
}
