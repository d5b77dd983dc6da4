//! Where Terraform keeps each unit's state.

use serde_json::Value;

use super::*;

/// What stands for a unit in a backend's arguments: `au/syd1`, and `au-syd1`.
pub const UNIT: &str = "{unit}";
pub const UNIT_SLUG: &str = "{unit_slug}";

pub fn filled_in(text: &str, unit: &DcId) -> String {
    text.replace(UNIT, &unit.to_string()).replace(UNIT_SLUG, &format!("{}-{}", unit.region, unit.name))
}

/// A backend and its arguments, as `state` gives them.
#[derive(Debug)]
pub struct State {
    pub backend: Spanned<Name>,
    /// Sorted by name.
    pub arguments: Vec<Argument>,
}

#[derive(Debug)]
pub struct Argument {
    pub name: String,
    pub value: Value,
    pub span: Span,
}

impl State {
    /// `None` for a backend that is not known here.
    pub fn known(&self) -> Option<&'static Backend> {
        BACKENDS.iter().find(|known| *known.name == **self.backend)
    }

    pub fn argument(&self, name: &str) -> Option<&Argument> {
        self.arguments.iter().find(|argument| argument.name == name)
    }

    /// The `path` of a `local` backend, from the estate's root and with its placeholders, unless it leads outside.
    pub fn path_in_estate(&self) -> Option<String> {
        if **self.backend != *LOCAL.name {
            return None;
        }
        let path = self.argument("path")?.text();
        let parts: Vec<_> = path.split('/').filter(|part| !["", "."].contains(part)).collect();
        if path.starts_with('/') || parts.contains(&"..") { None } else { Some(parts.join("/")) }
    }

    /// The environment variable that stands in for a secret argument.
    pub fn variable_for(&self, name: &str) -> Option<&'static str> {
        self.known()?.secrets.iter().find(|(known, _)| *known == name).map(|(_, variable)| *variable)
    }

    /// The arguments that tell one state from another. Of an unknown backend, any may.
    pub fn place(&self) -> impl Iterator<Item = &Argument> {
        let is_place = |name| self.known().is_none_or(|known| known.own.contains(&name) || known.store.contains(&name));
        self.arguments.iter().filter(move |argument| is_place(&*argument.name))
    }
}

impl Argument {
    /// Whether the backends that are known here take `true` or `false` for it.
    pub fn is_switch(&self) -> bool {
        let name = &*self.name;
        ["encrypt", "gzip", "insecure", "lock", "snapshot"].contains(&name)
            || ["force_path_style", "in_cluster_config", "load_config_file"].contains(&name)
            || name.starts_with("skip_")
            || name.starts_with("use_")
    }

    /// Its value on one line, without quotes if it is text.
    pub fn text(&self) -> String {
        self.value.as_str().map_or_else(|| self.value.to_string(), String::from)
    }

    pub fn of_unit(&self, unit: &DcId) -> String {
        filled_in(&self.text(), unit)
    }

    /// Each text inside it, with the name of the entry that holds it.
    pub fn texts(&self) -> Vec<(&str, &str)> {
        let (mut texts, mut open) = (Vec::new(), vec![(&*self.name, &self.value)]);
        while let Some((name, value)) = open.pop() {
            match value {
                Value::String(text) => texts.push((name, &**text)),
                Value::Array(items) => open.extend(items.iter().map(|item| (name, item))),
                Value::Object(entries) => open.extend(entries.iter().map(|(name, value)| (&**name, value))),
                _ => {}
            }
        }
        texts
    }
}

/// A backend of OpenTofu or Terraform.
#[derive(Clone)]
pub struct Backend {
    pub name: &'static str,
    /// The arguments that name one state in a store, the usual one first.
    pub own: &'static [&'static str],
    /// A value for that one.
    pub example: &'static str,
    /// The arguments that name the store.
    pub store: &'static [&'static str],
    /// Other arguments that people often give, so that a slip in one is seen. It may have more.
    pub usual: &'static [&'static str],
    /// The arguments that hold a secret, each with the environment variable that stands in for it.
    pub secrets: &'static [(&'static str, &'static str)],
    /// The arguments that turn locking on, if it is off without.
    pub locks: &'static [&'static str],
}

const PLAIN: Backend = Backend {
    name: "",
    own: &["key"],
    example: "infragen/{unit}.tfstate",
    store: &[],
    usual: &[],
    secrets: &[],
    locks: &[],
};

pub const LOCAL: Backend = Backend { name: "local", own: &["path"], example: "state/{unit}.tfstate", ..PLAIN };

pub const BACKENDS: &[Backend] = &[
    Backend {
        name: "azurerm",
        store: &["storage_account_name", "container_name"],
        secrets: &[
            ("access_key", "ARM_ACCESS_KEY"),
            ("sas_token", "ARM_SAS_TOKEN"),
            ("client_secret", "ARM_CLIENT_SECRET"),
            ("client_certificate", "ARM_CLIENT_CERTIFICATE"),
            ("client_certificate_password", "ARM_CLIENT_CERTIFICATE_PASSWORD"),
            ("oidc_token", "ARM_OIDC_TOKEN"),
            ("oidc_request_token", "ARM_OIDC_REQUEST_TOKEN"),
        ],
        ..PLAIN
    },
    Backend {
        name: "consul",
        own: &["path"],
        example: "infragen/{unit}/state",
        store: &["datacenter"],
        usual: &["address", "scheme", "gzip", "lock"],
        secrets: &[("access_token", "CONSUL_HTTP_TOKEN"), ("http_auth", "CONSUL_HTTP_AUTH")],
        ..PLAIN
    },
    Backend {
        name: "cos",
        own: &["key", "prefix"],
        store: &["bucket", "region"],
        secrets: &[("secret_id", "TENCENTCLOUD_SECRET_ID"), ("secret_key", "TENCENTCLOUD_SECRET_KEY")],
        ..PLAIN
    },
    Backend {
        name: "gcs",
        own: &["prefix"],
        example: "infragen/{unit}",
        store: &["bucket"],
        secrets: &[("access_token", "GOOGLE_OAUTH_ACCESS_TOKEN"), ("encryption_key", "GOOGLE_ENCRYPTION_KEY")],
        ..PLAIN
    },
    Backend {
        name: "http",
        own: &["address"],
        example: "https://state.example.net/{unit_slug}",
        secrets: &[("password", "TF_HTTP_PASSWORD"), ("client_private_key_pem", "TF_HTTP_CLIENT_PRIVATE_KEY_PEM")],
        usual: &["unlock_address", "lock_method", "unlock_method", "username"],
        locks: &["lock_address"],
        ..PLAIN
    },
    Backend {
        name: "kubernetes",
        own: &["secret_suffix"],
        example: "{unit_slug}-state",
        store: &["namespace", "host", "config_context"],
        secrets: &[("token", "KUBE_TOKEN"), ("password", "KUBE_PASSWORD"), ("client_key", "KUBE_CLIENT_KEY_DATA")],
        ..PLAIN
    },
    LOCAL,
    Backend { name: "oci", store: &["bucket", "namespace"], ..PLAIN },
    Backend {
        name: "oss",
        own: &["key", "prefix"],
        store: &["bucket", "endpoint"],
        secrets: &[("access_key", "ALICLOUD_ACCESS_KEY"), ("secret_key", "ALICLOUD_SECRET_KEY")],
        locks: &["tablestore_table"],
        ..PLAIN
    },
    Backend {
        name: "pg",
        own: &["schema_name", "table_name"],
        example: "infragen-{unit_slug}",
        store: &["conn_str"],
        secrets: &[("password", "PGPASSWORD")],
        ..PLAIN
    },
    Backend {
        name: "s3",
        store: &["bucket", "endpoint", "endpoints"],
        usual: &["region", "profile", "encrypt", "use_path_style", "skip_credentials_validation"],
        secrets: &[
            ("access_key", "AWS_ACCESS_KEY_ID"),
            ("secret_key", "AWS_SECRET_ACCESS_KEY"),
            ("token", "AWS_SESSION_TOKEN"),
            ("sse_customer_key", "AWS_SSE_CUSTOMER_KEY"),
        ],
        locks: &["use_lockfile", "dynamodb_table"],
        ..PLAIN
    },
];
