//! Which providers a unit pins, and how they reach their services.

use std::collections::BTreeMap;

use super::*;
use crate::hcl::Mode;

/// The first OpenTofu with `ephemeral` blocks.
const REQUIRED_VERSION: &str = ">= 1.11.0";

impl Unit {
    /// The providers that it pins, by their local names.
    pub fn providers<'s>(&self, settings: &'s Settings) -> Vec<(&'static str, &'s Provider)> {
        let vault = settings.secret.is_some() && (self.netbox || self.kea);
        let all = [
            (self.kea, "kea", &settings.kea),
            (self.netbox, "netbox", &settings.netbox),
            (vault, "vault", &settings.vault),
        ];
        all.into_iter().filter(|(needed, ..)| *needed).map(|(_, name, provider)| (name, provider)).collect()
    }

    /// The same, as entries of `required_providers`.
    pub fn own_pins(&self, settings: &Settings) -> Vec<Pin> {
        let pin = |(name, provider): (&str, &Provider)| Pin {
            name: name.into(),
            source: provider.source.clone(),
            versions: vec![provider.version.to_string()],
        };
        self.providers(settings).into_iter().map(pin).collect()
    }

    /// Its own providers and those of its targets, sorted by name.
    pub fn pins(&self, settings: &Settings, lock: &Lock) -> Vec<Pin> {
        let mut pins: BTreeMap<_, _> = self.own_pins(settings).into_iter().map(|pin| (pin.name.clone(), pin)).collect();
        for (_, pin) in lock.pins().filter(|(dc, _)| **dc == self.id) {
            let known = pins.entry(pin.name.clone()).or_insert_with(|| pin.clone());
            // One that disagrees is left from a target that has gone, and ours has taken its place.
            if known.agrees_with(pin) {
                known.narrow(pin);
            }
        }
        pins.into_values().collect()
    }
}

pub fn files(estate: &Estate, lock: &Lock, unit: &Unit) -> Vec<TfFile> {
    let settings = &estate.settings;
    let require = |pins: Block, pin: &Pin| {
        let version = (!pin.versions.is_empty()).then(|| ("version".into(), Expr::Text(pin.version())));
        let fields = [("source".into(), Expr::from(&*pin.source))].into_iter().chain(version);
        pins.set_named(&pin.name, Expr::Object(fields.collect()))
    };
    let pins = unit.pins(settings, lock).iter().fold(Block::new("required_providers"), require);
    let versions = Block::new("terraform").set("required_version", REQUIRED_VERSION).nest(pins);
    let (providers, variables) = configure(settings, unit);
    vec![
        unit.file("versions.tf", vec![versions]),
        unit.file("providers.tf", providers),
        unit.file("variables.tf", variables),
    ]
}

/// The provider blocks, and a variable for each endpoint that the settings leave open.
fn configure(settings: &Settings, unit: &Unit) -> (Vec<Block>, Vec<Block>) {
    let dc = settings.dc(&unit.id);
    let provider = |name| Block::named("provider", Label::fixed(name));
    let variable = |name, about: &str| {
        Block::named("variable", Label::fixed(name)).set("description", about).set("type", Expr::Verbatim("string"))
    };
    let tokens = TfAddress { mode: Mode::Ephemeral, kind: VAULT_SECRET.resource, label: Label::fixed("tokens") };
    let token = |field: &str| Expr::Index(Box::new(tokens.get("data")), field.into());
    let secret = settings.secret.as_ref();

    let (mut providers, mut variables) = (Vec::new(), Vec::new());
    if let Some(secret) = secret
        && (unit.netbox || unit.kea)
    {
        let vault = provider("vault").maybe("address", dc.vault_endpoint.as_deref()).gap();
        let why = "A token that may only read the secret cannot create a child token.";
        providers.push(vault.note(why).set("skip_child_token", true));
        let read = Block::declare(&tokens).headed("Ephemeral, so the tokens are in no state or plan file.");
        providers.push(read.set("mount", &*secret.mount).set("name", &*secret.path));
    }
    if unit.netbox {
        let url = dc.netbox_endpoint.as_deref().map(Expr::from).unwrap_or_else(|| {
            let about = "NetBox's URL, without /api. If null, NETBOX_SERVER_URL gives it.";
            variables.push(variable("netbox_server_url", about).set("default", Expr::Verbatim("null")));
            Expr::Verbatim("var.netbox_server_url")
        });
        let url = if settings.guard {
            let about = "Set by Terragrunt while infragen's relay stands at NETBOX_SERVER_URL.";
            let flag = Block::named("variable", Label::fixed("guarded")).set("description", about);
            variables.push(flag.set("type", Expr::Verbatim("bool")).set("default", false));
            Expr::Unless("var.guarded", Box::new(url))
        } else {
            url
        };
        let token = secret.map(|secret| token(&secret.netbox_field));
        providers.push(provider("netbox").set("server_url", url).maybe("api_token", token));
    }
    if unit.kea {
        let url = dc.kea_endpoint.as_deref().map(Expr::from).unwrap_or_else(|| {
            variables.push(variable("kea_endpoint", "The Kea API's URL, without a trailing slash."));
            Expr::Verbatim("var.kea_endpoint")
        });
        let token = secret.map(|secret| token(&secret.kea_field));
        providers.push(provider("kea").set("endpoint", url).maybe("token", token));
    }
    (providers, variables)
}
