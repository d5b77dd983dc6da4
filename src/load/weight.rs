//! How much the hosts' files amount to once ranges are expanded and presets are taken. It is worked out before either.

use serde_json::Value;

use super::*;

#[derive(Clone, Copy, Debug, Default)]
pub struct Weight {
    pub interfaces: usize,
    /// The items of lists and mappings.
    pub items: usize,
}

impl Weight {
    pub fn of(file: &HostFile) -> Self {
        let mut items = file.tags.items().len() + file.networks.entries().len() + file.custom_fields.entries().len();
        items += file.context.get().map_or(0, |context| items_in(&context.0));
        let mut interfaces = 0;
        for (names, spec) in file.interfaces.get().into_iter().flat_map(|all| all.keys()) {
            interfaces += names;
            items += names * spec.map_or(0, items_of_interface);
        }
        for (_, ports) in file.connectors() {
            interfaces += ports.get().map_or(0, |ports| ports.keys().map(|(names, _)| names).sum());
        }
        items += file.disks.entries().len();
        for (_, service) in file.services.entries() {
            items += service.set().map_or(0, |listener| listener.ports.len());
        }
        Self { interfaces, items }
    }
}

impl std::ops::AddAssign for Weight {
    fn add_assign(&mut self, other: Self) {
        self.interfaces = self.interfaces.saturating_add(other.interfaces);
        self.items = self.items.saturating_add(other.items);
    }
}

fn items_of_interface(spec: &InterfaceSpec) -> usize {
    spec.vlans.items().len() + spec.addresses.items().len() + spec.renamed_from.items().len()
}

/// Text counts as an item for every 64 bytes.
fn items_in(data: &Value) -> usize {
    1 + match data {
        Value::Array(items) => items.iter().map(items_in).sum(),
        Value::Object(entries) => entries.iter().map(|(key, value)| key.len() / 64 + items_in(value)).sum(),
        Value::String(text) => text.len() / 64,
        _ => 0,
    }
}
