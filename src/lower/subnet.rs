//! A subnet's prefix, gateway and ranges, and the barrier that its allocations wait behind.

use std::collections::BTreeMap;

use super::{
    TfFile, address::FixedIp, created_before_destroyed, dhcp, family::Family, ignoring_custom_fields, lookups, names,
};
use crate::{
    base::value::{DcId, IpRange},
    hcl::{Block, Expr, TfAddress},
    model::{CatalogKind, Estate, Feature, Subnet, dhcp_role, in_dc},
};

pub fn file(estate: &Estate, subnet: &Subnet) -> TfFile {
    let mut family = Family::new(&subnet.origin, &subnet.renamed_from);
    if estate.settings.dc(&subnet.origin.dc).netbox {
        [prefix(subnet)].into_iter().chain(gateway(estate, subnet)).for_each(|block| family.add(block));
        add_ranges(estate, subnet, &mut family);
    }
    for block in dhcp::scope(estate, subnet).into_iter().chain(barrier(estate, subnet)) {
        family.add(block);
    }
    family.into_file("subnet")
}

fn prefix(subnet: &Subnet) -> Block {
    Block::declare(&names::prefix(subnet))
        .set("prefix", Expr::text(*subnet.prefix))
        .maybe("vrf_id", lookups::vrf_id(&subnet.vrf))
        .maybe("site_id", subnet.site.as_ref().map(|site| names::site(site).id()))
        .maybe("vlan_id", names::vlan(subnet).map(|vlan| vlan.id()))
        .set("status", subnet.status.as_str())
        .maybe("description", subnet.description.as_deref())
        .maybe("tags", lookups::tags(&subnet.tags))
        .nest(ignoring_custom_fields(true))
}

fn gateway(estate: &Estate, subnet: &Subnet) -> Option<Block> {
    let interface =
        subnet.gateway_host.map(|(id, index)| names::interface(&estate[id], &estate[id].attachments[index].interface));
    let description = format!("Gateway of {}", subnet.origin.name);
    let ip = FixedIp::active(subnet.prefix.host(*subnet.router?), &subnet.vrf);
    Some(
        FixedIp { role: subnet.router_role, description: Some(&description), interface, ..ip }
            .declare(&names::gateway(subnet)),
    )
}

fn add_ranges(estate: &Estate, subnet: &Subnet, family: &mut Family) {
    let range = |at: &TfAddress, range: IpRange, purpose: &str| {
        Block::declare(at)
            .set("start_address", Expr::text(subnet.prefix.host(range.first)))
            .set("end_address", Expr::text(subnet.prefix.host(range.last)))
            .maybe("vrf_id", lookups::vrf_id(&subnet.vrf))
            .set("status", "active")
            .set("description", Expr::Text(format!("{purpose} of {}", subnet.origin.name)))
    };
    let lifecycle = || ignoring_custom_fields(estate.settings.supports(Feature::MoreCustomFields));
    let addresses: Vec<_> = names::pools(subnet).collect();
    let order = TfAddress::resource("terraform_data", names::prefix(subnet).label.and("dhcp").and("pools"));

    // A range that enters a VRF moves in place: a new one would start in the global table, on top of the old.
    let before_vrf = |label| Vec::from_iter(subnet.vrf.as_ref().map(|_| label));

    for (index, ((at, pool), label)) in addresses.iter().zip(subnet.pools()).zip(names::pool_labels(subnet)).enumerate()
    {
        let after = (index > 0).then(|| Expr::List(vec![addresses[0].clone().into(), order.clone().into()]));
        let block = range(at, **pool, "DHCP pool")
            .set("role_id", names::lookup(CatalogKind::IpamRole, &dhcp_role()).id())
            .maybe("mark_populated", estate.settings.supports(Feature::ClosedPools).then_some(true));
        family.add_renamed(block.gap().maybe("depends_on", after).nest(lifecycle()), &before_vrf(label));
    }
    if addresses.len() > 1 {
        family.add(
            Block::declare(&order)
                .headed(
                    "Changes with the pools, so that old ranges go before new ones come: NetBox refuses an overlap.",
                )
                .maybe("input", Expr::texts(subnet.pools().iter().map(|pool| pool.value))),
        );
    }
    if let Some(window) = subnet.allocate {
        let block = range(&names::allocate_range(subnet), *window, "Next-available addresses").nest(lifecycle());
        family.add_renamed(block, &before_vrf(names::allocate_label(subnet)));
    }
}

/// It stands whether or not anything allocates yet, so that the first `""` is no larger a diff than the next.
fn barrier(estate: &Estate, subnet: &Subnet) -> Option<Block> {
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
    let block = Block::declare(&names::barrier(subnet))
        .headed("Next-available addresses wait for this, so NetBox knows what is taken before it picks.");
    Some(block.set("depends_on", Expr::Column(fixed)))
}

/// Subnets may share a VLAN, so the dc's VLANs have a file of their own.
pub fn vlans(estate: &Estate, dc: &DcId) -> Vec<Block> {
    let mut vlans = BTreeMap::new();
    for subnet in in_dc(&estate.subnets, dc) {
        if let (Some(vlan), Some(address)) = (&subnet.vlan, names::vlan(subnet)) {
            let (_, name) = vlans.entry((&subnet.site, vlan.id)).or_insert((address, None));
            *name = name.or(vlan.name.as_deref());
        }
    }
    let custom_fields =
        estate.settings.supports(Feature::MoreCustomFields).then(|| Expr::List(vec![Expr::Verbatim("custom_fields")]));
    let block = |((site, id), (address, name)): ((&Option<_>, u64), (TfAddress, Option<&str>))| {
        Block::declare(&address)
            .set("vid", id)
            .set("name", name.map_or_else(|| Expr::Text(format!("vlan{id}")), Expr::from))
            .maybe("site_id", site.as_ref().map(|site| names::site(site).id()))
            .set("status", "active")
            // NetBox will not delete a VLAN until its prefixes have moved on.
            .nest(created_before_destroyed().maybe("ignore_changes", custom_fields.clone()))
    };
    vlans.into_iter().map(block).collect()
}
