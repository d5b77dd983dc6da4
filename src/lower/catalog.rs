//! The unit that owns what is unique across NetBox.

use std::collections::BTreeSet;

use super::*;
use crate::load::Plain;

/// NetBox's own default. The provider wants one for a role.
const GREY: &str = "9e9e9e";

pub fn files(estate: &Estate, lock: &Lock, unit: &Unit) -> Vec<TfFile> {
    let file = |kind: CatalogKind| {
        let names = || lock.catalog().filter(|(of_kind, _)| *of_kind == kind).map(|(_, name)| name);
        let block = |name| {
            if estate.settings.is_existing(kind, name) { release(kind, name) } else { entry(estate, lock, kind, name) }
        };
        let moves = names().filter_map(|name| moved(estate, kind, name));
        unit.file(&format!("{}s.tf", kind.word()), names().map(block).chain(moves).collect())
    };
    let makers: BTreeSet<_> = lock.makers(&estate.settings).collect();
    let lookups = makers.iter().filter_map(|maker| {
        let filter = Block::new("filter").set("name", "name").set("value", &**maker);
        Some(Block::declare(&manufacturer_lookup(estate, maker)?).nest(filter))
    });
    CatalogKind::ALL
        .into_iter()
        .map(file)
        .chain([unit.file("lookups.tf", lookups.chain(named_by_files(estate)).collect())])
        .collect()
}

/// The lookups of what its contexts and VRFs name, and it does not own.
fn named_by_files(estate: &Estate) -> Vec<Block> {
    let (mut sites, mut entries) = (BTreeSet::new(), BTreeSet::new());
    for context in &estate.contexts {
        for copy in estate.copies(context).into_iter().filter(|copy| copy.unit == DcId::catalog()) {
            sites.extend(copy.sites);
            entries.extend(context.selectors.keys().map(|(kind, name)| (*kind, name)));
        }
    }
    for vrf in estate.vrfs.iter().filter(|vrf| !estate.settings.is_existing(CatalogKind::Vrf, &vrf.name)) {
        if let Some(Plain::Title(tenant)) = vrf.plain.get("tenant").map(|given| &given.value) {
            entries.insert((CatalogKind::Tenant, tenant));
        }
    }
    let mut blocks: Vec<_> = sites.into_iter().map(|site| SITE.lookup(Label::of(site), site, site)).collect();
    for (kind, name) in entries.into_iter().filter(|(kind, name)| estate.settings.is_existing(*kind, name)) {
        blocks.push(kind.row().lookup(names::lookup(kind, name).label, name, &estate.settings.slug_of(kind, name)));
    }
    blocks
}

fn entry(estate: &Estate, lock: &Lock, kind: CatalogKind, name: &Title) -> Block {
    let (object, slug) = (Object::new(kind.row(), names::catalog_entry(kind, name).label), Slug::of(name));
    let named = |object: Object| object.set("name", &**name).set("slug", &*slug);
    let object = match kind {
        // A network's config context names its tag by the slug that we derive.
        CatalogKind::Tag if name.starts_with("net:") => named(object).claim(&["slug"]),
        CatalogKind::Tag
        | CatalogKind::Platform
        | CatalogKind::Manufacturer
        | CatalogKind::Tenant
        | CatalogKind::ClusterType => named(object),
        CatalogKind::IpamRole => named(object).set("weight", 1000),
        // Provider 4.3.0 cannot turn `vm_role` off, so only `true` converges.
        CatalogKind::Role => named(object).set("color_hex", GREY).set("vm_role", true),
        CatalogKind::Vrf => {
            let vrf = object.set("name", &**name).set("enforce_unique", true);
            match estate.vrf_details(name) {
                Some(details) => vrf.plain(estate, &DcId::catalog(), &details.plain),
                None => vrf,
            }
        }
        CatalogKind::DeviceType => {
            let maker = estate.settings.manufacturer_of(name);
            let maker_id = match manufacturer_lookup(estate, &maker) {
                // Unlike `one`, an index fails the plan when the list is empty.
                Some(lookup) if estate.settings.supports(EMPTY_LISTS) => lookup.get("manufacturers[0].id"),
                Some(lookup) => Expr::Call("one", Box::new(lookup.get("manufacturers[*].id"))),
                None => names::catalog_entry(CatalogKind::Manufacturer, &maker).id(),
            };
            match estate.settings.models.get(name) {
                Some(file) => (object.set("model", &*file.model).set("slug", &**file.slug))
                    .maybe("part_number", file.part_number.as_deref())
                    .set("u_height", &file.height.number())
                    .set("is_full_depth", file.is_full_depth)
                    .custom_fields(estate, lock, &Setter::model(file))
                    .claim(&["model", "slug"]),
                None => object.set("model", &**name).set("slug", &*slug),
            }
            .set("manufacturer_id", maker_id)
        }
    };
    object.into_block(estate.settings.netbox.version)
}

/// Before it had a model file, hosts may have named a device type by its model.
fn moved(estate: &Estate, kind: CatalogKind, name: &Title) -> Option<Block> {
    let (models, file) = (&estate.settings.models, estate.settings.model_file(kind, name)?);
    let [from, to] = [&file.model, name].map(|name| names::catalog_entry(kind, name));
    let was_ours = models.entry(&file.model) == name && !estate.settings.is_existing(kind, name);
    (from != to && was_ours).then(|| Block::moved(from, to).headed("Its label before it had a model file."))
}

fn manufacturer_lookup(estate: &Estate, maker: &Title) -> Option<TfAddress> {
    let label = names::catalog_entry(CatalogKind::Manufacturer, maker).label;
    estate.settings.is_existing(CatalogKind::Manufacturer, maker).then(|| MANUFACTURERS.lookup_at(label))
}

fn release(kind: CatalogKind, name: &Title) -> Block {
    Block::forget(names::catalog_entry(kind, name))
        .headed("Now listed under `existing`: Terraform forgets it, and NetBox keeps it.")
}
