//! pdbmux to reality files. A run is planned whole before anything is written, so a bad answer changes nothing.

mod facts;
mod filter;
mod known;
mod pdbmux;
mod reality;
mod select;
mod summary;

use std::collections::BTreeMap;

pub use self::{
    filter::reality,
    known::Known,
    pdbmux::Pdbmux,
    reality::Reality,
    select::Pattern,
    summary::{HostOutcome, RealityUpdate, Skip, summary},
};
use self::{known::RealityPlace, select::Choice};
use crate::{
    Result,
    base::{tree::Tree, value::DcId},
    load::rules::limit_exceeded::FILE_BYTES,
};

/// What to backfill.
pub struct Backfill<'r> {
    pub tree: &'r dyn Tree,
    pub known: &'r Known,
    /// With none, every host that has files.
    pub hosts: &'r [Pattern],
    pub site: Option<&'r DcId>,
}

/// Works out each host's reality file. It writes nothing. `progress` is told how many hosts are read, and of how many.
pub async fn plan(run: &Backfill<'_>, pdbmux: &Pdbmux, progress: impl Fn(usize, usize)) -> Result<Vec<HostOutcome>> {
    let nodes = pdbmux.nodes().await?;
    let (mut outcomes, mut placed) = (Vec::new(), Vec::new());
    for Choice { label, required, found } in select::select(run, &nodes) {
        match found.and_then(|(host, node)| Ok((&*node.certname, run.known.place(&host, run.site)?))) {
            Ok((certname, place)) => placed.push((certname, place, label, required)),
            Err(skip) => outcomes.push(HostOutcome { label, required, result: Err(skip) }),
        }
    }

    let certnames: Vec<&str> = placed.iter().map(|(certname, ..)| *certname).collect();
    let (mut found, mut read) = (BTreeMap::new(), 0);
    progress(read, certnames.len());
    let keep = |certname: &str, facts: Option<serde_json::Value>| {
        found.extend(facts.map(|facts| (certname.to_owned(), reality(certname, &facts))));
        read += 1;
        progress(read, certnames.len());
    };
    pdbmux.facts(&certnames, keep).await?;

    for (certname, place, label, required) in placed {
        let result = match found.remove(certname) {
            None => Err(Skip::NoFacts),
            Some(None) => Err(Skip::NoNetworking),
            Some(Some(reality)) => update(run.tree, place, reality)?.ok_or(Skip::TooLarge),
        };
        outcomes.push(HostOutcome { label, required, result });
    }
    outcomes.sort_by(|a, b| a.label.cmp(&b.label));
    Ok(outcomes)
}

/// `None` if the loader would refuse the file for its size: reality must never fail a render.
fn update(tree: &dyn Tree, place: RealityPlace, mut reality: Reality) -> Result<Option<RealityUpdate>> {
    if let Some(earlier) = place.memory_bytes {
        reality.settle_memory(earlier);
    }
    let after = reality.to_yaml()?;
    // A checkout with CRLF line endings is no change of hardware.
    let before =
        tree.read(&place.path, FILE_BYTES + 1)?.map(|bytes| String::from_utf8_lossy(&bytes).replace("\r\n", "\n"));
    let replaced_certname = place.certname.filter(|certname| *certname != reality.certname);
    Ok((after.len() <= FILE_BYTES).then_some(RealityUpdate { path: place.path, before, after, replaced_certname }))
}
