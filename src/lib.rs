//! Compiles subnets, networks and machines described in YAML into plain HCL for NetBox and Kea.
//!
//! ```
//! let mut estate = infragen::Memory::default();
//! estate.0.insert("config/au/syd1/subnets/lab.yaml".into(), b"prefix: 198.18.15.0/24".to_vec());
//!
//! let rendered = infragen::render(&estate)?;
//! assert!(rendered.findings.is_empty());
//! assert!(rendered.files["generated/au/syd1/subnet.lab.tf"].contains(r#"resource "netbox_prefix" "lab""#));
//! # Ok::<(), infragen::Error>(())
//! ```

#![warn(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod base;
mod checks;
pub mod cli;
mod commands;
mod compile;
mod edit;
mod editor;
mod free;
mod git;
mod guard;
mod hcl;
mod house;
mod kea;
mod kinds;
mod load;
mod lower;
mod model;
mod netbox;
mod output;
mod picture;
mod plan;
mod resolve;
mod survey;
mod targets;

use std::collections::BTreeMap;

pub use self::base::{
    diagnostic::{Finding, Location, Related, Severity},
    error::{Error, Result},
    tree::{Disk, Entry, Memory, Tree},
};

/// What this crate's own tests reach for. It is no part of the API, and may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::{
        base::{
            http::{Client, block_on},
            source::Sources,
        },
        commands::{
            backfill::{Reality, reality},
            diff::{Compared, Diff, Hazard, compare, human, markdown},
        },
        kinds::{Blank, Holds, SPECS},
        load::load,
    };
}

/// What an estate compiles to.
#[derive(Debug)]
#[non_exhaustive]
pub struct Rendered {
    /// Every error and warning, in reading order.
    pub findings: Vec<Finding>,
    /// Each output file's text, by its path from the estate's root. Empty if any finding is an error.
    pub files: BTreeMap<String, String>,
}

/// Validates an estate and gives the files that `infragen render` would leave. It writes nothing.
///
/// # Errors
///
/// When a file or folder cannot be read. Mistakes in the estate are [`Rendered::findings`].
pub fn render(estate: &dyn Tree) -> Result<Rendered> {
    let compilation = compile::compile_with(estate, compile::HouseRules::Enforced)?;
    let mut files = BTreeMap::new();
    if let Some(estate) = &compilation.estate {
        let lock = model::lock::Lock::extended(estate);
        files.extend(output::files(estate, &lock, |file| (file.path, file.text))?);
    }
    Ok(Rendered { findings: compilation.findings(), files })
}
