//! Which of the estate's objects each resource describes, and what a command line calls that object.

use rustc_hash::FxHashMap;

use super::prelude::*;
use crate::{
    base::value::DcId,
    lower::names,
    model::{CatalogKind, Estate, EstateObject},
};

pub struct Owners<'e> {
    by_file: FxHashMap<&'e str, EstateObject<'e>>,
    /// VLANs, VRFs and managed addresses, whose resources share a file.
    by_resource: FxHashMap<(&'e DcId, TfAddress), EstateObject<'e>>,
    /// The objects that each spelling could mean.
    by_spelling: FxHashMap<String, Vec<EstateObject<'e>>>,
}

impl<'e> Owners<'e> {
    pub fn of(estate: &'e Estate) -> Self {
        let (by_file, by_resource, by_spelling) = Default::default();
        let mut owners = Self { by_file, by_resource, by_spelling };
        for object in estate.objects().chain(estate.vrfs.iter().map(EstateObject::Vrf)) {
            let origin = object.origin();
            let (shared, is_sole) = match object {
                EstateObject::Address(managed) => (Some(names::managed_ip(managed)), true),
                EstateObject::Vlan(file) => (Some(names::vlan_at(&file.vlan)), true),
                EstateObject::Vrf(vrf) => (Some(names::catalog_entry(CatalogKind::Vrf, &vrf.name)), true),
                EstateObject::Subnet(subnet) => (names::vlan(subnet), false),
                _ => (None, false),
            };
            if let Some(at) = shared
                && (is_sole || !owners.by_resource.contains_key(&(&origin.dc, at.clone())))
            {
                owners.by_resource.insert((&origin.dc, at), object);
            }
            owners.by_file.insert(&origin.path, object);
            for spelling in object.spellings() {
                owners.by_spelling.entry(spelling).or_default().push(object);
            }
        }
        owners
    }

    pub fn owner(&self, unit: &'e DcId, resource: &Declaration) -> Option<EstateObject<'e>> {
        self.by_resource.get(&(unit, resource.at.clone())).or_else(|| self.by_file.get(&*resource.source)).copied()
    }

    pub fn named(&self, spelling: &str) -> &[EstateObject<'e>] {
        self.by_spelling.get(spelling).map_or(&[], Vec::as_slice)
    }

    /// The shortest name that means this object alone.
    pub fn spelling(&self, object: EstateObject) -> String {
        let [short @ .., full] = object.spellings();
        short.into_iter().find(|spelling| self.named(spelling).len() == 1).unwrap_or(full)
    }
}
