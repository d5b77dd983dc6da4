//! Turns marked values into HCL that reads back as the same values, wherever the template put them.

use super::{
    Fault,
    marks::{Marker, is_mark},
    scan::{Place, Scanner},
};
use crate::{base::value::Invalid, hcl};

/// Far deeper than the parser goes. It keeps the scanner's work linear.
const DEEPEST: usize = 200;

#[derive(Default)]
pub struct Escaped {
    pub text: String,
    /// Where a value starts or ends: the byte in `text`, and the byte in the marked text.
    seams: Vec<(usize, usize)>,
}

impl Escaped {
    /// The byte of the marked text that gave byte `at`.
    pub fn origin(&self, at: usize) -> usize {
        let next = self.seams.partition_point(|&(seam, _)| seam <= at);
        let (seam, origin) = next.checked_sub(1).map_or((0, 0), |last| self.seams[last]);
        let limit = self.seams.get(next).map_or(usize::MAX, |&(_, next)| next.saturating_sub(1));
        (origin + at - seam).min(limit)
    }
}

/// A fault's position is in `marked`.
pub fn escape(marked: &str) -> Result<Escaped, Fault> {
    let mut escaper = Escaper { marked, at: 0, scanner: Scanner::default(), out: Escaped::default() };
    while let Some(next) = marked[escaper.at..].chars().next() {
        let at = escaper.at;
        if is_mark(next) { escaper.values() } else { escaper.token() }.map_err(|why| Fault { at, why })?;
    }
    let what = match escaper.scanner.open.last() {
        None | Some((Place::LineComment, _)) if escaper.scanner.open.len() < 2 => return Ok(escaper.out),
        Some((Place::Quoted, _)) => "string",
        Some((Place::Heredoc(_), _)) => "heredoc",
        Some((Place::BlockComment, _)) => "comment",
        _ => "bracket",
    };
    let opened = escaper.scanner.open.iter().rfind(|(place, _)| *place != Place::LineComment);
    Err(Fault { at: opened.map_or(0, |(_, at)| *at), why: Invalid::new(format!("this {what} is never closed")) })
}

struct Escaper<'m> {
    marked: &'m str,
    at: usize,
    scanner: Scanner,
    out: Escaped,
}

impl Escaper<'_> {
    /// Copies the template's own text.
    fn token(&mut self) -> Result<(), Invalid> {
        let place = self.scanner.place().clone();
        let token = self.scanner.step(self.marked, self.at);
        let follows_value = self.marked[..self.at].ends_with(is_mark);
        let text = &mut self.out.text;
        let length = text.len();
        match (&place, token) {
            _ if self.scanner.open.len() > DEEPEST => return Err(Invalid::new("the brackets nest too deeply")),
            (Place::Quoted, "\n") => return Err(Invalid::new("the line ends inside a string").help("add the `\"`")),
            (Place::Quoted, "\\") if self.marked[self.at + 1..].starts_with(is_mark) => {
                return Err(Invalid::new("this `\\` would escape the value after it").help("write `\\\\`"));
            }
            (Place::Heredoc(word), "\n") => {
                // The line is not the heredoc's last, but with its values it may now start with the word that is.
                let line = text.rsplit('\n').next().unwrap_or_default().trim_start();
                // Nor may an empty value leave it blank, since `<<-` does not unindent a blank line.
                if line.starts_with(word.as_str()) || line.is_empty() && follows_value {
                    text.insert_str(length - line.len(), "${\"\"}");
                }
            }
            (Place::Quoted | Place::Heredoc(_), "${" | "%{") => before_opener(token, text),
            (Place::Quoted | Place::Heredoc(_), "{") if follows_value => before_brace(text),
            (Place::BlockComment, "/") if text.ends_with('*') && follows_value => text.push(' '),
            _ => {}
        }
        if text.len() != length {
            self.seam();
        }
        self.out.text.push_str(token);
        self.at += token.len();
        Ok(())
    }

    /// Writes a run of values with nothing between them.
    fn values(&mut self) -> Result<(), Invalid> {
        let (mut values, mut rest) = (Vec::new(), &self.marked[self.at..]);
        while let Some((mark, text, after)) = Marker::split(rest) {
            values.push((mark, text));
            rest = after;
        }
        let has = |wanted| values.iter().any(|(mark, _)| *mark == wanted);
        if values.is_empty() {
            return Err(Invalid::new("a filter has cut up an allocated address, a label or the output of a macro"));
        }
        self.seam();
        let (text, place) = (&mut self.out.text, self.scanner.place().clone());
        let is_whole_string = self.scanner.open.last().is_some_and(|(_, opened)| opened + 1 == self.at);
        match (&place, values.as_slice()) {
            (Place::Code, _) if has(Marker::Text) || has(Marker::Reference) && values.len() > 1 => {
                let joins = |c: char| c.is_alphanumeric() || "-_./\"".contains(c);
                if text.ends_with(joins) || rest.starts_with(joins) {
                    return Err(Invalid::new("this value is a string, and it touches the code beside it").help(
                        "to build text, put quotes around the whole; for a part of a resource's name, add `|label`",
                    ));
                }
                text.push('"');
                in_text(&values, &Place::Quoted, text);
                text.push('"');
            }
            (Place::Code, _) => text.extend(values.iter().map(|(_, value)| value.as_str())),
            (_, _) if has(Marker::Code) && rest.starts_with("null") => {
                return Err(Invalid::new("this value is none, so it cannot be part of a text")
                    .help("test it with `{% if %}`, or write it without quotes to get `null`"));
            }
            (_, _) if has(Marker::Code) => {
                return Err(Invalid::new("a list or a map cannot be part of a text")
                    .help("write it without quotes, or add `|join(\", \")`"));
            }
            // As `terraform fmt` would have it.
            (Place::Quoted, [(Marker::Reference, reference)]) if is_whole_string && rest.starts_with('"') => {
                text.pop();
                text.push_str(reference);
                self.scanner.open.pop();
                rest = &rest[1..];
            }
            (Place::Quoted | Place::Heredoc(_), _) => in_text(&values, &place, text),
            (Place::LineComment | Place::BlockComment, _) => {
                for c in values.iter().flat_map(|(_, value)| value.chars()) {
                    text.extend((place == Place::BlockComment && c == '/' && text.ends_with('*')).then_some(' '));
                    text.push(if c.is_control() { ' ' } else { c });
                }
            }
        }
        self.at = self.marked.len() - rest.len();
        self.seam();
        Ok(())
    }

    fn seam(&mut self) {
        self.out.seams.push((self.out.text.len(), self.at));
    }
}

fn in_text(values: &[(Marker, String)], place: &Place, out: &mut String) {
    for (mark, value) in values {
        if *mark == Marker::Reference {
            interpolate(value, out);
        } else if *place == Place::Quoted {
            in_string(value, out);
        } else if value.contains(char::is_control) || value.starts_with(char::is_whitespace) {
            // A heredoc has no escapes, and strips what looks like indentation.
            let mut literal = String::from('"');
            in_string(value, &mut literal);
            interpolate(&(literal + "\""), out);
        } else {
            between_braces(value, out, |piece, out| out.push_str(piece));
        }
    }
}

fn in_string(value: &str, out: &mut String) {
    between_braces(value, out, |piece, out| {
        let mut literal = String::new();
        hcl::quote(piece, &mut literal);
        out.push_str(literal.get(1..literal.len().saturating_sub(1)).unwrap_or_default());
    });
}

/// Each `{` is judged by what is really before it, which may be another value or the template's own text.
fn between_braces(value: &str, out: &mut String, write: impl Fn(&str, &mut String)) {
    for (index, piece) in value.split('{').enumerate() {
        if index > 0 {
            before_brace(out);
            out.push('{');
        }
        write(piece, out);
    }
}

/// Keeps a literal `{` from opening anything.
fn before_brace(out: &mut String) {
    out.extend(out.chars().next_back().filter(|last| matches!(last, '$' | '%')));
}

/// Keeps a literal `$` from escaping the `${` after it, and a `%` the `%{`.
fn before_opener(opener: &str, out: &mut String) {
    let signs = out.split_off(out.trim_end_matches(['$', '%']).len());
    if signs.ends_with(&opener[..1]) { out.extend(["${\"", &signs, "\"}"]) } else { out.push_str(&signs) }
}

fn interpolate(expression: &str, out: &mut String) {
    before_opener("${", out);
    out.extend(["${", expression, "}"]);
}
