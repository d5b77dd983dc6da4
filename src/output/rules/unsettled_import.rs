use crate::base::{diagnostic::prelude::*, source::FileId};

rule! {
    /// The last `infragen adopt` found resources that are ambiguous.
    ///
    /// They are not imported, so an apply would make a second copy of each, or fail on the first. Settle them in NetBox
    /// or in `config/`, and adopt again. Until then, `render --check` fails.
    Warning in Output "unsettled-import"
}

const MARK: &str = "# Do not apply yet: ";

/// The text of an `imports.tf`, with a first line that says how many resources are ambiguous, if any is.
pub fn marked(text: &str, ambiguous: usize) -> String {
    let mark = format!("{MARK}`infragen adopt` could not settle {}.\n", counted(ambiguous, "resource"));
    let others = text.split_inclusive('\n').filter(|line| !line.starts_with(MARK));
    (ambiguous > 0).then_some(&*mark).into_iter().chain(others).collect()
}

pub fn is_marked(text: &str) -> bool {
    text.contains(MARK)
}

pub fn find(text: &str, file: FileId) -> Option<Diagnostic> {
    let at = text.find(MARK)?;
    let diagnostic =
        RULE.at(Span::new(file, at..at + MARK.trim_end().len()), "the adoption of this unit is not settled");
    Some(diagnostic.help("run `infragen adopt`, settle what it calls ambiguous, and run it again"))
}
