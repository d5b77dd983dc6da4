use super::*;
use crate::{kea::KeaMode, load::untyped::Reading};

/// A path or field name in Vault or Consul, or a Kea cluster's name.
pub type VaultKey = Line<250>;

record! {
    /// The estate's settings. Every key is optional.
    SettingsFile {
        /// Where the providers come from.
        optional providers: ProvidersBlock,
        /// The services' URLs. One that is left out comes from the environment when Terraform runs.
        optional endpoints: EndpointsBlock,
        /// How DHCP reaches Kea: true for the provider, file for a file that your Kea includes, or false. Default: true.
        optional kea: KeaMode,
        /// The Kea cluster that serves the scopes. Default: kea.
        optional cluster_ref: VaultKey,
        /// Where the NetBox and Kea tokens come from. Default: vault.
        optional tokens: TokenSource,
        /// The KV v2 secret that holds the tokens.
        optional vault: VaultBlock,
        /// Where Terraform keeps its state. Default: Consul.
        optional state: StateBlock,
        /// Where in Consul state is kept, unless `state` says otherwise.
        optional consul: ConsulBlock,
        /// Each model's manufacturer, by model_hint. Default: Generic.
        optional manufacturers: Map<Title, Title>,
        /// Catalogue entries that NetBox already has, to look up and not create.
        optional existing: ExistingBlock,
        /// Whether each host has the Terraform output `<host>_addresses`. A large dc plans faster without. Default: true.
        optional outputs: bool,
        /// Whether Terragrunt runs the guard, which needs infragen installed beside it. Default: true.
        optional guard: bool,
        /// Whether NetBox gets more than the files say: `pxe: false` on hosts, and each network's tag and config context. Default: true.
        optional annotate: bool,
        /// Names of warnings to silence.
        optional silence: List<String>,
        /// How reality is recorded.
        optional reality: RealityBlock,
        /// Settings for single dcs, by region/dc.
        optional dcs: Map<DcId, DcBlock>,
    }
}

record! {
    /// Where the providers come from.
    ProvidersBlock {
        /// Default version: 4.3.0, for NetBox 4.2. Version 5.7.0 suits NetBox 4.3 and later.
        optional netbox: ProviderBlock,
        /// Default version: 0.0.1.
        optional kea: ProviderBlock,
        /// Default version: 5.6.0.
        optional vault: ProviderBlock,
    }
}

record! {
    /// A pinned provider.
    ProviderBlock {
        /// Its address: namespace/type or host/namespace/type.
        optional source: ProviderSource,
        /// Its exact version.
        optional version: Version,
    }
}

record! {
    /// The services' URLs.
    EndpointsBlock {
        /// NetBox, without /api. Default: NETBOX_SERVER_URL.
        optional netbox: Endpoint,
        /// The Kea API. Default: TF_VAR_kea_endpoint.
        optional kea: Endpoint,
        /// Vault. Default: VAULT_ADDR.
        optional vault: Endpoint,
        /// Consul. Default: CONSUL_HTTP_ADDR.
        optional consul: Endpoint,
        /// pdbmux or PuppetDB, for backfill. PDBMUX_URL and --url override it.
        optional pdbmux: Endpoint,
    }
}

record! {
    /// The URLs that one dc reaches the services by.
    DcEndpointsBlock {
        /// Another way to the same NetBox.
        optional netbox: Endpoint,
        /// The dc's own Kea API.
        optional kea: Endpoint,
        /// The dc's own Vault.
        optional vault: Endpoint,
    }
}

record! {
    /// The KV v2 secret that holds the tokens.
    VaultBlock {
        /// The secrets engine's mount. Default: kv.
        optional mount: VaultKey,
        /// The secret's path under the mount. Default: service/terraform/infra.
        optional path: VaultKey,
        /// The field with NetBox's token. Default: netbox_token.
        optional netbox_field: VaultKey,
        /// The field with Kea's token. Default: kea_token.
        optional kea_field: VaultKey,
    }
}

record! {
    /// A Terraform backend.
    StateBlock {
        /// The backend's name, such as local, s3, pg, http or consul.
        required backend: Name,
        /// Its arguments, without secrets. In text, {unit} stands for au/syd1, and {unit_slug} for au-syd1.
        optional config: Map<String, AnyValue>,
    }
}

/// A value of any shape, which is handed on as it is.
#[derive(Clone, Debug)]
pub struct AnyValue(pub Value);

impl Decode for AnyValue {
    fn decode(node: &Node, _: &str, _: &mut Vec<Diagnostic>) -> Option<Self> {
        Some(Self(Reading::AsWritten.read(node)))
    }

    fn schema() -> Value {
        json!({})
    }
}

record! {
    /// Where in Consul state is kept.
    ConsulBlock {
        /// Each unit's state is at this path, then region/dc/state. Default: infra/terraform/infra.
        optional path: VaultKey,
    }
}

record! {
    /// Catalogue entries that NetBox already has.
    ExistingBlock {
        /// Tags, by name.
        optional tags: List<Title>,
        /// Device roles, by name.
        optional roles: List<Title>,
        /// Platforms, by name.
        optional platforms: List<Title>,
        /// Manufacturers, by name. Looking one up needs NetBox provider 5.7.0.
        optional manufacturers: List<Title>,
        /// Device types, by model_hint. Each is found by the slug that its name gives, unless it has a `slug`.
        optional device_types: List<ExistingType>,
        /// The roles of prefixes and ranges, by name. That of DHCP pools is dhcp, which may be spelt as NetBox has it.
        optional ipam_roles: List<Title>,
        /// VRFs, by name.
        optional vrfs: List<Title>,
        /// Tenants, by name.
        optional tenants: List<Title>,
        /// Cluster types, by name.
        optional cluster_types: List<Title>,
        /// Custom fields, by name. Only without the guard: an object that sets some leaves the listed ones to people.
        optional custom_fields: List<Line<50>>,
    }
}

record! {
    /// A device type whose slug is not the one that its name gives.
    SluggedType {
        /// Its model_hint.
        required name: Title,
        /// Its slug in NetBox.
        required slug: Slug,
    }
}

/// An item of `existing.device_types`: the long form, or a name alone.
#[derive(Clone, Debug)]
pub struct ExistingType(pub SluggedType);

impl Decode for ExistingType {
    fn decode(node: &Node, key: &str, found: &mut Vec<Diagnostic>) -> Option<Self> {
        if matches!(node.kind, Yaml::Map(_)) {
            return SluggedType::decode(node, key, found).map(Self);
        }
        let name = Field::of(Title::decode(node, key, found), node, node.span);
        Some(Self(SluggedType { name, slug: Field::Absent }))
    }

    fn schema() -> Value {
        json!({"anyOf": [Title::schema(), SluggedType::schema()]})
    }
}

record! {
    /// How reality is recorded.
    RealityBlock {
        /// Patterns for interfaces to leave out. Default: docker0, Docker's br- bridges, virbr* and kube-ipvs0.
        optional ignore_interfaces: List<Glob>,
        /// Patterns for interfaces whose addresses are anycast. Default: kube-lb*.
        optional anycast_interfaces: List<Glob>,
        /// Whether CPUs, memory and disks become inventory items. Default: true.
        optional inventory: bool,
    }
}

record! {
    /// Settings for one dc.
    DcBlock {
        /// The URLs that this dc reaches the services by.
        optional endpoints: DcEndpointsBlock,
        /// The Kea cluster that serves this dc.
        optional cluster_ref: VaultKey,
        /// Whether the dc is recorded in NetBox. Default: true.
        optional netbox: bool,
        /// How the dc's DHCP reaches Kea: true, file or false. Default: the estate's, or false without netbox.
        optional kea: KeaMode,
        /// The targets to render for this dc, by name, each with its parameters.
        optional targets: Map<Name, Parameters>,
    }
}

/// A target's parameters: any mapping, with its keys sorted.
#[derive(Clone, Debug)]
pub struct Parameters(pub Value);

impl Decode for Parameters {
    fn decode(node: &Node, key: &str, found: &mut Vec<Diagnostic>) -> Option<Self> {
        match node.kind {
            Yaml::Null => Some(Self(json!({}))),
            Yaml::Map(_) => Some(Self(Reading::AsWritten.read(node))),
            _ => {
                found.push(mismatch(node, key, "a mapping of parameters"));
                None
            }
        }
    }

    fn schema() -> Value {
        json!({"type": ["object", "null"]})
    }
}
