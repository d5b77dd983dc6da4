use super::served;
use crate::{base::diagnostic::prelude::*, kea::Objection, model::*};

rule! {
    /// A class's `test` parses, and makes a comparison that no client passes.
    ///
    /// Kea compares bytes. A bare number is four of them, so an architecture is `0x0007` and never `7`. `.text` is the
    /// content only of an option that Kea defines as text; for any other, such as 77, use `.hex`:
    ///
    /// ```yaml
    /// test: option[77].hex == 'iPXE'
    /// ```
    Warning in Dhcp "futile-class-test"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    for (_, span, test) in served::tests(model) {
        for objection in test.objections {
            if let Objection::Ignored(why) = objection {
                found.push(RULE.invalid(span, why));
            }
        }
    }
}
