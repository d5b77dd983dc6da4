//! What NetBox holds for each of an estate's resources. `adopt`, `pin`, `drift` and `pull` all start here.
//!
//! There is no state to say which object is which, so each is found by its natural keys. NetBox is only ever read.
//! A unit's blocks are its `view`. `contents` reads the part of NetBox that bears on them, `matching` pairs blocks
//! with objects, and `compare` tells how the two of a pair differ.
#![warn(clippy::disallowed_methods)]

mod attached;
mod built_in;
pub mod compare;
mod contents;
mod hosts;
mod matches;
mod matching;
pub mod owners;
pub mod ownership;
pub mod prefixes;
pub mod prelude;
pub mod pulled;
pub mod ranges;
pub mod released;
pub mod renames;
mod servers;
mod view;
pub mod vlans;
pub mod wording;

use std::{collections::BTreeMap, rc::Rc};

pub use self::{
    attached::{Attached, attached_to},
    built_in::built_in_ports,
    contents::with_every_field,
    hosts::{HOST_KINDS, HostNames, host_field, host_identity, interface_of, netbox_names, record_identity},
    matches::Match,
    servers::Servers,
    view::{Declaration, View},
};
use self::{contents::Contents, matches::Matches};
use crate::{
    Result,
    hcl::TfAddress,
    netbox::{Kind, api::Record},
};

/// One of NetBox's objects: its list under `/api/`, and its ID.
pub type RecordKey = (&'static str, u64);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// A match is acted on, so none is guessed.
    Import,
    /// The estate is taken to have been applied, so the likeliest object is its own.
    Inspect,
}

/// One unit, compared with NetBox.
pub struct Survey<'v> {
    pub view: &'v View<'v>,
    pub contents: Rc<Contents>,
    pub matches: Matches<'v>,
    /// The same unit in an earlier version of the estate, which stands in for Terraform's state.
    pub earlier: Option<Box<Survey<'v>>>,
    purpose: Purpose,
}

/// Surveys each view. `earlier` are views of an earlier version of the estate.
pub async fn survey<'v>(
    servers: &mut Servers,
    views: &'v [View<'v>],
    earlier: &'v [View<'v>],
    purpose: Purpose,
) -> Result<Vec<Survey<'v>>> {
    let earlier: BTreeMap<_, _> = earlier.iter().map(|view| (&view.unit, view)).collect();
    let mut by_server = BTreeMap::<_, Vec<Vec<_>>>::new();
    for view in views {
        let url = servers.url_of(&view.estate.settings, &view.unit)?;
        by_server.entry(url).or_default().push([view].into_iter().chain(earlier.get(&view.unit).copied()).collect());
    }
    let mut by_unit = BTreeMap::new();
    for (url, units) in by_server {
        let contents = Contents::read(servers.at(&url)?, &units, purpose).await?;
        by_unit.extend(units.iter().map(|views| &views[0].unit).zip(contents));
    }
    let mut surveys: Vec<Survey> = Vec::new();
    for view in views {
        let catalog = match surveys.first() {
            Some(first) if first.view.is_catalog() => Some(first),
            _ => None,
        };
        let contents = Rc::new(by_unit.remove(&view.unit).unwrap_or_default());
        let new = |view, earlier| {
            let mut survey = Survey { view, contents: contents.clone(), matches: Matches::new(view), earlier, purpose };
            matching::match_all(&mut survey, catalog);
            survey
        };
        let earlier = earlier.get(&view.unit).map(|view| Box::new(new(view, None)));
        surveys.push(new(view, earlier));
    }
    Ok(surveys)
}

impl Survey<'_> {
    /// The objects of a kind that were read for this unit.
    pub fn records(&self, kind: &Kind) -> &[Rc<Record>] {
        self.contents.lists.of(kind)
    }

    /// The earlier survey, and its version of a resource, whatever that was labelled then.
    pub fn earlier_version(&self, at: &TfAddress) -> Option<(&Survey<'_>, &Declaration<'_>)> {
        let earlier = self.earlier.as_deref()?;
        Some((earlier, self.view.moves.history(at).find_map(|at| earlier.view.declarations.get(at))?))
    }

    /// The object that a resource was in the earlier estate.
    fn earlier_record(&self, at: &TfAddress) -> Option<&Rc<Record>> {
        let (earlier, resource) = self.earlier_version(at)?;
        earlier.matches.record(&resource.at)
    }

    /// Whether there is an earlier estate, and it lacks this resource.
    pub fn is_new(&self, at: &TfAddress) -> bool {
        self.earlier.is_some() && self.earlier_version(at).is_none()
    }
}
