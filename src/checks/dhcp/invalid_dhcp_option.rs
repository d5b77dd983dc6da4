use super::served;
use crate::{base::diagnostic::prelude::*, kea::Objection, model::*};

rule! {
    /// A DHCP option has data of the wrong form, has a name and a code that disagree, or is set twice.
    ///
    /// Kea would refuse its whole configuration after the apply has succeeded, or send something else than was
    /// written. An option that Kea does not define takes hex, or text in single quotes:
    ///
    /// ```yaml
    /// options:
    ///   - {code: 150, data: C6121313}
    ///   - {code: 239, data: "'http://boot.example.net/ztp'"}
    /// ```
    Error in Dhcp "invalid-dhcp-option"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    for (subnet, options) in served::option_lists(model).filter(|(_, options)| !options.is_empty()) {
        let keyed: Vec<_> = subnet.into_iter().flat_map(Subnet::keyed_options).collect();
        let mut codes = Vec::new();
        for option in options {
            if let Err(Objection::Refused(why)) = option.check() {
                found.push(RULE.invalid(option.span, why));
            } else if let Some(id) = option.id().filter(|id| id.is_standard()) {
                match keyed.iter().find(|(code, ..)| *code == id.code) {
                    Some((_, key, _)) => {
                        found.push(RULE.at(option.span, format!("the subnet's `{key}` sets {id} already")))
                    }
                    None => codes.push((id, option.span.holding(id))),
                }
            }
        }
        for twins in repeats(codes) {
            let message = format!("{} is set more than once", twins[0].value);
            found.push(RULE.repeated(twins.iter().map(|id| id.span), message));
        }
    }
}
