//! The `removed` blocks by which Terraform forgets what has been released.

use std::{collections::BTreeSet, sync::Mutex};

use rustc_hash::FxHashMap;

use super::*;
use crate::load::RELEASED;

/// Terraform refuses to forget a resource that the module declares, moves or forgets already. So each of the other
/// files strikes its own from the list, on whichever thread makes it.
pub struct ToForget<'e>(FxHashMap<&'e DcId, Mutex<BTreeSet<&'e TfAddress>>>);

impl<'e> ToForget<'e> {
    pub fn of(estate: &'e Estate) -> Self {
        let mut by_dc = FxHashMap::<_, BTreeSet<_>>::default();
        for entry in &estate.released {
            by_dc.entry(&entry.dc).or_default().extend(&entry.resources);
        }
        Self(by_dc.into_iter().map(|(dc, addresses)| (dc, addresses.into())).collect())
    }

    pub fn strike(&self, file: &TfFile) {
        let Some(Ok(mut addresses)) = self.0.get(&file.unit).map(Mutex::lock) else { return };
        for address in file.blocks.iter().filter_map(|block| block.address().or_else(|| block.referent("from"))) {
            addresses.remove(address);
        }
    }

    pub fn file(&self, unit: &Unit) -> Option<TfFile> {
        let addresses = self.0.get(&unit.id)?.lock().ok()?;
        let has_provider =
            |at: &&&TfAddress| if is_of_provider(at.kind) { unit.netbox } else { unit.kea || TERRAFORM_DATA.is(at) };
        let mut blocks: Vec<_> = addresses.iter().filter(has_provider).map(|&at| Block::forget(at.clone())).collect();
        blocks.first_mut()?.comment = Some("Released: Terraform forgets these, and NetBox keeps them.");
        Some(TfFile { source: RELEASED.into(), ..unit.file("released.tf", blocks) })
    }
}
