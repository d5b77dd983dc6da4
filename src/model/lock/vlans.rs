//! The lock's lines for VLANs in groups. They say which of those that share an ID and a site has no group in its label.

use std::{fmt, str::FromStr};

use crate::model::*;

/// Stands for no site. It is no slug.
const NO_SITE: &str = "(none)";

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct GroupedVlan {
    pub place: VlanPlace,
    pub group: Slug,
    /// Whether its label has the group.
    pub is_apart: bool,
}

/// Such as `au/syd1 100 syd1 fabric-b apart`.
impl fmt::Display for GroupedVlan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ((dc, id, site), ending) = (&self.place, if self.is_apart { " apart" } else { "" });
        write!(f, "{dc} {id} {} {}{ending}", site.as_deref().unwrap_or(NO_SITE), self.group)
    }
}

impl FromStr for GroupedVlan {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let malformed = || Invalid::not(text, "a dc, an ID, a site and a group");
        let (dc, id, site, group, is_apart) = match text.split(' ').collect::<Vec<_>>()[..] {
            [dc, id, site, group] => (dc, id, site, group, false),
            [dc, id, site, group, "apart"] => (dc, id, site, group, true),
            _ => return Err(malformed()),
        };
        let site = if site == NO_SITE { None } else { Some(site.parse()?) };
        Ok(Self { place: (dc.parse()?, id.parse().map_err(|_| malformed())?, site), group: group.parse()?, is_apart })
    }
}
