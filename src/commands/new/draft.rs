//! A new host's file, from flags, a sheet's row or reality.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};

use crate::{
    base::value::{CableEnd, DcId, InterfaceName, Mac, Name},
    edit::{Attempt, Edit, EditRefusal, Join, Qualified, names},
    load::{
        FixedKeys,
        documents::{HostFile, HostForm},
        in_key_order, to_yaml, without_blanks,
    },
    model::Estate,
};

/// What is known of a new host.
#[derive(Clone)]
pub struct HostDraft {
    pub form: &'static HostForm,
    /// As `region/dc`, or by its own name.
    pub dc: Option<String>,
    /// A mapping of its file's keys, but for those below. Blank ones are left out of the file.
    pub keys: Value,
    pub extends: Vec<Name>,
    pub networks: Vec<Join>,
    pub interfaces: BTreeMap<InterfaceName, InterfaceDraft>,
    /// The interface that holds its address on a network, where that is not left to the usual choice.
    pub holders: BTreeMap<Name, InterfaceName>,
}

/// What a sheet says of one interface.
#[derive(Clone, Debug, Default)]
pub struct InterfaceDraft {
    pub mac: Option<Mac>,
    pub cable: Option<CableEnd>,
    /// Whether it is a BMC's, and no preset says so.
    pub is_new_bmc: bool,
}

impl HostDraft {
    /// Whether it is without `role` or `model_hint`, and needs it. A preset may give either.
    pub fn lacks(&self, key: &str) -> bool {
        self.keys[key].is_null() && self.form.is_hardware && self.extends.is_empty()
    }

    /// Adds the file of the device that a name on the command line stands for.
    pub fn add_named(&self, estate: &Estate, edit: &mut Edit, device: &Qualified) -> Attempt {
        let named = device.dc.as_ref().map(DcId::to_string).or(self.dc.clone());
        let dc = names::dc(&estate.dcs, named.as_deref())?;
        self.add(edit, dc, &device.name).map(drop)
    }

    /// Adds a device's file, and gives its path.
    pub fn add(&self, edit: &mut Edit, dc: &DcId, name: &Name) -> Attempt<String> {
        for (key, flag) in [("role", "role"), ("model_hint", "model")] {
            if self.lacks(key) {
                return Err(EditRefusal::Because(format!("{name} has no {flag}; give one with `--{flag}`")));
            }
        }
        let mut networks = Map::new();
        for Join { network, request } in &self.networks {
            let entry = match self.holders.get(network) {
                Some(interface) => json!({"address": request.to_string(), "interface": interface}),
                None => request.to_string().into(),
            };
            if networks.insert(network.to_string(), entry).is_some() {
                return Err(EditRefusal::Because(format!("{name} is given two addresses on `{network}`")));
            }
        }
        let mut interfaces = Map::new();
        for (name, InterfaceDraft { mac, cable, is_new_bmc }) in &self.interfaces {
            let keys = json!({"mac": mac, "bmc": is_new_bmc.then_some(true), "cable": cable.as_ref().map(CableEnd::to_string)});
            interfaces.insert(name.to_string(), without_blanks(keys));
        }
        let mut file = self.keys.clone();
        file["extends"] = if let [only] = &self.extends[..] { json!(only) } else { json!(self.extends) };
        file["provision"] = without_blanks(file["provision"].take());
        (file["interfaces"], file["networks"]) = (interfaces.into(), networks.into());
        let path = self.form.folder.path(dc, name);
        edit.create(path.clone(), to_yaml(&in_key_order(without_blanks(file), HostFile::KEYS))?).map(|()| path)
    }

    /// Joins the networks of `defaults` that it has no address on.
    pub fn join_also(&mut self, defaults: &[Join]) {
        let own: Vec<_> = self.networks.iter().map(|join| join.network.clone()).collect();
        self.networks.extend(defaults.iter().filter(|join| !own.contains(&join.network)).cloned());
    }
}
