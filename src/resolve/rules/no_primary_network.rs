use crate::{base::diagnostic::prelude::*, load::documents::HostFile, model::*};

rule! {
    /// It is unclear which of a device's networks gives its primary address.
    ///
    /// The primary network is `primary_network`, else the only one, else `mgmt`, else the only IPv4 one. A network
    /// on a `bmc` interface counts only if there is no other.
    /// `primary_network` and `primary_network6` must name networks that the device joins.
    ///
    /// `primary_address` must be a fixed address of the host's own, and there is at most one of each family.
    Error in References "no-primary-network"
}

/// Picks the primary network, and the primary of the other family, as positions in `joined`.
///
/// `joined` has each network that resolved; `all_joined` says none is missing.
pub fn choose(
    file: &HostFile,
    joined: &[Joined],
    all_joined: bool,
) -> Result<(Option<usize>, Option<usize>), Diagnostic> {
    let listed = || file.joined_networks().map(|(name, _)| &*name.value);
    let named = |wanted: &str| joined.iter().position(|it| &**it.network == wanted);
    let given = |wanted: &Spanned<Name>| {
        // If a network did not resolve, its own misspelling is the mistake, and is reported.
        if !all_joined || listed().any(|name| name == &*wanted.value) {
            return Ok(named(wanted));
        }
        let mistake = RULE.at(wanted.span, format!("the device does not join `{}`", wanted.value));
        Err(mistake.help("name one of the keys under `networks`").suggest(wanted, listed()))
    };
    let only = |ipv4| only_of_family(joined, ipv4);
    let networks_joined = joined.iter().filter(|it| !it.is_second).count();
    let second_of = |first: usize| joined.get(first + 1).filter(|it| it.is_second).map(|_| first + 1);

    let primary = match (file.primary_network.given(), file.networks.given()) {
        (Some(wanted), _) => given(wanted)?,
        (None, Some(networks)) if networks_joined > 1 && all_joined && file.primary_network.is_absent() => {
            let unclear = || {
                RULE.at(networks.span, format!("the device joins {networks_joined} networks, and none is `mgmt`"))
                    .help(format!("add `primary_network: {}`, or name another of them", joined[0].network))
            };
            // `primary_address` settles it, and the first network then only gives the others their interface.
            Some(default_primary(joined).or(file.primary_address.given().map(|_| 0)).ok_or_else(unclear)?)
        }
        (None, _) => (!joined.is_empty()).then_some(0),
    };
    let primary_is_ipv4 = primary.is_none_or(|index| joined[index].is_ipv4);
    let Some(wanted) = file.primary_network6.given() else {
        // An IPv6 network of its own comes first, so that a new `subnet6` changes no host's primary address.
        return Ok((primary, only(!primary_is_ipv4).or(primary.and_then(second_of))));
    };
    match given(wanted)?.map(|first| second_of(first).unwrap_or(first)) {
        Some(index) if joined[index].is_ipv4 => {
            Err(RULE.at(wanted.span, format!("the device has no IPv6 address on `{}`", wanted.value)))
        }
        chosen if primary_is_ipv4 => Ok((primary, chosen)),
        chosen if chosen == primary || !all_joined => Ok((primary, only(true))),
        _ => Err(RULE.at(
            wanted.span,
            "the primary network is IPv6 already, and a device has one primary address of each family",
        )),
    }
}
