//! Adds keys and list items of any shape to a file, at any depth.

use serde_json::Value;

use super::{
    Entangled, Kind, Node, Outcome, Rewrite, Splice, insert, is_flow, line_around, line_ending, meaning, parse, trim,
};
use crate::load::write::{as_block, inline};

/// Where something is in a file: the keys that lead to it, and if those end at a list, how many items follow it.
#[derive(Debug, Default)]
pub struct Spot {
    pub keys: Vec<String>,
    pub items_after: Option<usize>,
}

impl Rewrite {
    /// Mappings merge and lists grow. A value that is written stays.
    pub fn extend(&mut self, additions: &Value) -> Outcome {
        self.extend_at(&mut Vec::new(), additions)
    }

    pub fn spots(&self, offsets: impl IntoIterator<Item = usize>) -> Vec<Spot> {
        let root = parse(&self.0);
        offsets.into_iter().map(|offset| root.as_ref().map(|root| spot(root, offset)).unwrap_or_default()).collect()
    }

    fn extend_at<'v>(&mut self, path: &mut Vec<&'v str>, additions: &'v Value) -> Outcome {
        let Value::Object(entries) = additions else { return self.add(path, additions) };
        for (key, value) in entries {
            path.push(key);
            let is_present = parse(&self.0).is_some_and(|root| node_at(&root, path).is_some());
            if is_present {
                self.extend_at(path, value)?;
            }
            path.pop();
            if !is_present {
                self.add(path, &Value::from_iter([(key.clone(), value.clone())]))?;
            }
        }
        Ok(())
    }

    /// Gives the mapping at `path` the one key of `addition`, or the list there its items.
    fn add(&mut self, path: &[&str], addition: &Value) -> Outcome {
        let entangled = |offset| Entangled { key: path.join("."), offset };
        let root = parse(&self.0).ok_or(entangled(0))?;
        let node = node_at(&root, path).ok_or(entangled(0))?;
        let offset = node.span.bytes().start;
        let mut wanted = meaning(&root);
        let holder = path.iter().try_fold(&mut wanted, |map, key| map.get_mut(key)).ok_or(entangled(offset))?;
        *holder = match (holder.take(), as_read(addition)) {
            (Value::Null, addition) => addition,
            (Value::Object(old), Value::Object(new)) => old.into_iter().chain(new).collect(),
            (Value::Array(old), Value::Array(new)) => old.into_iter().chain(new).collect(),
            (single @ Value::String(_), Value::Array(new)) => [single].into_iter().chain(new).collect(),
            _ => return Ok(()),
        };
        let spliced =
            |(bytes, new): Splice| Some([self.0.get(..bytes.start)?, &new, self.0.get(bytes.end..)?].concat());
        let mut candidates = splices(&self.0, node, path.len(), addition).into_iter().filter_map(spliced);
        let changed = candidates.find(|text| parse(text).is_some_and(|root| meaning(&root) == wanted));
        drop(root);
        self.0 = changed.ok_or(entangled(offset))?;
        Ok(())
    }
}

/// A value's end is not recorded, so this gives each place that it could be, nearest first.
fn splices(text: &str, node: &Node, depth: usize, addition: &Value) -> Vec<Splice> {
    let (start, flow) = (node.span.bytes().start, inline(addition));
    let inside = flow.get(1..flow.len().saturating_sub(1)).unwrap_or_default();
    let lines = |indent: usize| {
        let block = as_block(addition, depth);
        block.lines().map(|line| [line_ending(text), &" ".repeat(indent), line].concat()).collect::<String>()
    };
    let last = match &node.kind {
        Kind::Scalar { .. } => return vec![(node.span.bytes(), format!("[{}, {inside}]", &text[node.span.bytes()]))],
        Kind::Null if depth == 0 => {
            let (end, lines) = (text.trim_end().len(), lines(0) + line_ending(text));
            return vec![(end..text.len(), if end == 0 { lines.trim_start().into() } else { lines })];
        }
        // A bare key's value has the key's span.
        Kind::Null => {
            let end = line_around(text, start).end;
            let colon = text[node.span.bytes().end..].find(':').map_or(end, |at| node.span.bytes().end + at + 1);
            let null = text[colon..end.max(colon)].split(['#', ',', '}']).next().unwrap_or_default().trim_end();
            return vec![(colon..colon + null.len(), format!(" {flow}"))];
        }
        Kind::List(items) => items.last().map(|item| item.span.bytes().start),
        Kind::Map(pairs) => pairs.iter().map(|pair| pair.key_span.bytes().start).max(),
    };
    let from = last.unwrap_or(start).max(start);
    if is_flow(text, node) || text[start..].starts_with('[') {
        let before_bracket = |(at, _)| {
            let content = text[..from + at].trim_end();
            let joint = if last.is_none() { "" } else { if content.ends_with(',') { " " } else { ", " } };
            insert(content.len(), format!("{joint}{inside}"))
        };
        let first = insert(start + 1, format!("{inside}, "));
        return text[from..].match_indices(['}', ']']).map(before_bracket).chain([first]).collect();
    }
    let line = line_around(text, from);
    let indent = text[line.clone()].len() - text[line.clone()].trim_start().len();
    let is_deeper = |line: &str| line.len() - line.trim_start().len() > indent || line.trim().is_empty();
    // A list may stand as far left as its key.
    let continues = |line: &str| is_deeper(line) || line.trim_start().starts_with('-') && !line.starts_with("---");
    let rest = text[line.end..].split_inclusive(['\n', '\r']);
    let ends = [rest.clone().take_while(|line| continues(line)).map(str::len).sum(), rest.map(str::len).sum::<usize>()];
    let after_content = |length: usize| line_around(text, text[..line.end + length].trim_end().len()).end;
    ends.map(|length| insert(after_content(length), lines(indent))).into()
}

fn node_at<'n, 'a>(node: &'n Node<'a>, path: &[&str]) -> Option<&'n Node<'a>> {
    if path.is_empty() { Some(node) } else { super::find(node, path).map(|pair| &pair.value) }
}

/// What [`meaning`] gives for a value once it is written.
fn as_read(value: &Value) -> Value {
    match value {
        Value::Null => Value::Null,
        Value::String(text) => trim(text).into(),
        Value::Bool(_) | Value::Number(_) => value.to_string().into(),
        Value::Array(items) => items.iter().map(as_read).collect(),
        Value::Object(entries) => entries.iter().map(|(key, value)| (trim(key), as_read(value))).collect(),
    }
}

fn spot(mut node: &Node, offset: usize) -> Spot {
    let mut spot = Spot::default();
    loop {
        match &node.kind {
            Kind::Map(pairs) if offset > 0 || !spot.keys.is_empty() => {
                let before = pairs.iter().filter(|pair| pair.key_span.bytes().start <= offset);
                let Some(pair) = before.max_by_key(|pair| pair.key_span) else { return spot };
                spot.keys.push(trim(&pair.key).into());
                node = &pair.value;
            }
            Kind::List(items) => {
                let begun = items.partition_point(|item| item.span.bytes().start <= offset);
                return Spot { items_after: (begun > 0).then(|| items.len() - begun), ..spot };
            }
            _ => return spot,
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[track_caller]
    fn check(before: &str, additions: Value, after: &str) {
        let mut file = Rewrite(before.into());
        file.extend(&additions).unwrap();
        assert_eq!(file.0, after);
    }

    #[test]
    fn an_addition_takes_the_form_of_what_it_joins() {
        let port = || json!({"interfaces": {"eth0": {"mtu": 9000}, "eth1": {}}, "role": "other", "serial": "007"});
        check(
            "role: r # ours\ninterfaces:\n    eth0:\n        mac: x\n\n# the end\n",
            port(),
            "role: r # ours\ninterfaces:\n    eth0:\n        mac: x\n        mtu: 9000\n    eth1: {}\nserial: \"007\"\n\n# the end\n",
        );
        check(
            "{role: r, interfaces: {eth0: {mac: x}}}",
            port(),
            "{role: r, interfaces: {eth0: {mac: x, mtu: 9000}, eth1: {}}, serial: \"007\"}",
        );
        check(
            "interfaces:\r\n  eth0: # bare\r\nrole: r\r\n",
            port(),
            "interfaces:\r\n  eth0: {mtu: 9000} # bare\r\n  eth1: {}\r\nrole: r\r\nserial: \"007\"\r\n",
        );
    }

    #[test]
    fn a_list_grows_in_any_style() {
        let more = || json!({"tags": ["b"], "last": 1});
        check("tags: a\n", more(), "tags: [a, b]\nlast: 1\n");
        check("tags: []\n", more(), "tags: [b]\nlast: 1\n");
        check("tags:\n- a\n", more(), "tags:\n- a\n- b\nlast: 1\n");
        check("# none yet\n", more(), "# none yet\ntags: [b]\nlast: 1\n");
        check("- address: a\n  role: b\n", json!([{"address": "c"}]), "- address: a\n  role: b\n- {address: c}\n");
    }

    #[test]
    fn what_an_alias_shares_is_left_alone() {
        let mut file = Rewrite("a: &both {x: 1}\nb: *both\n".into());
        assert!(file.extend(&json!({"a": {"y": 2}})).is_err());
    }
}
