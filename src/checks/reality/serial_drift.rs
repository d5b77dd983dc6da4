use crate::{base::diagnostic::prelude::*, model::*};

rule! {
    /// A host reports another serial number than its `serial`.
    ///
    /// NetBox gets the one in its file. If the machine was replaced, write the new one, or remove the key to follow reality.
    Warning in Reality "serial-drift"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    for (host, report) in model.reported_hosts() {
        let both = host.serial.given().zip(report.serial.as_ref());
        if let Some((given, reported)) = both.filter(|(given, reported)| !given.eq_ignore_ascii_case(reported)) {
            let message =
                format!("{} is given the serial {}, but reports {}", host.origin.name, quoted(given), quoted(reported));
            found.push(RULE.at(given.span, message).also(report.origin.span, "reported in this file"));
        }
    }
}
