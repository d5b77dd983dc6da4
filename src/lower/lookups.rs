//! How a dc finds what it does not own: sites, racks, clusters, VLAN groups and the catalogue's entries.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use super::names;
use crate::{
    base::value::{DcId, Name, Slug, Title},
    hcl::{Block, Expr, Label},
    model::{CatalogKind, Estate, Place, Vrf, in_dc},
    netbox::{CLUSTER, Object, RACK, SITE, TERRAFORM_DATA, VLAN_GROUP},
};

pub fn vrf_id(vrf: &Vrf) -> Option<Expr> {
    vrf.as_ref().map(|name| names::lookup(CatalogKind::Vrf, name).id())
}

/// References, not literals, so that each tag exists before it is used.
pub fn tags(tags: &BTreeSet<Title>) -> Option<Expr> {
    Expr::list(tags.iter().map(|name| names::lookup(CatalogKind::Tag, name).get("name")))
}

pub fn blocks(estate: &Estate, dc: &DcId) -> Vec<Block> {
    let mut blocks: Vec<_> = sites(estate, dc).chain(racks_and_clusters(estate, dc)).collect();
    let groups: BTreeSet<_> = estate.vlans_of(dc).filter_map(|(_, vlan)| vlan.group.as_ref()).collect();
    blocks.extend(groups.into_iter().map(|slug| VLAN_GROUP.lookup(names::vlan_group(slug).label, slug, slug)));

    let mut comment = Some(
        "A lookup behind a new terraform_data is read at apply, after the catalogue's unit has run.\n\
         That is how a plan passes before the catalogue has the entry.",
    );
    for (kind, name) in entries(estate, dc) {
        let slug = Slug::of(&name);
        let lookup = kind.row().lookup(Label::of(&slug), &name, &estate.settings.slug_of(kind, &name));
        if estate.settings.is_existing(kind, &name) {
            blocks.push(lookup);
            continue;
        }
        let label = Label::fixed("lookup").and(kind.word()).and(&slug);
        let gate = Object::new(&TERRAFORM_DATA, label).set("input", &*name).created_before_destroyed();
        let after_gate = Expr::List(vec![gate.address().clone().into()]);
        blocks.push(Block { comment: comment.take(), ..gate.into_block(estate.settings.netbox.version) });
        blocks.push(lookup.gap().set("depends_on", after_gate));
    }
    blocks
}

fn sites(estate: &Estate, dc: &DcId) -> impl Iterator<Item = Block> {
    let mut sites = BTreeSet::new();
    sites.extend(in_dc(&estate.hosts, dc).iter().flat_map(|host| &host.site));
    sites.extend(in_dc(&estate.subnets, dc).iter().flat_map(|subnet| &subnet.site));
    sites.extend(in_dc(&estate.racks, dc).iter().map(|rack| &rack.site));
    sites.extend(in_dc(&estate.clusters, dc).iter().flat_map(|cluster| &cluster.site));
    sites
        .extend(in_dc(&estate.vlans.files, dc).iter().filter(|it| !it.is_placed_by_group).flat_map(|it| &it.vlan.site));
    sites.retain(|site| !estate.creates_site(dc, site));
    sites.into_iter().map(|site| SITE.lookup(Label::of(site), site, site))
}

/// Those that hosts name and that have no file. One may have had a file, so each is also forgotten as a resource.
fn racks_and_clusters(estate: &Estate, dc: &DcId) -> impl Iterator<Item = Block> {
    let (mut lookups, mut forgotten) = (BTreeMap::new(), BTreeSet::new());
    for host in in_dc(&estate.hosts, dc) {
        if let (Some(Place::LookedUp(name)), Some(site)) = (host.mount.rack.get(), &host.site) {
            let filter = |key, value| Block::new("filter").set("name", key).set("value", value);
            let site_id = names::site(estate, dc, site).id();
            lookups.extend(names::rack(estate, host).map(|at| {
                (
                    at.clone(),
                    Block::declare(&at).nest(filter("name", Expr::from(&**name))).nest(filter("site_id", site_id)),
                )
            }));
            forgotten.extend(name.parse::<Name>().map(|name| RACK.at(Label::of(&name))));
        }
        if let Some(cluster @ Place::LookedUp(name)) = host.cluster.as_deref() {
            let at = names::cluster(estate, cluster);
            lookups.insert(at.clone(), CLUSTER.lookup(at.label, name, name));
            forgotten.extend(name.parse::<Name>().map(|name| CLUSTER.at(Label::of(&name))));
        }
    }
    let mut comment = Some("If what is looked up above once had a file, Terraform forgets it, and NetBox keeps it.");
    lookups
        .into_values()
        .chain(forgotten.into_iter().map(move |at| Block { comment: comment.take(), ..Block::forget(at) }))
}

fn entries(estate: &Estate, dc: &DcId) -> BTreeSet<(CatalogKind, Title)> {
    let mut entries = FxHashSet::default();
    let (mut vrfs, mut tenants) = (Vec::new(), Vec::new());
    for host in in_dc(&estate.hosts, dc) {
        entries.extend(host.role.iter().map(|name| (CatalogKind::Role, name)));
        entries.extend(host.model.iter().map(|name| (CatalogKind::DeviceType, &name.value)));
        tenants.extend(host.tenant.get());
        entries.extend(host.platform.iter().map(|name| (CatalogKind::Platform, name)));
        entries.extend(host.tags.iter().map(|name| (CatalogKind::Tag, name)));
        vrfs.extend(host.attachments.iter().flat_map(|attachment| &estate.subnet_of(attachment).vrf));
        vrfs.extend(host.loose_addresses().flat_map(|seen| &seen.vrf));
    }
    for subnet in in_dc(&estate.subnets, dc) {
        entries.extend(subnet.tags.iter().map(|name| (CatalogKind::Tag, name)));
        entries.extend(subnet.pools().first().map(|_| (CatalogKind::IpamRole, &estate.settings.dhcp_role)));
        entries.extend(subnet.role.get().map(|name| (CatalogKind::IpamRole, name)));
        vrfs.extend(&subnet.vrf);
        tenants.extend(subnet.tenant.get());
    }
    tenants.extend(in_dc(&estate.sites, dc).iter().filter_map(|site| site.tenant.get()));
    tenants.extend(in_dc(&estate.racks, dc).iter().filter_map(|rack| rack.tenant.get()));
    tenants.extend(in_dc(&estate.vlans.files, dc).iter().filter_map(|vlan| vlan.tenant.get()));
    entries.extend(tenants.into_iter().map(|name| (CatalogKind::Tenant, name)));
    entries.extend(in_dc(&estate.clusters, dc).iter().map(|cluster| (CatalogKind::ClusterType, &cluster.kind.value)));
    vrfs.extend(in_dc(&estate.managed, dc).iter().flat_map(|managed| &managed.vrf));
    entries.extend(vrfs.into_iter().map(|name| (CatalogKind::Vrf, name)));
    entries.into_iter().map(|(kind, name)| (kind, name.clone())).collect()
}
