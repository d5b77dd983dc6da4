//! The providers that targets declare, joined with ours in a module's one `required_providers`.

use std::{collections::BTreeMap, fmt, str::FromStr};

use ::hcl::edit::{Ident, structure::Structure};

use super::layout::layout;
use crate::{
    estate::Settings,
    hcl::{Expr, Item},
    lock::Lock,
    lower::{TfFile, Unit},
    output::{self, File},
    value::{Invalid, ProviderSource, Version},
};

/// One entry of `required_providers`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pin {
    /// Its name in the module.
    pub name: String,
    pub source: ProviderSource,
    /// The constraints on its version, which must all hold.
    pub versions: Vec<String>,
}

impl Pin {
    fn new(name: &str, source: &str, versions: &str) -> Result<Self, Invalid> {
        Ident::try_new(name).map_err(|_| Invalid::not(name, "a provider's name"))?;
        let is_constraint = |text: &str| {
            let number = text.trim_start_matches(['~', '>', '<', '=', '!', ' ', 'v']);
            number.starts_with(|c: char| c.is_ascii_digit())
                && number.bytes().all(|c| c.is_ascii_alphanumeric() || b".-+".contains(&c))
        };
        let listed: Vec<_> = versions.split_terminator(',').map(|text| text.trim().to_owned()).collect();
        if !listed.iter().all(|text| is_constraint(text)) {
            return Err(Invalid::not(versions, "a version constraint").help("write `1.2.3`, `~> 1.2` or the like"));
        }
        Ok(Self { name: name.into(), source: source.parse()?, versions: listed })
    }

    pub(super) fn declared(entry: &Structure) -> Result<Self, Invalid> {
        let misshapen = || {
            Invalid::new("a provider is declared with a `source` and a `version`, both plain strings")
                .help("write `name = { source = \"namespace/type\", version = \"1.2.3\" }`")
        };
        let entry = entry.as_attribute().ok_or_else(misshapen)?;
        let (mut source, mut versions) = (None, "");
        for (key, value) in entry.value.as_object().ok_or_else(misshapen)? {
            let key = key.as_ident().map(|key| key.as_str()).or_else(|| key.as_expr()?.as_str());
            match (key, value.expr().as_str()) {
                (Some("source"), Some(text)) => source = Some(text),
                (Some("version"), Some(text)) => versions = text,
                _ => return Err(misshapen()),
            }
        }
        Self::new(&entry.key, source.ok_or_else(misshapen)?, versions)
    }

    pub fn version(&self) -> String {
        self.versions.join(", ")
    }

    /// Whether both can hold. Terraform judges ranges; two exact versions are judged here.
    pub(super) fn agrees_with(&self, other: &Self) -> bool {
        let exact = |pin: &Self| pin.version().trim_start_matches(['=', ' ']).parse::<Version>().ok();
        self.source.eq_ignore_ascii_case(&other.source) && exact(self).zip(exact(other)).is_none_or(|(a, b)| a == b)
    }

    pub(super) fn narrow(&mut self, other: &Self) {
        let new: Vec<_> = other.versions.iter().filter(|it| !self.versions.contains(it)).cloned().collect();
        self.versions.extend(new);
    }
}

/// Its form in the lock.
impl fmt::Display for Pin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(format!("{} {} {}", self.name, self.source, self.version()).trim_end())
    }
}

impl FromStr for Pin {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let mut words = text.splitn(3, ' ');
        let mut word = || words.next().unwrap_or_default();
        Self::new(word(), word(), word())
    }
}

/// Those that infragen itself needs in a unit.
pub(super) fn ours(unit: &Unit, settings: &Settings) -> Vec<Pin> {
    let pin = |(name, provider): (&str, &crate::estate::Provider)| Pin {
        name: name.into(),
        source: provider.source.clone(),
        versions: vec![provider.version.to_string()],
    };
    unit.providers(settings).into_iter().map(pin).collect()
}

/// Every provider of a unit, sorted by name.
pub fn pins_of(unit: &Unit, settings: &Settings, lock: &Lock) -> Vec<Pin> {
    let mut pins: BTreeMap<_, _> = ours(unit, settings).into_iter().map(|pin| (pin.name.clone(), pin)).collect();
    for (_, pin) in lock.pins().filter(|(dc, _)| **dc == unit.id) {
        let known = pins.entry(pin.name.clone()).or_insert_with(|| pin.clone());
        // One that disagrees is left from a target that has gone, and ours has taken its place.
        if known.agrees_with(pin) {
            known.narrow(pin);
        }
    }
    pins.into_values().collect()
}

/// Prints a unit's `versions.tf` with `pins` as its `required_providers`.
pub fn with_pins(mut versions: TfFile, pins: &[Pin]) -> File {
    for terraform in &mut versions.blocks {
        terraform.items.retain(|item| matches!(item, Item::Attribute(..)));
    }
    let entry = |pin: &Pin| {
        let version = (!pin.versions.is_empty()).then(|| Expr::Text(pin.version()));
        let fields = Expr::object([("source", Some(Expr::from(&*pin.source))), ("version", version)])?;
        Some(format!("{} = {fields}\n", pin.name))
    };
    let (file, entries) = (output::print(&versions), pins.iter().filter_map(entry).collect::<String>());
    let open = file.text.trim_end_matches(['}', '\n']);
    File { text: layout(&format!("{open}\n\nrequired_providers {{\n{entries}}}\n}}\n")), ..file }
}
