//! FHRP groups. Each becomes the `router` and the `router_group` of the subnet that its address is on.

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::json;

use super::{
    fetched::tally,
    hosts::HostDrafts,
    pass::WrittenAddress,
    ports::{Ports, assigned_to},
    prelude::*,
    subnets::{ImportedSubnet, Subnets},
};

/// Gives the IDs of the addresses that it has written as gateways.
pub fn draft<'a>(
    pass: &mut Pass<'a>,
    subnets: &mut Subnets<'a>,
    hosts: &HostDrafts,
    ports: &mut Ports<'a>,
) -> FxHashSet<u64> {
    let (fetched, mut gateways, mut taken) = (pass.fetched, FxHashSet::default(), FxHashSet::default());
    if fetched.of(&ROUTER_GROUP).is_empty() {
        return gateways;
    }
    let (mut addresses, mut members) = (FxHashMap::<_, Vec<_>>::default(), FxHashMap::<_, Vec<_>>::default());
    for address in fetched.of(&ADDRESS) {
        addresses.entry(assigned_to(address)).or_default().push(&**address);
    }
    for member in fetched.of(&ROUTER_MEMBER) {
        members.entry(member.id_in("group")).or_default().push(&**member);
    }
    let copies = tally(fetched.of(&ADDRESS), |it| (it.id_in("vrf"), it.address().map(|address| address.addr())));
    for group in fetched.of(&ROUTER_GROUP) {
        let (part, mut placed) = (Part::of(&ROUTER_GROUP, group), Vec::new());
        for &record in addresses.get(&Some((ROUTER_GROUP.object_type, group.id))).into_iter().flatten() {
            if let Some(address) = record.address()
                && copies[&(record.id_in("vrf"), Some(address.addr()))] == 1
                && let Some(at) = subnets.exactly(record.text("/vrf/name"), address)
                && subnets.all[at].draft.is_some()
            {
                placed.push((at, record, address));
            }
        }
        // Only one subnet can have the group: the one that has it already, else the first.
        let has_group = |at: usize| subnets.all[at].known.is_some_and(|it| pass.estate.router_group(it).is_some());
        let Some(&(at, record, address)) = placed.iter().min_by_key(|(at, ..)| !has_group(*at)) else {
            if fetched.is_all() {
                pass.ledger.pass_over(part, "it has no address on an imported subnet");
            }
            continue;
        };
        let subnet = &mut subnets.all[at];
        let is_wanted = subnet.draft.as_ref().and_then(|it| it.subject).is_some_and(|it| pass.scope.wants(it));
        if !is_wanted && !pass.scope.wants(part) || !pass.ledger.admits(part) {
            continue;
        }
        let free = if taken.contains(&at) { Err("its subnet has another group") } else { Ok(()) };
        let fits = free.and(can_be_gateway(pass, subnet, record, address.addr()));
        let (Some(()), Some(draft)) = (pass.ledger.or_pass_over(part, fits), &mut subnet.draft) else { continue };
        taken.insert(at);
        let known = subnet.known.and_then(|it| pass.estate.router_group(it));
        if known.is_none() {
            draft_group(pass, draft, &subnet.dc, group, record);
        }
        if subnet.known.is_none_or(|known| known.router.is_none()) {
            let (vrf, path) = (record.text("/vrf/name").parse().ok(), draft.path.clone());
            draft.set(&["router"], address.addr().to_string(), Some(part));
            pass.out.addresses.push(WrittenAddress { part, path, vrf, address });
            pass.out.implied.insert(Part::of(&ADDRESS, record));
            gateways.insert(record.id);
        }
        for member in members.get(&Some(group.id)).into_iter().flatten() {
            let part = Part::of(&ROUTER_MEMBER, member);
            let port = (member.text("/interface_type"), member.id_at("/interface_id").unwrap_or_default());
            let holder = ports.usable.get(&port).map(|&(host, interface)| (&hosts.all[host], interface.text("/name")));
            let is_near = holder.is_some_and(|(host, _)| host.home.dc == subnet.dc);
            let (Some((host, interface)), true) = (holder, is_near) else {
                pass.ledger.pass_over(part, "its interface is not among those of its subnet's dc");
                continue;
            };
            let mut listed = known.into_iter().flat_map(|group| &group.members);
            if !listed.any(|it| pass.estate[it.host].origin.name == host.name && *it.interface == *interface) {
                let path = ["router_group", "members", &format!("{}/{interface}", host.name)];
                if pass.ledger.admits(part) {
                    draft.set(&path, member.fields["priority"].clone(), Some(part));
                    ports.needed.insert(port);
                }
            }
        }
    }
    gateways
}

fn can_be_gateway(
    pass: &Pass,
    subnet: &ImportedSubnet,
    record: &Record,
    ip: std::net::IpAddr,
) -> Result<(), &'static str> {
    match subnet.known.and_then(|known| known.router) {
        Some(router) if *router != ip => Err("its subnet's file gives another `router`"),
        Some(_) => Ok(()),
        None if subnet.known.is_some_and(|known| known.dhcp.is_some()) => {
            Err("with a `router`, its subnet's DHCP scope would offer a gateway")
        }
        None if !pass.estate.addresses.held_in(&record.text("/vrf/name").parse().ok(), ip.into()).is_empty() => {
            Err("the estate has its address elsewhere")
        }
        None if record.text("/role/value").is_empty() => Err("the apply would give its address a role"),
        None => Ok(()),
    }
}

fn draft_group(pass: &mut Pass, draft: &mut FileDraft, dc: &DcId, group: &Record, address: &Record) {
    let (part, protocol) = (Part::of(&ROUTER_GROUP, group), group.choice("protocol", &[]));
    draft.set(&["router_group"], json!({"protocol": protocol, "id": group.fields["group_id"]}), Some(part));
    for (key, value, part) in pass.plain_values(dc, (&ROUTER_GROUP, group), RouterGroupBlock::PLAIN_KEYS) {
        pass.ledger.offer(draft, part, &["router_group", key], value);
    }
    let role = address.text("/role/value");
    if !protocol.parse().is_ok_and(|protocol: RouterProtocol| protocol.role().as_str() == role) {
        pass.ledger.offer(draft, part, &["router_role"], role);
    }
}
