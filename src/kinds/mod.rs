//! The simple kinds of object: those whose file is only a list of plain keys.
//!
//! Each is a [`Spec`]. Every stage has one loop over [`SPECS`], and none names a kind unless it has a rule of its own for it.

#![warn(clippy::disallowed_methods)]

mod catalog;
pub mod circuit;
pub mod cluster;
pub mod feed;
mod key;
pub mod location;
pub mod rack;
pub mod site;
mod spec;
pub mod stack;

pub use self::{
    catalog::CatalogKind,
    key::{Blank, Holds, Key},
    spec::{Lookup, Spec},
};

use crate::netbox::PortKind;

pub static SPECS: &[&Spec] = &[
    // Each comes after those that its keys refer to.
    &site::SPEC,
    &location::SPEC,
    &rack::SPEC,
    &cluster::SPEC,
    &feed::SPEC,
    &circuit::SPEC,
    &stack::SPEC,
];

/// Those that have no files, and are only named.
pub static SHARED: &[&Spec] = &[&feed::PANEL, &circuit::PROVIDER, &circuit::TYPE];

/// Those that a cable can end on, each with the kinds of port that NetBox joins it to.
pub static SOCKETS: [(&Spec, &[PortKind]); 2] =
    [(&feed::SPEC, &[PortKind::Power]), (&circuit::SPEC, &[PortKind::Interface, PortKind::Front, PortKind::Rear])];
