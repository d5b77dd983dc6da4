//! Gives a file any other meaning, and touches only the values that differ.

use serde_json::Value;

use super::{
    additions::{Extension, as_read},
    *,
};

impl Rewrite {
    /// `change` gets the file's data, in which every single value is text. What it leaves as it is keeps its bytes.
    pub fn edit(&mut self, change: impl FnOnce(&mut Value)) -> Rewritten {
        let unreadable = || Entangled { key: String::new(), offset: 0 };
        let mut wanted = meaning(&parse(&self.0).ok_or_else(unreadable)?);
        change(&mut wanted);

        // What goes and what comes may meet at one comma, so each has a pass of its own.
        let (mut text, mut first_change) = (self.0.clone(), None);
        for removes in [false, true] {
            let root = parse(&text).ok_or_else(|| first_change.take().unwrap_or_else(unreadable))?;
            let mut pass = Reshaping { edits: Extension::of(&text), removes, keys: Vec::new(), first_change };
            pass.node(&root, None, &wanted);
            first_change = pass.first_change;
            let changed = spliced(&text, pass.edits.splices);
            drop(root);
            text = changed.ok_or_else(|| first_change.take().unwrap_or_else(unreadable))?;
        }
        if parse(&text).is_none_or(|root| meaning(&root) != as_read(&wanted)) {
            return Err(first_change.unwrap_or_else(unreadable));
        }
        self.0 = text;
        Ok(())
    }
}

struct Reshaping<'t> {
    edits: Extension<'t>,
    /// Whether this pass takes keys and items out. The other adds and replaces.
    removes: bool,
    /// Those that lead to the node in hand.
    keys: Vec<String>,
    /// What to blame if the result means something else.
    first_change: Option<Entangled>,
}

impl Reshaping<'_> {
    /// `pair` is the entry whose value the node is.
    fn node(&mut self, node: &Node, pair: Option<&Pair>, wanted: &Value) {
        let count = self.edits.splices.len();
        match (&node.kind, wanted) {
            (Yaml::Map(pairs), Value::Object(entries)) if !entries.is_empty() => self.mapping(node, pairs, entries),
            (Yaml::List(items), Value::Array(new)) if !new.is_empty() => self.list(node, pair, items, new),
            _ if meaning(node) == as_read(wanted) => {}
            // A single value that a list grows from keeps its spelling.
            (Yaml::Scalar { .. }, Value::Array(new))
                if new.len() > 1 && as_read(&new[0]) == meaning(node) && !self.removes =>
            {
                self.edits.merge(node, &mut meaning(node), &new[1..].into(), self.keys.len());
            }
            _ => self.replace(node, pair, wanted),
        }
        if self.edits.splices.len() > count && self.first_change.is_none() {
            let offset = pair.map_or(node.span, |pair| pair.key_span).bytes().start;
            self.first_change = Some(Entangled { key: self.keys.join("."), offset });
        }
    }

    fn mapping(&mut self, node: &Node, pairs: &[Pair], wanted: &Mapping) {
        let mut extents = Vec::new();
        for pair in pairs {
            let (key, bytes) = (trim(&pair.key), pair.key_span.bytes());
            if let Some(value) = wanted.get(key) {
                self.keys.push(key.into());
                self.node(&pair.value, Some(pair), value);
                self.keys.pop();
            }
            // An alias has the span of its anchor, which comes earlier.
            extents.push((bytes.start..self.end_of(&pair.value).max(bytes.end), wanted.contains_key(key)));
        }
        if self.removes {
            extents.sort_by_key(|(bytes, _)| bytes.start);
            return self.remove(node, &extents);
        }
        let written: rustc_hash::FxHashSet<_> = pairs.iter().map(|pair| trim(&pair.key)).collect();
        let lacking = wanted.iter().filter(|(key, _)| !written.contains(trim(key)));
        let lacking: Mapping = lacking.map(|(key, value)| (key.clone(), value.clone())).collect();
        if !lacking.is_empty() {
            self.edits.append(node, pairs.is_empty(), &lacking.into(), self.keys.len());
        }
    }

    /// Items that stay in their order keep their places, and new ones follow them.
    fn list(&mut self, node: &Node, pair: Option<&Pair>, items: &[Node], wanted: &[Value]) {
        let is_of_mappings = wanted.iter().all(Value::is_object);
        if items.len() == wanted.len() && is_of_mappings {
            for (item, value) in items.iter().zip(wanted) {
                self.node(item, None, value);
            }
            return;
        }
        let (mut rest, mut extents) = (wanted, Vec::new());
        for item in items {
            let stays = rest.first().is_some_and(|next| as_read(next) == meaning(item));
            rest = &rest[usize::from(stays)..];
            extents.push((item.span.bytes().start..self.end_of(item), stays));
        }
        if rest.len() == wanted.len() {
            self.replace(node, pair, &wanted.into());
        } else if self.removes {
            self.remove(node, &extents);
        } else if !rest.is_empty() {
            self.edits.append(node, false, &rest.into(), self.keys.len());
        }
    }

    fn replace(&mut self, node: &Node, pair: Option<&Pair>, wanted: &Value) {
        let text = self.edits.text;
        if self.removes {
            return;
        }
        let splice = match (&node.kind, wanted) {
            (Yaml::Null, _) => return self.edits.fill(node, wanted, self.keys.len()),
            (Yaml::Scalar { text: old, .. }, Value::String(new)) if scalar(new) == *new && !old.contains('\n') => {
                respell(text, node, new)
            }
            _ => (node.span.bytes().start..self.end_of(node), inline(wanted)),
        };
        // A value that starts on a line below its key moves up beside it.
        let after_colon =
            pair.map(|pair| pair.key_span.bytes().end).and_then(|at| Some(at + text[at..].find(':')? + 1));
        match after_colon {
            Some(start) if text.get(start..node.span.bytes().start).is_some_and(|gap| gap.contains(['\n', '\r'])) => {
                self.edits.splices.push((start..self.end_of(node), format!(" {}", inline(wanted))));
            }
            _ => self.edits.splices.push(splice),
        }
    }

    /// `extents` has the bytes of each of a collection's entries, and whether it stays. At least one does.
    fn remove(&mut self, collection: &Node, extents: &[(Range<usize>, bool)]) {
        let text = self.edits.text;
        let is_block = !text[collection.span.bytes().start..].starts_with(['{', '[']);
        let last_kept = extents.iter().rposition(|(_, stays)| *stays).unwrap_or_default();
        for (at, (bytes, _)) in extents.iter().enumerate().filter(|(_, (_, stays))| !stays) {
            let line = line_around(text, bytes.start).start;
            // The first key of a list's item shares its line with the item's dash.
            let has_own_line = matches!(collection.kind, Yaml::List(_)) || text[line..bytes.start].trim().is_empty();
            let gone = match (extents.get(at + 1), at.checked_sub(1)) {
                _ if is_block && has_own_line => line..after_line(text, bytes.end),
                (Some((next, _)), _) if at < last_kept => bytes.start..next.start,
                (_, Some(previous)) => extents[previous].0.end..bytes.end,
                _ => bytes.clone(),
            };
            self.edits.splices.push((gone, String::new()));
        }
    }

    /// A block of text ends with its last line break, which is no part of it here.
    fn end_of(&self, node: &Node) -> usize {
        let end = self.edits.ends.of_node(node);
        self.edits.text.get(..end).map_or(end, |before| before.trim_end().len())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[track_caller]
    fn check(before: &str, wanted: Value, after: &str) {
        let mut file = Rewrite(before.into());
        file.edit(|data| *data = wanted).unwrap();
        assert_eq!(file.0, after);
    }

    #[test]
    fn a_value_changes_and_the_comments_around_it_stay() {
        check("# web\na: 1 # one\nb: 'x'\n", json!({"a": 2, "b": "z"}), "# web\na: 2 # one\nb: 'z'\n");
        check("a: 'x'\r\n", json!({"a": "it's: \"so\""}), "a: \"it's: \\\"so\\\"\"\r\n");
        check("a: |\n  x\n  y\nb: 1\n", json!({"a": "z", "b": 1}), "a: z\nb: 1\n");
        check("a:\n  x: 1\n# b\nb:\n", json!({"a": "", "b": true}), "a: \"\"\n# b\nb: true\n");
        check("n: {m: 10.0.0.1} # m\n", json!({"n": {"m": {"address": "x"}}}), "n: {m: {address: x}} # m\n");
    }

    #[test]
    fn keys_come_and_go_in_any_style() {
        check("a: 1\n# b\nb: 2\nc: 3 # c\n", json!({"b": 2, "d": 4}), "# b\nb: 2\nd: 4\n");
        check("{a: 1, b: 2, c: 3, d: 4}", json!({"b": 2}), "{b: 2}");
        check("x: {a: 1}\n", json!({"x": {"b": 2}}), "x: {b: 2}\n");
        check("x:\n  a: 1\ny: 1\n", json!({"x": {}, "y": 1}), "x: {}\ny: 1\n");
        check("- a: 1\n  b: 2\n- {a: 3}\n", json!([{"b": 2}, {"a": 3, "c": 4}]), "- b: 2\n- {a: 3, c: 4}\n");
    }

    #[test]
    fn items_come_and_go_in_any_style() {
        check("t:\n- a # a\n- b\n- c # c\n", json!({"t": ["a", "c", "d"]}), "t:\n- a # a\n- c # c\n- d\n");
        check("t: [a, b, c]\n", json!({"t": ["b"]}), "t: [b]\n");
        check("t: [a]\n", json!({"t": []}), "t: []\n");
        check("# h\n- a: 1\n  b: 2\n- {a: 3}\n", json!([{"a": 3}]), "# h\n- {a: 3}\n");
    }

    #[test]
    fn what_an_alias_shares_is_left_alone() {
        let mut file = Rewrite("a: &both {x: 1}\nb: *both\n".into());
        let refusal = file.edit(|data| data["b"]["x"] = 2.into()).unwrap_err();
        assert_eq!((&*refusal.key, &*file.0), ("b.x", "a: &both {x: 1}\nb: *both\n"));
    }
}
