//! What NetBox holds for each of an estate's resources. `adopt`, `pin`, `drift` and `pull` all start here.
//!
//! There is no state to say which object is which, so each is found by its natural keys. NetBox is only ever read.

mod allocations;
mod attached;
mod batch;
mod cables;
mod compare;
mod contents;
mod entries;
mod hosts;
mod lookups;
mod matching;
mod others;
pub mod pulled;
pub mod ranges;
mod servers;
mod short_lists;
mod view;
mod vlans;

use std::{collections::BTreeMap, rc::Rc};

pub use self::{
    attached::{Attached, attached_to},
    compare::Difference,
    contents::{Contents, in_full},
    hosts::{HOST_KINDS, folded_names, host_field, is_made_by_us, netbox_names},
    matching::Survey,
    servers::Servers,
    view::{Resource, View},
};
use crate::{Result, hcl::TfAddress, netbox::api::Record};

#[derive(Clone, Debug)]
pub enum Verdict {
    Matched(Rc<Record>),
    Missing,
    /// Its address sits on another's interface. The text says whose.
    Taken(String),
    /// Only a person can say. The text says why.
    Ambiguous(String),
}

impl Verdict {
    pub fn record(&self) -> Option<&Rc<Record>> {
        if let Self::Matched(record) = self { Some(record) } else { None }
    }

    /// Why it cannot be imported, though NetBox has something like it.
    pub fn doubt(&self) -> Option<&str> {
        if let Self::Taken(why) | Self::Ambiguous(why) = self { Some(why) } else { None }
    }
}

/// What NetBox has for each of a unit's resources and lookups.
pub type Verdicts = BTreeMap<TfAddress, Verdict>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// A match is acted on, so none is guessed.
    Import,
    /// The estate is taken to have been applied, so the likeliest object is its own.
    Inspect,
}

/// Surveys each view. `earlier` are views of an earlier version of the estate, which stand in for the state.
pub async fn survey<'v>(
    servers: &mut Servers,
    views: &'v [View<'v>],
    earlier: &'v [View<'v>],
    purpose: Purpose,
) -> Result<Vec<Survey<'v>>> {
    let earlier: BTreeMap<_, _> = earlier.iter().map(|before| (&before.unit, before)).collect();
    let mut by_server = BTreeMap::<_, Vec<_>>::new();
    for view in views {
        let url = servers.url_of(&view.estate.settings, &view.unit)?;
        by_server.entry(url).or_default().push((view, earlier.get(&view.unit).copied()));
    }
    let mut read = BTreeMap::new();
    for (url, units) in by_server {
        let contents = Contents::read(servers.at(&url)?, &units, purpose).await?;
        read.extend(units.iter().map(|(view, _)| &view.unit).zip(contents));
    }
    let mut surveys: Vec<Survey> = Vec::new();
    for view in views {
        let (before, contents) = (earlier.get(&view.unit), Rc::new(read.remove(&view.unit).unwrap_or_default()));
        let catalog = surveys.first().filter(|first| first.view.is_catalog());
        let before = before.map(|before| Survey::of(before, contents.clone(), catalog, None, purpose));
        surveys.push(Survey::of(view, contents, catalog, before, purpose));
    }
    Ok(surveys)
}
