//! Blocks to text, exactly as `terraform fmt` would leave it.

use std::fmt::{self, Write};

use super::{Block, Expr, Head, Item, Mode};

/// A list that would make its line longer than this has one item a line.
const WIDTH: usize = 110;

/// Appends blocks to `out`, each after a blank line.
pub fn print(blocks: &[Block], out: &mut String) {
    for block in blocks {
        out.push('\n');
        Printer { out, depth: 0 }.block(block);
    }
}

/// Appends `text` as a string literal that reads back as the same text.
pub fn quote(text: &str, out: &mut String) {
    if text.bytes().all(|c| matches!(c, b' '..=b'~') && !b"\"\\$%".contains(&c)) {
        return out.extend(["\"", text, "\""]);
    }
    // hcl-rs misses a marker that follows a `$` or `%`, as in `$${` and `$%{`, so each piece starts at one of them.
    let starts: Vec<_> =
        [0].into_iter().chain(text.match_indices(['$', '%']).map(|(at, _)| at)).chain([text.len()]).collect();
    out.push('"');
    for piece in starts.windows(2).map(|ends| &text[ends[0]..ends[1]]) {
        let literal = ::hcl::format::to_string(&::hcl::Expression::from(piece)).unwrap_or_default();
        out.push_str(literal.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or_default());
    }
    out.push('"');
}

impl fmt::Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut out = String::new();
        Printer { out: &mut out, depth: 0 }.expr(self);
        f.write_str(&out)
    }
}

struct Printer<'o> {
    out: &'o mut String,
    depth: usize,
}

impl Printer<'_> {
    fn block(&mut self, block: &Block) {
        self.comment(block.comment.unwrap_or_default());
        self.indent();
        match &block.head {
            Head::Object(at) => self.out.extend([at.mode.keyword(), " \"", at.kind, "\" \"", &at.label, "\""]),
            Head::Other(keyword, Some(name)) => self.out.extend([keyword, " \"", name, "\""]),
            Head::Other(keyword, None) => self.out.push_str(keyword),
        }
        let is_gap = |item: &Item| matches!(item, Item::Gap);
        let mut paragraphs = block.items.split(is_gap).filter(|paragraph| !paragraph.is_empty()).peekable();
        if paragraphs.peek().is_none() {
            return self.out.push_str(" {}\n");
        }
        self.out.push_str(" {");
        self.depth += 1;
        for paragraph in paragraphs {
            self.out.push('\n');
            for run in paragraph.chunk_by(|a, b| matches!((a, b), (Item::Attribute(..), Item::Attribute(..)))) {
                match &run[0] {
                    Item::Block(nested) => self.block(nested),
                    Item::Comment(comment) => self.comment(comment),
                    _ => self.assignments(run, |item| match item {
                        Item::Attribute(key, value) => Some((key, value)),
                        Item::Named(key, value) => Some((key, value)),
                        _ => None,
                    }),
                }
            }
        }
        self.close("}\n");
    }

    /// `=` is aligned across neighbouring one-line values. A longer value ends the run, and is not padded itself.
    fn assignments<T>(&mut self, lines: &[T], parts: impl Fn(&T) -> Option<(&str, &Expr)>) {
        let key_width = |line: &T| parts(line).and_then(|(key, value)| is_one_line(value).then(|| key.chars().count()));
        for run in lines.chunk_by(|a, b| key_width(a).is_some() && key_width(b).is_some()) {
            let widest = run.iter().filter_map(key_width).max().unwrap_or(0);
            for (key, value) in run.iter().filter_map(&parts) {
                self.indent();
                self.out.push_str(key);
                self.out.extend(std::iter::repeat_n(' ', widest.saturating_sub(key.chars().count())));
                self.out.push_str(" = ");
                self.expr(value);
                self.out.push('\n');
            }
        }
    }

    fn expr(&mut self, expr: &Expr) {
        match expr {
            Expr::Text(text) => quote(text, self.out),
            Expr::Number(number) => _ = write!(self.out, "{number}"),
            Expr::Real(number) => _ = write!(self.out, "{number}"),
            Expr::Bool(value) => self.out.push_str(if *value { "true" } else { "false" }),
            Expr::Verbatim(syntax) => self.out.push_str(syntax),
            Expr::Reference(address, attribute) => {
                if address.mode != Mode::Resource {
                    self.out.extend([address.mode.keyword(), "."]);
                }
                self.out.extend([address.kind, ".", &address.label]);
                self.out.extend(attribute.iter().flat_map(|attribute| [".", attribute]));
            }
            Expr::Index(collection, key) => {
                self.expr(collection);
                self.out.push('[');
                quote(key, self.out);
                self.out.push(']');
            }
            Expr::Unless(condition, value) => {
                self.out.extend([condition, " ? null : "]);
                self.expr(value);
            }
            Expr::Call(function, argument) => {
                self.out.extend([function, "("]);
                self.expr(argument);
                self.out.push(')');
            }
            Expr::List(items) | Expr::Column(items) if is_one_line(expr) => {
                self.out.push('[');
                for (index, item) in items.iter().enumerate() {
                    self.out.push_str(if index > 0 { ", " } else { "" });
                    self.expr(item);
                }
                self.out.push(']');
            }
            // A long `ignore_changes` is the same on every resource of its kind, so it is kept short on the page.
            Expr::List(items) if items.iter().all(|item| matches!(item, Expr::Verbatim(_))) => {
                self.open("[");
                let mut room = 0;
                for item in items {
                    if width(item) > room {
                        self.out.push('\n');
                        self.indent();
                        room = WIDTH;
                    } else {
                        self.out.push(' ');
                    }
                    room = room.saturating_sub(width(item));
                    self.expr(item);
                    self.out.push(',');
                }
                self.out.push('\n');
                self.close("]");
            }
            Expr::List(items) | Expr::Column(items) => {
                self.open("[\n");
                for item in items {
                    self.indent();
                    self.expr(item);
                    self.out.push_str(",\n");
                }
                self.close("]");
            }
            Expr::Object(entries) if entries.is_empty() => self.out.push_str("{}"),
            Expr::Object(entries) => {
                let keyed: Vec<_> = entries.iter().map(|(key, value)| (object_key(key), value)).collect();
                self.open("{\n");
                self.assignments(&keyed, |(key, value)| Some((key, value)));
                self.close("}");
            }
        }
    }

    fn comment(&mut self, comment: &str) {
        for line in comment.lines() {
            self.indent();
            self.out.extend(["# ", line, "\n"]);
        }
    }

    fn open(&mut self, bracket: &str) {
        self.out.push_str(bracket);
        self.depth += 1;
    }

    fn close(&mut self, bracket: &str) {
        self.depth -= 1;
        self.indent();
        self.out.push_str(bracket);
    }

    fn indent(&mut self) {
        self.out.extend(std::iter::repeat_n("  ", self.depth));
    }
}

fn is_one_line(expr: &Expr) -> bool {
    match expr {
        Expr::List(items) => {
            items.iter().all(is_one_line) && (items.len() < 2 || items.iter().map(width).sum::<usize>() < WIDTH - 20)
        }
        Expr::Column(items) => items.is_empty(),
        Expr::Object(entries) => entries.is_empty(),
        Expr::Call(_, inner) | Expr::Index(inner, _) => is_one_line(inner),
        _ => true,
    }
}

/// Roughly what an item and its comma take up in a list.
fn width(item: &Expr) -> usize {
    match item {
        Expr::Text(text) => text.len() + 4,
        Expr::Verbatim(syntax) => syntax.len() + 2,
        Expr::Reference(address, _) => address.kind.len() + address.label.len() + 12,
        _ => 8,
    }
}

fn object_key(key: &str) -> std::borrow::Cow<'_, str> {
    let is_identifier = key.starts_with(|c: char| c.is_ascii_alphabetic())
        && key.bytes().all(|c| c.is_ascii_alphanumeric() || b"-_".contains(&c));
    if is_identifier && !matches!(key, "for" | "null" | "true" | "false") {
        return key.into();
    }
    let mut quoted = String::new();
    quote(key, &mut quoted);
    quoted.into()
}
