//! The site, the racks and the clusters that a dc creates.

use super::{TfFile, Unit, family::Family, names};
use crate::{
    hcl::{Block, Label},
    model::{
        CatalogKind, Cluster, Estate, Rack, Site, in_dc,
        lock::{Entry, Lock},
    },
    netbox::{CLUSTER, Object, RACK, SITE},
};

pub fn files<'e>(estate: &'e Estate, lock: &Lock, unit: &Unit) -> impl Iterator<Item = TfFile> + use<'e> {
    let dc = &unit.id;
    let site = match in_dc(&estate.sites, dc) {
        [own, ..] => Some(site(estate, own)),
        // A dc that is removed takes its site with it.
        [] => (lock.0.contains(&Entry::Site(dc.clone())) && estate.dcs.contains(dc)).then(|| {
            let comment = "Its site.yaml is gone: Terraform forgets the site, and NetBox keeps it.";
            unit.file("site.tf", vec![Block::forget(SITE.at(Label::of(&dc.name))).headed(comment)])
        }),
    };
    let racks = in_dc(&estate.racks, dc).iter().map(|it| rack(estate, it));
    site.into_iter().chain(racks).chain(in_dc(&estate.clusters, dc).iter().map(|it| cluster(estate, it)))
}

fn site(estate: &Estate, Site { origin, slug, plain, tenant }: &Site) -> TfFile {
    let object =
        Object::new(&SITE, Label::of(slug)).plain(plain).set("name", &**slug).set("slug", &**slug).tenant(tenant);
    let blocks = vec![object.into_block(estate.settings.netbox.version)];
    TfFile { unit: origin.dc.clone(), name: "site.tf".into(), source: origin.path.clone(), blocks }
}

fn rack(estate: &Estate, rack: &Rack) -> TfFile {
    let mut family = Family::new(estate, &rack.origin, &rack.renamed_from);
    family.add(
        Object::new(&RACK, family.label.clone())
            .plain(&rack.plain)
            .set("name", &*rack.origin.name)
            .set("site_id", names::site(estate, &rack.origin.dc, &rack.site).id())
            .set("status", "active")
            .tenant(&rack.tenant),
    );
    family.into_file("rack")
}

fn cluster(estate: &Estate, cluster: &Cluster) -> TfFile {
    let mut family = Family::new(estate, &cluster.origin, &cluster.renamed_from);
    family.add(
        Object::new(&CLUSTER, family.label.clone())
            .plain(&cluster.plain)
            .set("name", &*cluster.origin.name)
            .set("cluster_type_id", names::lookup(CatalogKind::ClusterType, &cluster.kind).id())
            .maybe("site_id", cluster.site.as_ref().map(|site| names::site(estate, &cluster.origin.dc, site).id())),
    );
    family.into_file("cluster")
}
