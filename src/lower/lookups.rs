//! How a dc finds what it does not own: sites, and the catalogue's entries.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::names;
use crate::{
    base::value::{DcId, Slug, Title},
    hcl::{Block, Expr, Label},
    model::{CatalogKind, Estate, Vrf, in_dc},
    netbox::{Object, SITE, TERRAFORM_DATA},
};

pub fn vrf_id(vrf: &Vrf) -> Option<Expr> {
    vrf.as_ref().map(|name| names::lookup(CatalogKind::Vrf, name).id())
}

/// References, not literals, so that each tag exists before it is used.
pub fn tags(tags: &BTreeSet<Title>) -> Option<Expr> {
    Expr::list(tags.iter().map(|name| names::lookup(CatalogKind::Tag, name).get("name")))
}

pub fn blocks(estate: &Estate, dc: &DcId) -> Vec<Block> {
    let subnets = in_dc(&estate.subnets, dc).iter().filter_map(|subnet| subnet.site.as_ref());
    let sites: BTreeSet<_> = in_dc(&estate.hosts, dc).iter().map(|host| &host.site).chain(subnets).collect();
    let mut blocks: Vec<_> = sites.into_iter().map(|site| SITE.lookup(names::site(site).label, site, site)).collect();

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

fn entries(estate: &Estate, dc: &DcId) -> BTreeSet<(CatalogKind, Title)> {
    let mut entries = FxHashSet::default();
    let mut vrfs = Vec::new();
    for host in in_dc(&estate.hosts, dc) {
        entries.extend([(CatalogKind::Role, &host.role), (CatalogKind::DeviceType, &host.model.value)]);
        entries.extend(host.platform.iter().map(|name| (CatalogKind::Platform, name)));
        entries.extend(host.tags.iter().map(|name| (CatalogKind::Tag, name)));
        vrfs.extend(host.attachments.iter().flat_map(|attachment| &estate.subnet_of(attachment).vrf));
        vrfs.extend(host.observed.iter().flat_map(|seen| &seen.vrf));
    }
    for subnet in in_dc(&estate.subnets, dc) {
        entries.extend(subnet.tags.iter().map(|name| (CatalogKind::Tag, name)));
        entries.extend(subnet.pools().first().map(|_| (CatalogKind::IpamRole, &estate.settings.dhcp_role)));
        vrfs.extend(&subnet.vrf);
    }
    vrfs.extend(in_dc(&estate.managed, dc).iter().flat_map(|managed| &managed.vrf));
    entries.extend(vrfs.into_iter().map(|name| (CatalogKind::Vrf, name)));
    entries.into_iter().map(|(kind, name)| (kind, name.clone())).collect()
}
