//! Nodes to typed values. A mistake is recorded and decoding goes on, so one run finds them all.

use serde_json::{Value, json};

use super::{yaml::Pair, *};

/// A type that YAML can hold. Its JSON Schema stands beside its decoder so that the two cannot drift apart.
pub trait Decode: Sized {
    /// Whether a key with no value means the same as no key. Where a half-typed line would do harm, it does not.
    const MAY_BE_BARE: bool = true;

    /// `None` only after saying why in `found`. `key` is the name to call the node by.
    fn decode(node: &Node, key: &str, found: &mut Vec<Diagnostic>) -> Option<Self>;

    fn schema() -> Value;

    /// Takes what a preset adds. Only mappings merge: any other value stands as it is.
    fn inherit(&mut self, _preset: &Self) {}

    /// The keys of a mapping that merges, each with the place that it came from.
    fn parts(&self) -> Option<Vec<Part>> {
        None
    }
}

/// One key of a merged mapping.
#[derive(Clone, Debug)]
pub struct Part {
    pub key: String,
    /// As its [`Field`] has it.
    pub span: Span,
    /// `None` for a value that does not merge, and so stands whole in one file.
    pub inner: Option<Vec<Part>>,
}

/// What a file says for one key.
#[derive(Clone, Debug, Default)]
pub enum Field<T> {
    #[default]
    Absent,
    /// Its mistake is already reported, so nothing that depends on it should be.
    Broken,
    Given(Spanned<T>),
}

impl<T> Field<T> {
    pub fn given(&self) -> Option<&Spanned<T>> {
        match self {
            Self::Given(given) => Some(given),
            _ => None,
        }
    }

    pub fn get(&self) -> Option<&T> {
        self.given().map(|given| &given.value)
    }

    pub fn is_absent(&self) -> bool {
        matches!(self, Self::Absent)
    }

    pub fn is_broken(&self) -> bool {
        matches!(self, Self::Broken)
    }

    /// `value` is what was made of `node`, or `None` after a mistake.
    pub(super) fn of(value: Option<T>, node: &Node, key_span: Span) -> Self {
        // A list or a mapping is best pointed at by its key.
        let span = if matches!(node.kind, Yaml::Scalar { .. }) { node.span } else { key_span };
        value.map_or(Self::Broken, |value| Self::Given(span.holding(value)))
    }
}

impl<T: Clone> Field<T> {
    pub fn value(&self) -> Option<T> {
        self.get().cloned()
    }

    pub fn spanned(&self) -> Option<Spanned<T>> {
        self.given().cloned()
    }
}

impl<T: Decode + Clone> Field<T> {
    pub(super) fn inherit(&mut self, preset: &Self) {
        match (&mut *self, preset) {
            (Self::Absent, _) => self.clone_from(preset),
            (Self::Given(own), Self::Given(preset)) => own.value.inherit(preset),
            _ => {}
        }
    }
}

impl<T: Decode> Field<T> {
    pub(super) fn part(&self, key: &str) -> Option<Part> {
        self.given().map(|given| Part { key: key.into(), span: given.span, inner: given.value.parts() })
    }
}

impl<T> Field<List<T>> {
    pub fn items(&self) -> &[Spanned<T>] {
        self.get().map_or(&[], |list| &list.0)
    }
}

impl<T: Clone> Field<List<T>> {
    pub fn values(&self) -> Vec<T> {
        self.items().iter().map(|item| item.value.clone()).collect()
    }
}

impl<K, V> Field<Map<K, V>> {
    pub fn entries(&self) -> &[(Spanned<K>, Field<V>)] {
        self.get().map_or(&[], |map| &map.entries)
    }
}

/// The sound items of a list. One value is a list of one.
#[derive(Clone, Debug)]
pub struct List<T>(pub Vec<Spanned<T>>);

impl<T: Decode> Decode for List<T> {
    fn decode(node: &Node, key: &str, found: &mut Vec<Diagnostic>) -> Option<Self> {
        let items = match &node.kind {
            Yaml::List(items) => items.as_slice(),
            Yaml::Null => &[],
            _ => std::slice::from_ref(node),
        };
        let sound: Vec<_> =
            items.iter().filter_map(|item| Some(item.span.holding(T::decode(item, key, found)?))).collect();
        if let (Yaml::Scalar { text, .. }, [_]) = (&node.kind, &sound[..]) {
            found.extend(list_without_brackets::check(node.span, key, text));
        }
        (items.is_empty() || !sound.is_empty()).then_some(Self(sound))
    }

    fn schema() -> Value {
        json!({"anyOf": [{"type": "array", "items": T::schema()}, T::schema()]})
    }
}

/// A mapping whose keys are the user's, sorted so that their order in the file has no effect.
#[derive(Clone, Debug)]
pub struct Map<K, V> {
    pub entries: Vec<(Spanned<K>, Field<V>)>,
    /// Whether every key could be read.
    pub complete: bool,
}

impl<K: Decode, V: Decode> Map<K, V> {
    /// In the file's order.
    pub(super) fn as_written(node: &Node, key: &str, found: &mut Vec<Diagnostic>) -> Option<Self> {
        let pairs = pairs(node, key, found)?;
        let mut entries = Vec::with_capacity(pairs.len());
        for Pair { key: text, key_span, value } in pairs {
            let name = Node { span: *key_span, kind: Yaml::Scalar { text: text.as_ref().into(), quoted: true } };
            let value = Field::of(V::decode(value, text, found), value, *key_span);
            entries.extend(K::decode(&name, key, found).map(|name| (key_span.holding(name), value)));
        }
        Some(Self { complete: entries.len() == pairs.len(), entries })
    }
}

impl<K: Decode + Ord + Clone + std::fmt::Display, V: Decode + Clone> Decode for Map<K, V> {
    fn decode(node: &Node, key: &str, found: &mut Vec<Diagnostic>) -> Option<Self> {
        let mut map = Self::as_written(node, key, found)?;
        map.entries.sort_by(|(a, _), (b, _)| a.value.cmp(&b.value));
        Some(map)
    }

    fn schema() -> Value {
        json!({"type": "object", "propertyNames": K::schema(), "additionalProperties": V::schema()})
    }

    fn inherit(&mut self, preset: &Self) {
        let own = self.entries.len();
        for (key, value) in &preset.entries {
            match self.entries[..own].binary_search_by(|(other, _)| other.value.cmp(key)) {
                Ok(at) => self.entries[at].1.inherit(value),
                Err(_) => self.entries.push((key.clone(), value.clone())),
            }
        }
        self.entries.sort_by(|(a, _), (b, _)| a.value.cmp(&b.value));
        self.complete &= preset.complete;
    }

    fn parts(&self) -> Option<Vec<Part>> {
        Some(self.entries.iter().filter_map(|(key, value)| value.part(&key.value.to_string())).collect())
    }
}

fn pairs<'n, 'a>(node: &'n Node<'a>, key: &str, found: &mut Vec<Diagnostic>) -> Option<&'n [Pair<'a>]> {
    let Yaml::Map(pairs) = &node.kind else {
        found.push(mismatch(node, key, "a mapping of `key: value` lines"));
        return None;
    };
    Some(pairs)
}

/// The error for a node of the wrong kind.
pub fn mismatch(node: &Node, key: &str, wanted: &str) -> Diagnostic {
    let written = match node.kind {
        Yaml::Null => "nothing",
        Yaml::Scalar { .. } => "a single value",
        Yaml::List(_) => "a list",
        Yaml::Map(_) => "a mapping",
    };
    wrong_type::found(node.span, key, wanted, written)
}

/// A scalar's text, without stray spaces.
pub fn text<'n>(node: &'n Node, key: &str, wanted: &str, found: &mut Vec<Diagnostic>) -> Option<&'n str> {
    let Yaml::Scalar { text, .. } = &node.kind else {
        found.push(mismatch(node, key, wanted));
        return None;
    };
    Some(trim(text))
}

/// A mapping with fixed keys, while [`record!`](super::record) reads it.
pub struct Fields<'n, 'a> {
    span: Span,
    pairs: &'n [Pair<'a>],
    /// Keys that an unknown key was probably meant to be. They are not reported as missing too.
    misspelt: Vec<&'static str>,
}

impl<'n, 'a> Fields<'n, 'a> {
    /// It takes `keys`, but for those in `lacks`.
    pub fn of(
        node: &'n Node<'a>,
        key: &str,
        keys: &[&'static str],
        lacks: &[&str],
        found: &mut Vec<Diagnostic>,
    ) -> Option<Self> {
        let pairs = pairs(node, key, found)?;
        let mut misspelt = Vec::new();
        let is_known = |key: &str| keys.contains(&key) && !lacks.contains(&key);
        let mut unknown = pairs.iter().filter(|pair| !is_known(&pair.key)).peekable();
        if unknown.peek().is_some() {
            let known: Vec<_> = keys.iter().copied().filter(|key| is_known(key)).collect();
            let unused: Vec<_> =
                known.iter().copied().filter(|name| pairs.iter().all(|pair| pair.key != *name)).collect();
            for pair in unknown {
                let meant = nearest(&pair.key, unused.iter().copied());
                misspelt.extend(meant);
                found.push(unknown_key::found(pair.key_span, &pair.key, meant, &known));
            }
        }
        Some(Self { span: node.span, pairs, misspelt })
    }

    /// For a format that is not ours, whose other keys are no mistake.
    pub fn open(node: &'n Node<'a>, key: &str, found: &mut Vec<Diagnostic>) -> Option<Self> {
        Some(Self { span: node.span, pairs: pairs(node, key, found)?, misspelt: Vec::new() })
    }

    pub fn take<T: Decode>(&self, key: &'static str, required: bool, found: &mut Vec<Diagnostic>) -> Field<T> {
        self.take_by(key, required, T::MAY_BE_BARE, found, |node, found| T::decode(node, key, found))
    }

    pub(super) fn take_by<T>(
        &self,
        key: &str,
        required: bool,
        may_be_bare: bool,
        found: &mut Vec<Diagnostic>,
        decode: impl FnOnce(&Node, &mut Vec<Diagnostic>) -> Option<T>,
    ) -> Field<T> {
        match self.pairs.iter().find(|pair| pair.key == key) {
            Some(pair) if matches!(pair.value.kind, Yaml::Null) && may_be_bare && !required => Field::Absent,
            Some(pair) => Field::of(decode(&pair.value, found), &pair.value, pair.key_span),
            None if self.misspelt.contains(&key) => Field::Broken,
            None if required => {
                found.push(missing_key::found(self.span, key));
                Field::Broken
            }
            None => Field::Absent,
        }
    }
}
