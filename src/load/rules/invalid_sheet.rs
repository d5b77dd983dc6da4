use crate::base::diagnostic::prelude::*;

rule! {
    /// The sheet given to `infragen new device --csv` cannot be read, or one of its rows is not a device.
    ///
    /// No device is added until every row is sound. The sheet is UTF-8 text with a header row, which has a `name`
    /// column. `infragen new device --help` lists the other columns.
    Error in Shape "invalid-sheet"
}

pub fn found(row: Span, why: Invalid) -> Diagnostic {
    RULE.invalid(row, why)
}

pub fn encoding(at: Span) -> Diagnostic {
    RULE.at(at, "the sheet is not UTF-8 text").help("save it as \"CSV UTF-8\"")
}
