use std::collections::BTreeMap;

use serde_json::Value;

use super::after_numbered;
use crate::{
    base::order::Order,
    commands::backfill::{
        facts::{entries, identifier, number, text},
        reality::Disk,
    },
};

/// With a number after them: network, memory-backed and layered devices, and drives for removable media.
#[rustfmt::skip]
const NOT_DISKS: &[&str] = &[
    "rbd", "nbd", "rnbd", "drbd", "ublkb", "loop", "zram", "ram", "dm-", "md", "zd", "bcache", "mtdblock", "sr", "fd",
];
/// How the names of ATA over Ethernet, PowerFlex and Portworx volumes start.
const NETWORK_NAMES: [&str; 3] = ["etherd", "scini", "pxd"];
/// BMCs, and the software iSCSI targets behind Longhorn, OpenEBS and Linux storage servers. In lower case.
const VIRTUAL_VENDORS: [&str; 7] = ["idrac", "iet", "lio-org", "scst_fio", "scst_bio", "openebs", "cloudbyt"];
/// Parts of the models of a BMC's media and of network volumes. In lower case.
const VIRTUAL_MODELS: [&str; 8] =
    ["virtual cd", "virtual dvd", "virtual floppy", "virtual hdisk", "virtual media", "iscsi", "spdk bdev", "mayastor"];

/// Each disk that is fitted, once however many paths lead to it.
pub fn kept(disks: &Value) -> Vec<Disk> {
    let mut found = entries(disks);
    // `sdz` was found before `sdaa`.
    found.order_by_key(|(name, _)| (name.len(), *name));
    let mut by_wwn = BTreeMap::<_, Vec<Disk>>::new();
    for (name, facts) in found.into_iter().filter(|(name, facts)| is_fitted(name, facts)) {
        let disk = Disk {
            name: name.to_owned(),
            model: text(&facts["model"]),
            serial: identifier(&facts["serial"]).or_else(|| identifier(&facts["serial_number"])),
            size_bytes: number(&facts["size_bytes"]),
        };
        let wwn = identifier(&facts["wwn"]);
        let (has_wwn, namesakes) = (wwn.is_some(), by_wwn.entry(wwn).or_default());
        if !has_wwn || namesakes.iter().all(|other| are_distinct(&disk, other)) {
            namesakes.push(disk);
        }
    }
    let mut kept: Vec<_> = by_wwn.into_values().flatten().collect();
    kept.order_by(|a, b| a.name.cmp(&b.name));
    kept
}

/// Some makers give a whole batch one WWN.
fn are_distinct(a: &Disk, b: &Disk) -> bool {
    fn differ<T: PartialEq>(a: &Option<T>, b: &Option<T>) -> bool {
        a.is_some() && b.is_some() && a != b
    }
    if a.serial.is_some() && b.serial.is_some() {
        return a.serial != b.serial;
    }
    differ(&a.model, &b.model) || differ(&a.size_bytes, &b.size_bytes)
}

fn is_fitted(name: &str, facts: &Value) -> bool {
    let [vendor, model] = ["vendor", "model"].map(|key| text(&facts[key]).unwrap_or_default().to_lowercase());
    let is_virtual = NOT_DISKS.iter().any(|prefix| after_numbered(name, prefix).is_some())
        || NETWORK_NAMES.iter().any(|start| name.starts_with(start))
        || VIRTUAL_VENDORS.contains(&&*vendor)
        || VIRTUAL_MODELS.iter().any(|part| model.contains(part))
        // What Linux calls a volume that it serves by NVMe over a fabric.
        || name.starts_with("nvme") && model == "linux";
    let is_nvme_path = after_numbered(name, "nvme").and_then(|rest| after_numbered(rest, "c")).is_some();
    let is_emmc_area = after_numbered(name, "mmcblk").is_some_and(|area| !area.is_empty());
    !is_virtual && !is_nvme_path && !is_emmc_area && number(&facts["size_bytes"]) != Some(0)
}
