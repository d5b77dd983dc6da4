//! An estate's own templates, rendered into its dcs' modules. `docs/targets.md` is their manual.
//!
//! A template goes through `engine` (minijinja, which leaves each value marked), `escape` (values to HCL, by where
//! they stand), `declared` (parsed, and its names listed) and `layout`.

pub mod context;
mod declared;
mod engine;
mod escape;
pub mod filters;
mod growth;
mod layout;
mod library;
mod marks;
mod module;
pub mod rules;
mod scan;

pub use self::library::Library;
use rayon::prelude::*;

use crate::{
    base::{diagnostic::Diagnostic, value::Invalid},
    lower::{self, Unit},
    model::{Estate, Module, Modules, Pin, lock::Lock},
};

/// A mistake at a byte of some text, which the caller traces back to a template.
#[derive(Debug)]
struct Fault {
    at: usize,
    why: Invalid,
}

/// Renders every target that a dc turns on.
pub fn render(library: &Library, estate: &Estate, found: &mut Vec<Diagnostic>) -> Modules {
    let dcs: Vec<_> = estate.settings.dcs.iter().filter(|(_, own)| !own.targets.is_empty()).map(|(dc, _)| dc).collect();
    if dcs.is_empty() {
        return Modules::new();
    }
    let lock = Lock::extended(estate);
    let (ours, units) = (declared::by_infragen(estate, &lock, &dcs), lower::units(&lock));
    let render = |unit: &Unit| {
        let (module, mistakes) = module::render(library, estate, unit, &ours);
        ((unit.id.clone(), module), mistakes)
    };
    let (modules, mistakes): (Modules, Vec<_>) =
        units.par_iter().filter(|unit| dcs.contains(&&unit.id)).map(render).unzip();
    found.extend(mistakes.into_iter().flatten());
    modules
}
