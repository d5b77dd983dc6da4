//! `config/accepted.yaml`: the dangers that the gate is to let through.

use std::collections::BTreeSet;

use super::*;

/// It covers one kind of danger, about one subject, in one unit.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
pub struct Acceptance {
    pub unit: String,
    pub danger: &'static str,
    pub subject: String,
}

impl Acceptance {
    pub fn new(unit: &DcId, danger: Acceptable, subject: impl Into<String>) -> Self {
        Self { unit: unit.to_string(), danger: danger.as_str(), subject: subject.into() }
    }

    /// Lets the addresses that host numbers give follow a subnet to the prefix that it has now.
    pub fn of_host_numbers(subnet: &Subnet) -> Self {
        let subject = format!("host numbers of {} to {}", subnet.origin.name, *subnet.prefix);
        Self::new(&subnet.origin.dc, Acceptable::Renumbered, subject)
    }

    /// Lets a host's allocation on one network move into the prefix that the network has now.
    pub fn of_renumbering(model: &Model, host: &Host, attachment: &Attachment) -> Self {
        let (network, prefix) = (&model[attachment.network].origin.name, *model.subnet_of(attachment).prefix);
        Self::new(&host.origin.dc, Acceptable::Renumbered, format!("{} on {network} to {prefix}", host.origin.name))
    }
}

pub type Accepted = BTreeSet<Acceptance>;
