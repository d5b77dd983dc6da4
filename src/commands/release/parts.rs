//! Releases what is only a key of another object's file: a service, a disk, a router group or a range.

use std::net::IpAddr;

use super::{Entry, find, objects::forget_gateway_holder, ports};
use crate::{
    base::value::quoted,
    edit::{Attempt, Edit, EditRefusal},
    load::{items_of, take_out},
    lower::names,
    model::{Estate, EstateObject, SetAside, Subnet},
    netbox::{DISK, Kind, SERVICE},
    survey::{pulled::PulledDc, ranges::ListedRange, released::router_group_identity},
};

pub const RANGE: &str = "range";
pub const ROUTER_GROUP: &str = "router-group";
/// Each with its mapping in a host's file.
pub static OF_HOSTS: [(&Kind, &str); 2] = [(&SERVICE, "services"), (&DISK, "disks")];

/// `name` is `host/name`.
pub fn of_host<'e>(estate: &'e Estate, edit: &mut Edit, of: (&'static Kind, &str), name: &str) -> Attempt<Entry<'e>> {
    let ((kind, key), (host, part)) = (of, ports::find(estate, name)?);
    let has_it = if *kind == SERVICE {
        host.services.iter().any(|(own, _)| **own == *part)
    } else {
        host.disks.iter().any(|(own, _)| **own == *part)
    };
    if !has_it {
        return Err(EditRefusal::Because(format!("{} has no {} {}", host.origin.name, kind.noun, quoted(&part))));
    }
    edit.rewrite(&host.origin, |file| file.edit(|keys| _ = take_out(keys, &[key, &part])))?;
    Ok(Entry {
        known_as: part.to_string(),
        within: host.netbox_name().into(),
        resource: Some(names::part(host, kind, &part)),
        ..Entry::new(&host.origin, kind.noun, format!("{}/{part}", host.origin.name))
    })
}

/// `name` is its subnet's. The gateway stays the estate's, and stays on the group.
pub fn router_group<'e>(estate: &'e Estate, edit: &mut Edit, name: &str) -> Attempt<Entry<'e>> {
    if let EstateObject::Subnet(subnet) = find(estate, "subnet", name)?
        && let (Some(group), Some(router)) = (estate.router_group(subnet), subnet.router)
    {
        edit.rewrite(&subnet.origin, |file| {
            file.edit(|keys| {
                take_out(keys, &["router_group"]);
                // The group gave the gateway its role, which an apply would otherwise clear.
                keys["router_role"] = estate.router_role(subnet).map(|role| role.as_str()).into();
            })
        })?;
        forget_gateway_holder(edit, subnet)?;
        return Ok(Entry {
            known_as: router_group_identity(group.protocol.as_str(), *group.id),
            within: router.to_string(),
            resource: Some(names::router_group(subnet)),
            ..Entry::new(&subnet.origin, ROUTER_GROUP, subnet.origin.name.to_string())
        });
    }
    Err(EditRefusal::Because(format!("the subnet {} has no `router_group`", quoted(name))))
}

/// Each goes by its first address, or by `subnet/address`. Their addresses stay taken.
pub fn ranges<'e>(estate: &'e Estate, edit: &mut Edit, names: &[String]) -> Attempt<Vec<Entry<'e>>> {
    let mut found = Vec::new();
    for name in names {
        let (subnet, range) = find_range(estate, name)?;
        let place = estate.ranges(subnet).iter().filter(|other| other.range.span < range.range.span).count();
        found.push((place, subnet, range));
    }
    // From the end of each list, so that no place shifts.
    found.sort_by_key(|(place, subnet, _)| (std::cmp::Reverse(*place), &subnet.origin.path));
    found.dedup_by_key(|(place, subnet, _)| (*place, subnet.origin.span));

    let mut entries = Vec::new();
    for (place, subnet, SetAside { range, description }) in found {
        edit.rewrite(&subnet.origin, |file| {
            file.edit(|keys| {
                let others = items_of(&keys["ranges"]).into_iter().enumerate().filter(|(at, _)| *at != place);
                keys["ranges"] = others.map(|(_, item)| item).collect();
            })
        })?;
        let (vrf, holder) = (subnet.vrf.clone(), description.as_deref().map(String::from));
        let ranges = vec![ListedRange { start: range.first, stop: range.last, vrf, holder }];
        PulledDc { ranges, ..PulledDc::empty(&subnet.origin.dc) }.add_to(edit)?;
        entries.push(Entry {
            within: subnet.vrf.as_deref().unwrap_or_default().into(),
            resource: Some(names::range(subnet, names::set_aside_label(subnet, **range))),
            ..Entry::new(&subnet.origin, RANGE, range.first.to_string())
        });
    }
    Ok(entries)
}

fn find_range<'e>(estate: &'e Estate, name: &str) -> Attempt<(&'e Subnet, &'e SetAside)> {
    let (of, address) = name.rsplit_once('/').unwrap_or(("", name));
    let (first, mut found) = (address.parse::<IpAddr>(), Vec::new());
    for subnet in &estate.subnets {
        if of.is_empty() || EstateObject::Subnet(subnet).spellings().iter().any(|it| it == of) {
            found.extend(estate.ranges(subnet).iter().filter(|it| first == Ok(it.range.first)).map(|it| (subnet, it)));
        }
    }
    Err(EditRefusal::Because(match found[..] {
        [only] => return Ok(only),
        [] => format!("no subnet has an entry in `ranges` that starts at {}", quoted(name)),
        _ => {
            let choices = found.iter().map(|(it, _)| format!("`{}/{}/{address}`", it.origin.dc, it.origin.name));
            format!("several ranges start at {address}; write {}", Vec::from_iter(choices).join(" or "))
        }
    }))
}
