//! A value that is ours only where the estate gives it.

use super::*;
use crate::load::{Clearable, Unclearable};

#[derive(Clone, Debug, Default)]
pub enum IfSet<T> {
    /// NetBox's value stays.
    #[default]
    Silent,
    Cleared,
    Set(Spanned<T>),
}

impl<T> IfSet<T> {
    pub fn given(&self) -> Option<&Spanned<T>> {
        match self {
            Self::Set(given) => Some(given),
            Self::Silent | Self::Cleared => None,
        }
    }

    pub fn get(&self) -> Option<&T> {
        self.given().map(|given| &given.value)
    }

    pub fn is_cleared(&self) -> bool {
        matches!(self, Self::Cleared)
    }

    pub fn map<'a, U>(&'a self, change: impl FnOnce(&'a T) -> U) -> IfSet<U> {
        match self {
            Self::Silent => IfSet::Silent,
            Self::Cleared => IfSet::Cleared,
            Self::Set(given) => IfSet::Set(given.span.holding(change(&given.value))),
        }
    }
}

impl<T> From<Option<Spanned<T>>> for IfSet<T> {
    fn from(given: Option<Spanned<T>>) -> Self {
        given.map_or(Self::Silent, Self::Set)
    }
}

impl<T: Clone> From<&Field<Clearable<T>>> for IfSet<T> {
    fn from(field: &Field<Clearable<T>>) -> Self {
        if field.is_cleared() { Self::Cleared } else { field.set().map(Spanned::cloned).into() }
    }
}

impl<T: Clone> From<&Field<Unclearable<T>>> for IfSet<T> {
    fn from(field: &Field<Unclearable<T>>) -> Self {
        field.set().map(Spanned::cloned).into()
    }
}
