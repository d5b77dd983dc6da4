use std::{fmt, str::FromStr};

use super::{Invalid, quoted};

text_type! {
    /// The name of a region, dc, subnet, network, class or device. It is always safe as one part of a path.
    Name
}

impl Name {
    /// NetBox's limit for a device's name.
    const LONGEST: usize = 64;

    /// The form in which names are compared, since NetBox and some file systems ignore case.
    pub fn folded(&self) -> Self {
        if self.bytes().any(|c| c.is_ascii_uppercase()) { Self(self.to_ascii_lowercase().into()) } else { self.clone() }
    }
}

impl FromStr for Name {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let well_formed = text.starts_with(|c: char| c.is_ascii_alphanumeric())
            && text.bytes().all(|c| c.is_ascii_alphanumeric() || b"-_.".contains(&c));
        if !well_formed {
            return Err(Invalid::not(text, "a valid name")
                .help("use ASCII letters, digits, `-`, `_` and `.`, and start with a letter or digit"));
        }
        if text.len() > Self::LONGEST {
            let (length, longest) = (text.len(), Self::LONGEST);
            return Err(Invalid::new(format!("{} has {length} characters; a name holds {longest}", quoted(text))));
        }
        Ok(Self(text.into()))
    }
}

/// A dc's place in the estate, printed as `region/dc`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DcId {
    pub region: Name,
    pub name: Name,
}

impl DcId {
    /// Where the catalogue's unit lives. No real dc may take it.
    pub fn catalog() -> Self {
        Self { region: Name("global".into()), name: Name("catalog".into()) }
    }

    /// The names that `name` may be short for here: those with the dc's name before or after it.
    pub fn long_forms(&self, name: &Name) -> impl Iterator<Item = Name> + use<> {
        let (dc, name) = (&*self.name, &**name);
        [[dc, "-", name], [name, "-", dc], [name, ".", dc]].map(|parts| Name(parts.concat().into())).into_iter()
    }

    /// `region-dc-name`, for objects whose names every dc shares.
    pub fn qualify(&self, name: &Name) -> String {
        format!("{}-{}-{name}", self.region, self.name)
    }
}

impl fmt::Display for DcId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.region, self.name)
    }
}

impl FromStr for DcId {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let (region, name) = text
            .split_once('/')
            .ok_or_else(|| Invalid::not(text, "a dc").help("write `region/dc`, such as `au/syd1`"))?;
        let dc = Self { region: region.parse()?, name: name.parse()? };
        if text.eq_ignore_ascii_case(&Self::catalog().to_string()) {
            return Err(Invalid::new(format!("{} is where the catalogue is written", quoted(text)))
                .help("give the region or the dc another name"));
        }
        if ["root.hcl", "root.local.hcl"].contains(&region) {
            return Err(Invalid::new(format!("the region `{region}` would take the place of environments/{region}"))
                .help("give the region another name"));
        }
        Ok(dc)
    }
}

/// A subnet as a network names it: `name` in its own dc, or `region/dc/name`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SubnetPath {
    pub dc: Option<DcId>,
    pub name: Name,
}

impl FromStr for SubnetPath {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        match text.rsplit_once('/') {
            None => Ok(Self { dc: None, name: text.parse()? }),
            Some((dc, name)) if dc.contains('/') => Ok(Self { dc: Some(dc.parse()?), name: name.parse()? }),
            Some(_) => Err(Invalid::not(text, "a subnet's name")
                .help("write the name of its file without `.yaml`, or `region/dc/name` for another dc's")),
        }
    }
}
