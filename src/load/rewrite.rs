//! Changes to a YAML file that leave the rest of its bytes alone.
//!
//! Each change is read back, and stands only if the file now means what was asked for and nothing else.

mod additions;
mod reshape;
mod spots;

use std::ops::Range;

use serde_json::Value;

pub use self::spots::Spot;
use super::{
    inline,
    rules::limit_exceeded,
    yaml::{self, Ends, Node, Pair, Yaml},
};
use crate::base::{
    source::{FileId, without_bom},
    value::trim,
};

/// A file's text.
#[derive(Debug)]
pub struct Rewrite(pub String);

/// A change that would have altered more than its key.
#[derive(Debug)]
pub struct Entangled {
    pub key: String,
    /// Where the key is written.
    pub offset: usize,
}

type Rewritten = Result<(), Entangled>;

/// Bytes, and what takes their place.
type Splice = (Range<usize>, String);

impl Rewrite {
    /// The text at a path of keys, if a single value is there.
    pub fn get(&self, path: &[&str]) -> Option<String> {
        match &find(&parse(&self.0)?, path)?.value.kind {
            Yaml::Scalar { text, .. } => Some(trim(text).to_owned()),
            _ => None,
        }
    }

    /// The keys of the mapping at a path, if one is there.
    pub fn keys(&self, path: &[&str]) -> Option<Vec<String>> {
        match &find(&parse(&self.0)?, path)?.value.kind {
            Yaml::Map(pairs) => Some(pairs.iter().map(|pair| trim(&pair.key).to_owned()).collect()),
            _ => None,
        }
    }

    /// Sets a single value, and adds the keys above it that are missing.
    pub fn set(&mut self, path: &[&str], value: &str) -> Rewritten {
        let depth = (1..path.len()).rfind(|&depth| self.keys(&path[..depth]).is_some()).unwrap_or(0);
        let (path, below) = path.split_at(path.len().min(depth + 1));
        let meant =
            below.iter().rfold(Value::from(value), |inner, key| Mapping::from_iter([(key.to_string(), inner)]).into());
        let written = below.iter().rfold(scalar(value), |inner, key| format!("{{{}: {inner}}}", scalar(key)));
        let intent = |map: &mut Mapping, key: &str| _ = map.insert(key.into(), meant);
        self.change(path, intent, |text, root, pair| match (pair, find(root, &path[..depth])) {
            (Some(Pair { value: old @ Node { kind: Yaml::Scalar { .. }, .. }, .. }), _) => {
                vec![respell(text, old, value)]
            }
            (None, Some(holder)) => vec![prepend(text, &holder.value, &scalar(path[depth]), &written)],
            _ => fill(text, root, path, pair, &written).into_iter().collect(),
        })
    }

    pub fn rename_key(&mut self, path: &[&str], new: &str) -> Rewritten {
        let intent = |map: &mut Mapping, key: &str| {
            let value = map.remove(key).unwrap_or_default();
            map.insert(new.into(), value);
        };
        self.change(path, intent, |text, _, pair| {
            let as_node = |pair: &Pair| {
                let quoted = text[pair.key_span.bytes()].starts_with(['"', '\'']);
                Node { span: pair.key_span, kind: Yaml::Scalar { text: pair.key.to_string().into(), quoted } }
            };
            pair.map(|pair| respell(text, &as_node(pair), new)).into_iter().collect()
        })
    }

    /// Makes all of `splices`, unless they overlap or the file would then mean something else than `wanted`.
    fn splice_all(&mut self, splices: Vec<Splice>, wanted: &Value) -> Option<()> {
        let text = spliced(&self.0, splices)?;
        if meaning(&parse(&text)?) != *wanted {
            return None;
        }
        self.0 = text;
        Some(())
    }

    /// Makes the first of `splices` that gives the meaning which `intent` leaves in the mapping that holds the key.
    fn change(
        &mut self,
        path: &[&str],
        intent: impl FnOnce(&mut Mapping, &str),
        splices: impl FnOnce(&str, &Node, Option<&Pair>) -> Vec<Splice>,
    ) -> Rewritten {
        let entangled = |offset| Entangled { key: path.join("."), offset };
        let root = parse(&self.0).ok_or(entangled(0))?;
        let pair = find(&root, path);
        let offset = pair.map_or(0, |pair| pair.key_span.bytes().start);

        let mut wanted = meaning(&root);
        let (key, parents) = path.split_last().ok_or(entangled(0))?;
        let holder = parents.iter().try_fold(&mut wanted, |map, key| map.get_mut(key));
        intent(holder.and_then(Value::as_object_mut).ok_or(entangled(offset))?, key);

        let mut candidates = splices(&self.0, &root, pair).into_iter().filter_map(|it| spliced(&self.0, vec![it]));
        let changed = candidates.find(|text| parse(text).is_some_and(|root| meaning(&root) == wanted));
        drop(root);
        self.0 = changed.ok_or(entangled(offset))?;
        Ok(())
    }
}

type Mapping = serde_json::Map<String, Value>;

/// `None` if two of them overlap.
fn spliced(old: &str, mut splices: Vec<Splice>) -> Option<String> {
    splices.sort_by_key(|(bytes, _)| bytes.start);
    // What an alias shares is changed once.
    splices.dedup();
    let (mut text, mut kept_from) = (String::with_capacity(old.len()), 0);
    for (bytes, new) in splices {
        text.extend([old.get(kept_from..bytes.start)?, &new]);
        kept_from = bytes.end;
    }
    text.push_str(old.get(kept_from..)?);
    Some(text)
}

fn parse(text: &str) -> Option<Node<'_>> {
    let mut mistakes = Vec::new();
    let root = yaml::parse(text, FileId::default(), limit_exceeded::MOST_ROOM, &mut mistakes);
    if mistakes.is_empty() { root } else { None }
}

fn find<'n, 'a>(node: &'n Node<'a>, path: &[&str]) -> Option<&'n Pair<'a>> {
    let (Yaml::Map(pairs), [key, rest @ ..]) = (&node.kind, path) else { return None };
    let pair = pairs.iter().find(|pair| trim(&pair.key) == *key)?;
    if rest.is_empty() { Some(pair) } else { find(&pair.value, rest) }
}

/// What the decoders see of a node.
fn meaning(node: &Node) -> Value {
    match &node.kind {
        Yaml::Null => Value::Null,
        Yaml::Scalar { text, .. } => trim(text).into(),
        Yaml::List(items) => items.iter().map(meaning).collect(),
        Yaml::Map(pairs) => pairs.iter().map(|pair| (trim(&pair.key), meaning(&pair.value))).collect(),
    }
}

fn scalar(text: &str) -> String {
    inline(&text.into())
}

/// Another value in a scalar's place, in the same quotes.
fn respell(text: &str, node: &Node, value: &str) -> Splice {
    let bytes = node.span.bytes();
    if let Yaml::Scalar { text: old, quoted: true } = &node.kind
        && !trim(old).is_empty()
        && let Some(at) = text[bytes.clone()].find(trim(old))
    {
        return (bytes.start + at..bytes.start + at + trim(old).len(), value.to_owned());
    }
    (bytes, scalar(value))
}

/// Gives a value to a key that is bare, or that the top level lacks.
fn fill(text: &str, root: &Node, path: &[&str], bare: Option<&Pair>, written: &str) -> Option<Splice> {
    if let Some(pair) = bare {
        let key_end = pair.key_span.bytes().end;
        let start = key_end + text[key_end..].find(':')? + 1;
        let rest = text[start..].trim_start_matches([' ', '\t']);
        let null = ["~", "null", "Null", "NULL"].into_iter().find_map(|word| rest.strip_prefix(word));
        return Some((start..null.map_or(start, |after| text.len() - after.len()), format!(" {written}")));
    }
    let ([key], start) = (path, root.span.bytes().start) else { return None };
    if is_flow(text, root) {
        return Some(prepend(text, root, key, written));
    }
    let first_line = &text[line_around(text, start)];
    let indent = &first_line[..first_line.len() - first_line.trim_start().len()];
    let marker = ["\n---", "\n..."].into_iter().filter_map(|marker| text[start..].find(marker)).min();
    let content = text[..marker.map_or(text.len(), |at| start + at)].trim_end();
    let end = line_around(text, content.len()).end;
    Some(insert(end, format!("{}{indent}{key}: {written}", line_ending(text))))
}

/// Puts a key before a mapping's others.
fn prepend(text: &str, map: &Node, key: &str, written: &str) -> Splice {
    let start = map.span.bytes().start;
    if !is_flow(text, map) {
        let indent = &text[line_around(text, start).start..start];
        return insert(start, format!("{key}: {written}{}{indent}", line_ending(text)));
    }
    let inside = &text[start + 1..];
    let gap = &inside[..inside.len() - inside.trim_start().len()];
    insert(start + 1, format!("{gap}{key}: {written},{}", if gap.is_empty() { " " } else { "" }))
}

fn insert(at: usize, text: String) -> Splice {
    (at..at, text)
}

fn is_flow(text: &str, map: &Node) -> bool {
    text[map.span.bytes().start..].starts_with('{')
}

fn line_ending(text: &str) -> &'static str {
    ["\r\n", "\r"].into_iter().find(|ending| text.contains(ending)).unwrap_or("\n")
}

/// The line that holds `offset`, without its ending or a byte-order mark.
fn line_around(text: &str, offset: usize) -> Range<usize> {
    let first = text.len() - without_bom(text).len();
    let start = text[..offset].rfind(['\r', '\n']).map_or(first.min(offset), |at| at + 1);
    start..text[offset..].find(['\r', '\n']).map_or(text.len(), |at| offset + at)
}

fn after_line(text: &str, offset: usize) -> usize {
    text[offset..].find('\n').map_or(text.len(), |at| offset + at + 1)
}
