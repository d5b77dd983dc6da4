//! How a dc finds what it does not own: sites, objects with no file, VLAN groups and the catalogue's entries.

use std::collections::{BTreeMap, BTreeSet};

use super::*;
use crate::{
    kinds::{Holds, Lookup},
    load::Plain,
};

pub fn vrf_id(vrf: &Vrf) -> Option<Expr> {
    vrf.as_ref().map(|name| names::lookup(CatalogKind::Vrf, name).id())
}

/// References, not literals, so that each tag exists before it is used.
pub fn tags(tags: &BTreeSet<Title>) -> Option<Expr> {
    Expr::list(tags.iter().map(|name| names::lookup(CatalogKind::Tag, name).get("name")))
}

pub fn blocks(estate: &Estate, dc: &DcId) -> Vec<Block> {
    let mut blocks = sites(estate, dc);
    blocks.extend(without_files(estate, dc));
    let groups: BTreeSet<_> = estate.vlans_of(dc).filter_map(|(_, vlan)| vlan.group.as_ref()).collect();
    blocks.extend(groups.into_iter().map(|slug| VLAN_GROUP.lookup(names::vlan_group(slug).label, slug, slug)));

    let mut comment = Some(
        "A lookup behind a new terraform_data is read at apply, after the catalogue's unit has run.\n\
         That is how a plan passes before the catalogue has the entry.",
    );
    for &(kind, ref name) in estate.uses_by_dc.get(dc).into_iter().flatten() {
        let slug = Slug::of(name);
        let lookup = kind.row().lookup(Label::of(&slug), name, &estate.settings.slug_of(kind, name));
        let is_imported = kind == CatalogKind::Vrf && estate.lock.0.contains(&LockEntry::ImportedVrf(name.clone()));
        if is_imported || estate.settings.is_existing(kind, name) {
            blocks.push(lookup);
            continue;
        }
        let label = Label::fixed("lookup").and(kind.word()).and(&slug);
        let gate = Object::new(&TERRAFORM_DATA, label).set("input", &**name).created_before_destroyed();
        let after_gate = Expr::List(vec![gate.address().clone().into()]);
        blocks.push(Block { comment: comment.take(), ..gate.into_block(estate.settings.netbox.version) });
        blocks.push(lookup.gap().set("depends_on", after_gate));
    }
    blocks
}

/// An object that has another scope does not refer to its site, though its VLAN and its lookups may.
fn sites(estate: &Estate, dc: &DcId) -> Vec<Block> {
    let mut sites = BTreeSet::new();
    for declaration in estate.declarations(dc) {
        let mut own = declaration.site;
        for (key, given) in declaration.plain.given() {
            if let Plain::LookedUp(_, Some(site)) = &given.value {
                sites.insert(site);
            }
            if declaration.row.is_scope(key.attribute) && key.is_reference() && given.value != Plain::Cleared {
                own = None;
            }
        }
        sites.extend(own);
    }
    let with_vlans = in_dc(&estate.subnets, dc).iter().filter(|subnet| subnet.vlan.is_some());
    sites.extend(with_vlans.flat_map(|subnet| &subnet.site));
    if let Some(own) = estate.own_site(dc) {
        sites.remove(&own.slug);
    }
    sites.into_iter().map(|site| SITE.lookup(Label::of(site), site, site)).collect()
}

fn shared(estate: &Estate, row: &'static Kind, at: TfAddress, name: &Title, site_id: Option<(&str, Expr)>) -> Block {
    let object = Object::new(row, at.label)
        .headed("The provider cannot look this up. The guard takes over one that NetBox has, and never deletes it.")
        .set("name", &**name);
    let object = match site_id {
        Some((attribute, id)) => object.set(attribute, id),
        None => object.set("slug", &*Slug::of(name)),
    };
    object.into_block(estate.settings.netbox.version)
}

/// The objects that are named and have no file. One may have had a file, so each is also forgotten as a resource.
fn without_files(estate: &Estate, dc: &DcId) -> Vec<Block> {
    let (mut lookups, mut forgotten) = (BTreeMap::new(), BTreeSet::new());
    for (key, given) in estate.declarations(dc).flat_map(|declaration| declaration.plain.given()) {
        if let (Holds::Reference(spec), Plain::LookedUp(name, site)) = (key.holds, &given.value)
            && let Some(address) = names::referent(spec, given)
            && !lookups.contains_key(&address)
        {
            let site_id = site.as_ref().map(|site| ("site_id", names::site(estate, dc, site).id()));
            if spec.row.is_shared {
                lookups.insert(address.clone(), shared(estate, spec.row, address, name, site_id));
                continue;
            }
            let mut block = Block::declare(&address);
            for (name, value) in [("name", Expr::from(&**name))].into_iter().chain(site_id) {
                block = match spec.lookup {
                    Lookup::InList { .. } => block.nest(Block::new("filter").set("name", name).set("value", value)),
                    _ => block.set(name, value),
                };
            }
            lookups.insert(address, block);
            forgotten.extend(name.parse::<Name>().map(|name| spec.row.at(Label::of(&name))));
        }
    }
    let mut comment = Some("If what is looked up above once had a file, Terraform forgets it, and NetBox keeps it.");
    let forgotten = forgotten.into_iter().map(|at| Block { comment: comment.take(), ..Block::forget(at) });
    lookups.into_values().chain(forgotten).collect()
}
