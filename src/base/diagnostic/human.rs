//! Diagnostics as a person reads them: the line, a caret, the other side, the likely fix.

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Renderer, Snippet};

use super::{Diagnostic, Location};
use crate::base::source::{Sources, Span};

/// Related places beyond this many are listed without their lines.
const SHOWN_PLACES: usize = 4;

/// Draws one diagnostic, with ANSI styles if `styled`.
pub fn human(diagnostic: &Diagnostic, sources: &Sources, styled: bool) -> String {
    let level = if diagnostic.is_error() { Level::ERROR } else { Level::WARNING };
    let (shown, listed) = diagnostic.related.split_at(diagnostic.related.len().min(SHOWN_PLACES));
    let mut group = Group::with_title(level.primary_title(&diagnostic.message).id(diagnostic.rule.name))
        .element(snippet(sources, diagnostic.span, None))
        .elements(shown.iter().map(|(span, part)| snippet(sources, *span, Some(part))));
    if !listed.is_empty() {
        let places: Vec<_> = listed.iter().map(|(span, _)| Location::of(*span, sources).to_string()).collect();
        group = group.element(Level::NOTE.message(format!("also at {}", places.join("\n"))));
    }
    if let Some(help) = &diagnostic.help {
        group = group.element(Level::HELP.message(help));
    }
    if styled { Renderer::styled() } else { Renderer::plain() }.render(&[group])
}

/// Only the span's first line goes in, so the cost does not grow with the file.
fn snippet<'a>(sources: &'a Sources, span: Span, part: Option<&'a str>) -> Snippet<'a, Annotation<'a>> {
    let source = &sources[span.file];
    let (number, line) = source.line_at(span.bytes().start);
    let text = &source.text[line.clone()];
    let inside = |offset: usize| text.floor_char_boundary(offset.saturating_sub(line.start));
    let kind = if part.is_some() { AnnotationKind::Context } else { AnnotationKind::Primary };
    Snippet::source(text)
        .path(&*source.path)
        .line_start(number)
        .fold(false)
        .annotation(kind.span(inside(span.bytes().start)..inside(span.bytes().end)).label(part))
}
