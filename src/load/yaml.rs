//! Text to a tree of spanned nodes. The only module that knows the YAML parser.

mod ends;

use std::{borrow::Cow, rc::Rc};

use granit_parser::{ErrorKind, Event, Parser, ScalarStyle, ScanError, Tag};
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::ends::Ends;
use super::*;

#[derive(Clone, Debug)]
pub struct Node<'a> {
    pub span: Span,
    pub kind: Yaml<'a>,
}

#[derive(Clone, Debug)]
pub enum Yaml<'a> {
    Null,
    /// Still text: only the field it lands in knows whether `no` or `0012345` is anything else.
    Scalar {
        text: Cow<'a, str>,
        quoted: bool,
    },
    List(Rc<Vec<Node<'a>>>),
    /// With `<<` applied, and each key once.
    Map(Rc<Vec<Pair<'a>>>),
}

#[derive(Clone, Debug)]
pub struct Pair<'a> {
    pub key: Cow<'a, str>,
    pub key_span: Span,
    pub value: Node<'a>,
}

/// The file's document, which is null if it has none, or `None` if it is not YAML that can be read.
///
/// `room` multiplies the limits on its size.
pub fn parse<'a>(text: &'a str, file: FileId, room: usize, found: &mut Vec<Diagnostic>) -> Option<Node<'a>> {
    let mut builder = TreeBuilder {
        open: Vec::new(),
        anchors: FxHashMap::default(),
        total: Size::default(),
        room,
        root: None,
        found,
    };
    let built = Parser::new_from_str(text).try_for_each(|event| match event {
        Ok((event, span)) => builder.take(event, Span::new(file, span.byte_range().unwrap_or_default())),
        Err(error) => Err(syntax_error(&error, text, file)),
    });
    let root = builder.root.unwrap_or(Node { span: Span::of_file(file), kind: Yaml::Null });
    built.map(|()| root).map_err(|fatal| found.push(fatal)).ok()
}

fn syntax_error(error: &ScanError, text: &str, file: FileId) -> Diagnostic {
    if let Some(at) = no_break_space_to_blame(error, text) {
        let place = if text[..at].ends_with(':') { "follows this `:`" } else { "is in the indentation" };
        let diagnostic = invalid_yaml::RULE.at(Span::new(file, at..at + 2), format!("a no-break space {place}"));
        return diagnostic.help("type an ordinary space");
    }
    let at = error.marker().byte_offset().unwrap_or_default();
    let span = Span::new(file, at..at);
    let diagnostic = invalid_yaml::RULE.at(span, format!("this is not valid YAML: {}", error.info()));
    match error.kind() {
        ErrorKind::RecursionLimitExceeded => limit_exceeded::nesting(span),
        ErrorKind::TabNotAllowed | ErrorKind::TabInBlockIndentation | ErrorKind::TabInIndentation => {
            diagnostic.help("indent with spaces, not tabs")
        }
        ErrorKind::MappingValueNotAllowed => {
            diagnostic.help("check the indentation here and on the line above, and quote any text that holds `: `")
        }
        ErrorKind::SimpleKeyExpected | ErrorKind::InvalidSimpleKey => {
            diagnostic.help("a key needs `:` and a space after it")
        }
        ErrorKind::InvalidColonPlacement => diagnostic.help("a `[` or `{` above may not be closed"),
        ErrorKind::UnexpectedCharacter { character: '\0', .. } => diagnostic.help("save the file as UTF-8"),
        ErrorKind::UnknownAnchor => diagnostic.help("`*` starts an alias; quote text that starts with it"),
        _ => diagnostic,
    }
}

/// Pasted from a web page, one looks right and leaves the parser lost a line later. In a comment or a value it is
/// harmless, so it is blamed only if the parser gets further with ordinary spaces.
fn no_break_space_to_blame(error: &ScanError, text: &str) -> Option<usize> {
    let stop = error.marker().line();
    let gets_further = |mended: String| {
        Parser::new_from_str(&mended).find_map(Result::err).is_none_or(|later| later.marker().line() > stop)
    };
    let mut start = 0;
    let first = text.split_inclusive('\n').find_map(|line| {
        let at = line.find('\u{a0}').map(|at| (start + at, &line[..at]));
        start += line.len();
        let is_syntax = |before: &str| before.ends_with(':') || before.trim_matches([' ', '-']).is_empty();
        at.filter(|(_, before)| !before.contains('#') && is_syntax(before))
    });
    let (at, _) = first?;
    gets_further(text.replace('\u{a0}', " ")).then_some(at)
}

/// What a node amounts to once its aliases are expanded.
#[derive(Clone, Copy, Default)]
struct Size {
    nodes: usize,
    bytes: usize,
    depth: usize,
}

/// A list or map whose end has not come yet.
struct Open<'a> {
    span: Span,
    is_map: bool,
    anchor: usize,
    children: Vec<Node<'a>>,
    size: Size,
}

struct TreeBuilder<'a, 'f> {
    open: Vec<Open<'a>>,
    anchors: FxHashMap<usize, (Node<'a>, Size)>,
    total: Size,
    room: usize,
    root: Option<Node<'a>>,
    found: &'f mut Vec<Diagnostic>,
}

impl<'a> TreeBuilder<'a, '_> {
    fn take(&mut self, event: Event<'a>, span: Span) -> Result<(), Diagnostic> {
        if let Some(tag) = event.tag().filter(|tag| !tag.is_yaml_core_schema()) {
            let message = format!("`{}` is a YAML tag, which has no meaning here", tag.original());
            return Err(invalid_yaml::RULE.at(span, message).help("quote text that starts with `!`"));
        }
        match event {
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                let size = Size { nodes: 1, bytes: value.len(), depth: 0 };
                self.count(size, span)?;
                self.place(Node { span, kind: scalar(value, style, tag.as_deref()) }, anchor_id, size)
            }
            Event::Alias { anchor_id, .. } => {
                let (node, size) =
                    self.anchors.get(&anchor_id).cloned().ok_or_else(|| limit_exceeded::nesting(span))?;
                self.count(size, span)?;
                self.place(node, 0, size)
            }
            Event::SequenceStart { anchor_id, .. } => self.begin(span, false, anchor_id),
            Event::MappingStart { anchor_id, .. } => self.begin(span, true, anchor_id),
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                let Some(Open { span, is_map, anchor, children, size }) = self.open.pop() else { return Ok(()) };
                let kind = if is_map { Yaml::Map(self.pairs(children).into()) } else { Yaml::List(children.into()) };
                self.place(Node { span, kind }, anchor, size)
            }
            _ => Ok(()),
        }
    }

    fn begin(&mut self, span: Span, is_map: bool, anchor: usize) -> Result<(), Diagnostic> {
        let size = Size { nodes: 1, bytes: 0, depth: 1 };
        self.count(size, span)?;
        self.open.push(Open { span, is_map, anchor, children: Vec::with_capacity(8), size });
        Ok(())
    }

    fn count(&mut self, size: Size, span: Span) -> Result<(), Diagnostic> {
        self.total.nodes += size.nodes;
        self.total.bytes += size.bytes;
        limit_exceeded::check_tree(span, self.open.len() + size.depth, self.total.nodes, self.total.bytes, self.room)
    }

    fn place(&mut self, node: Node<'a>, anchor: usize, size: Size) -> Result<(), Diagnostic> {
        if anchor != 0 {
            self.anchors.insert(anchor, (node.clone(), size));
        }
        if let Some(parent) = self.open.last_mut() {
            parent.size.nodes += size.nodes;
            parent.size.bytes += size.bytes;
            parent.size.depth = parent.size.depth.max(size.depth + 1);
            parent.children.push(node);
        } else if matches!(node.kind, Yaml::Null) {
            // An empty document is a stray `---`.
        } else if self.root.is_some() {
            return Err(multiple_documents::found(node.span));
        } else {
            self.root = Some(node);
        }
        Ok(())
    }

    fn pairs(&mut self, children: Vec<Node<'a>>) -> Vec<Pair<'a>> {
        let mut pairs = Vec::with_capacity(children.len() / 2);
        let mut merged = Vec::new();
        let mut seen = FxHashMap::with_capacity_and_hasher(children.len() / 2, Default::default());
        let mut children = children.into_iter();
        while let (Some(key), Some(mut value)) = (children.next(), children.next()) {
            if matches!(value.kind, Yaml::Null) {
                // The parser puts a missing value at whatever comes next.
                value.span = key.span;
            }
            match key.kind {
                Yaml::Scalar { text, quoted: false } if text == "<<" => self.merge(&value, &mut merged),
                Yaml::Scalar { text, .. } => match seen.insert(text.clone(), key.span) {
                    Some(earlier) => self.found.push(duplicate_key::found(&text, key.span, earlier)),
                    None => pairs.push(Pair { key: text, key_span: key.span, value }),
                },
                _ => self.found.push(invalid_yaml::RULE.at(key.span, "a key must be text").help("put it in quotes")),
            }
        }
        let mut inherited = FxHashSet::default();
        merged.retain(|pair| !seen.contains_key(&pair.key) && inherited.insert(pair.key.clone()));
        pairs.append(&mut merged);
        pairs
    }

    fn merge(&mut self, from: &Node<'a>, into: &mut Vec<Pair<'a>>) {
        match &from.kind {
            Yaml::Map(pairs) => into.extend(pairs.iter().cloned()),
            Yaml::List(maps) => {
                for map in maps.iter() {
                    self.merge(map, into);
                }
            }
            _ => self.found.push(invalid_yaml::RULE.at(from.span, "`<<` takes a mapping, or a list of mappings")),
        }
    }
}

fn scalar<'a>(text: Cow<'a, str>, style: ScalarStyle, tag: Option<&Tag>) -> Yaml<'a> {
    let quoted =
        !matches!(style, ScalarStyle::Plain { .. }) || tag.is_some_and(|tag| tag.is_yaml_core_schema_tag("str"));
    if !quoted && matches!(trim(&text), "" | "~" | "null" | "Null" | "NULL") {
        return Yaml::Null;
    }
    Yaml::Scalar { text, quoted }
}
