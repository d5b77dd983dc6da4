//! What `check` finds, in the protocol's form.

use super::*;
use crate::compile::Compilation;

/// A mistake in a preset may have thousands of other places.
const RELATED: usize = 20;

/// A finding that involves another open file is shown there too, since that may be the one that was just edited.
pub fn by_file(workspace: &Workspace, compilation: &Compilation) -> BTreeMap<String, Vec<Value>> {
    let mut files = BTreeMap::<_, Vec<_>>::new();
    let path_of = |span: Span| &*compilation.sources[span.file].path;
    for found in &compilation.diagnostics {
        let mut add = |span: Span, message: String, related: &[(Span, String)]| {
            let related = related.iter().take(RELATED);
            let related = related
                .map(|(span, part)| json!({"location": workspace.location(compilation, *span), "message": part}));
            let help = found.help.as_ref().map(|help| format!("\nhelp: {help}")).unwrap_or_default();
            files.entry(path_of(span).to_owned()).or_default().push(json!({
                "range": places::visible_range(&compilation.sources[span.file], span.bytes()),
                "severity": if found.is_error() { 1 } else { 2 },
                "source": "infragen",
                "code": found.rule.name,
                "message": message + &help,
                "relatedInformation": Vec::from_iter(related),
            }));
        };
        add(found.span, found.message.clone(), &found.related);
        for (span, part) in &found.related {
            if span.file != found.span.file && workspace.is_open(path_of(*span)) {
                add(*span, format!("{} ({part})", found.message), &[(found.span, "reported here".into())]);
            }
        }
    }
    files
}
