//! Diagnostics as a person reads them: the line, a caret, the other side, the likely fix.

use annotate_snippets::{AnnotationKind, Element, Group, Level, Origin, Renderer, Snippet};

use super::{Diagnostic, Location};
use crate::base::{
    source::{Sources, Span},
    value::{printable, quoted, secret},
};

/// Related places beyond this many are listed without their lines.
const SHOWN_PLACES: usize = 4;
/// A longer line is not drawn: a file on one line may have thousands of mistakes.
const LONG_LINE: usize = 500;

/// Draws one diagnostic, with ANSI styles if `styled`.
pub fn human(diagnostic: &Diagnostic, sources: &Sources, styled: bool) -> String {
    let level = if diagnostic.is_error() { Level::ERROR } else { Level::WARNING };
    let (shown, listed) = diagnostic.related.split_at(diagnostic.related.len().min(SHOWN_PLACES));
    let mut group =
        Group::with_title(level.primary_title(printable(&diagnostic.message).to_string()).id(diagnostic.rule.name))
            .elements(snippet(sources, diagnostic.span, None, diagnostic.is_secret))
            .elements(shown.iter().flat_map(|(span, part)| snippet(sources, *span, Some(part), false)));
    if !listed.is_empty() {
        let places: Vec<_> = listed.iter().map(|(span, _)| Location::of(*span, sources).to_string()).collect();
        group = group.element(Level::NOTE.message(format!("also at {}", places.join("\n"))));
    }
    if let Some(help) = &diagnostic.help {
        group = group.element(Level::HELP.message(printable(help).to_string()));
    }
    if styled { Renderer::styled() } else { Renderer::plain() }.render(&[group])
}

/// Only the span's first line goes in, so the cost does not grow with the file.
fn snippet<'a>(sources: &'a Sources, span: Span, part: Option<&str>, is_secret: bool) -> Vec<Element<'a>> {
    let (source, start) = (&sources[span.file], span.bytes().start);
    let (number, line) = source.line_at(start);
    let (path, part) = (printable(&source.path).to_string(), part.map(|part| printable(part).to_string()));
    let text = &source.text[line.clone()];
    let inside = |offset: usize| text.floor_char_boundary(offset.saturating_sub(line.start));
    let nearby = &text[inside(start.saturating_sub(secret::REACH))..inside(start + secret::REACH)];
    let is_secret = is_secret || secret::is_in_line(nearby);
    if is_secret || text.len() > LONG_LINE {
        let origin = Origin::path(path).line(number).char_column(source.position(start).1);
        let shown = if is_secret {
            "a line that may hold a secret, so it is not shown".into()
        } else {
            quoted(&text[inside(start)..])
        };
        let note = format!("{}: {shown}", part.as_deref().unwrap_or("here"));
        return vec![origin.into(), Level::NOTE.message(note).into()];
    }
    let kind = if part.is_some() { AnnotationKind::Context } else { AnnotationKind::Primary };
    let mark = kind.span(inside(start)..inside(span.bytes().end)).label(part);
    vec![Snippet::source(text).path(path).line_start(number).fold(false).annotation(mark).into()]
}
