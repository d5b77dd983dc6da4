use std::{
    fmt,
    net::{IpAddr, Ipv4Addr, Ipv6Addr},
};

/// Consecutive addresses of one family, both ends included. No operation walks it, so its size costs nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct IpRange {
    pub first: IpAddr,
    pub last: IpAddr,
}

impl IpRange {
    pub fn size(self) -> u128 {
        self.offset_of(self.last).saturating_add(1)
    }

    pub fn contains(self, ip: IpAddr) -> bool {
        self.first <= ip && ip <= self.last
    }

    /// How many addresses of the range lie below `ip`.
    pub fn offset_of(self, ip: IpAddr) -> u128 {
        bits(ip).saturating_sub(bits(self.first))
    }

    /// The address `offset` above the first.
    pub fn nth(self, offset: u128) -> Option<IpAddr> {
        let bits = bits(self.first).checked_add(offset).filter(|&wanted| wanted <= bits(self.last))?;
        Some(match self.first {
            IpAddr::V4(_) => Ipv4Addr::from_bits(bits.try_into().ok()?).into(),
            IpAddr::V6(_) => Ipv6Addr::from_bits(bits).into(),
        })
    }

    /// As people write it: `198.18.15.200-220`.
    pub fn short(self) -> String {
        match (self.first, self.last) {
            (first, last) if first == last => first.to_string(),
            (IpAddr::V4(a), IpAddr::V4(b)) if a.octets()[..3] == b.octets()[..3] => format!("{a}-{}", b.octets()[3]),
            _ => self.to_string(),
        }
    }

    /// The addresses that both ranges hold.
    pub fn overlap(self, other: Self) -> Option<Self> {
        let (first, last) = (self.first.max(other.first), self.last.min(other.last));
        (first <= last).then_some(Self { first, last })
    }
}

impl From<IpAddr> for IpRange {
    fn from(ip: IpAddr) -> Self {
        Self { first: ip, last: ip }
    }
}

impl fmt::Display for IpRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.first, self.last)
    }
}

fn bits(ip: IpAddr) -> u128 {
    match ip {
        IpAddr::V4(ip) => ip.to_bits().into(),
        IpAddr::V6(ip) => ip.to_bits(),
    }
}
