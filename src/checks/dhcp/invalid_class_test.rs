use crate::{base::diagnostic::prelude::*, model::*};

rule! {
    /// A class's `test` is not an expression that Kea 2.2 can parse.
    ///
    /// Kea would refuse its whole configuration, after the apply has succeeded. Compare with `==`, join with `and`,
    /// `or` and `not`, and put text in single quotes:
    ///
    /// ```yaml
    /// test: substring(option[60].text, 0, 9) == 'PXEClient'
    /// ```
    Error in Dhcp "invalid-class-test"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    for test in model.classes.iter().filter_map(|class| class.test.as_ref()) {
        found.extend(check_class_test(test).err().map(|why| RULE.invalid(test.span, why)));
    }
}
