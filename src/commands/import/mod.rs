//! Writes YAML for what NetBox holds. In an estate it only adds: objects that are missing, and keys that are silent.
//!
//! One [`pass`] drafts the files, and then a [`trial`] has the estate's own rules judge them. What breaks a rule is
//! passed over with that rule as its reason, and the next pass drafts the rest without it.

#![warn(clippy::disallowed_methods)]

mod addresses;
mod cables;
mod catalog;
mod connectors;
mod context;
mod contexts;
mod draft;
mod fetched;
mod homes;
mod hosts;
mod instances;
mod ledger;
mod models;
mod names;
mod networks;
mod occupied;
mod pass;
mod ports;
mod prelude;
mod presets;
mod report;
mod routers;
mod scope;
mod services;
mod stacks;
mod subnets;
mod trial;
mod vlans;
mod vrfs;

use self::{
    addresses::Addresses,
    cables::Cables,
    hosts::HostDrafts,
    pass::{Drafted, Pass},
    ports::Ports,
    scope::Scope,
    subnets::Subnets,
    trial::{Refused, Trial},
    vlans::VlanHomes,
};
pub use self::{fetched::Fetched, report::ImportReport};
use crate::{
    base::{source::Sources, value::DcId},
    edit::{Attempt, Edit, EditRefusal},
    load,
};

/// Of objects that clash, a trial refuses only the first. After this many trials it refuses them all, or a long chain of
/// clashes would take a trial for each link.
const PATIENT_TRIALS: usize = 8;

pub struct Selection {
    /// The objects to import alone; empty for all that was fetched.
    pub names: Vec<String>,
    /// The dc of what has no site.
    pub shared: DcId,
}

/// It starts from the estate as `edit` leaves it so far.
pub fn import(edit: &mut Edit, fetched: &Fetched, selection: &Selection) -> Attempt<ImportReport> {
    let mut estate = edit.estate()?;
    let scope = Scope::of(fetched, &estate, &selection.names)?;
    if scope.take_back(edit)? {
        estate = edit.estate()?;
    }
    let mut sources = Sources::default();
    let config = load::load(&edit.tree(), &mut sources, &mut Vec::new())?;
    let (mut refused, mut trials) = (Refused::default(), 0);
    loop {
        let drafted =
            draft(Pass::new(fetched, &estate, (&config, &sources), (&scope, &selection.shared), refused.reasons()));
        trials += 1;
        match trial::run(&drafted, edit.trial(), trials > PATIENT_TRIALS)? {
            Trial::Failed(faults) => {
                if !refused.add(faults) {
                    return Err(EditRefusal::Because("what NetBox holds could not be made a valid estate".into()));
                }
            }
            Trial::Passed(..) if trials < PATIENT_TRIALS && refused.retry(&drafted.passed_over) => {}
            Trial::Passed(texts, imported) => {
                let texts = texts.into_iter().map(|(path, (_, text))| (path.into(), text));
                for (path, text) in texts.chain(presets::factor(&drafted.files, &config)) {
                    edit.write(&path, Some(text))?;
                }
                occupied::record(&drafted, fetched, imported.model(), edit)?;
                return Ok(ImportReport::of(drafted, fetched, &scope));
            }
        }
    }
}

/// Each kind is drafted after those that it refers to.
fn draft(mut pass: Pass) -> Drafted {
    vrfs::draft(&mut pass);
    instances::draft(&mut pass);
    let mut vlans = VlanHomes::of(&pass);
    let mut subnets = Subnets::draft(&mut pass, &mut vlans);
    vlans.draft_those_without_prefix(&mut pass);
    let mut hosts = HostDrafts::draft(&mut pass);
    stacks::draft_members(&mut pass, &hosts);
    services::draft(&mut pass, &mut hosts);
    let mut ports = Ports::of(&mut pass, &hosts);
    let cables = Cables::of(&mut pass, &hosts, &mut ports);
    let gateways = routers::draft(&mut pass, &mut subnets, &hosts, &mut ports);
    let mut addresses = Addresses::of(&mut pass, &subnets, &hosts, &mut ports, &gateways);
    for (at, host) in hosts.all.iter_mut().enumerate() {
        ports.draft(&mut pass, &vlans, &cables, at, host);
        connectors::draft(&mut pass, &ports, &cables, at, host);
        addresses.draft(&mut pass, &mut subnets, at, host);
    }
    contexts::draft(&mut pass);
    pass.out.files.extend(subnets.all.into_iter().filter_map(|subnet| subnet.draft));
    pass.out.files.extend(hosts.all.into_iter().map(|host| host.draft));
    pass.finish()
}
