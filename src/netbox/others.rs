//! The kinds that are not NetBox's: Kea's, Vault's and Terraform's own.

use super::kind::{Shape::*, *};

/// Kea keeps its objects by name. Creating one is a PUT, which takes over any that exists, so none is imported.
const KEA_NAME: Attr = NAME.replacing();

pub static KEA_SUBNET: Kind = Kind {
    resource: "kea_subnet",
    noun: "kea subnet",
    attrs: &[
        KEA_NAME,
        Attr::text("cluster_ref"),
        Attr::text("subnet"),
        Attr::new("subnet_id", Number),
        Attr::new("pools", List).after_gap(),
        Attr::new("routers", List),
        Attr::new("dns_servers", List),
        Attr::text("domain_name"),
        Attr::text("next_server"),
        Attr::text("boot_file_name"),
        Attr::new("valid_lifetime", Number),
        Attr::new("client_classes", List),
        Attr::new("option_data", Json).after_gap(),
    ],
    ..Kind::PLAIN
};

pub static KEA_CLASS: Kind = Kind {
    resource: "kea_clientclass",
    noun: "Kea class",
    attrs: &[
        KEA_NAME,
        Attr::text("cluster_ref"),
        Attr::text("test").after_gap(),
        Attr::text("next_server"),
        Attr::text("server_hostname"),
        Attr::text("boot_file_name"),
        Attr::new("option_data", Json).after_gap(),
    ],
    ..Kind::PLAIN
};

/// Holds nothing. It only orders other resources, as a barrier, a gate or an anchor.
pub static TERRAFORM_DATA: Kind = Kind {
    resource: "terraform_data",
    noun: "ordering",
    is_plumbing: true,
    attrs: &[Attr::new("input", Json)],
    ..Kind::PLAIN
};

pub static VAULT_SECRET: Kind = Kind { resource: "vault_kv_secret_v2", noun: "secret", ..Kind::PLAIN };

/// Stands for any type that the table lacks, as in people's own `.tf` files.
pub static UNLISTED: Kind = Kind { noun: "resource", ..Kind::PLAIN };
