//! `kea-dhcp6.conf`: a dc's IPv6 scopes.

use serde_json::{Value, json};

use super::{Scope, pruned, reservation};
use crate::{kea::boot_url, model::Estate};

pub fn members(estate: &Estate, scopes: &[Scope]) -> Value {
    json!({"subnet6": scopes.iter().map(|it| scope(estate, it)).collect::<Value>()})
}

fn scope(estate: &Estate, &Scope { subnet, dhcp, hosts }: &Scope) -> Value {
    let servers: Vec<_> = subnet.dns.iter().map(|server| server.value.to_string()).collect();
    let search: Vec<_> = estate.search_list(subnet).iter().map(ToString::to_string).collect();
    let url = dhcp.boot_url.as_ref().map(|url| boot_url::as_data(url)).unwrap_or_default();
    let mut options = Vec::new();
    for (name, data) in
        [("dns-servers", servers.join(", ")), ("domain-search", search.join(", ")), ("bootfile-url", url)]
    {
        if !data.is_empty() {
            options.push(json!({"name": name, "data": data}));
        }
    }
    let mut scope = pruned(json!({
        "comment": subnet.origin.name,
        "id": estate.scope_id(subnet).as_deref(),
        "subnet": subnet.prefix.to_string(),
        "interface": dhcp.interface.as_deref(),
        // Left to the server, it may be longer than the valid lifetime, and a client discards such an address.
        "preferred-lifetime": dhcp.lease_time,
        "valid-lifetime": dhcp.lease_time,
        "pools": dhcp.pools.iter().map(|pool| json!({"pool": pool.to_string()})).collect::<Value>(),
        "option-data": options,
    }));
    if dhcp.reservations.is_some() {
        scope["reservations"] = hosts.iter().filter_map(reservation).collect();
    }
    scope
}
