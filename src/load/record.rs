//! One declaration gives a mapping's struct, its decoder and its JSON Schema.

use serde_json::{Value, json};

use super::*;

/// A mapping with fixed keys.
pub trait FixedKeys {
    const KEYS: &[&str];

    fn take(fields: &Fields, found: &mut Vec<Diagnostic>) -> Self;

    /// Where a key's value is given.
    fn span_of(&self, key: &str) -> Option<Span>;
}

/// Declares a mapping with fixed keys. Each becomes a [`Field`](super::Field), described by its doc comment.
///
/// A [plain key](crate::kinds::Key) has the type `Plain`, then `=>` and its `Key`, which takes its name and words from here.
/// A key that is no identifier follows its field's name, after `as`.
/// An `open` one takes any other keys too, and ignores them.
macro_rules! record {
    (
        $(#[doc = $doc:literal])+
        $name:ident $(, may_be_bare = $bare:literal)? $(, open = $open:literal)? {
            $($(#[doc = $about:literal])+ $presence:ident $key:ident $(as $spelt:literal)?: $type:ty $(=> $plain:expr)?,)+
        }
    ) => {
        $(#[doc = $doc])+
        #[derive(Clone, Debug, Default)]
        pub struct $name {
            $($(#[doc = $about])+ pub $key: Field<$type>,)+
        }

        record!(@ plain $name $([$key, concat!($($about),+) $(, $plain)?])+);

        impl FixedKeys for $name {
            const KEYS: &[&str] = &[$(record!(@ key $key $($spelt)?)),+];

            fn take(fields: &Fields, found: &mut Vec<Diagnostic>) -> Self {
                Self { $($key: record!(@ take fields found $presence record!(@ key $key $($spelt)?) $(, $plain)?),)+ }
            }

            fn span_of(&self, key: &str) -> Option<Span> {
                match key {
                    $(record!(@ key $key $($spelt)?) => self.$key.given().map(|given| given.span),)+
                    _ => None,
                }
            }
        }

        impl Decode for $name {
            $(const MAY_BE_BARE: bool = $bare;)?

            fn decode(node: &Node, key: &str, found: &mut Vec<Diagnostic>) -> Option<Self> {
                let fields = if record!(@ is $($open)?) {
                    Fields::open(node, key, found)?
                } else {
                    Fields::of(node, key, Self::KEYS, &[], found)?
                };
                Some(Self::take(&fields, found))
            }

            fn inherit(&mut self, preset: &Self) {
                $(self.$key.inherit(&preset.$key);)+
            }

            fn parts(&self) -> Option<Vec<Part>> {
                Some([$(self.$key.part(record!(@ key $key $($spelt)?))),+].into_iter().flatten().collect())
            }

            fn schema() -> serde_json::Value {
                let keys = [$(record!(@ property $presence record!(@ key $key $($spelt)?), concat!($($about),+), $type $(, $plain)?)),+];
                object(concat!($($doc),+), &keys, record!(@ is $($open)?))
            }
        }
    };
    (@ plain $name:ident $([$key:ident, $about:expr])+) => {};
    (@ plain $name:ident $([$key:ident, $about:expr $(, $plain:expr)?])+) => {
        impl $name {
            pub const PLAIN_KEYS: &[Key] = &[$($($plain.named(record!(@ key $key), $about),)?)+];

            pub fn plain(&self) -> PlainValues {
                PlainValues::new(Self::PLAIN_KEYS, [$($(record!(@ first &self.$key, $plain),)?)+])
            }
        }
    };
    (@ take $fields:ident $found:ident $presence:ident $key:expr) => { $fields.take($key, record!(@ $presence), $found) };
    (@ take $fields:ident $found:ident optional $key:expr, $plain:expr) => { $fields.take_plain(&$plain.named($key, ""), $found) };
    (@ property $presence:ident $key:expr, $about:expr, $type:ty) => { Property::of::<$type>($key, $about, record!(@ $presence)) };
    (@ property optional $key:expr, $about:expr, $type:ty, $plain:expr) => { Property::plain(&$plain.named($key, $about)) };
    (@ first $first:expr, $other:expr) => { $first };
    (@ key r#type) => { "type" };
    (@ key $key:ident $spelt:literal) => { $spelt };
    (@ key $key:ident) => { stringify!($key) };
    (@ is) => { false };
    (@ is $value:literal) => { $value };
    (@ required) => { true };
    (@ optional) => { false };
}
pub(super) use record;

pub struct Property {
    key: &'static str,
    required: bool,
    schema: Value,
}

impl Property {
    pub fn of<T: Decode>(key: &'static str, about: &str, required: bool) -> Self {
        Self::new(key, about, required, T::schema(), T::MAY_BE_BARE)
    }

    pub fn new(key: &'static str, about: &str, required: bool, form: Value, may_be_bare: bool) -> Self {
        let forms = if required || !may_be_bare { json!([form]) } else { json!([form, {"type": "null"}]) };
        Self { key, required, schema: json!({"description": about.trim(), "anyOf": forms}) }
    }
}

pub fn object(about: &str, properties: &[Property], is_open: bool) -> Value {
    let required: Vec<_> =
        properties.iter().filter(|property| property.required).map(|property| property.key).collect();
    let properties: serde_json::Map<_, _> =
        properties.iter().map(|property| (property.key.to_owned(), property.schema.clone())).collect();
    json!({
        "description": about.trim(),
        "type": "object",
        "properties": properties,
        "required": required,
        "additionalProperties": is_open,
    })
}
