//! Ties resources to the objects that NetBox already holds. NetBox is only ever read.

mod imports;
mod matching;
pub mod pin;
mod servers;

use std::collections::BTreeMap;

use rayon::prelude::*;

use self::{imports::Imports, matching::Matcher};
pub use self::{matching::Verdict, servers::Servers};
use crate::{
    Result,
    base::{http, value::DcId},
    commands::edit::{Attempt, Edit},
    hcl::{Block, Mode, TfAddress},
    lower::{self, names},
    model::{Assignment, Estate, in_dc, lock::Lock},
    netbox::{self, KINDS, SITE},
};

/// What NetBox has for each of a unit's resources.
pub type Verdicts = BTreeMap<TfAddress, Verdict>;

/// Looks for every resource of every unit, and adds the imports of those that are found.
pub fn adopt(estate: &Estate, edit: &mut Edit, mut servers: Servers) -> Attempt<BTreeMap<DcId, Verdicts>> {
    let mut units = http::block_on(look_for_all(estate, &mut servers))?;
    edit.notes.extend(servers.notes);
    for (unit, verdicts) in &mut units {
        for (lookup, verdict) in verdicts.iter().filter(|(at, _)| at.mode != Mode::Resource) {
            if SITE.is(lookup) && verdict.object().is_none() {
                edit.notes.push(format!("NetBox has no site for {lookup}, which {unit} needs before it can apply."));
            }
        }
        verdicts.retain(|at, _| at.mode == Mode::Resource);
        note_new_allocations(estate, edit, unit, verdicts);
        let imported = verdicts.iter().filter_map(|(at, verdict)| Some((at.clone(), verdict.object()?.id))).collect();
        add(edit, unit, &Imports { imported, ..Imports::default() })?;
    }
    units.retain(|_, verdicts| !verdicts.is_empty());
    Ok(units)
}

/// An address that sits on no interface cannot be traced to its host, which the apply would then re-address.
fn note_new_allocations(estate: &Estate, edit: &mut Edit, unit: &DcId, verdicts: &Verdicts) {
    let is_matched = |at| matches!(verdicts.get(&at), Some(Verdict::Matched(_)));
    for host in in_dc(&estate.hosts, unit).iter().filter(|host| is_matched(names::host(host))) {
        for own in host.attachments.iter().filter(|own| *own.address == Assignment::NextAvailable) {
            if matches!(verdicts.get(&names::attachment(estate, host, own)), Some(Verdict::Missing)) {
                let (host, network) = (&host.origin.name, &estate[own.network].origin.name);
                edit.notes.push(format!(
                    "{host} is in NetBox with no address on {network}, so the apply allocates one. \
                     If it has one already, write that in its file and adopt again."
                ));
            }
        }
    }
}

async fn look_for_all(estate: &Estate, servers: &mut Servers) -> Result<BTreeMap<DcId, Verdicts>> {
    let mut units = BTreeMap::new();
    for (unit, blocks) in blocks_by_unit(estate) {
        if blocks.iter().filter_map(Block::address).any(|at| netbox::is_of_provider(at.kind)) {
            let netbox = servers.of(&estate.settings, &unit)?;
            let mut matcher = Matcher::new(estate, &unit, &blocks);
            for kind in KINDS {
                matcher.match_kind(netbox, kind).await?;
            }
            matcher.match_allocations(netbox).await?;
            units.insert(unit, matcher.verdicts);
        }
    }
    Ok(units)
}

fn blocks_by_unit(estate: &Estate) -> BTreeMap<DcId, Vec<Block>> {
    let mut units: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for file in lower::files(estate, &Lock::extended(estate)).collect::<Vec<_>>() {
        units.entry(file.unit).or_default().extend(file.blocks);
    }
    units
}

fn add(edit: &mut Edit, unit: &DcId, imports: &Imports) -> Attempt {
    match imports.merged(edit.disk(), unit)? {
        Some(text) => edit.write(&crate::output::imports::path(unit), Some(text)),
        None => Ok(()),
    }
}
