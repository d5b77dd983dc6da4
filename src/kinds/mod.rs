//! The simple kinds of object: those whose file is only a list of plain keys.
//!
//! Each is a [`Spec`]. Every stage has one loop over [`SPECS`], and none names a kind unless it has a rule of its own for it.

#![warn(clippy::disallowed_methods)]

mod catalog;
pub mod cluster;
mod key;
pub mod location;
pub mod rack;
pub mod site;
mod spec;

pub use self::{
    catalog::CatalogKind,
    key::{Blank, Holds, Key},
    spec::{Lookup, Spec},
};

pub static SPECS: &[&Spec] = &[
    // Each comes after those that its keys refer to.
    &site::SPEC,
    &location::SPEC,
    &rack::SPEC,
    &cluster::SPEC,
];
