use std::collections::BTreeMap;

use super::served;
use crate::{base::diagnostic::prelude::*, model::*};

rule! {
    /// One client can match two classes that give it different values.
    ///
    /// Kea takes each value from the class that is defined first, and nothing here states the order. With the wrong
    /// one, iPXE loads itself for ever. Classes are server-wide, so those of two dcs on one Kea cluster compete too. With
    /// `kea: file`, give the winner a lower `order`. In either mode, you can make the tests exclude each other:
    ///
    /// ```yaml
    /// arch_hex: 0x0007
    /// test: not member('ipxe')
    /// boot_file: ipxe.efi
    /// ```
    Warning in Dhcp "overlapping-classes"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    for server in served::servers(model) {
        let described = |&class| Some((class, served::condition(model, class)?, values(class)));
        let classes: Vec<(&Class, _, _)> = server.classes.iter().filter_map(described).collect();
        for (index, (class, test, ours)) in classes.iter().enumerate() {
            let rival = classes[..index].iter().find_map(|(other, other_test, theirs)| {
                let (what, _) = ours.iter().find(|(what, value)| theirs.get(*what).is_some_and(|it| it != *value))?;
                let is_ordered = class.order.as_deref() != other.order.as_deref();
                (!is_ordered && test.overlaps(other_test)).then_some((&other.origin, what))
            });
            let Some((other, what)) = rival else { continue };
            let (name, help) = if served::is_in_file(model, other) {
                (other.name.to_string(), "give the one that is to win a lower `order`, such as `order: 1`".into())
            } else if other.dc == class.origin.dc {
                let help = format!("make the tests exclude each other, as with `not member('{}')`", other.name);
                (other.name.to_string(), help)
            } else {
                let help =
                    "the dcs share a Kea cluster; add each one's relays to its test, as `pkt4.giaddr == ADDRESS`";
                (format!("{}/{}", other.dc, other.name), help.into())
            };
            let message =
                format!("a client can match both {} and {name}, and get the {what} of either", class.origin.name);
            found.push(RULE.at(class.origin.span, message).also(other.span, "the other class").help(help));
        }
    }
}

/// What a class gives its clients, by what people call it.
fn values(class: &Class) -> BTreeMap<String, String> {
    let fields = [
        ("`boot_file`", class.boot_file.as_ref().map(ToString::to_string)),
        ("`next_server`", class.next_server.map(|server| server.to_string())),
        ("`server_hostname`", class.server_hostname.as_ref().map(ToString::to_string)),
    ];
    let options =
        class.options.iter().filter_map(|option| Some((option.id()?.to_string(), served::plain(&option.data))));
    fields.into_iter().filter_map(|(key, value)| Some((key.into(), value?))).chain(options).collect()
}
