//! What an editor can offer: the keys and choices of the schemas, and the estate's own names for the keys that take one.
#![warn(clippy::disallowed_methods)]

mod forms;
mod names;
mod schemas;
mod slots;

pub use self::{
    forms::{choices_at, description_at, keys_at},
    names::Viewpoint,
    schemas::schemas_for,
    slots::{Referent, referent_at},
};
// What this layer's files share, by `use super::*`.
use crate::{base::diagnostic::prelude::*, load::Schema, model::*, netbox::PortKind};
