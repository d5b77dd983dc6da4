use super::served;
use crate::{base::diagnostic::prelude::*, kea::Objection, model::*};

rule! {
    /// Kea 2.2 takes an option, and Kea 2.6 or 3.0 would refuse its whole configuration for it.
    ///
    /// They define the options 121, 122, 143, 151 to 157 and 162, so they read their data as text, check it, and take
    /// no other definition. With `kea: file`, infragen writes such an option as bytes, which all three take. The
    /// provider cannot: there, write hex for Kea 2.2 and text for a later one, and silence the warning.
    Warning in Dhcp "refused-by-newer-kea"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    for (origin, _, option) in served::options(model) {
        let is_in_file = served::is_in_file(model, origin);
        // Each of these is another rule's.
        if matches!(option.check(), Err(Objection::Refused(_))) || option.own.is_some() && !is_in_file {
            continue;
        }
        found.extend(option.why_newer_refuses(is_in_file).map(|why| RULE.invalid(option.span, why)));
    }
}
