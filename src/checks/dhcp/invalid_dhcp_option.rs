use crate::{base::diagnostic::prelude::*, model::*};

rule! {
    /// A DHCP option is one that Kea 2.2 does not define, has data of the wrong form, or is set twice.
    ///
    /// Kea would refuse its whole configuration, after the apply has succeeded. Options in a `space` other than
    /// `dhcp4` are defined on the server, and are not checked.
    Error in Dhcp "invalid-dhcp-option"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    for (subnet, dhcp) in model.subnets.iter().filter_map(|subnet| Some((subnet, subnet.dhcp.as_ref()?))) {
        let keys = [
            (3, "router", subnet.router.is_some()),
            (6, "dns", !subnet.dns.is_empty()),
            (15, "domain", subnet.domain.is_some()),
        ];
        let set_by_keys: Vec<_> = keys.into_iter().filter(|key| key.2).map(|(code, key, _)| (code, key)).collect();
        check_list(&dhcp.options, &set_by_keys, found);
    }
    model.classes.iter().for_each(|class| check_list(&class.options, &[], found));
}

fn check_list(options: &[Spanned<DhcpOption>], set_by_keys: &[(u64, &str)], found: &mut Vec<Diagnostic>) {
    let mut codes = Vec::new();
    for option in options {
        match option.check() {
            Ok(Some(code)) => match set_by_keys.iter().find(|(set, _)| *set == code) {
                Some((_, key)) => {
                    found.push(RULE.at(option.span, format!("the subnet's `{key}` sets option {code} already")))
                }
                None => codes.push((code, option.span.holding(code))),
            },
            Ok(None) => {}
            Err(why) => found.push(RULE.invalid(option.span, why)),
        }
    }
    for twins in repeats(codes) {
        found.push(
            RULE.repeated(
                twins.iter().map(|code| code.span),
                format!("option {} is set more than once", twins[0].value),
            ),
        );
    }
}
