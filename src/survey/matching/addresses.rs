//! Which of NetBox's copies of a fixed address a resource is. Importing another host's would take it from that host.

use super::preferring;
use crate::{
    base::value::quoted,
    lower::names,
    survey::{hosts::host_id_of, matches::Matches, prelude::*},
};

pub fn choose(matches: &Matches, address: &Declaration, copies: Records) -> Match {
    let Some(interface) = address.block.referent("interface_id") else {
        // Its assignment is not ours, so it may sit on a VRRP group or a VM.
        return Match::among(preferring(copies, |copy| copy.holder().is_none()));
    };
    let is_on_group =
        |copy: &Record| ROUTER_GROUP.is(interface) && copy.text("/assigned_object_type") == ROUTER_GROUP.object_type;
    let host = matches.view.declarations.get(interface).and_then(|interface| interface.host);
    let host = host.and_then(|host| Some((host.kind, matches.record(&names::host(host))?.id)));
    let is_on_host = |copy: &Record| host.is_some_and(|(kind, id)| host_id_of(kind, copy) == Some(id));
    let (usable, taken): (Vec<_>, Vec<_>) =
        copies.into_iter().partition(|copy| is_on_host(copy) || is_on_group(copy) || copy.holder().is_none());
    let is_anycast = address.block.attribute("role") == Some(&Expr::from("anycast"));
    if let Some(other) = taken.first()
        && usable.is_empty()
        && !is_anycast
    {
        let holder = quoted(&other.holder().unwrap_or_default());
        return Match::Taken(format!("NetBox has it on {holder} (ID {}), which would lose it", other.id));
    }
    let interface_id = matches.record(interface).map(|interface| interface.id);
    let is_on_interface = |copy: &Record| copy.id_at("/assigned_object_id") == interface_id;
    let usable = preferring(usable, |copy| is_on_host(copy) || is_on_group(copy));
    Match::among(preferring(usable, is_on_interface))
}
