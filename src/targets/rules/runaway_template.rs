use crate::base::diagnostic::prelude::*;

rule! {
    /// A target's template does far more than any real one.
    ///
    /// | Limit, for each template and dc | Value |
    /// |---|---|
    /// | steps, where 64 bytes of text count as one | 1,000,000, and 2,000 more for each subnet, device and managed address |
    /// | items in a list that a namespace holds | as many as steps |
    /// | macros or includes inside each other | 10, or a few more |
    /// | output | 32 MiB |
    Error in Targets "runaway-template"
}

/// In minijinja's units, in which a macro or an include costs several.
pub const RECURSION: usize = 120;
pub const OUTPUT_BYTES: usize = 32 << 20;

pub fn fuel(objects: usize) -> u64 {
    1_000_000 + 2_000 * objects as u64
}

pub fn work(at: Span) -> Diagnostic {
    RULE.at(at, "the template takes too many steps, or builds too much text").help("look for a loop inside a loop")
}

pub fn list(at: Span) -> Diagnostic {
    RULE.at(at, "a list grows past the limit here").help("look for a list that is added to itself")
}

pub fn recursion(at: Span) -> Diagnostic {
    RULE.at(at, "macros or includes nest too deeply").help("look for one that calls itself")
}

pub fn output(at: Span) -> Diagnostic {
    RULE.at(at, format!("the template writes more than {} MiB", OUTPUT_BYTES >> 20))
}
