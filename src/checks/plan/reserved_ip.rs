use crate::{base::diagnostic::prelude::*, model::*};

rule! {
    /// An address is its subnet's network or broadcast address.
    ///
    /// No host can use it, and NetBox will not put it on an interface. A /31, /32, /127 or /128 has no such addresses.
    Error in Plan "reserved-ip"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    for address in
        model.addresses.holdings().iter().map(|held| held.address).filter(|address| !assignable(address.value))
    {
        let prefix = Prefix::of(*address);
        let which = if address.addr() == prefix.network() { "network" } else { "broadcast" };
        found.push(
            RULE.at(address.span, format!("{} is the {which} address of {prefix}", address.addr())).help(format!(
                "its hosts run from {} to {}",
                prefix.hosts().first,
                prefix.hosts().last
            )),
        );
    }
}
