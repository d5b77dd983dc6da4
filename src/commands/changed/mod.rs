//! What Terraform has to plan for a change, given that the base has been applied.
//!
//! It compares the output, not the YAML: the base may have been rendered by another release, and people add files.

mod files;
mod reach;
mod save;
mod trim;

use serde::Serialize;

pub use self::save::save;
use self::{
    files::{Change, Files, UnitFiles},
    reach::Module,
};
use crate::{Result, base::tree::Tree};

/// A unit that has to be planned.
#[derive(Debug, Serialize)]
pub struct UnitScope {
    pub unit: String,
    /// Why all of it has to be planned, if it has.
    pub whole: Option<String>,
    /// Sorted.
    pub targets: Vec<String>,
    /// The module to plan the targets in, by file name, where that is not the unit's own.
    #[serde(skip)]
    module: Option<Files>,
}

/// In the order to apply them in.
pub fn scopes(base: &dyn Tree, now: &dyn Tree) -> Result<Vec<UnitScope>> {
    let mut scopes = Vec::new();
    for unit in files::units(base, now)? {
        let whole = |why| UnitScope { unit: unit.name.clone(), whole: Some(why), targets: Vec::new(), module: None };
        scopes.extend(targeted(&unit).unwrap_or_else(|why| Some(whole(why))));
    }
    Ok(scopes)
}

/// `None` if there is nothing to plan, and an error with the reason if targets might miss something.
fn targeted(unit: &UnitFiles) -> Result<Option<UnitScope>, String> {
    /// Terraform compares each target with each resource, and they all stand on one command line.
    const MOST_TARGETS: usize = 1000;

    let Some(Change { old, new, unread }) = unit.change()? else { return Ok(None) };
    let module = Module::parse(&old, &new)?;
    let mut touched = module.touched()?;
    for (path, text) in unread {
        if let Some(address) = touched.iter().find(|address| files::mentions(&text, address)) {
            return Err(format!("{path} names {address}"));
        }
    }
    let edited = trim::module(&module, &mut touched)?;
    let targets = module.targets(&touched)?;
    if targets.len() > MOST_TARGETS {
        return Err(format!("more than {MOST_TARGETS} of its resources change"));
    }
    let module = (!edited.is_empty()).then(|| unit.module_with(edited));
    Ok((!targets.is_empty()).then(|| UnitScope { unit: unit.name.clone(), whole: None, targets, module }))
}
