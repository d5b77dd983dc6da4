//! The networks that hosts' addresses need. NetBox has no such object, unless an estate has tagged a prefix with one.

use super::{hosts::ImportedHost, prelude::*, subnets::ImportedSubnet};

pub const TAG_PREFIX: &str = "net:";

pub fn tag_of(network: &Name) -> String {
    format!("{TAG_PREFIX}{network}")
}

/// A network on the subnet that the host has not joined yet. It is drafted if need be.
pub fn for_host(pass: &mut Pass, subnet: &mut ImportedSubnet, host: &ImportedHost, cause: Part) -> Option<Name> {
    let dc = &host.home.dc;
    if let Some(names) = subnet.networks.get(dc) {
        let free = names.iter().filter(|name| !host.joined.contains(name));
        return free.min_by_key(|name| !host.tags.contains(&tag_of(name))).cloned();
    }
    let mut wishes = subnet.networks.get(&subnet.dc).cloned().unwrap_or_default();
    wishes.push(subnet.name.clone());
    wishes.extend((2..10).filter_map(|number| format!("{}-{number}", subnet.name).parse().ok()));
    wishes.into_iter().find(|name| draft(pass, subnet, dc, name, cause))
}

/// Whether `dc` can have a new network of this name. If so, its file is drafted. `cause` is the object that needs it.
pub fn draft(pass: &mut Pass, subnet: &mut ImportedSubnet, dc: &DcId, name: &Name, cause: Part) -> bool {
    let (part, namespace) = (cause.key("network"), Namespace::Files(Folder::Networks, dc.clone()));
    if !(pass.ledger.admits(part)
        && (!pass.estate.settings.annotate || pass.catalog.claim_tag(&tag_of(name)))
        && pass.names.take(namespace, name))
    {
        return false;
    }
    let path = if subnet.dc == *dc { subnet.name.to_string() } else { format!("{}/{}", subnet.dc, subnet.name) };
    let mut draft = FileDraft::new(Folder::Networks.path(dc, name), Some(part), NetworkFile::KEYS);
    draft.set(&["subnet"], path, None);
    // `adopt` takes over the config context of this name, whose values must then be the network's.
    let qualified = dc.qualify(name);
    if let Some(context) = pass.fetched.of(&CONFIG_CONTEXT).iter().find(|it| it.text("/name") == qualified) {
        for key in ["gateway", "dns", "search"] {
            pass.ledger.offer(&mut draft, part, &[key], context.fields["data"]["networks"][&**name][key].clone());
        }
    }
    pass.out.files.push(draft);
    subnet.networks.entry(dc.clone()).or_default().push(name.clone());
    true
}
