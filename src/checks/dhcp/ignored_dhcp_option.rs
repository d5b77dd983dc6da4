use rustc_hash::FxHashSet;

use super::served;
use crate::{base::diagnostic::prelude::*, kea::*, model::*};

rule! {
    /// Kea takes a DHCP option, and no client gets it as written.
    ///
    /// Kea fills in some options itself, such as the mask and the lease time. It sends a vendor's sub-options only
    /// where option 43 is listed beside them:
    ///
    /// ```yaml
    /// options:
    ///   - {name: vendor-encapsulated-options}
    ///   - {space: vendor-encapsulated-options-space, code: 1, data: C6121305}
    /// ```
    Warning in Dhcp "ignored-dhcp-option"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    for (subnet, options) in served::option_lists(model) {
        let listed: FxHashSet<_> = options.iter().filter_map(|option| option.id()).collect();
        for option in options {
            let is_own_mask = option.id() == Some(OptionId::standard(1))
                && subnet.is_some_and(|subnet| option.data.parse() == Ok(subnet.prefix.netmask()));
            match (option.check(), option.carrier()) {
                (Err(Objection::Ignored(why)), _) if !is_own_mask => found.push(RULE.invalid(option.span, why)),
                (Ok(()), Some((carrier, name))) if !listed.contains(&carrier) => {
                    let message = format!("the sub-option is sent only inside {carrier}, which is not listed");
                    let data = if option.own_carrier.is_some() { ", data: \"\"" } else { "" };
                    let help = format!("add `{{name: {name}{data}}}` to these options");
                    found.push(RULE.at(option.span, message).help(help));
                }
                _ => {}
            }
        }
    }
}
