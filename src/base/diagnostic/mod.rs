//! What a rule found, and where.

mod alike;
mod human;
mod machine;
mod rule;

/// What the compiler's stages and their rules share.
pub mod prelude {
    pub(crate) use super::rule::rule;
    pub use super::{Diagnostic, Guesses, counted, fold, fold_each, repeats};
    pub use crate::base::{
        source::{Span, Spanned},
        value::*,
    };
}

pub use alike::{Guesses, fold, fold_each, repeats};
pub use human::human;
pub use machine::{Finding, Location, Related, github};
pub(crate) use rule::rules;
pub use rule::{Rule, Topic};

use crate::base::{
    source::{Sources, Span},
    value::{Invalid, nearest},
};

/// Whether a finding stops a render.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
}

impl Severity {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
        }
    }
}

/// One mistake.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub rule: &'static Rule,
    pub message: String,
    pub span: Span,
    /// The other places that take part, each with its part.
    pub related: Vec<(Span, String)>,
    pub help: Option<String>,
    /// Whether its place holds a secret, so that the line must not be shown.
    pub is_secret: bool,
}

impl Rule {
    pub(crate) fn at(&'static self, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic { rule: self, message: message.into(), span, related: Vec::new(), help: None, is_secret: false }
    }

    pub(crate) fn invalid(&'static self, span: Span, invalid: Invalid) -> Diagnostic {
        Diagnostic { help: invalid.help, ..self.at(span, invalid.message) }
    }
}

impl Diagnostic {
    pub fn also(mut self, span: Span, part: impl Into<String>) -> Self {
        self.related.push((span, part.into()));
        self
    }

    pub fn also_each(mut self, spans: impl IntoIterator<Item = Span>, part: &str) -> Self {
        self.related.extend(spans.into_iter().map(|span| (span, part.to_owned())));
        self
    }

    /// Names the host that a mistake is about, if it stands in another file than the host's: in a preset.
    pub fn of_host(self, file: Span) -> Self {
        if self.span.file == file.file { self } else { self.also(file, "this host takes it") }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Replaces the help with "did you mean", if `typed` is close to a candidate.
    pub fn suggest<'a>(self, typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Self {
        match nearest(typed, candidates) {
            Some(meant) => self.help(format!("did you mean `{meant}`?")),
            None => self,
        }
    }

    pub fn is_error(&self) -> bool {
        self.rule.severity == Severity::Error
    }
}

/// Puts diagnostics in reading order. The repeats that a YAML alias or a preset makes of one mistake become one.
pub fn sort(diagnostics: &mut Vec<Diagnostic>, sources: &Sources) {
    let place = |d: &Diagnostic| (&sources[d.span.file].path, d.span, d.rule.name);
    diagnostics.sort_by(|a, b| place(a).cmp(&place(b)).then_with(|| a.message.cmp(&b.message)));
    diagnostics.dedup_by(|again, first| {
        let is_repeat = place(again) == place(first) && again.message == first.message;
        // What differs between the repeats of a preset's mistake is the host, which comes last.
        if is_repeat && again.related.last() != first.related.last() {
            first.related.extend(again.related.pop());
        }
        is_repeat
    });
}

/// `count` and a noun that agrees with it: "1 error", "2 errors".
pub fn counted(count: impl std::fmt::Display, noun: &str) -> String {
    let count = count.to_string();
    let ending = match count.as_str() {
        "1" => "",
        _ if noun.ends_with(['s', 'x']) => "es",
        _ => "s",
    };
    format!("{count} {noun}{ending}")
}
