//! The two sides that a survey pairs: a unit's blocks, and NetBox's objects.

pub use super::{Declaration, HOST_KINDS, Match, Purpose, Survey, View, matches::OrUnmatched};
pub use crate::{
    Result,
    hcl::{Expr, TfAddress},
    netbox::{
        api::{NetBox, Query, Record, Records},
        *,
    },
};
