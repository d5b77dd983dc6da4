//! A new host's file, from flags, a sheet's row or reality.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};

use crate::{
    base::value::*,
    edit::{Attempt, Edit, Join, Qualified, Refusal, names},
    load::{
        Folder, Plain,
        documents::{DEVICE_FORM, Description, HostForm, VM_FORM},
        to_yaml,
    },
    model::Estate,
};

/// What is known of a new device. As flags, it fills in what a sheet or reality leaves blank.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Draft {
    /// The dc, as region/dc or by its own name [default: the only one]
    #[arg(long)]
    pub dc: Option<String>,
    /// A preset to extend. Repeat for more
    #[arg(long, value_name = "PRESET")]
    pub extends: Vec<Name>,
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
    /// Its serial number
    #[arg(long, value_name = "TEXT")]
    pub serial: Option<Line<50>>,
    /// Its rack
    #[arg(long, value_name = "NAME")]
    pub rack: Option<Title>,
    /// The lowest rack unit that it takes up
    #[arg(long, value_name = "UNIT")]
    pub position: Option<Position>,
    /// The side of the rack: front or rear [default: front]
    #[arg(long)]
    pub face: Option<Face>,
    /// Its cluster
    #[arg(long, value_name = "NAME")]
    pub cluster: Option<Title>,
    /// The device that it runs on
    #[arg(long, value_name = "DEVICE")]
    pub host: Option<Name>,
    /// Its number of virtual CPUs
    #[arg(long, value_name = "N")]
    pub vcpus: Option<Vcpus>,
    /// Its memory, in megabytes
    #[arg(long, value_name = "N")]
    pub memory_mb: Option<u32>,
    /// Its disk space, in megabytes
    #[arg(long, value_name = "N")]
    pub disk_mb: Option<u32>,
    /// Its tenant
    #[arg(long, value_name = "NAME")]
    pub tenant: Option<Title>,
    /// A NetBox tag. Repeat for more
    #[arg(long = "tag", value_name = "TAG")]
    pub tags: Vec<Title>,
    /// A sheet's cells for plain keys, which come before the flags.
    #[arg(skip)]
    pub plain: BTreeMap<&'static str, Plain>,
    #[arg(skip)]
    pub interfaces: BTreeMap<InterfaceName, Interface>,
    /// The interface that holds its address on a network, where that is not left to the usual choice.
    #[arg(skip)]
    pub holders: BTreeMap<Name, InterfaceName>,
    #[arg(skip)]
    pub is_vm: bool,
}

/// What a sheet says of one interface.
#[derive(Clone, Debug, Default)]
pub struct Interface {
    pub mac: Option<Mac>,
    pub cable: Option<CableEnd>,
    /// Whether it is a BMC's, and no preset says so.
    pub is_new_bmc: bool,
}

impl Draft {
    pub fn form(&self) -> &'static HostForm {
        if self.is_vm { &VM_FORM } else { &DEVICE_FORM }
    }

    /// Whether it is without its role or its model, and needs it. A preset may give either.
    pub fn lacks(&self, role_or_model: &Option<Title>) -> bool {
        role_or_model.is_none() && !self.is_vm && self.extends.is_empty()
    }

    /// Adds the file of the device that a name on the command line stands for.
    pub fn add_named(&self, estate: &Estate, edit: &mut Edit, device: &Qualified) -> Attempt {
        let named = device.dc.as_ref().map(DcId::to_string).or(self.dc.clone());
        let dc = names::dc(&estate.dcs, named.as_deref())?;
        self.add(edit, dc, &device.name).map(drop)
    }

    /// Adds a device's file, and gives its path.
    pub fn add(&self, edit: &mut Edit, dc: &DcId, name: &Name) -> Attempt<String> {
        let lacks = |what| Refusal::Because(format!("{name} has no {what}; give one with `--{what}`"));
        if let Some((what, _)) = [("role", &self.role), ("model", &self.model)].iter().find(|(_, it)| self.lacks(it)) {
            return Err(lacks(what));
        }
        let mut networks = Map::new();
        for Join { network, request } in &self.networks {
            let entry = match self.holders.get(network) {
                Some(interface) => json!({"address": request.to_string(), "interface": interface}),
                None => request.to_string().into(),
            };
            if networks.insert(network.to_string(), entry).is_some() {
                return Err(Refusal::Because(format!("{name} is given two addresses on `{network}`")));
            }
        }
        let mut interfaces = Map::new();
        for (name, Interface { mac, cable, is_new_bmc }) in &self.interfaces {
            let keys = json!({"mac": mac, "bmc": is_new_bmc.then_some(true), "cable": cable.as_ref().map(CableEnd::to_string)});
            interfaces.insert(name.to_string(), without_blanks(keys));
        }
        let mut file = json!({
            "extends": if let [only] = &self.extends[..] { json!(only) } else { json!(self.extends) },
            "site": self.site,
            "role": self.role,
            "model_hint": self.model,
            "status": self.status.map(DeviceStatus::as_str),
            "description": self.description,
            "asset_tag": self.asset_tag,
            "serial": self.serial,
            "rack": self.rack,
            "position": self.position.map(Position::number),
            "face": self.face.map(Face::as_str),
            "cluster": self.cluster,
            "host": self.host,
            "vcpus": self.vcpus.map(Vcpus::number),
            "memory_mb": self.memory_mb,
            "disk_mb": self.disk_mb,
            "tenant": self.tenant,
            "tags": self.tags,
            "provision": without_blanks(json!({"profile": self.profile, "platform": self.platform})),
            "interfaces": interfaces,
            "networks": networks,
            "primary_network": self.primary_network,
            "pxe": self.pxe.filter(|&pxe| pxe),
            "bootstrap_mac": self.mac,
        });
        self.plain.iter().for_each(|(key, value)| file[key] = json!(value));
        let path = if self.is_vm { Folder::Vms } else { Folder::Devices }.path(dc, name);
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
