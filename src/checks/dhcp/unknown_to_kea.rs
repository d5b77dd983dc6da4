use super::served;
use crate::{base::diagnostic::prelude::*, model::*};

rule! {
    /// An option, an option space or a word in a test is one that Kea 2.2 does not have.
    ///
    /// A later Kea may have it, or the server's own configuration may define it. If neither does, Kea refuses its
    /// whole configuration after the apply has succeeded, or never sends the option. A `code` with data in hex needs
    /// no definition.
    Warning in Dhcp "unknown-to-kea"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    let options = served::option_lists(model).flat_map(|(_, options)| options);
    let of_options = options.filter_map(|option| Some((option.span, option.check().err()?)));
    let of_tests =
        served::tests(model).flat_map(|(_, span, test)| test.objections.into_iter().map(move |it| (span, it)));
    for (span, objection) in of_options.chain(of_tests) {
        if let Objection::Unknown(why) = objection {
            found.push(RULE.invalid(span, why));
        }
    }
}
