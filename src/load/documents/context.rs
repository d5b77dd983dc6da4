//! Data of the user's own, under `context`.

use super::*;
use crate::load::untyped::Reading;

/// A mapping of any data, with its keys sorted; and where each was written.
#[derive(Clone, Debug)]
pub struct Context(pub Value, Vec<Part>);

impl Decode for Context {
    fn decode(node: &Node, key: &str, found: &mut Vec<Diagnostic>) -> Option<Self> {
        Fields::open(node, key, found)?;
        Some(Self(Reading::Context(found).read(node), parts_of(node)?))
    }

    fn schema() -> Value {
        json!({"type": "object"})
    }

    fn inherit(&mut self, preset: &Self) {
        merge(&mut self.0, &preset.0);
        merge_parts(&mut self.1, &preset.1);
    }

    fn parts(&self) -> Option<Vec<Part>> {
        Some(self.1.clone())
    }
}

fn parts_of(node: &Node) -> Option<Vec<Part>> {
    let Yaml::Map(pairs) = &node.kind else { return None };
    Some(
        pairs
            .iter()
            .map(|it| Part { key: it.key.to_string(), span: it.key_span, inner: parts_of(&it.value) })
            .collect(),
    )
}

fn merge(own: &mut Value, preset: &Value) {
    if let (Value::Object(own), Value::Object(preset)) = (own, preset) {
        for (key, value) in preset {
            own.entry(key).and_modify(|own| merge(own, value)).or_insert_with(|| value.clone());
        }
        own.sort_keys();
    }
}

fn merge_parts(own: &mut Vec<Part>, preset: &[Part]) {
    own.sort_by(|a, b| a.key.cmp(&b.key));
    let count = own.len();
    for part in preset {
        match own[..count].binary_search_by(|it| it.key.cmp(&part.key)) {
            Ok(at) => {
                if let (Some(own), Some(preset)) = (&mut own[at].inner, &part.inner) {
                    merge_parts(own, preset);
                }
            }
            Err(_) => own.push(part.clone()),
        }
    }
}
