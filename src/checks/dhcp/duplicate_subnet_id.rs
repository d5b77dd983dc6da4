use super::served::{self, ServerId};
use crate::{base::diagnostic::prelude::*, model::*};

rule! {
    /// Two subnets on one Kea endpoint, or in one file, could have the same `subnet_id`.
    ///
    /// Kea would refuse its whole configuration. It numbers subnets that have no ID from 1, so a low ID can collide
    /// with one of those. Half the network address, as an integer, makes an ID that is stable and unique, and is
    /// the default with `kea: file`. IPv6 scopes have IDs of their own. Two of their defaults can be equal, though rarely:
    /// give the newer scope a `subnet_id`.
    Error in Dhcp "duplicate-subnet-id"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    let in_file6 = served::scopes6(model).filter(|(subnet, _)| served::is_in_file(model, &subnet.origin));
    let ids = served::scopes(model).chain(in_file6).filter_map(|(subnet, _)| {
        let server = match served::server_of(model, &subnet.origin)? {
            ServerId::Api(endpoint, _) => ServerId::Api(endpoint, ""),
            file => file,
        };
        Some(((server, subnet.prefix.is_ipv4()), model.scope_id(subnet)))
    });
    for on_endpoint in repeats(ids) {
        let automatic = on_endpoint.iter().filter(|id| id.is_none()).count() as u64;
        let (low, high): (Vec<Spanned<u64>>, _) = on_endpoint.iter().flatten().partition(|id| id.value <= automatic);
        for id in low {
            let message = format!("Kea may give the ID {} to a subnet that has no `subnet_id`", id.value);
            found.push(RULE.at(id.span, message).help("pick a high ID, or give every subnet one"));
        }
        for twins in repeats(high.iter().map(|id| (id.value, id))) {
            let message = format!("{} subnets have the ID {}", twins.len(), twins[0].value);
            found.push(RULE.repeated(twins.iter().map(|id| id.span), message));
        }
    }
}
