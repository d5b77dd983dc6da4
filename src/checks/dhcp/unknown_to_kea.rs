use super::served;
use crate::{base::diagnostic::prelude::*, kea::Objection, model::*};

rule! {
    /// An option, an option space or a word in a test is one that Kea 2.2 does not have.
    ///
    /// A later Kea may have it, or the server's own configuration may define it. If neither does, Kea refuses its
    /// whole configuration after the apply has succeeded, or never sends the option. With `kea: file`, a `code` with
    /// data in hex needs no definition, and the routes of option 121 may be written as Kea 2.6 spells them.
    Warning in Dhcp "unknown-to-kea"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    let options = served::options(model)
        .filter(|(origin, _, option)| !served::is_in_file(model, origin) || option.as_bytes().is_none());
    let of_options = options.filter_map(|(.., option)| Some((option.span, option.check().err()?)));
    let of_tests =
        served::tests(model).flat_map(|(_, span, test)| test.objections.into_iter().map(move |it| (span, it)));
    for (span, objection) in of_options.chain(of_tests) {
        if let Objection::Unknown(why) = objection {
            found.push(RULE.invalid(span, why));
        }
    }
}
