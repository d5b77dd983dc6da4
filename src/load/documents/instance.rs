//! The file of an object of a [simple kind](crate::kinds).

use super::*;

const CUSTOM_FIELDS: &str = "custom_fields";
const RENAMED_FROM: &str = "renamed_from";

#[derive(Clone, Debug, Default)]
pub struct InstanceFile {
    pub plain: PlainValues,
    pub custom_fields: Field<CustomFields>,
    pub renamed_from: Field<List<Name>>,
    /// Only a stack has any.
    pub membership: Membership,
}

record! {
    /// The devices of a stack.
    Membership {
        /// Each member's position, by its file's name.
        optional members: Map<Name, Number<0, 255>>,
        /// The member that is its master.
        optional master: Name,
    }
}

impl InstanceFile {
    pub fn keys(spec: &Spec) -> Vec<&'static str> {
        let mut keys: Vec<_> = spec.keys.iter().map(|key| key.name).collect();
        if *spec == stack::SPEC {
            keys.extend(Membership::KEYS);
        }
        keys.extend(spec.row.attr(CUSTOM_FIELDS).map(|attr| attr.name));
        keys.extend(spec.folder.and(Some(RENAMED_FROM)));
        keys
    }

    /// A file that says nothing.
    pub(in crate::load) fn empty(spec: &Spec) -> Self {
        Self { plain: PlainValues::new(spec.keys, []), ..Self::default() }
    }

    pub(in crate::load) fn decode(spec: &Spec, node: &Node, found: &mut Vec<Diagnostic>) -> Option<Self> {
        let keys = Self::keys(spec);
        let fields = Fields::of(node, "", &keys, &[], found)?;
        let values: Vec<_> = spec.keys.iter().map(|key| fields.take_plain(key, found)).collect();
        let mut file = Self { plain: PlainValues::new(spec.keys, &values), ..Self::default() };
        if *spec == stack::SPEC {
            file.membership = Membership::take(&fields, found);
        }
        if keys.contains(&CUSTOM_FIELDS) {
            file.custom_fields = fields.take(CUSTOM_FIELDS, false, found);
        }
        if keys.contains(&RENAMED_FROM) {
            file.renamed_from = fields.take(RENAMED_FROM, false, found);
        }
        Some(file)
    }

    pub(in crate::load) fn schema(spec: &Spec) -> Value {
        let (keys, mut properties) = (Self::keys(spec), Vec::from_iter(spec.keys.iter().map(Property::plain)));
        if keys.contains(&CUSTOM_FIELDS) {
            properties.push(Property::of::<CustomFields>(CUSTOM_FIELDS, "Values of its custom fields.", false));
        }
        if keys.contains(&RENAMED_FROM) {
            properties.push(Property::of::<List<Name>>(RENAMED_FROM, "Its earlier names, oldest first.", false));
        }
        let mut schema = object(spec.about, &properties, false);
        if *spec == stack::SPEC {
            for &key in Membership::KEYS {
                schema["properties"][key] = Membership::schema()["properties"][key].take();
            }
        }
        schema
    }
}
