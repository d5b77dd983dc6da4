use std::{fmt, str::FromStr};

use super::{Invalid, quoted};

/// A 48-bit hardware address that is not all zeros. Prints in lower case, with colons.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Mac([u8; 6]);

impl Mac {
    /// Whether a vendor assigned it, as opposed to software making it up.
    pub fn is_vendor_assigned(self) -> bool {
        self.0[0] & 0x02 == 0
    }

    /// Whether it names a group of NICs. The broadcast address does.
    pub fn is_multicast(self) -> bool {
        self.0[0] & 0x01 != 0
    }

    /// Whether `text` is a MAC with digits blanked out, such as `a4:bb:6d:xx:xx:xx`.
    pub fn is_redacted(text: &str) -> bool {
        text.contains(['x', 'X']) && text.replace(['x', 'X'], "1").parse::<Self>().is_ok()
    }
}

impl FromStr for Mac {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let invalid =
            || Invalid::not(text, "a MAC address").help("write six pairs of hex digits, such as `a4:bb:6d:00:00:14`");
        let groups = || text.split([':', '-', '.', ' ']);
        // BSD and Solaris print octets without their leading zero.
        let widths = match groups().count() {
            6 => 1..=2,
            count @ 1..=3 => 12 / count..=12 / count,
            _ => return Err(invalid()),
        };
        let mut bits = 0_u64;
        for group in groups() {
            if !widths.contains(&group.len()) || !group.bytes().all(|digit| digit.is_ascii_hexdigit()) {
                return Err(invalid());
            }
            bits = bits << (4 * widths.end()) | u64::from_str_radix(group, 16).map_err(|_| invalid())?;
        }
        if bits == 0 {
            return Err(Invalid::new(format!("{} is all zeros, which no NIC has", quoted(text))));
        }
        let [_, _, octets @ ..] = bits.to_be_bytes();
        Ok(Self(octets))
    }
}

impl fmt::Display for Mac {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [a, b, c, d, e, f] = self.0;
        write!(out, "{a:02x}:{b:02x}:{c:02x}:{d:02x}:{e:02x}:{f:02x}")
    }
}

impl serde::Serialize for Mac {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_gives_one_mac() {
        for text in [
            "A4:BB:6D:00:00:14",
            "a4-bb-6d-00-00-14",
            "a4bb.6d00.0014",
            "A4BB6D000014",
            "a4bb6d-000014",
            "a4:bb:6d:0:0:14",
        ] {
            assert_eq!(text.parse::<Mac>().unwrap().to_string(), "a4:bb:6d:00:00:14", "{text}");
        }
    }

    #[test]
    fn other_lengths_are_refused() {
        for text in
            ["", "a4:bb:6d:00:14", "a4:bb:6d:00:00:14:15", "a4bb6d00001", "00:00:00:00:00:00", "+4:bb:6d:00:00:14"]
        {
            assert!(text.parse::<Mac>().is_err(), "{text}");
        }
    }
}
