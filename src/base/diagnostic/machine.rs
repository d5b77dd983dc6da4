//! Diagnostics as programs read them.

use std::{fmt, sync::Arc};

use serde::Serialize;

use super::{Diagnostic, Severity};
use crate::base::{
    source::{Sources, Span},
    value::printable,
};

/// A mistake in an estate, in the form that `check --format json` prints.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Finding {
    pub severity: Severity,
    /// The rule's name.
    pub code: &'static str,
    pub message: String,
    #[serde(flatten)]
    pub location: Location,
    pub help: Option<String>,
    pub related: Vec<Related>,
}

/// Another place that takes part in a finding.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Related {
    #[serde(flatten)]
    pub location: Location,
    pub message: String,
}

/// A file, relative to the estate's root, and a line and column counted from 1.
#[derive(Clone, Debug, Serialize)]
pub struct Location {
    pub file: Arc<str>,
    pub line: usize,
    pub column: usize,
}

impl Finding {
    pub(crate) fn of(diagnostic: &Diagnostic, sources: &Sources) -> Self {
        let related =
            |(span, part): &(Span, String)| Related { location: Location::of(*span, sources), message: part.clone() };
        Self {
            severity: diagnostic.rule.severity,
            code: diagnostic.rule.name,
            message: diagnostic.message.clone(),
            location: Location::of(diagnostic.span, sources),
            help: diagnostic.help.clone(),
            related: diagnostic.related.iter().map(related).collect(),
        }
    }
}

impl Location {
    pub(crate) fn of(span: Span, sources: &Sources) -> Self {
        let source = &sources[span.file];
        let (line, column) = source.position(span.bytes().start);
        Self { file: source.path.clone(), line, column }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", printable(&self.file), self.line, self.column)
    }
}

/// One GitHub Actions workflow command, which annotates the line in a pull request.
///
/// `folder` leads from the repository's top to the estate's root: it is empty, or ends in `/`.
pub fn github(finding: &Finding, folder: &str) -> String {
    let data = |text: &str| printable(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")).to_string();
    let mut lines = vec![finding.message.clone()];
    lines.extend(finding.related.iter().map(|related| format!("{folder}{}: {}", related.location, related.message)));
    lines.extend(finding.help.iter().map(|help| format!("help: {help}")));
    let Location { file, line, column } = &finding.location;
    let file = data(&format!("{folder}{file}")).replace(':', "%3A").replace(',', "%2C");
    let (severity, code) = (finding.severity.as_str(), finding.code);
    format!("::{severity} file={file},line={line},col={column},title={code}::{}", data(&lines.join("\n")))
}
