//! Names of interfaces as people write them: in ranges, and as the far end of a cable.

use std::{fmt, str::FromStr};

use super::{Invalid, Line, Name, quoted, trim};

/// NetBox's limit for an interface's name.
pub type InterfaceName = Line<64>;

/// One interface of one device, written `tor1/Ethernet1`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CableEnd {
    pub host: Name,
    pub port: InterfaceName,
}

impl FromStr for CableEnd {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let (host, port) = text.split_once('/').filter(|(_, port)| !trim(port).is_empty()).ok_or_else(|| {
            Invalid::not(text, "the end of a cable")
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

/// The names that a pattern stands for: `eno[1-2]`, `Ethernet[1,3,5-8]/[1-4]`. Other brackets are part of the name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct InterfaceNames(pub Vec<InterfaceName>);

impl InterfaceNames {
    const MOST: usize = 1024;
}

impl FromStr for InterfaceNames {
    type Err = Invalid;

    fn from_str(pattern: &str) -> Result<Self, Invalid> {
        let too_many = || Invalid::new(format!("{} stands for more than {} names", quoted(pattern), Self::MOST));
        let (mut names, mut rest) = (vec![String::new()], pattern);
        while let Some((before, (inside, after))) =
            rest.split_once('[').and_then(|(before, more)| Some((before, more.split_once(']')?)))
        {
            let endings = match ranges(inside) {
                Some(ranges) if ranges.iter().any(|(first, last, _)| first > last) => {
                    return Err(Invalid::new(format!("a range in {} runs backwards", quoted(pattern))));
                }
                Some(ranges) => (ranges.into_iter())
                    .flat_map(|(first, last, width)| (first..=last).map(move |number| format!("{number:0width$}")))
                    .take(Self::MOST + 1)
                    .collect(),
                None => vec![format!("[{inside}]")],
            };
            // Each pair of brackets adds a character at least, so this also bounds the work.
            if names.len() * endings.len() > Self::MOST {
                return Err(too_many());
            }
            names = names.iter().flat_map(|name| endings.iter().map(move |end| [name, before, end].concat())).collect();
            names[0].parse::<InterfaceName>()?;
            rest = after;
        }
        names.iter().map(|name| [name, rest].concat().parse()).collect::<Result<_, _>>().map(Self)
    }
}

/// Each with its first and last number, and how many digits the first was written with. A lone number is no range.
fn ranges(text: &str) -> Option<Vec<(u32, u32, usize)>> {
    let range = |item: &str| {
        let (first, last) = item.split_once('-').unwrap_or((item, item));
        Some((first.trim().parse().ok()?, last.trim().parse().ok()?, first.trim().len().min(64)))
    };
    text.contains(['-', ',']).then(|| text.split(',').map(range).collect())?
}

#[cfg(test)]
mod tests {
    use super::*;

    fn expanded(pattern: &str) -> Result<String, String> {
        let InterfaceNames(names) = pattern.parse().map_err(|why: Invalid| why.message)?;
        Ok(names.iter().map(|name| &**name).collect::<Vec<_>>().join(" "))
    }

    #[test]
    fn ranges_expand_and_other_brackets_stay() {
        assert_eq!(expanded("eno[1-2]").unwrap(), "eno1 eno2");
        assert_eq!(expanded("Et[1,9-10]/[1-2]").unwrap(), "Et1/1 Et1/2 Et9/1 Et9/2 Et10/1 Et10/2");
        assert_eq!(expanded("p[09-11]").unwrap(), "p09 p10 p11");
        assert_eq!(expanded("slot[a] [1] [").unwrap(), "slot[a] [1] [");
        assert!(expanded("e[2-1]").unwrap_err().contains("backwards"));
        assert!(expanded("e[0-4000000000]").unwrap_err().contains("more than 1024"));
    }
}
