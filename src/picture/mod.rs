//! Pictures of a site: a rack as an elevation, and cables as a list, a sheet or a diagram.
#![warn(clippy::disallowed_methods)]

mod elevation;
mod link;
mod listing;
mod mermaid;

pub use self::{
    elevation::Elevation,
    link::{Link, Work},
    listing::{csv, list},
    mermaid::{MERMAID_BYTES, MERMAID_EDGES, mermaid},
};
// What this layer's files share, by `use super::*`.
use crate::{base::diagnostic::prelude::*, model::*};
