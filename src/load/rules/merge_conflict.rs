use crate::base::{
    diagnostic::prelude::*,
    source::{FileId, is_conflict_marker},
};

rule! {
    /// An input file holds git's conflict markers.
    ///
    /// Finish the merge by hand; for a reality file, run `infragen backfill` for its host. A conflict in
    /// `generated/`, `environments/` or `infragen.lock` needs no hand: `infragen render` mends it.
    Error in Shape "merge-conflict"
}

pub fn find(text: &str, file: FileId) -> Option<Diagnostic> {
    let mut start = 0;
    let line = text.split_inclusive('\n').inspect(|line| start += line.len()).find(|line| is_conflict_marker(line))?;
    let span = Span::new(file, start - line.len()..start);
    let conflict = RULE.at(span, "the file holds an unresolved merge conflict");
    Some(conflict.help("keep the right lines and remove the markers"))
}
