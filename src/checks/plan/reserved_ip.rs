use crate::{base::diagnostic::prelude::*, model::*};

rule! {
    /// An address is its subnet's network or broadcast address.
    ///
    /// No host can use it, and NetBox will not put it on an interface. A /31, /32, /127 or /128 has no such addresses.
    Error in Plan "reserved-ip"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    for Holding { address, .. } in model.addresses.holdings().iter().filter(|held| !assignable(*held.address)) {
        let prefix = Prefix::of(address.value);
        let which = if address.addr() == prefix.network() { "network" } else { "broadcast" };
        let message = format!("{} is the {which} address of {prefix}", address.addr());
        found.push(RULE.at(address.span, message).help(prefix.describe_hosts()));
    }
}
