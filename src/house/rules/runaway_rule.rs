use crate::base::diagnostic::prelude::*;

rule! {
    /// A house rule does far more than any real one, and was stopped.
    ///
    /// | Limit, where 64 bytes of text or two items of a list count as one | Steps |
    /// |---|---|
    /// | one expression, for one object | 1,000,000 |
    /// | one rule, for all of its objects | 50,000,000, and 2,000 more for each |
    Error in House "runaway-rule"
}

pub const FUEL_FOR_ONE: u64 = 1_000_000;

pub fn fuel_for_all(objects: usize) -> u64 {
    50_000_000 + 2_000 * objects as u64
}

pub fn found(at: Span, name: &str) -> Diagnostic {
    RULE.at(at, format!("`{name}` takes too many steps, or builds too much text, and was stopped"))
        .help("if it compares each object with all the others, choose fewer with `when`")
}
