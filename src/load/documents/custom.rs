//! The values of custom fields. Only NetBox knows their types, so each stays text until the apply.

use super::*;
use crate::{
    load::untyped::Reading,
    netbox::custom_fields::{as_text, plain},
};

/// By the field's name.
pub type CustomFields = Map<Line<50>, CustomValue>;

/// A value as the provider takes it: a list or a mapping is JSON, and empty text clears the field.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CustomValue(pub Text<100_000>);

impl CustomValue {
    /// What a file says for one of NetBox's values; `None` if nothing would be read back as that.
    pub fn to_write(held: &Value) -> Option<Value> {
        let means_it =
            |written: &Value| Self::read_back(written).is_some_and(|read| as_text(held, Some(&read.0)) == *read.0);
        [plain(held), as_text(held, None).into()].into_iter().find(means_it)
    }

    /// `None` if a file that has `value` gets any finding for it.
    fn read_back(value: &Value) -> Option<Self> {
        let (written, mut found) = (inline(value), Vec::new());
        let node = yaml::parse(&written, FileId::default(), 1, &mut found)?;
        let read = Self::decode(&node, "", &mut found)?;
        found.is_empty().then_some(read)
    }
}

impl Decode for CustomValue {
    fn decode(node: &Node, key: &str, found: &mut Vec<Diagnostic>) -> Option<Self> {
        if !matches!(node.kind, Yaml::List(_) | Yaml::Map(_)) {
            return Text::decode(node, key, found).map(Self);
        }
        let json = Reading::Context(found).read(node).to_string();
        json.parse().map(Self).map_err(|why| found.push(invalid_text::RULE.invalid(node.span, why))).ok()
    }

    fn schema() -> Value {
        json!({"type": ["string", "number", "boolean", "array", "object"]})
    }
}
