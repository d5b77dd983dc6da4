//! Facts to reality: what is hardware, and what only passes through. Nothing here does I/O.

mod addresses;
mod disks;
mod interfaces;

use serde_json::Value;

use super::{
    facts::{identifier, items, number, text},
    reality::{Cpu, Identity, Inventory, Reality},
};

/// What is kept of a host's facts, given by name. `None` without the `networking` fact, which came with Facter 3.
pub fn reality(certname: &str, facts: &Value) -> Option<Reality> {
    let (product, processors) = (&facts["dmi"]["product"], &facts["processors"]);
    let positive = |fact| number(fact).filter(|&number| number > 0);
    facts["networking"].is_object().then(|| Reality {
        certname: certname.to_owned(),
        identity: Identity {
            manufacturer: text(&facts["dmi"]["manufacturer"]),
            model: text(&product["name"]),
            serial: identifier(&product["serial_number"]),
            uuid: identifier(&product["uuid"]).map(|uuid| uuid.to_lowercase()),
        },
        interfaces: interfaces::kept(&facts["networking"]["interfaces"]),
        inventory: Inventory {
            cpu: Cpu {
                model: items(&processors["models"]).iter().find_map(text),
                count: positive(&processors["count"]),
            },
            memory_bytes: positive(&facts["memory"]["system"]["total_bytes"]),
            disks: disks::kept(&facts["disks"]),
        },
    })
}
