//! A subnet's prefix, gateway and ranges, and the barrier that its allocations wait behind.

use super::{family::moves, routing, *};

pub fn file(estate: &Estate, lock: &Lock, subnet: &Subnet) -> TfFile {
    let mut family = Family::new(estate, &subnet.origin, &subnet.renamed_from);
    let is_in_netbox = estate.settings.dc(&subnet.origin.dc).netbox;
    if is_in_netbox {
        family.add(prefix(estate, lock, subnet));
        routing::add(estate, subnet, &mut family);
        family.add(gateway(estate, lock, subnet));
        add_ranges(estate, lock, subnet, &mut family);
        family.add(closed_pools(estate, subnet));
    }
    family.add(dhcp::scope(estate, subnet));
    family.add(barrier(estate, subnet));
    let mut file = family.into_file("subnet");
    if is_in_netbox {
        file.blocks.extend(moves_to_gateway(estate, subnet).unwrap_or_default());
    }
    file
}

fn prefix(estate: &Estate, lock: &Lock, subnet: &Subnet) -> Object {
    Object::new(&PREFIX, names::prefix(subnet).label)
        .plain(estate, &subnet.origin.dc, &subnet.plain)
        .set("prefix", Expr::text(*subnet.prefix))
        .maybe("vrf_id", lookups::vrf_id(&subnet.vrf))
        .maybe("site_id", subnet.site.as_ref().map(|site| names::site(estate, &subnet.origin.dc, site).id()))
        .maybe("vlan_id", names::vlan(subnet).map(|vlan| vlan.id()))
        .set("status", subnet.status.as_str())
        .maybe("tags", lookups::tags(&subnet.tags))
        .custom_fields(estate, lock, &Setter::subnet(subnet))
}

fn gateway(estate: &Estate, lock: &Lock, subnet: &Subnet) -> Option<Object> {
    let router = subnet.prefix.host(*subnet.router?);
    let gateway = address::fixed(estate, &subnet.origin.dc, names::gateway(subnet), router, &subnet.vrf)
        .set("status", "active")
        .maybe("role", estate.router_role(subnet).map(AddressRole::as_str))
        .set("description", Expr::Text(format!("Gateway of {}", subnet.origin.name)));
    let mut names = subnet.renamed_from.iter().chain([&subnet.origin.name]);
    let was_held = names.any(|name| lock.0.contains(&LockEntry::Gateway(subnet.origin.dc.clone(), name.clone())));
    let gateway = gateway.claim(if was_held { &["role", "object_type", "interface_id"] } else { &["role"] });
    Some(match subnet.gateway_host {
        Some((id, index)) => address::attached(gateway, estate, lock, &estate[id], &estate[id].attachments[index]),
        None if estate.router_group(subnet).is_some() => {
            gateway.set("object_type", ROUTER_GROUP.object_type).set("interface_id", names::router_group(subnet).id())
        }
        None => gateway,
    })
}

/// The host may have held the address before the subnet had a router, under any of its names.
fn moves_to_gateway(estate: &Estate, subnet: &Subnet) -> Option<Vec<Block>> {
    let (host, ip) = (&estate[subnet.gateway_host?.0], *subnet.router?);
    // With the same address in another VRF, the host's own label is taken, or is claimed by both subnets.
    let copies = host.attachments.iter().filter(|it| it.address.fixed().is_some_and(|own| own.addr() == ip));
    if copies.count() > 1 || host.loose_addresses().any(|seen| seen.address.addr() == ip) {
        return None;
    }
    let rebased = |address: &TfAddress, now: &Name, then: &Name| {
        ADDRESS.at(address.label.rebased(&Label::of(now), &Label::of(then)))
    };
    let (own, name) = (names::host_ip(host, ip), &host.origin.name);
    let mut chain: Vec<_> = host.renamed_from.iter().chain([name]).map(|then| rebased(&own, name, then)).collect();
    // The subnet's own renames carry it on from its first name.
    let name = &subnet.origin.name;
    chain.push(rebased(&names::gateway(subnet), name, subnet.renamed_from.first().unwrap_or(name)));
    Some(moves(&chain).collect())
}

/// It stands with no pool too, so that the last pool's removal changes it.
fn closed_pools(estate: &Estate, subnet: &Subnet) -> Option<Object> {
    let object = Object::new(&TERRAFORM_DATA, address::closed_pools(estate, subnet)?.label)
        .headed("Fixed addresses wait for this: NetBox refuses one where a pool still stands.")
        .maybe("input", Expr::texts(subnet.pools().iter().map(|pool| pool.value)));
    Some(object.after(Expr::list(names::pools(subnet).map(Expr::from))))
}

fn add_ranges(estate: &Estate, lock: &Lock, subnet: &Subnet, family: &mut Family) {
    let range = |at: &TfAddress, range: IpRange| {
        Object::new(&RANGE, at.label.clone())
            .set("start_address", Expr::text(subnet.prefix.host(range.first)))
            .set("end_address", Expr::text(subnet.prefix.host(range.last)))
            .maybe("vrf_id", lookups::vrf_id(&subnet.vrf))
            .set("status", "active")
    };
    let described = |at: &TfAddress, addresses, purpose: &str| {
        range(at, addresses).set("description", Expr::Text(format!("{purpose} of {}", subnet.origin.name)))
    };
    let addresses: Vec<_> = names::pools(subnet).collect();
    let order = TERRAFORM_DATA.at(names::prefix(subnet).label.and("dhcp").and("pools"));

    // A range that enters a VRF moves in place: a new one would start in the global table, on top of the old.
    let before_vrf = |label| Vec::from_iter(subnet.vrf.as_ref().map(|_| label));

    for (index, ((at, pool), label)) in addresses.iter().zip(subnet.pools()).zip(names::pool_labels(subnet)).enumerate()
    {
        let after = (index > 0).then(|| Expr::List(vec![addresses[0].clone().into(), order.clone().into()]));
        let mut object = described(at, **pool, "DHCP pool")
            .set("role_id", names::lookup(CatalogKind::IpamRole, &estate.settings.dhcp_role).id())
            .set(MARK_POPULATED.name, true);
        if let Some(dhcp) = &subnet.dhcp {
            object = object.custom_fields(estate, lock, &Setter::pools(subnet, dhcp));
        }
        family.add_renamed(object.after(after), &before_vrf(label));
    }
    if addresses.len() > 1 {
        let why = "Changes with the pools, so that old ranges go before new ones come: NetBox refuses an overlap.";
        let pools = Expr::texts(subnet.pools().iter().map(|pool| pool.value));
        family.add(Object::new(&TERRAFORM_DATA, order.label).headed(why).maybe("input", pools));
    }
    if let Some(window) = subnet.allocate {
        let object = described(&names::allocate_range(subnet), *window, "Next-available addresses");
        family.add_renamed(object, &before_vrf(names::allocate_label(subnet)));
    }
    if estate.ranges(subnet).is_empty() {
        return;
    }
    // A range may take over addresses from a pool, or from another range.
    let order = TERRAFORM_DATA.at(names::prefix(subnet).label.and("other").and("ranges"));
    let allocate = subnet.allocate.map(|_| names::allocate_range(subnet));
    let earlier = Expr::list(addresses.into_iter().chain(allocate).chain([order.clone()]).map(Expr::from));
    for SetAside { range: addresses, description } in estate.ranges(subnet) {
        let label = names::set_aside_label(subnet, **addresses);
        let object = range(&names::range(subnet, label.clone()), **addresses)
            .maybe("description", description.as_deref())
            .claim_if(description.is_some(), "description");
        family.add_renamed(object.after(earlier.clone()), &before_vrf(label));
    }
    let why = "Changes with the ranges, so that old ones go before new ones come: NetBox refuses an overlap.";
    let ranges = Expr::texts(estate.ranges(subnet).iter().map(|it| it.range.value));
    let is_imported = lock.0.contains(&LockEntry::Ranges(subnet.origin.dc.clone(), ranges_digest(estate, subnet)));
    family.add(Object::new(&TERRAFORM_DATA, order.label).headed(why).maybe("input", ranges.filter(|_| !is_imported)));
}

/// It stands whether or not anything allocates yet, so that the first `""` is no larger a diff than the next.
fn barrier(estate: &Estate, subnet: &Subnet) -> Option<Object> {
    let dc = &subnet.origin.dc;
    if !estate.settings.dc(dc).netbox || subnet.networks.iter().all(|&network| estate[network].origin.dc != *dc) {
        return None;
    }
    let (plan, window) = (&estate.addresses, subnet.window());
    let mut pooled: Vec<_> = plan.pools_in(&subnet.vrf, window).map(|pool| pool.subnet).collect();
    pooled.dedup();
    let pools = pooled.into_iter().map(|id| &estate[id]).filter(|owner| owner.origin.dc == *dc).flat_map(names::pools);
    let held = plan.held_in(&subnet.vrf, window).iter().filter(|held| estate.origin_of(held.holder).dc == *dc);
    let fixed = pools.chain(held.map(|held| names::holding(estate, held))).map(Expr::from).collect();
    let object = Object::new(&TERRAFORM_DATA, names::barrier(subnet).label)
        .headed("Next-available addresses wait for this, so NetBox knows what is taken before it picks.");
    Some(object.after(Expr::Column(fixed)))
}

fn ranges_digest(estate: &Estate, subnet: &Subnet) -> u32 {
    fnv1a(&Vec::from_iter(estate.ranges(subnet).iter().map(|it| it.range.to_string())).join(" "))
}

/// The lock's entries for a dc whose present ranges are being imported. They serve as those of [`cables::list`] do.
pub fn ranges_as_imported<'e>(estate: &'e Estate, dc: &'e DcId) -> impl Iterator<Item = LockEntry> + 'e {
    let subnets = in_dc(&estate.subnets, dc).iter().filter(|subnet| !estate.ranges(subnet).is_empty());
    subnets.map(|subnet| LockEntry::Ranges(dc.clone(), ranges_digest(estate, subnet)))
}
