use std::collections::BTreeSet;

use serde_json::Value;

use super::after_numbered;
use crate::commands::backfill::{
    facts::{entries, number, text},
    reality::Disk,
};

/// With a number after them: network, memory-backed and layered devices, and drives for removable media.
const NOT_DISKS: [&str; 11] = ["rbd", "nbd", "drbd", "loop", "zram", "ram", "dm-", "md", "zd", "sr", "fd"];
const BMC_MEDIA: [&str; 3] = ["Virtual CD", "Virtual Floppy", "Virtual HDisk"];

/// Each disk that is fitted, once however many paths lead to it.
pub fn kept(disks: &Value) -> Vec<Disk> {
    let (mut found, mut wwns) = (entries(disks), BTreeSet::new());
    // `sdz` was found before `sdaa`.
    found.sort_by_key(|(name, _)| (name.len(), *name));
    found.retain(|(name, facts)| is_fitted(name, facts) && text(&facts["wwn"]).is_none_or(|wwn| wwns.insert(wwn)));
    found.sort_by_key(|(name, _)| *name);
    let describe = |(name, facts): (&str, &Value)| Disk {
        name: name.to_owned(),
        model: text(&facts["model"]),
        serial: text(&facts["serial"]).or_else(|| text(&facts["serial_number"])),
        size_bytes: number(&facts["size_bytes"]),
    };
    found.into_iter().map(describe).collect()
}

fn is_fitted(name: &str, facts: &Value) -> bool {
    let is_virtual = NOT_DISKS.iter().any(|prefix| after_numbered(name, prefix).is_some());
    let is_nvme_path = after_numbered(name, "nvme").and_then(|rest| after_numbered(rest, "c")).is_some();
    let is_bmc_media = text(&facts["vendor"]).is_some_and(|vendor| vendor.eq_ignore_ascii_case("iDRAC"))
        || text(&facts["model"]).is_some_and(|model| BMC_MEDIA.iter().any(|media| model.contains(media)));
    !is_virtual && !is_nvme_path && !is_bmc_media && number(&facts["size_bytes"]) != Some(0)
}
