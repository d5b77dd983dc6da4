use std::{fmt, net::IpAddr, str::FromStr};

use ipnet::IpNet;

use super::{Invalid, IpRange, quoted};

/// An address as typed: with or without its mask.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Address {
    pub ip: IpAddr,
    pub mask: Option<u8>,
}

impl Address {
    /// The address with its own mask, if it was given one.
    pub fn masked(self) -> Option<IpNet> {
        IpNet::new(self.ip, self.mask?).ok()
    }
}

impl FromStr for Address {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let (ip, mask) = match text.split_once('/') {
            Some((ip, mask)) => (parse_ip(ip.trim())?, Some(mask.trim())),
            None => (parse_ip(text)?, None),
        };
        Ok(Self { ip, mask: mask.map(|mask| parse_mask(mask, ip)).transpose()? })
    }
}

fn parse_ip(text: &str) -> Result<IpAddr, Invalid> {
    match text.parse() {
        // Rust and NetBox print these two IPv6 forms differently, so they would never converge.
        Ok(IpAddr::V6(ip)) if ip.to_ipv4().is_some() && !ip.is_unspecified() && !ip.is_loopback() => {
            Err(Invalid::new(format!("{} is an IPv4 address in IPv6 form", quoted(text))).help("write it as IPv4"))
        }
        Ok(ip) => Ok(ip),
        Err(_) => {
            let invalid = Invalid::not(text, "an IP address");
            let octets: Option<Vec<u8>> = text.split('.').map(|octet| octet.parse().ok()).collect();
            Err(match octets.as_deref() {
                Some([a, b, c, d]) => invalid.help(format!("leading zeros can mean octal: write `{a}.{b}.{c}.{d}`")),
                _ => invalid,
            })
        }
    }
}

fn parse_mask(text: &str, ip: IpAddr) -> Result<u8, Invalid> {
    let longest = IpNet::from(ip).prefix_len();
    let dotted = || if ip.is_ipv4() { ipnet::ipv4_mask_to_prefix(text.parse().ok()?).ok() } else { None };
    let mask = text.parse().ok().or_else(dotted).filter(|mask| (1..=longest).contains(mask));
    mask.ok_or_else(|| Invalid::not(text, "a mask").help(format!("a mask is a number from 1 to {longest}")))
}

/// Whether NetBox lets an interface hold this address, judged by the address's own mask.
pub fn assignable(address: IpNet) -> bool {
    address.prefix_len() > 0 && Prefix(address.trunc()).hosts().contains(address.addr())
}

/// Whether it means something beyond one host and its link.
pub fn is_routable(ip: IpAddr) -> bool {
    let is_local = match ip {
        IpAddr::V4(ip) => ip.is_loopback() || ip.is_link_local() || ip.is_unspecified(),
        IpAddr::V6(ip) => ip.is_unicast_link_local() || ip.octets()[0] == 0,
    };
    !is_local && !ip.is_multicast()
}

/// A network: an address whose host bits are zero, and its mask.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Prefix(IpNet);

impl Prefix {
    /// The network that `address` lies in.
    pub fn of(address: IpNet) -> Self {
        Self(address.trunc())
    }

    /// Every address in it.
    pub fn span(self) -> IpRange {
        IpRange { first: self.0.network(), last: self.0.broadcast() }
    }

    /// The addresses that a host can hold.
    pub fn hosts(self) -> IpRange {
        let span = self.span();
        match (self.0.max_prefix_len() - self.0.prefix_len(), span.nth(1)) {
            (2.., Some(first)) if self.is_ipv4() => {
                IpRange { first, last: span.nth(span.size() - 2).unwrap_or(span.last) }
            }
            (2.., Some(first)) => IpRange { first, ..span },
            _ => span,
        }
    }

    /// The help for an address that is none of them.
    pub fn describe_hosts(self) -> String {
        format!("its hosts run from {} to {}", self.hosts().first, self.hosts().last)
    }

    /// `ip` with this network's mask.
    pub fn host(self, ip: IpAddr) -> IpNet {
        IpNet::new(ip, self.0.prefix_len()).unwrap_or_else(|_| ip.into())
    }

    pub fn is_ipv4(self) -> bool {
        self.0.addr().is_ipv4()
    }
}

impl std::ops::Deref for Prefix {
    type Target = IpNet;
    fn deref(&self) -> &IpNet {
        &self.0
    }
}

impl fmt::Display for Prefix {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0.to_string())
    }
}

impl FromStr for Prefix {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let Some(net) = text.parse::<Address>()?.masked() else {
            return Err(Invalid::new(format!("{} has no mask", quoted(text))).help("add one, such as `/24`"));
        };
        if net != net.trunc() {
            let invalid = Invalid::new(format!("{} has host bits set", quoted(text)));
            return Err(invalid.help(format!("the network that holds it is `{}`", net.trunc())));
        }
        Ok(Self(net))
    }
}

/// A host within a subnet: an offset, a last octet, or a full address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HostNumber {
    Number(u128),
    Address(Address),
}

impl HostNumber {
    /// The address that this names, if it lies in `prefix`.
    ///
    /// A subnet starts at a multiple of its size, so an offset and a last octet never name two different hosts.
    pub fn within(self, prefix: Prefix) -> Option<IpAddr> {
        match (self, prefix.network()) {
            (Self::Address(Address { ip, .. }), _) => prefix.contains(&ip).then_some(ip),
            (Self::Number(number), IpAddr::V4(network)) if prefix.prefix_len() > 24 => {
                let as_last_octet = number.checked_sub(network.octets()[3].into());
                prefix.span().nth(as_last_octet.unwrap_or(number))
            }
            (Self::Number(offset), _) => prefix.span().nth(offset),
        }
    }
}

impl fmt::Display for HostNumber {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Address(address) => address.ip.fmt(f),
        }
    }
}

impl FromStr for HostNumber {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        if let Ok(number) = text.parse() {
            return Ok(Self::Number(number));
        }
        text.parse().map(Self::Address).map_err(|invalid| Invalid {
            help: invalid.help.or(Some("write an offset such as `254`, or a full address".into())),
            ..Invalid::not(text, "a host number or an address")
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn host(number: &str, prefix: &str) -> Option<String> {
        number.parse::<HostNumber>().unwrap().within(prefix.parse().unwrap()).map(|ip| ip.to_string())
    }

    #[test]
    fn a_host_number_has_one_reading() {
        assert_eq!(host("1", "198.18.15.128/25").unwrap(), "198.18.15.129");
        assert_eq!(host("129", "198.18.15.128/25").unwrap(), "198.18.15.129");
        assert_eq!(host("300", "198.18.0.0/16").unwrap(), "198.18.1.44");
        assert_eq!(host("16", "2001:db8::/64").unwrap(), "2001:db8::10");
        assert_eq!(host("100", "198.18.15.128/26"), None);
        assert_eq!(host("256", "198.18.15.0/24"), None);
        assert_eq!(host("198.18.16.1", "198.18.15.0/24"), None);
    }

    #[test]
    fn only_tiny_networks_lend_their_ends_to_hosts() {
        for (address, expected) in [
            ("198.18.1.0/24", false),
            ("198.18.1.255/24", false),
            ("198.18.1.0/31", true),
            ("198.18.1.0/32", true),
            ("198.18.1.1/0", false),
            ("2001:db8::/64", false),
            ("2001:db8::ffff:ffff:ffff:ffff/64", true),
            ("2001:db8::/127", true),
        ] {
            assert_eq!(assignable(address.parse().unwrap()), expected, "{address}");
        }
    }

    #[test]
    fn masks_may_be_dotted() {
        assert_eq!("198.18.15.0/255.255.255.0".parse::<Prefix>().unwrap().to_string(), "198.18.15.0/24");
    }
}
