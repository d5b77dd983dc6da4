//! The types that the parts of an import hand to each other.

pub(super) use super::{
    draft::FileDraft,
    fetched::Fetched,
    homes::Home,
    models::Templates,
    names::Namespace,
    pass::{Drafted, PartKey, Pass},
    report::{Part, Reason},
};
pub(super) use crate::{
    base::value::*,
    kinds::Key,
    load::{FixedKeys as _, Folder, documents::*},
    model::{CatalogKind, Estate},
    netbox::{
        api::{Record, whole},
        *,
    },
};
