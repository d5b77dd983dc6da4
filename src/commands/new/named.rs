//! New hosts from the names on the command line, each of which may be a range.

use std::str::FromStr;

use super::draft::{Drafted, HostDraft};
use crate::{
    Error,
    base::{
        diagnostic::counted,
        value::{DcId, InterfaceNames, Invalid},
    },
    edit::{Attempt, Edit, EditRefusal, Join, Qualified, names},
    model::Estate,
};

/// What one `--network` stands for: one address for all hosts, or with a range, one for each in turn.
#[derive(Clone, Debug)]
pub struct Joins(Vec<Join>);

impl FromStr for Joins {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let Some((network, addresses)) = text.split_once('=').filter(|(_, addresses)| addresses.contains('[')) else {
            return Ok(Self(vec![text.parse()?]));
        };
        let joins =
            addresses.parse::<InterfaceNames>()?.0.into_iter().map(|address| format!("{network}={address}").parse());
        joins.collect::<Result<_, _>>().map(Self)
    }
}

impl Joins {
    /// For hosts whose order the command line does not give.
    pub fn only(&self) -> Attempt<Join> {
        match &self.0[..] {
            [only] => Ok(only.clone()),
            _ => Err(EditRefusal::Because("a range of addresses needs the hosts' names on the command line".into())),
        }
    }

    /// That of the host at `index`, of `hosts` in all.
    fn nth(&self, index: usize, hosts: usize) -> Attempt<Join> {
        match &self.0[..] {
            [first, _, ..] if self.0.len() != hosts => {
                let (addresses, hosts) = (counted(self.0.len(), "address"), counted(hosts, "host"));
                Err(EditRefusal::Because(format!("`{}` is given {addresses} for {hosts}", first.network)))
            }
            [_, _, ..] => Ok(self.0[index].clone()),
            _ => self.only(),
        }
    }
}

/// Drafts a host for each name that `patterns` stand for.
pub fn add(
    estate: &Estate,
    edit: &mut Edit,
    patterns: &[String],
    flags: &HostDraft,
    networks: &[Joins],
) -> Attempt<Vec<Drafted>> {
    let mut hosts = Vec::new();
    for pattern in patterns {
        hosts.extend(names_in(pattern).map_err(Error::new)?);
    }
    let mut drafted = Vec::new();
    for (index, host) in hosts.iter().enumerate() {
        let named = host.dc.as_ref().map(DcId::to_string).or(flags.dc.clone());
        let dc = names::dc(&estate.dcs, named.as_deref())?;
        let networks = networks.iter().map(|joins| joins.nth(index, hosts.len())).collect::<Attempt<_>>()?;
        drafted.push(HostDraft { networks, ..flags.clone() }.add(edit, dc, &host.name)?);
    }
    Ok(drafted)
}

fn names_in(pattern: &str) -> Result<Vec<Qualified>, Invalid> {
    let (dc, names) = pattern.split_at(pattern.rfind('/').map_or(0, |slash| slash + 1));
    if !names.contains('[') {
        return Ok(vec![pattern.parse()?]);
    }
    let InterfaceNames(names) = names.parse()?;
    if names.iter().any(|name| name.contains('[')) {
        return Err(
            Invalid::not(pattern, "a name or a range of names").help("write a range as `web[01-12]` or `web[1,5]`")
        );
    }
    names.iter().map(|name| format!("{dc}{name}").parse()).collect()
}
