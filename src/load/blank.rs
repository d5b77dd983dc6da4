//! What `""` means for a key that is ours if set.

use serde_json::{Value, json};

use super::*;

/// A value, or `None` where `""` clears it in NetBox.
#[derive(Clone, Debug)]
pub struct Clearable<T>(pub Option<T>);

/// A value that the provider cannot clear, so that `""` is an error.
#[derive(Clone, Debug)]
pub struct Unclearable<T>(pub T);

pub(super) fn is_blank(node: &Node) -> bool {
    matches!(&node.kind, Yaml::Scalar { text, .. } if trim(text).is_empty())
}

impl<T: Decode> Decode for Clearable<T> {
    fn decode(node: &Node, key: &str, found: &mut Vec<Diagnostic>) -> Option<Self> {
        if is_blank(node) { Some(Self(None)) } else { T::decode(node, key, found).map(Some).map(Self) }
    }

    fn schema() -> Value {
        json!({"anyOf": [T::schema(), {"const": ""}]})
    }
}

impl<T: Decode> Decode for Unclearable<T> {
    fn decode(node: &Node, key: &str, found: &mut Vec<Diagnostic>) -> Option<Self> {
        if is_blank(node) {
            found.push(cannot_clear::found(node.span, key));
            return None;
        }
        T::decode(node, key, found).map(Self)
    }

    fn schema() -> Value {
        T::schema()
    }
}

impl<T> Field<Unclearable<T>> {
    pub fn set(&self) -> Option<Spanned<&T>> {
        self.given().map(|given| given.span.holding(&given.value.0))
    }
}

impl<T> Field<Clearable<T>> {
    /// The value, unless it is left out or cleared.
    pub fn set(&self) -> Option<Spanned<&T>> {
        self.given().and_then(|given| Some(given.span.holding(given.value.0.as_ref()?)))
    }

    pub fn is_cleared(&self) -> bool {
        matches!(self.get(), Some(Clearable(None)))
    }
}
