//! Which attributes a value has, so that a misspelt one is found though no object ever reaches it.
//!
//! They are read off `specimen.txt`, an estate with one of everything. So a new key needs no line here.

use std::{collections::BTreeMap, sync::LazyLock};

use minijinja::value::ValueKind;

use super::*;
use crate::{base::tree::Memory, resolve::resolve};

/// Maps whose keys are the estate's own.
const OPEN: [&str; 3] = ["custom_fields", "context", "data"];

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Shape {
    /// Anything may be asked of it, and only running the rule will tell.
    #[default]
    Unknown,
    Text,
    Number,
    Boolean,
    List(Box<Shape>),
    Map(BTreeMap<String, Shape>),
}

/// The variables that a rule for `subject` has.
pub fn variables(subject: Subject) -> BTreeMap<String, Shape> {
    static SPECIMEN: LazyLock<Model> = LazyLock::new(|| model_of(&specimen(), &mut Vec::new()));
    variables_in(&SPECIMEN, subject)
}

fn variables_in(model: &Model, subject: Subject) -> BTreeMap<String, Shape> {
    let dcs = if subjects::is_shared(subject) { &[] } else { &model.dcs[..] };
    let around = dcs.iter().map(|dc| subjects::around(model, dc, &["devices", "vms"].into()));
    let mut variables = match Shape::of_all(around) {
        Shape::Map(variables) => variables,
        _ => BTreeMap::new(),
    };
    variables.insert(subject.noun().into(), Shape::of_all(subjects::list(model, subject).iter().map(|it| (it.view)())));
    variables
}

fn specimen() -> Memory {
    let files = include_str!("specimen.txt").split("\n-- ").skip(1).filter_map(|file| file.split_once(" --"));
    Memory(files.map(|(path, text)| (format!("config/{path}"), text.into())).collect())
}

fn model_of(tree: &dyn Tree, found: &mut Vec<Diagnostic>) -> Model {
    let config = load::load(tree, &mut Sources::default(), found).unwrap_or_default();
    resolve(config, Lock::default(), &Default::default(), &[], found)
}

impl Shape {
    pub fn of(value: &Value) -> Self {
        let items = || value.try_iter().into_iter().flatten();
        match value.kind() {
            ValueKind::String => Self::Text,
            ValueKind::Number => Self::Number,
            ValueKind::Bool => Self::Boolean,
            ValueKind::Seq => Self::List(Self::of_all(items()).into()),
            ValueKind::Map => {
                let entry = |key: String| match value.get_attr(&key) {
                    Ok(inner) if !OPEN.contains(&&*key) => (key, Self::of(&inner)),
                    _ => (key, Self::Unknown),
                };
                Self::Map(items().map(|key| entry(key.to_string())).collect())
            }
            _ => Self::Unknown,
        }
    }

    fn of_all(values: impl Iterator<Item = Value>) -> Self {
        values.fold(Self::Unknown, |all, value| all.with(Self::of(&value)))
    }

    /// All that is known of either.
    fn with(self, other: Self) -> Self {
        match (self, other) {
            (Self::List(own), Self::List(other)) => Self::List(own.with(*other).into()),
            (Self::Map(mut own), Self::Map(other)) => {
                for (key, shape) in other {
                    let known = own.remove(&key).unwrap_or_default();
                    own.insert(key, known.with(shape));
                }
                Self::Map(own)
            }
            (Self::Unknown, shape) | (shape, _) => shape,
        }
    }

    /// That of one item, if it is a list.
    pub fn item(&self) -> Self {
        if let Self::List(item) = self { (**item).clone() } else { Self::Unknown }
    }

    /// What to call such a value, if that is known.
    pub fn noun(&self) -> Option<&'static str> {
        match self {
            Self::Unknown => None,
            Self::Text => Some("text"),
            Self::Number => Some("a number"),
            Self::Boolean => Some("true or false"),
            Self::List(_) => Some("a list"),
            Self::Map(_) => Some("a map"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::tree::Disk;

    #[test]
    fn the_specimen_is_sound_and_has_every_subject() {
        let mut found = Vec::new();
        let model = model_of(&specimen(), &mut found);
        assert_eq!(found.iter().filter(|it| it.is_error()).map(|it| &*it.message).collect::<Vec<_>>(), [""; 0]);
        for subject in Subject::all() {
            assert!(!subjects::list(&model, subject).is_empty(), "specimen.txt has no {}", subject.noun());
        }
    }

    /// The paths at which `other` has an attribute that `known` lacks, or a value of another kind.
    fn gaps(known: &Shape, other: &Shape, path: &str, found: &mut BTreeSet<String>) {
        match (known, other) {
            (Shape::List(known), Shape::List(other)) => gaps(known, other, path, found),
            (Shape::Map(known), Shape::Map(other)) => {
                for (key, other) in other {
                    match known.get(key) {
                        Some(known) => gaps(known, other, &format!("{path}.{key}"), found),
                        None => _ = found.insert(format!("{path}.{key}")),
                    }
                }
            }
            (_, Shape::Unknown) | (Shape::Unknown, Shape::Text | Shape::Number | Shape::Boolean) => {}
            _ if known == other => {}
            _ => _ = found.insert(path.into()),
        }
    }

    #[test]
    fn no_example_has_an_attribute_that_the_specimen_lacks() {
        let mut found = BTreeSet::new();
        for folder in ["examples", "tests/cases"] {
            for estate in std::fs::read_dir(format!("{}/{folder}", env!("CARGO_MANIFEST_DIR"))).unwrap() {
                let root = estate.unwrap().path();
                if !root.is_dir() {
                    continue;
                }
                let model = model_of(&Disk::new(root), &mut Vec::new());
                for subject in Subject::all() {
                    gaps(&Shape::Map(variables(subject)), &Shape::Map(variables_in(&model, subject)), "", &mut found);
                }
            }
        }
        assert!(found.is_empty(), "give these a value in specimen.txt: {found:#?}");
    }
}
