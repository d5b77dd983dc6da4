//! A new host's file, from flags, a sheet's row or reality.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};

use crate::{
    base::value::{CableEnd, DcId, InterfaceName, Mac, Name},
    edit::{Attempt, Edit, EditRefusal, Join},
    load::{
        FixedKeys,
        documents::{HostFile, HostForm},
        in_key_order, to_yaml, without_blanks,
    },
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

/// A new host's file.
pub struct Drafted {
    pub dc: DcId,
    pub name: Name,
    pub path: String,
    pub keys: Value,
}

impl Drafted {
    pub fn text(&self) -> Attempt<String> {
        Ok(to_yaml(&in_key_order(self.keys.clone(), HostFile::KEYS))?)
    }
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

    /// Adds a device's file.
    pub fn add(&self, edit: &mut Edit, dc: &DcId, name: &Name) -> Attempt<Drafted> {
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
        let drafted = Drafted { dc: dc.clone(), name: name.clone(), path, keys: without_blanks(file) };
        edit.create(drafted.path.clone(), drafted.text()?)?;
        Ok(drafted)
    }

    /// Joins the networks of `defaults` that it has no address on.
    pub fn join_also(&mut self, defaults: &[Join]) {
        let own: Vec<_> = self.networks.iter().map(|join| join.network.clone()).collect();
        self.networks.extend(defaults.iter().filter(|join| !own.contains(&join.network)).cloned());
    }
}
