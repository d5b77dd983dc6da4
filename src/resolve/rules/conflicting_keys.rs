use crate::base::diagnostic::prelude::*;

rule! {
    /// Two keys say the same thing in different ways.
    ///
    /// `dhcp` takes either `start` and `stop`, or `pools`. With both, it is unclear which pools should exist.
    /// Move `start` and `stop` into the list, as its first entry, and the pool keeps its place in NetBox.
    Error in Shape "conflicting-keys"
}

pub fn pools(short_form: Span, pools: Span) -> Diagnostic {
    RULE.at(short_form, "`start` and `stop` cannot stand beside `pools`")
        .also(pools, "the pools are listed here")
        .help("make them the list's first entry")
}
