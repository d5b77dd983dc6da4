//! Which units Terraform has to plan for a change, given that the base has been applied.
//!
//! It compares the output, not the YAML: the base may have been rendered by another release, and people add files.

mod files;

use std::{fs, path::Path};

use serde::Serialize;

use crate::{Error, Result, base::tree::Tree};

/// A unit that has to be planned. Its fields are the JSON format.
#[derive(Debug, Serialize)]
pub struct ChangedUnit {
    pub unit: String,
    #[serde(rename = "whole")]
    pub why: String,
}

/// In the order to apply them in.
pub fn units(base: &dyn Tree, now: &dyn Tree) -> Result<Vec<ChangedUnit>> {
    let changed = |files: files::UnitFiles| Some(ChangedUnit { why: files.reason_to_plan()?, unit: files.name });
    Ok(files::units(base, now)?.into_iter().filter_map(changed).collect())
}

/// Writes the list `units`, from which `make` learns what to run, and makes a folder for each one's plan.
pub fn save(units: &[ChangedUnit], folder: &Path) -> Result<()> {
    if let Some(used) = units.iter().map(|changed| folder.join(&changed.unit)).find(|own| own.exists()) {
        return Err(Error::new(format!("{} is there already; name an empty folder", used.display())));
    }
    for own in units.iter().map(|changed| folder.join(&changed.unit)).chain([folder.into()]) {
        fs::create_dir_all(&own).map_err(Error::io("create", own.display()))?;
    }
    let (list, text) =
        (folder.join("units"), String::from_iter(units.iter().map(|changed| format!("{}\n", changed.unit))));
    fs::write(&list, text).map_err(Error::io("write", list.display()))
}
