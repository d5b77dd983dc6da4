use super::{CatalogKind, Holds, Key, Lookup, Spec};
use crate::netbox::CLUSTER;

pub static SPEC: Spec = Spec {
    row: &CLUSTER,
    folder: Some("clusters"),
    end: None,
    about: "A cluster of virtual machines. With this file it is created; without it, looked up.",
    keys: &[
        Key::new("cluster_type_id", Holds::Catalog(CatalogKind::ClusterType))
            .named("type", "Its type's name, such as Proxmox.")
            .required(),
        Key::NAME,
        Key::SITE.named("site", "The slug of its NetBox site, or \"\" for none. Default: the dc's name.").clearable(),
    ],
    lookup: Lookup::ByName,
    is_imported: false,
};
