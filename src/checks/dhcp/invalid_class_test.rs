use super::served;
use crate::{base::diagnostic::prelude::*, kea::KeaName, model::*};

rule! {
    /// A class's `test` is not an expression that Kea can parse, or names a class that its dc lacks.
    ///
    /// Kea would refuse its whole configuration, after the apply has succeeded. Compare with `==`, join with `and`,
    /// `or` and `not`, and put text in single quotes:
    ///
    /// ```yaml
    /// test: substring(option[60].text, 0, 9) == 'PXEClient' and not member('ipxe')
    /// ```
    Error in Dhcp "invalid-class-test"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    for dc in model.dcs.iter().filter(|dc| model.settings.dc(dc).kea.is_on()) {
        for (class, condition) in Class::as_sent(model, dc) {
            if let (Some(test), Err(Some(why))) = (&class.test, condition) {
                found.push(RULE.invalid(test.span, why));
            }
        }
    }
    let is_fixed = |origin: &Origin| {
        served::is_in_file(model, origin) && ["ALL", "KNOWN", "UNKNOWN", "BOOTP"].contains(&&*origin.name)
    };
    for Class { origin, .. } in served::classes(model).filter(|class| class.has_test() && is_fixed(&class.origin)) {
        let message = format!("Kea decides who is in `{}`, so the class can have no test", origin.name);
        found.push(RULE.at(origin.span, message).help("remove `test` and `arch_hex`, or rename the class"));
    }
    let mut guesses = Guesses::default();
    for (class, span, test) in served::tests(model) {
        let is_missing = |name: &str| name != KeaName::SKIP_DDNS && class.sibling(model, name).is_none();
        for (name, _) in test.members.iter().filter(|(name, _)| is_missing(name)) {
            let siblings = in_dc(&model.classes, &class.origin.dc).iter().map(|class| &*class.origin.name);
            let missing = RULE
                .at(span, format!("{} has no class {}", class.origin.dc, quoted(name)))
                .help("`member` takes a class of this dc or a built-in one: Kea needs any other defined earlier");
            found.push(guesses.suggest(missing, name, siblings.chain(["KNOWN", "UNKNOWN"])));
        }
    }
}
