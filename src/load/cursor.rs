//! Where in a file's keys an editor's cursor is.

use std::ops::Range;

use super::*;

/// A key or a scalar value.
#[derive(Debug, PartialEq)]
pub struct Cursor {
    /// The keys that lead to it. For a key, those of its mapping. A list adds nothing.
    pub path: Vec<String>,
    pub role: CursorRole,
    pub word: String,
    pub bytes: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CursorRole {
    Key,
    Value,
    /// Just after a list's dash, where either may follow.
    Item,
}

impl Cursor {
    /// The word that `offset` lies in, if the file is YAML.
    pub fn on(text: &str, offset: usize) -> Option<Self> {
        find(&yaml::parse(text, FileId::default(), 1, &mut Vec::new())?, offset, &[])
    }

    /// The word that is being typed, up to `offset`.
    ///
    /// Such a file is seldom YAML. So only the lines that this one is indented under are parsed, with the word finished
    /// and their brackets closed.
    pub fn typing(text: &str, offset: usize) -> Option<Self> {
        let mut lines = without_bom(text.get(..offset)?).split(['\n', '\r']).rev();
        let own = lines.next()?;
        let (mut start, mut depth) = (own.to_owned(), depth_of(own));
        for line in lines.filter(|line| !line.trim().is_empty() && !line.trim_start().starts_with('#')) {
            if depth_of(line) < depth {
                (start, depth) = (format!("{line}\n{start}"), depth_of(line));
            }
        }
        let closers = closers(&start)?;
        let is_item = own.trim_start().starts_with("- ") && !own.contains(": ") && closers.is_empty();
        let is_bare_key = !is_item && !own.contains(": ") && closers.is_empty();
        let finished = format!("{start}x{}{closers}", if is_bare_key { ":" } else { "" });
        let mut cursor = Self::on(&finished, start.len())?;
        cursor.word.pop();
        cursor.bytes = offset - if own.ends_with(&cursor.word) { cursor.word.len() } else { 0 }..offset;
        if is_item {
            cursor.role = CursorRole::Item;
        }
        Some(cursor)
    }

    /// The path of the key that it is, or whose value it is.
    pub fn whole_path(&self) -> Vec<String> {
        self.path.iter().chain((self.role == CursorRole::Key).then_some(&self.word)).cloned().collect()
    }
}

/// A list's dashes may stand level with its key, and still lie under it.
fn depth_of(line: &str) -> usize {
    let rest = line.trim_start_matches(' ');
    2 * (line.len() - rest.len()) + usize::from(rest.starts_with("- "))
}

/// What closes the quote and the brackets that are open at the end of `text`. `None` if it ends in a comment.
fn closers(text: &str) -> Option<String> {
    let (mut open, mut previous) = (Vec::new(), '\n');
    for c in text.chars() {
        let starts_a_word = " \n[{,".contains(previous);
        match (open.last(), c) {
            (Some('"'), '"') if previous == '\\' => {}
            (Some(&closer), _) if closer == c => _ = open.pop(),
            (Some('"' | '\'' | '\n'), _) => {}
            (_, '"' | '\'') if starts_a_word => open.push(c),
            (_, '#') if previous.is_whitespace() => open.push('\n'),
            (_, '[') => open.push(']'),
            (_, '{') => open.push('}'),
            _ => {}
        }
        previous = c;
    }
    (open.last() != Some(&'\n')).then(|| open.iter().rev().collect())
}

fn find(node: &Node, offset: usize, path: &[String]) -> Option<Cursor> {
    let holds = |span: Span| (span.bytes().start..=span.bytes().end).contains(&offset);
    let at = |role, word: &str, span: Span| Cursor { path: path.into(), role, word: word.into(), bytes: span.bytes() };
    match &node.kind {
        Yaml::Null => None,
        Yaml::Scalar { text, .. } => holds(node.span).then(|| at(CursorRole::Value, text, node.span)),
        Yaml::List(items) => items.iter().find_map(|item| find(item, offset, path)),
        Yaml::Map(pairs) => pairs.iter().find_map(|pair| {
            if holds(pair.key_span) {
                return Some(at(CursorRole::Key, &pair.key, pair.key_span));
            }
            find(&pair.value, offset, &[path, &[pair.key.to_string()]].concat())
        }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn typing(text: &str) -> String {
        let (before, after) = text.split_once('|').unwrap();
        let Some(cursor) = Cursor::typing(&[before, after].concat(), before.len()) else { return "nowhere".into() };
        format!("{:?} {} `{}`", cursor.role, cursor.path.join("."), &before[cursor.bytes])
    }

    #[test]
    fn a_half_typed_line_has_its_place() {
        for (text, place) in [
            ("|", "Key  ``"),
            ("role: a\next|\npxe: true", "Key  `ext`"),
            ("extends: |", "Value extends ``"),
            ("extends: [a, b|]", "Value extends `b`"),
            ("extends:\r\n- a\r\n- |", "Item extends ``"),
            ("broken: [\ninterfaces:\n  a: {}\n  # c\n\n  b:  # it's b\n    mt|", "Key interfaces.b `mt`"),
            ("interfaces:\n  eno[1-2]: {mtu: 1, cable: tor1/|", "Value interfaces.eno[1-2].cable `tor1/`"),
            ("interfaces: {a: {mtu: 1, |}}", "Key interfaces.a ``"),
            ("power: {\n  PSU1: \"pdu1/Outlet |\"}", "Value power.PSU1 `pdu1/Outlet `"),
            ("\u{feff}dhcp:\n  pools:\n  - start: 1\n    st|", "Key dhcp.pools `st`"),
            ("role: roles::é|", "Value role `roles::é`"),
            ("role: a # ext|", "nowhere"),
        ] {
            assert_eq!(typing(text), place, "{text}");
        }
    }
}
