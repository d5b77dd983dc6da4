//! Reading what an apply did from Terragrunt's log.

use std::collections::BTreeSet;

use crate::Run;

/// A successful apply.
#[derive(Debug)]
pub struct Applied {
    /// What its plan destroyed or replaced.
    pub destroyed: BTreeSet<Resource>,
    pub log: String,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Resource {
    /// `au/syd1` or `global/catalog`.
    pub unit: String,
    /// Such as `netbox_device.web1`.
    pub address: String,
}

impl Applied {
    pub(crate) fn new(run: &Run) -> Self {
        let log = run.output();
        Self { destroyed: log.lines().filter_map(destroyed).collect(), log }
    }

    /// The addresses in [`Self::destroyed`], without their units.
    pub fn destroyed_addresses(&self) -> Vec<&str> {
        self.destroyed.iter().map(|resource| resource.address.as_str()).collect()
    }
}

/// From `12:00:00.000 STDOUT [au/syd1] tofu:   # netbox_device.web1 will be destroyed`.
fn destroyed(line: &str) -> Option<Resource> {
    let (prefix, message) = line.split_once("  # ")?;
    let (address, fate) = message.split_once(' ')?;
    let (_, unit) = prefix.split_once(']')?.0.split_once('[')?;
    let is_destroyed =
        ["will be destroyed", "must be replaced", "will be replaced"].iter().any(|end| fate.contains(end));
    is_destroyed.then(|| Resource { unit: unit.to_owned(), address: address.to_owned() })
}

/// Each line of a plan that shows a change, whether to a resource, an attribute or an output. Sorted.
pub(crate) fn actions(plan: &Run) -> Vec<String> {
    let log = plan.output();
    let shown = log.lines().filter_map(|line| Some(line.split_once(" tofu: ").or(line.split_once(" terraform: "))?.1));
    let is_change = |line: &&str| line.starts_with(' ') && line.trim_start().starts_with(['#', '+', '-', '~', '<']);
    let mut lines: Vec<_> =
        shown.filter(is_change).map(|line| Vec::from_iter(line.split_whitespace()).join(" ")).collect();
    // `init` lists providers in the same way.
    lines.retain(|line| !(line.starts_with("- ") && (line.ends_with("/netbox") || line.ends_with("/kea"))));
    lines.sort_unstable();
    lines
}
