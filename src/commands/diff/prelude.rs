//! What the review of every topic works with.

pub(super) use super::{
    Danger, Hazard, Mark, Notes, Review,
    fields::{FieldDiff, from_to, joined, some},
    pairs::Pairs,
};
pub(super) use crate::{
    base::{diagnostic::counted, value::*},
    lower::names,
    model::*,
};
