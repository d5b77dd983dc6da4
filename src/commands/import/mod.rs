//! Writes YAML for what NetBox holds. In an estate it only adds: objects that are missing, and keys that are silent.
//!
//! The estate's own rules judge the result. What breaks one is passed over with that rule as its reason, and the rest
//! is described again without it.

mod addresses;
mod catalog;
mod describer;
mod draft;
mod hosts;
mod names;
mod networks;
mod places;
mod ports;
mod presets;
mod report;
mod stock;
mod subnets;
mod vlans;

use std::collections::BTreeMap;

pub use self::report::Report;
use self::{
    describer::{Describer, Description},
    draft::Draft,
    report::{Part, Reason},
    stock::Stock,
};
use super::{
    compile::Compilation,
    edit::{Attempt, Edit, Refusal},
    survey::Servers,
};
use crate::{
    base::{
        diagnostic::Diagnostic,
        http,
        order::Gather,
        source::Sources,
        value::{DcId, Slug},
    },
    load,
    model::Estate,
};

/// After this many trials, every part of a clash goes, so that a long chain of them costs no trial for each link.
const PATIENT_TRIALS: usize = 6;

pub struct Scope {
    /// Empty for all of NetBox.
    pub sites: Vec<Slug>,
    /// The dc of what has no site.
    pub shared: DcId,
}

/// What the rules have turned down.
type Refused = BTreeMap<Part, Reason>;

pub fn import(estate: &Estate, edit: &mut Edit, mut servers: Servers, scope: &Scope) -> Attempt<Report> {
    let stock = http::block_on(Stock::read(servers.of(&estate.settings, &DcId::catalog())?, &scope.sites))?;
    drop(servers);
    let mut sources = Sources::default();
    let config = load::load(edit.disk(), &mut sources, &mut Vec::new())?;
    let (mut refused, mut trials) = (Refused::new(), 0);
    loop {
        let description = Describer::new(&stock, estate, &config, &sources, scope, &refused).describe()?;
        trials += 1;
        let trial = Edit::new(edit.disk(), &sources);
        let (texts, mut faults) = try_out(&description, trial, trials > PATIENT_TRIALS)?;
        if faults.is_empty() {
            let mut files: BTreeMap<_, _> = texts.into_iter().map(|(path, (_, text))| (path.into(), text)).gather();
            files.extend(presets::factor(&description.drafts, &config));
            files.into_iter().try_for_each(|(path, text)| edit.write(&path, Some(text)))?;
            return Ok(Report::of(description, &stock));
        }
        drop(description);
        faults.retain(|(part, _)| !refused.contains_key(part));
        if faults.is_empty() {
            return Err(Refusal::Because("what NetBox holds could not be made a valid estate".into()));
        }
        refused.extend(faults);
    }
}

/// Each file's draft and new text, by its path.
type Texts<'d> = BTreeMap<&'d str, (&'d Draft<'d>, String)>;

/// Also gives the parts that cannot stay. An error that is none of theirs stops the import.
fn try_out<'d>(description: &'d Description, mut trial: Edit, all: bool) -> Attempt<(Texts<'d>, Vec<(Part, Reason)>)> {
    let (mut texts, mut faults) = (Texts::new(), Vec::new());
    for draft in &description.drafts {
        match draft.text() {
            Ok(text) => {
                trial.write(&draft.path, Some(text.clone()))?;
                texts.insert(&draft.path, (draft, text));
            }
            Err(why) => faults.extend(draft.parts(&why)?.map(|part| (part, Reason::from(why.clone())))),
        }
    }
    if faults.is_empty() {
        faults = match trial.validate() {
            Ok(compilation) => misplaced(description, &compilation),
            Err(Refusal::Invalid(compilation)) => Some(culprits(&compilation, &texts, all))
                .filter(|culprits| !culprits.is_empty())
                .ok_or(Refusal::Invalid(compilation))?,
            Err(refusal) => return Err(refusal),
        };
    }
    Ok((texts, faults))
}

/// For each error, the first of its places that the import wrote; with `all`, each of them.
fn culprits(compilation: &Compilation, texts: &Texts, all: bool) -> Vec<(Part, Reason)> {
    let errors: Vec<_> = compilation.diagnostics.iter().filter(|found| found.is_error()).collect();
    let places = |error: &Diagnostic| [error.span].into_iter().chain(error.related.iter().map(|it| it.0)).collect();
    let mut by_file = BTreeMap::<_, Vec<_>>::new();
    errors
        .iter()
        .flat_map::<Vec<_>, _>(|error| places(error))
        .for_each(|at| by_file.entry(at.file).or_default().push(at));
    let mut parts = BTreeMap::new();
    for (file, spans) in by_file {
        if let Some((draft, text)) = texts.get(&*compilation.sources[file].path) {
            parts.extend(spans.iter().copied().zip(draft.parts_at(text, spans.iter().map(|span| span.bytes().start))));
        }
    }
    let blame = |error: &&Diagnostic| {
        let blamed = places(error).into_iter().filter_map(|span| *parts.get(&span)?);
        blamed.take(if all { usize::MAX } else { 1 }).map(|part| (part, Reason::of(error))).collect::<Vec<_>>()
    };
    errors.iter().flat_map(blame).collect()
}

/// An address that names no VRF takes that of a subnet which holds it, and that may not be NetBox's.
fn misplaced(description: &Description, compilation: &Compilation) -> Vec<(Part, Reason)> {
    let plan = &compilation.model().addresses;
    let is_held = |vrf, address: &ipnet::IpNet| {
        plan.held_in(vrf, address.addr().into()).iter().any(|held| *held.address == *address)
    };
    let strays = description.addresses.iter().filter(|(_, vrf, address)| !is_held(vrf, address));
    strays.map(|(part, ..)| (*part, "written here, it would be in another VRF or have another mask".into())).collect()
}
