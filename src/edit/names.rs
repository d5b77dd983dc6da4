//! From a name on the command line to the object that it means.

use std::{fmt, str::FromStr};

use super::Attempt;
use crate::{
    base::value::{DcId, Invalid, Name, nearest},
    model::{HasOrigin, position},
};

/// `name`, or `region/dc/name`.
#[derive(Clone, Debug)]
pub struct Qualified {
    pub dc: Option<DcId>,
    pub name: Name,
}

impl Qualified {
    /// The one object of this name. `kind` is what to call it.
    pub fn find<'o, T: HasOrigin>(&self, objects: &'o [T], kind: &str) -> Attempt<&'o T> {
        Ok(self.pick(objects, kind)?)
    }

    /// The same, for a command that edits nothing.
    pub fn pick<'o, T: HasOrigin>(&self, objects: &'o [T], kind: &str) -> Result<&'o T, Invalid> {
        let nearby = || objects.iter().filter(|it| self.dc.as_ref().is_none_or(|dc| it.origin().dc == *dc));
        let named: Vec<_> = nearby().filter(|it| it.origin().name == self.name).collect();
        Err(Invalid::new(match named[..] {
            [only] => return Ok(only),
            [] => match nearest(&self.name, nearby().map(|it| &*it.origin().name)) {
                Some(meant) => format!("there is no {kind} `{self}`; did you mean `{meant}`?"),
                None => format!("there is no {kind} `{self}`"),
            },
            _ => {
                let choices: Vec<_> = named.iter().map(|it| format!("`{}/{}`", it.origin().dc, self.name)).collect();
                format!("several dcs have a {kind} `{self}`; write {}", choices.join(" or "))
            }
        }))
    }

    /// A bare name as that of `dc`'s object, if `dc` has one.
    pub fn or_in<T: HasOrigin>(self, dc: Option<&DcId>, objects: &[T]) -> Self {
        match dc {
            Some(dc) if self.dc.is_none() && position(objects, dc, &self.name).is_some() => {
                Self { dc: Some(dc.clone()), ..self }
            }
            _ => self,
        }
    }
}

impl FromStr for Qualified {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let (dc, name) = text.rsplit_once('/').map_or((None, text), |(dc, name)| (Some(dc), name));
        if [".yaml", ".yml"].iter().any(|extension| name.ends_with(extension)) {
            return Err(Invalid::not(text, "a name").help("write `name` or `region/dc/name`, without the extension"));
        }
        Ok(Self { dc: dc.map(str::parse).transpose()?, name: name.parse()? })
    }
}

impl fmt::Display for Qualified {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.dc.iter().try_for_each(|dc| write!(f, "{dc}/"))?;
        write!(f, "{}", self.name)
    }
}

/// The dc that `named` means, as `region/dc` or by its own name; with no name, the only one.
///
/// It must exist, so that a slip does not start a new one.
pub fn dc<'d>(dcs: &'d [DcId], named: Option<&str>) -> Result<&'d DcId, Invalid> {
    let is_meant = |dc: &&DcId| {
        named.is_none_or(|named| named.eq_ignore_ascii_case(&dc.name) || named.eq_ignore_ascii_case(&dc.to_string()))
    };
    let all = dcs.iter().map(DcId::to_string).collect::<Vec<_>>().join(", ");
    match (&dcs.iter().filter(is_meant).collect::<Vec<_>>()[..], named) {
        ([only], _) => Ok(only),
        _ if dcs.is_empty() => Err(Invalid::new("the estate has no dc yet").help("add a subnet's file to start one")),
        (_, Some(named)) => Err(Invalid::not(named, "the name of one dc").help(format!("the estate has {all}"))),
        (_, None) => Err(Invalid::new("the estate has several dcs").help(format!("name one with `--dc`: {all}"))),
    }
}
