//! A new device's file, from flags, a sheet's row or reality.

use std::{collections::BTreeMap, fmt, str::FromStr};

use serde_json::{Map, Value, json};

use super::{Attempt, Edit, Qualified, Refusal, names};
use crate::{
    base::value::*,
    load::{Folder, Plain, documents::Description, to_yaml},
    model::Estate,
};

/// What is known of a new device. As flags, it fills in what a sheet or reality leaves blank.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Draft {
    /// The dc, as region/dc or by its own name [default: the only one]
    #[arg(long)]
    pub dc: Option<String>,
    /// Its NetBox device role, such as roles::base
    #[arg(long)]
    pub role: Option<Title>,
    /// Its NetBox device type, such as optiplex-3070
    #[arg(long, alias = "model-hint")]
    pub model: Option<Title>,
    /// A network to join: NAME=ADDRESS, or NAME=next for the next available address. Repeat for more
    #[arg(long = "network", value_name = "NAME=ADDRESS")]
    pub networks: Vec<Join>,
    /// The network of its primary address [default: its only one, else mgmt]
    #[arg(long, value_name = "NAME")]
    pub primary_network: Option<Name>,
    /// The MAC that it first boots with
    #[arg(long, alias = "bootstrap-mac")]
    pub mac: Option<Mac>,
    /// It boots from the network
    #[arg(long, num_args = 0, default_missing_value = "true")]
    pub pxe: Option<bool>,
    /// The installer's profile
    #[arg(long)]
    pub profile: Option<Line<200>>,
    /// Its NetBox platform, such as almalinux9
    #[arg(long)]
    pub platform: Option<Title>,
    /// The slug of its NetBox site [default: the dc's name]
    #[arg(long, value_name = "SLUG")]
    pub site: Option<Slug>,
    /// Its status in NetBox [default: active]
    #[arg(long)]
    pub status: Option<DeviceStatus>,
    /// Its description in NetBox
    #[arg(long, value_name = "TEXT")]
    pub description: Option<Description>,
    /// Its asset tag
    #[arg(long, value_name = "TEXT")]
    pub asset_tag: Option<Line<50>>,
    /// A NetBox tag. Repeat for more
    #[arg(long = "tag", value_name = "TAG")]
    pub tags: Vec<Title>,
    /// A sheet's cells for plain keys, which come before the flags.
    #[arg(skip)]
    pub plain: BTreeMap<&'static str, Plain>,
}

/// A network, and what a device asks of it.
#[derive(Clone, Debug)]
pub struct Join {
    pub network: Name,
    pub request: Request,
}

/// An address, or `next`. It prints as a device's file has it.
#[derive(Clone, Copy, Debug)]
pub enum Request {
    Static(Address),
    Next,
}

impl Draft {
    /// Adds the file of the device that a name on the command line stands for.
    pub fn add_named(&self, estate: &Estate, edit: &mut Edit, device: &Qualified) -> Attempt {
        let named = device.dc.as_ref().map(DcId::to_string).or(self.dc.clone());
        let dc = names::dc(&estate.dcs, named.as_deref())?;
        self.add(edit, dc, &device.name).map(drop)
    }

    /// Adds a device's file, and gives its path.
    pub fn add(&self, edit: &mut Edit, dc: &DcId, name: &Name) -> Attempt<String> {
        let lacks = |what| Refusal::Because(format!("{name} has no {what}; give one with `--{what}`"));
        let (role, model) = (self.role.as_ref().ok_or(lacks("role"))?, self.model.as_ref().ok_or(lacks("model"))?);
        let mut networks = Map::new();
        for Join { network, request } in &self.networks {
            if networks.insert(network.to_string(), request.to_string().into()).is_some() {
                return Err(Refusal::Because(format!("{name} is given two addresses on `{network}`")));
            }
        }
        let mut file = json!({
            "site": self.site,
            "role": role,
            "model_hint": model,
            "status": self.status.map(DeviceStatus::as_str),
            "description": self.description,
            "asset_tag": self.asset_tag,
            "tags": self.tags,
            "provision": without_blanks(json!({"profile": self.profile, "platform": self.platform})),
            "networks": networks,
            "primary_network": self.primary_network,
            "pxe": self.pxe.filter(|&pxe| pxe),
            "bootstrap_mac": self.mac,
        });
        self.plain.iter().for_each(|(key, value)| file[key] = json!(value));
        let path = Folder::Devices.path(dc, name);
        edit.create(path.clone(), to_yaml(&without_blanks(file))?).map(|()| path)
    }

    /// Joins the networks of `defaults` that it has no address on.
    pub fn join_also(&mut self, defaults: &[Join]) {
        let own: Vec<_> = self.networks.iter().map(|join| join.network.clone()).collect();
        self.networks.extend(defaults.iter().filter(|join| !own.contains(&join.network)).cloned());
    }
}

fn without_blanks(mut map: Value) -> Value {
    if let Value::Object(entries) = &mut map {
        entries.retain(|_, value| ![Value::Null, json!([]), json!({})].contains(value));
    }
    map
}

impl FromStr for Join {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        match text.split_once('=') {
            Some((network, request)) if !trim(request).is_empty() => {
                Ok(Self { network: trim(network).parse()?, request: trim(request).parse()? })
            }
            // An unset shell variable must not allocate.
            _ => Err(Invalid::new("the address is missing")
                .help("write `NAME=ADDRESS`, or `NAME=next` for the next available one")),
        }
    }
}

impl FromStr for Request {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        if text.eq_ignore_ascii_case("next") {
            return Ok(Self::Next);
        }
        text.parse().map(Self::Static).map_err(|why: Invalid| match why.help {
            Some(_) => why,
            None => why.help("write an address, or `next` for the next available one"),
        })
    }
}

impl fmt::Display for Request {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Static(Address { ip, mask: Some(mask) }) => write!(f, "{ip}/{mask}"),
            Self::Static(Address { ip, mask: None }) => write!(f, "{ip}"),
            Self::Next => Ok(()),
        }
    }
}
