use crate::{base::diagnostic::prelude::*, model::*};

rule! {
    /// A host's address and MAC are known, and Kea could not take the reservation.
    ///
    /// In one subnet Kea reserves a MAC once, and only addresses inside the prefix. The reservation is left out, so by
    /// DHCP the host gets the other address, or one from the pool. A MAC that people wrote wins over a reported one,
    /// and then a primary address over another.
    Warning in Dhcp "unreserved-address"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    for reservations in model.reservations().into_values() {
        let warning = |Reservation { host, attachment, reserved }| {
            let (name, network) = (&host.origin.name, &model[attachment.network].origin.name);
            let unreserved = |why: String| {
                RULE.at(attachment.address.span, format!("{name} has no reservation on {network}: {why}"))
            };
            match reserved.err()? {
                Unreserved::NoMac | Unreserved::NotPulled => None,
                Unreserved::Outside(ip) => Some(
                    unreserved(format!("its allocation, {ip}, is outside the subnet"))
                        .help("replace the allocation, as `infragen diff` says, then run `infragen pull`"),
                ),
                Unreserved::Taken(other, theirs) => Some(
                    unreserved(format!("{} has one for the same MAC or address", other.origin.name))
                        .also(theirs.address.span, "this one is reserved")
                        .help("give each address its own `interface` and `mac`"),
                ),
            }
        };
        fold(reservations.into_iter().filter_map(warning).collect(), found);
    }
}
