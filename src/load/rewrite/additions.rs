//! Adds keys and list items of any shape to a file, at any depth.

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::*;
use crate::load::as_block;

impl Rewrite {
    /// Mappings merge and lists grow. A value that is written stays.
    pub fn extend(&mut self, additions: &Value) -> Rewritten {
        let entangled = || Entangled { key: String::new(), offset: 0 };
        let root = parse(&self.0).ok_or_else(entangled)?;
        let mut extension = Extension::of(&self.0);
        let mut wanted = meaning(&root);
        extension.merge(&root, &mut wanted, additions, 0);
        let splices = extension.splices;
        drop(root);
        self.splice_all(splices, &wanted).ok_or_else(entangled)
    }
}

pub(super) struct Extension<'t> {
    pub text: &'t str,
    pub ends: Ends,
    ending: &'static str,
    /// Of those at one place, the deepest comes first.
    pub splices: Vec<Splice>,
}

impl<'t> Extension<'t> {
    pub fn of(text: &'t str) -> Self {
        Self { text, ends: Ends::of(text), ending: line_ending(text), splices: Vec::new() }
    }

    /// `meant` is the node's meaning, and gains what the node does. `depth` is how many keys lead to it.
    pub fn merge(&mut self, node: &Node, meant: &mut Value, addition: &Value, depth: usize) {
        match (&node.kind, &mut *meant, addition) {
            (Yaml::Map(pairs), Value::Object(meant), Value::Object(entries)) => {
                let written: FxHashMap<_, _> = pairs.iter().map(|pair| (trim(&pair.key), &pair.value)).collect();
                let mut lacking = serde_json::Map::new();
                for (key, value) in entries {
                    match (written.get(trim(key)), meant.get_mut(trim(key))) {
                        (Some(node), Some(meant)) => self.merge(node, meant, value, depth + 1),
                        _ => {
                            meant.insert(trim(key).into(), as_read(value));
                            lacking.insert(key.clone(), value.clone());
                        }
                    }
                }
                if !lacking.is_empty() {
                    self.append(node, pairs.is_empty(), &lacking.into(), depth);
                }
            }
            (Yaml::List(old), Value::Array(meant), Value::Array(new)) if !new.is_empty() => {
                meant.extend(new.iter().map(as_read));
                self.append(node, old.is_empty(), addition, depth);
            }
            (Yaml::Scalar { .. }, _, Value::Array(new)) if !new.is_empty() => {
                *meant = [meant.take()].into_iter().chain(new.iter().map(as_read)).collect();
                let bytes = node.span.bytes();
                self.splices.push((bytes.clone(), format!("[{}, {}]", &self.text[bytes], without_brackets(addition))));
            }
            (Yaml::Null, ..) if addition.as_object().is_none_or(|entries| !entries.is_empty()) => {
                *meant = as_read(addition);
                self.fill(node, addition, depth);
            }
            _ => {}
        }
    }

    /// Gives an empty file or a bare key its value.
    pub fn fill(&mut self, null: &Node, addition: &Value, depth: usize) {
        let text = self.text;
        if depth == 0 {
            let (end, lines) = (text.trim_end().len(), self.lines(addition, 0, 0) + self.ending);
            return self.splices.push((end..text.len(), if end == 0 { lines.trim_start().into() } else { lines }));
        }
        // A bare key's value has the key's span.
        let key_end = null.span.bytes().end;
        let Some(rest) = text[key_end..].trim_start_matches([' ', '\t']).strip_prefix(':') else {
            return self.splices.push(insert(key_end, format!(": {}", inline(addition))));
        };
        let written = rest.split(['#', ',', '}', '\r', '\n']).next().unwrap_or_default().trim_end();
        let start = text.len() - rest.len();
        self.splices.push((start..start + written.len(), format!(" {}", inline(addition))));
    }

    /// Puts entries at the end of a mapping, or items at the end of a list, in its own style.
    pub fn append(&mut self, collection: &Node, is_empty: bool, addition: &Value, depth: usize) {
        let (text, start, end) = (self.text, collection.span.bytes().start, self.ends.of_content(collection));
        if !text[start..].starts_with(['{', '[']) {
            let first_line = &text[line_around(text, start)];
            let indent = without_bom(first_line).chars().take_while(|&c| c == ' ').count();
            let lines = self.lines(addition, depth, indent);
            return self.splices.push(insert(line_around(text, end).end, lines));
        }
        // A bare key's colon is no part of its span. What is filled in after it must come first.
        let after_colon = text[end..].trim_start_matches([' ', '\t']).strip_prefix(':');
        let (end, joint) = match after_colon {
            Some(rest) => (text.len() - rest.len(), " , "),
            None => (end, if is_empty { "" } else { ", " }),
        };
        self.splices.push(insert(end, format!("{joint}{}", without_brackets(addition))));
    }

    /// Each after a line break.
    fn lines(&self, addition: &Value, depth: usize, indent: usize) -> String {
        as_block(addition, depth).lines().map(|line| [self.ending, &" ".repeat(indent), line].concat()).collect()
    }
}

fn without_brackets(collection: &Value) -> String {
    let flow = inline(collection);
    flow.get(1..flow.len().saturating_sub(1)).unwrap_or_default().into()
}

/// What [`meaning`] gives for a value once it is written.
pub(super) fn as_read(value: &Value) -> Value {
    match value {
        Value::Null => Value::Null,
        Value::String(text) => trim(text).into(),
        Value::Bool(_) | Value::Number(_) => inline(value).into(),
        Value::Array(items) => items.iter().map(as_read).collect(),
        Value::Object(entries) => entries.iter().map(|(key, value)| (trim(key), as_read(value))).collect(),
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
    fn an_addition_follows_the_last_value_whatever_comes_after_that() {
        let more = || json!({"a": {"w": [2]}, "z": 1});
        check("a: {x: 1,} # }\n", more(), "a: {x: 1, w: [2],} # }\nz: 1\n");
        check("a: {\n  x: '}' # ]\n}\n", more(), "a: {\n  x: '}', w: [2] # ]\n}\nz: 1\n");
        check("a: {x: }", more(), "a: {x: , w: [2] }\nz: 1");
        check("a: {w: ~}\n", more(), "a: {w: [2]}\nz: 1\n");
        check("a: {w}\n", more(), "a: {w: [2]}\nz: 1\n");
        check("a: { }\n...\n", more(), "a: {w: [2] }\nz: 1\n...\n");
        check("a:\n  x: |\n    # text\n\n# end\n", more(), "a:\n  x: |\n    # text\n  w: [2]\nz: 1\n\n# end\n");
        check("a:\n  x:\n\nb: 1\n", more(), "a:\n  x:\n  w: [2]\n\nb: 1\nz: 1\n");
        check("a:\n  w:\n  - 1 # one\n", more(), "a:\n  w:\n  - 1 # one\n  - 2\nz: 1\n");
        check("\u{feff}b: &b é\na: &a\n  x: *b\n", more(), "\u{feff}b: &b é\na: &a\n  x: *b\n  w: [2]\nz: 1\n");
        check("b: &b {x: 1}\na:\n  <<: *b\n", more(), "b: &b {x: 1}\na:\n  <<: *b\n  w: [2]\nz: 1\n");
    }

    #[test]
    fn what_an_alias_shares_is_left_alone() {
        let mut file = Rewrite("a: &both {x: 1}\nb: *both\n".into());
        assert!(file.extend(&json!({"a": {"y": 2}})).is_err());
    }
}
