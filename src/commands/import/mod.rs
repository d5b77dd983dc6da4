//! Writes YAML for what NetBox holds. In an estate it only adds: objects that are missing, and keys that are silent.
//!
//! The estate's own rules judge the result. What breaks one is passed over with that rule as its reason, and the rest
//! is described again without it.

mod addresses;
mod catalog;
mod describer;
mod draft;
mod hosts;
mod models;
mod names;
mod networks;
mod occupied;
mod places;
mod ports;
mod presets;
mod report;
mod stock;
mod subnets;
mod trial;
mod vlans;

use std::collections::BTreeMap;

pub use self::report::Report;
use self::{
    describer::Describer,
    stock::Stock,
    trial::{Refused, Trial},
};
use crate::{
    base::{
        source::Sources,
        value::{DcId, Slug},
    },
    edit::{Attempt, Edit, Refusal},
    load,
    model::Estate,
    survey::Servers,
};

/// After this many trials, every part of a clash goes, so that a long chain of them costs no trial for each link.
const PATIENT_TRIALS: usize = 8;

pub struct Scope {
    /// Empty for all of NetBox.
    pub sites: Vec<Slug>,
    /// The dc of what has no site.
    pub shared: DcId,
}

pub fn import(estate: &Estate, edit: &mut Edit, mut servers: Servers, scope: &Scope) -> Attempt<Report> {
    let stock = edit.wait_for(Stock::read(servers.of(&estate.settings, &DcId::catalog())?, &scope.sites))?;
    drop(servers);
    let mut sources = Sources::default();
    let config = load::load(edit.disk(), &mut sources, &mut Vec::new())?;
    let (mut refused, mut trials) = (Refused::default(), 0);
    loop {
        let description = Describer::new(&stock, estate, &config, &sources, scope, refused.reasons()).describe()?;
        trials += 1;
        match trial::run(&description, Edit::new(edit.disk(), &sources), trials > PATIENT_TRIALS)? {
            Trial::Failed(faults) => {
                if !refused.add(faults) {
                    return Err(Refusal::Because("what NetBox holds could not be made a valid estate".into()));
                }
            }
            Trial::Passed(..) if trials < PATIENT_TRIALS && refused.retry(&description.passed_over) => {}
            Trial::Passed(texts, imported) => {
                let mut files: BTreeMap<_, _> =
                    texts.into_iter().map(|(path, (_, text))| (path.into(), text)).collect();
                files.extend(presets::factor(&description.drafts, &config));
                files.extend(occupied::records(&description, &stock, &imported, edit)?);
                files.into_iter().try_for_each(|(path, text)| edit.write(&path, Some(text)))?;
                return Ok(Report::of(description, &stock));
            }
        }
    }
}
