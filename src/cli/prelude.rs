//! What nearly every command needs.

pub(super) use super::{
    Outcome,
    terminal::{self, Format},
};
pub(super) use crate::{
    Error, Result,
    base::{
        diagnostic::counted,
        tree::{Disk, Tree},
        value::*,
    },
    compile::{Compilation, compile},
    git::Repository,
    model::Estate,
    output::FileChange,
};
