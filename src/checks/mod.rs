//! The rules that compare objects. Each has a `check`, which runs over the whole model.

mod dhcp;
mod plan;
mod reality;
mod references;
mod site;
mod state;

use rayon::prelude::*;

use crate::{
    base::diagnostic::{Diagnostic, Rule},
    model::Model,
};

pub struct Check {
    rule: &'static Rule,
    run: fn(&Model, &mut Vec<Diagnostic>),
}

/// Pairs each module's `RULE` with its `check`, so that a rule cannot be in the manual and never run.
macro_rules! checks {
    ($($module:ident),+ $(,)?) => { &[$(Check { rule: &$module::RULE, run: $module::check }),+] };
}
use checks;

static GROUPS: [&[Check]; 6] = [dhcp::ALL, plan::ALL, reality::ALL, references::ALL, site::ALL, state::ALL];

pub fn rules() -> impl Iterator<Item = &'static Rule> {
    GROUPS.into_iter().flatten().map(|check| check.rule)
}

pub fn run(model: &Model, found: &mut Vec<Diagnostic>) {
    let run = |check: &Check| {
        let mut found = Vec::new();
        (check.run)(model, &mut found);
        found
    };
    found.par_extend(GROUPS.into_par_iter().flatten().flat_map_iter(run));
}
