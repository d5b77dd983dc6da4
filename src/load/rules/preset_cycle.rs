use crate::base::diagnostic::prelude::*;

rule! {
    /// A preset extends itself, directly or by way of others.
    ///
    /// Move the keys that they share to a preset that extends none of them.
    Error in References "preset-cycle"
}

/// `circle` starts and ends with the same preset.
pub fn found(extends: Span, circle: &[&str]) -> Diagnostic {
    RULE.at(extends, format!("the preset extends itself: {}", circle.join(" extends ")))
}
