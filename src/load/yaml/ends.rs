//! Where lists and mappings end. Only a rewrite needs that, so a node's span is that of its start.

use granit_parser::{Event, Parser};
use rustc_hash::FxHashMap;

use super::{Node, Yaml};

/// By each collection's start, and whether it is a mapping.
pub struct Ends(FxHashMap<(usize, bool), Offsets>);

#[derive(Clone, Copy)]
struct Offsets {
    /// Before a closing bracket, and before the comments and blank lines that lead up to the next key.
    content: usize,
    whole: usize,
}

impl Ends {
    pub fn of(text: &str) -> Self {
        let (mut ends, mut open, mut reached) = (FxHashMap::default(), Vec::new(), 0);
        for (event, span) in Parser::new_from_str(text).map_while(Result::ok) {
            let bytes = span.byte_range().unwrap_or_default();
            let written = text.get(bytes.clone()).unwrap_or_default().trim_end();
            match event {
                // The parser puts a missing value at whatever comes next.
                Event::Scalar { value, .. } if is_missing(&value, written) => {}
                Event::Scalar { .. } | Event::Alias { .. } => reached = bytes.start + written.len(),
                Event::SequenceStart { .. } | Event::MappingStart { .. } => {
                    let has_brackets = written.starts_with(['[', '{']);
                    open.push((bytes.start, matches!(event, Event::MappingStart { .. }), has_brackets));
                    reached = bytes.start + usize::from(has_brackets);
                }
                Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                    let Some((start, is_map, has_brackets)) = open.pop() else { continue };
                    let content = reached;
                    if has_brackets {
                        reached = bytes.start + 1;
                    }
                    ends.insert((start, is_map), Offsets { content, whole: reached });
                }
                _ => {}
            }
        }
        Self(ends)
    }

    /// The end of a collection's last key or value.
    pub fn of_content(&self, node: &Node) -> usize {
        self.get(node).content
    }

    pub fn of_node(&self, node: &Node) -> usize {
        self.get(node).whole
    }

    fn get(&self, node: &Node) -> Offsets {
        let bytes = node.span.bytes();
        let own = Offsets { content: bytes.end, whole: bytes.end };
        match node.kind {
            Yaml::Map(_) => self.0.get(&(bytes.start, true)).copied().unwrap_or(own),
            Yaml::List(_) => self.0.get(&(bytes.start, false)).copied().unwrap_or(own),
            Yaml::Null | Yaml::Scalar { .. } => own,
        }
    }
}

fn is_missing(value: &str, written: &str) -> bool {
    matches!(value, "" | "~") && !written.starts_with(['~', '"', '\'', '|', '>'])
}
