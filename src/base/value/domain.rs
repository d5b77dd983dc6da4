use std::str::FromStr;

use super::Invalid;

text_type! {
    /// A DNS name in lower case, without the root's dot.
    Domain
}

impl Domain {
    /// Like `parse`, but the first label may be `*`, as in a NetBox address's `dns_name`.
    pub fn parse_wildcard(text: &str) -> Result<Self, Invalid> {
        match text.strip_prefix("*.") {
            Some(parent) => Ok(Self(format!("*.{}", parent.parse::<Self>()?).into())),
            None => text.parse(),
        }
    }

    pub fn is_wildcard(&self) -> bool {
        self.starts_with('*')
    }

    /// A host's name in this zone. The host may be named in full already, or with the zone's first labels.
    pub fn name_of(&self, host: &str) -> Result<Self, Invalid> {
        let host = host.to_ascii_lowercase();
        let (labels, zone): (Vec<_>, Vec<_>) = (host.split('.').collect(), self.split('.').collect());
        let own = match (1..labels.len()).find(|&at| zone.starts_with(&labels[at..])) {
            _ if labels == zone && zone.len() > 1 => 0,
            Some(zone_starts) => zone_starts,
            // It is named in full, in another zone.
            None if labels.len() > 2 && (labels.last() == zone.last() || ends_a_full_name(&labels)) => 1,
            None => labels.len(),
        };
        [&labels[..own], &zone[..]].concat().join(".").parse()
    }
}

/// Such as `.net` or `.co.uk`. A country's code alone does not tell, since `web1.syd1.au` may be a site and a region.
fn ends_a_full_name(labels: &[&str]) -> bool {
    const GENERIC: [&str; 5] = ["com", "net", "org", "edu", "gov"];
    match labels {
        [.., last] if GENERIC.contains(last) => true,
        [.., "io" | "local" | "internal" | "lan" | "arpa"] => true,
        [.., kind, country] => country.len() == 2 && (GENERIC.contains(kind) || ["co", "ac"].contains(kind)),
        _ => false,
    }
}

impl FromStr for Domain {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let name = text.strip_suffix('.').unwrap_or(text);
        let is_label = |label: &str| {
            (1..=63).contains(&label.len())
                && label.bytes().all(|c| c.is_ascii_alphanumeric() || b"-_".contains(&c))
                && !label.starts_with('-')
                && !label.ends_with('-')
        };
        if name.len() <= 253 && name.split('.').all(is_label) {
            return Ok(Self(name.to_ascii_lowercase().into()));
        }
        Err(Invalid::not(text, "a domain name").help(if text.contains([' ', ',']) {
            "a name holds no spaces or commas; where several are allowed, write a list: `[a.example, b.example]`"
        } else {
            "write labels of 1 to 63 ASCII letters, digits, `-` and `_`, joined by single dots"
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_zone_stands_once_in_a_hosts_name() {
        let zone: Domain = "lab.example.net".parse().unwrap();
        for host in
            ["web1", "web1.lab.example.net", "WEB1.Lab.Example.NET", "web1.lab", "web1.example.net", "web1.a.org"]
        {
            assert_eq!(&*zone.name_of(host).unwrap(), "web1.lab.example.net", "{host}");
        }
        for (host, name) in [
            ("lab", "lab.lab.example.net"),
            ("web1.r7", "web1.r7.lab.example.net"),
            ("web1.r7.lab.example.net", "web1.r7.lab.example.net"),
            ("web1.corp.co.uk", "web1.lab.example.net"),
            ("web1.syd1.au", "web1.syd1.au.lab.example.net"),
            ("lab.example.net", "lab.example.net"),
        ] {
            assert_eq!(&*zone.name_of(host).unwrap(), name);
        }
    }
}
