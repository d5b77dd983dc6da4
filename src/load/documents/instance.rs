//! The file of an object of a [simple kind](crate::kinds).

use super::*;

const RENAMED_FROM: &str = "renamed_from";

#[derive(Clone, Debug, Default)]
pub struct InstanceFile {
    pub plain: PlainValues,
    pub renamed_from: Field<List<Name>>,
}

impl InstanceFile {
    pub fn keys(spec: &Spec) -> Vec<&'static str> {
        spec.keys.iter().map(|key| key.name).chain(spec.folder.and(Some(RENAMED_FROM))).collect()
    }

    /// A file that says nothing.
    pub(in crate::load) fn empty(spec: &Spec) -> Self {
        Self { plain: PlainValues::new(spec.keys, []), renamed_from: Field::Absent }
    }

    pub(in crate::load) fn decode(spec: &Spec, node: &Node, found: &mut Vec<Diagnostic>) -> Option<Self> {
        let fields = Fields::of(node, "", &Self::keys(spec), &[], found)?;
        let values: Vec<_> = spec.keys.iter().map(|key| fields.take_plain(key, found)).collect();
        let renamed_from = if spec.folder.is_some() { fields.take(RENAMED_FROM, false, found) } else { Field::Absent };
        Some(Self { plain: PlainValues::new(spec.keys, &values), renamed_from })
    }

    pub(in crate::load) fn schema(spec: &Spec) -> Value {
        let mut properties: Vec<_> = spec.keys.iter().map(Property::plain).collect();
        if spec.folder.is_some() {
            properties.push(Property::of::<List<Name>>(RENAMED_FROM, "Its earlier names, oldest first.", false));
        }
        object(spec.about, &properties, false)
    }
}
