use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::{state::State, *};

/// `config/infragen.yaml`, with its defaults filled in.
#[derive(Debug, Default)]
pub struct Settings {
    pub netbox: Provider,
    pub kea: Provider,
    pub vault: Provider,
    /// The secret that holds the tokens; `None` if they come from the environment.
    pub secret: Option<Secret>,
    /// `None` for Consul, at `consul_endpoint` and `consul_path`.
    pub state: Option<State>,
    pub consul_endpoint: Option<Endpoint>,
    pub consul_path: VaultKey,
    pub pdbmux_endpoint: Option<Endpoint>,
    /// By model.
    pub manufacturers: BTreeMap<Title, Spanned<Title>>,
    pub models: DeviceModels,
    /// The custom fields that NetBox has, which an object that sets others leaves alone.
    pub custom_fields: BTreeSet<Line<50>>,
    pub existing: BTreeMap<(CatalogKind, Title), Span>,
    /// The same entries by the slug that their name gives, each with the slug that NetBox has.
    pub existing_slugs: FxHashMap<(CatalogKind, Slug), Slug>,
    /// The IPAM role of every DHCP pool, as `existing` spells it.
    pub dhcp_role: Title,
    pub silenced: BTreeSet<&'static str>,
    pub ignore_interfaces: Vec<Glob>,
    pub anycast_interfaces: Vec<Glob>,
    pub inventory: bool,
    pub outputs: bool,
    pub guard: bool,
    pub annotate: bool,
    pub every_dc: DcSettings,
    pub dcs: BTreeMap<DcId, Spanned<DcSettings>>,
    /// Whether the file could be read without error. Rules that turn on a setting stay quiet otherwise.
    pub intact: bool,
}

impl Settings {
    pub fn dc(&self, dc: &DcId) -> &DcSettings {
        self.dcs.get(dc).map_or(&self.every_dc, |own| &own.value)
    }

    /// By slug, so that an entry of the lock is found under the spelling that it had before.
    pub fn is_existing(&self, kind: CatalogKind, name: &Title) -> bool {
        self.existing_slugs.contains_key(&(kind, Slug::of(name)))
    }

    /// An entry's model file. Only a device type may have one.
    pub fn model_file(&self, kind: CatalogKind, name: &Title) -> Option<&DeviceModel> {
        if kind == CatalogKind::DeviceType { self.models.get(name) } else { None }
    }

    /// What the catalogue calls an entry now. A device type that has gained a model file goes on under that file's slug.
    pub fn entry<'a>(&'a self, kind: CatalogKind, name: &'a Title) -> &'a Title {
        self.model_file(kind, name).map_or(name, |file| &file.entry)
    }

    /// The slug that a lookup finds an entry by.
    pub fn slug_of(&self, kind: CatalogKind, name: &Title) -> Slug {
        let derived = Slug::of(name);
        let filed = || Some(self.model_file(kind, name)?.slug.value.clone());
        self.existing_slugs.get(&(kind, derived.clone())).cloned().or_else(filed).unwrap_or(derived)
    }

    /// Whether the addresses on an interface of this name are shared between hosts.
    pub fn is_anycast(&self, interface: &str) -> bool {
        self.anycast_interfaces.iter().any(|pattern| pattern.matches(interface))
    }

    pub fn manufacturer_of(&self, model: &Title) -> Title {
        self.named_maker(model).map_or_else(|| Title::composed("Generic"), |name| name.value.clone())
    }

    /// The one that a model's file gives, else the settings.
    pub fn named_maker(&self, model: &Title) -> Option<&Spanned<Title>> {
        self.models.get(model).map(|file| &file.manufacturer).or_else(|| self.manufacturers.get(model))
    }

    /// Whether NetBox's provider has what came in version `since`.
    pub fn supports(&self, since: Version) -> bool {
        self.netbox.version >= since
    }
}

#[derive(Clone, Debug, Default)]
pub struct Provider {
    pub source: ProviderSource,
    pub version: Version,
}

#[derive(Debug)]
pub struct Secret {
    pub mount: VaultKey,
    pub path: VaultKey,
    pub netbox_field: VaultKey,
    pub kea_field: VaultKey,
}

#[derive(Clone, Debug, Default)]
pub struct DcSettings {
    pub netbox: bool,
    pub kea: KeaMode,
    pub netbox_endpoint: Option<Endpoint>,
    pub kea_endpoint: Option<Endpoint>,
    pub vault_endpoint: Option<Endpoint>,
    pub cluster_ref: VaultKey,
    /// Each target's name and parameters, sorted by name.
    pub targets: Vec<(Spanned<Name>, serde_json::Value)>,
}
