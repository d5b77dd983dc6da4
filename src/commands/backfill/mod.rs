//! Facts, from pdbmux or a folder, to reality files. A run is planned whole before anything is written, so a bad answer changes nothing.

mod facts;
mod filter;
mod folder;
mod known;
mod pdbmux;
mod reality;
mod select;
mod summary;

use std::collections::BTreeMap;

pub use self::{
    filter::reality,
    folder::FactFiles,
    known::Known,
    pdbmux::Pdbmux,
    reality::Reality,
    select::Pattern,
    summary::{HostOutcome, RealityUpdate, Skip, summary},
};
use self::{known::RealityPlace, pdbmux::PuppetNode, select::Choice};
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
    let hosts = placed(run, &nodes);

    let certnames: Vec<&str> = hosts.iter().filter_map(|host| Some(host.found.as_ref().ok()?.0)).collect();
    let (mut found, mut read) = (BTreeMap::new(), 0);
    progress(read, certnames.len());
    let keep = |certname: &str, facts: Option<serde_json::Value>| {
        found.extend(facts.map(|facts| (certname.to_owned(), reality(certname, &facts))));
        read += 1;
        progress(read, certnames.len());
    };
    pdbmux.facts(&certnames, keep).await?;

    outcomes(run, hosts, |certname, _| found.remove(certname).ok_or(Skip::NoFacts)?.ok_or(Skip::NoNetworking))
}

/// The same from files. They may hold only some facts, so a host is skipped if its file would lose a whole part.
pub fn plan_from(run: &Backfill<'_>, files: &FactFiles) -> Result<Vec<HostOutcome>> {
    let nodes = files.nodes();
    let mut hosts = placed(run, &nodes);
    for host in &mut hosts {
        if matches!(host.found, Err(Skip::Unknown)) {
            host.found = Err(Skip::NoFile);
        }
    }
    outcomes(run, hosts, |name, place| {
        let reality = files.reality(name)?;
        let mut lost = place.parts.clone();
        lost.retain(|&part| !reality.has(part));
        if lost.is_empty() { Ok(reality) } else { Err(Skip::Partial(lost)) }
    })
}

/// How many hosts have facts in `files`, but no file in the estate. A run that names no hosts passes them over.
pub fn newcomers(known: &Known, files: &FactFiles) -> usize {
    let is_new = |node: &&PuppetNode| files.reality(&node.certname).is_ok() && select::is_new(node, known);
    files.nodes().iter().filter(is_new).count()
}

/// A host of the run, with its certname and the place of its file.
struct Placed<'n> {
    label: String,
    required: bool,
    found: Result<(&'n str, RealityPlace), Skip>,
}

/// Sorted by label.
fn placed<'n>(run: &Backfill<'_>, nodes: &'n [PuppetNode]) -> Vec<Placed<'n>> {
    let mut hosts = Vec::new();
    for Choice { label, required, found } in select::select(run, nodes) {
        let found = found.and_then(|(host, node)| Ok((&*node.certname, run.known.place(&host, run.site)?)));
        hosts.push(Placed { label, required, found });
    }
    hosts
}

fn outcomes(
    run: &Backfill<'_>,
    hosts: Vec<Placed>,
    mut reality_of: impl FnMut(&str, &RealityPlace) -> Result<Reality, Skip>,
) -> Result<Vec<HostOutcome>> {
    let mut outcomes = Vec::new();
    for Placed { label, required, found } in hosts {
        let result = match found.and_then(|(certname, place)| Ok((reality_of(certname, &place)?, place))) {
            Ok((reality, place)) => update(run.tree, place, reality)?.ok_or(Skip::TooLarge),
            Err(skip) => Err(skip),
        };
        outcomes.push(HostOutcome { label, required, result });
    }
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
