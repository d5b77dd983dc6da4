use rustc_hash::FxHashSet;

use crate::{base::diagnostic::prelude::*, model::*};

rule! {
    /// A host's address is in a subnet with `reservations`, and has none.
    ///
    /// In one subnet Kea reserves a MAC or a DUID once, and only addresses inside the prefix. The reservation is left
    /// out, so by DHCP the host gets the other address, or one from the pool. A MAC that people wrote wins over a
    /// reported one, and then a primary address over another.
    ///
    /// A host that boots by PXE is also warned of when none of its MACs belongs to an interface with such an address.
    Warning in Dhcp "unreserved-address"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    let all = model.reservations();
    let can_boot = |it: &&Reservation| !matches!(it.reserved, Err(Unreserved::NoMac)) && !it.interface.is_like_a_bmc();
    let for_booting = all.iter().filter(|(subnet, _)| model[**subnet].serves_pxe()).flat_map(|(_, list)| list);
    let can_boot: FxHashSet<_> = for_booting.filter(can_boot).map(|it| it.host.origin.span).collect();
    for (&subnet, reservations) in &all {
        let mut alike = Vec::new();
        for Reservation { host, attachment, interface, span, reserved } in reservations {
            let Err(why) = reserved else { continue };
            let (name, place) =
                (&host.origin.name, attachment.map_or(&model[subnet].origin, |own| &model[own.network].origin));
            let unreserved =
                |why: String| RULE.at(*span, format!("{name} has no reservation on {}: {why}", place.name));
            // With no MAC at all it is `pxe-without-mac`.
            let boots_unknown = *host.pxe
                && model[subnet].serves_pxe()
                && !can_boot.contains(&host.origin.span)
                && !interface.is_like_a_bmc()
                && host.interfaces.iter().any(|it| it.mac.is_some());
            let is_by_duid = host.duid.is_some() && !model[subnet].prefix.is_ipv4() && !interface.is_like_a_bmc();
            let shares_duid = |other: &Host| is_by_duid && other.duid.as_deref() == host.duid.as_deref();
            alike.push(match why {
                Unreserved::NoMac if boots_unknown && interface.kind == InterfaceKind::Placeholder => {
                    unreserved("no file says which NIC has this address".into())
                        .help("give the address an `interface`, or the host a `bootstrap_mac`")
                }
                Unreserved::NoMac if boots_unknown => {
                    unreserved(format!("no MAC is known for {}", quoted(&interface.name)))
                        .help("give that interface, or a member of its bond, a `mac`")
                }
                Unreserved::NoMac | Unreserved::NotPulled => continue,
                Unreserved::Outside(ip) => unreserved(format!("its allocation, {ip}, is outside the subnet"))
                    .help("replace the allocation, as `infragen diff` says, then run `infragen pull`"),
                // An interface's second address is one that the host sets by itself.
                Unreserved::Taken(other, _) if attachment.is_none() && std::ptr::eq(*other, *host) => continue,
                Unreserved::Taken(other, theirs) if shares_duid(other) && std::ptr::eq(*other, *host) => {
                    unreserved("its `duid` has one in this subnet already".into())
                        .also(*theirs, "this one is reserved")
                        .help("have the host set this address by itself, or use a `mac` for each in place of `duid`")
                }
                // That is `duplicate-duid`.
                Unreserved::Taken(other, _) if shares_duid(other) => continue,
                Unreserved::Taken(other, theirs) => {
                    unreserved(format!("{} has one for the same MAC or address", other.origin.name))
                        .also(*theirs, "this one is reserved")
                        .help("give each address its own `interface` and `mac`")
                }
            });
        }
        fold(alike, found);
    }
}
