//! Which of a host's block devices are hardware.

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

/// `vendor` and `model` are empty where they are not known.
pub fn is_fitted_disk(name: &str, vendor: &str, model: &str, size_bytes: Option<u64>) -> bool {
    let [vendor, model] = [vendor, model].map(str::to_lowercase);
    let is_virtual = NOT_DISKS.iter().any(|prefix| after_numbered(name, prefix).is_some())
        || NETWORK_NAMES.iter().any(|start| name.starts_with(start))
        || VIRTUAL_VENDORS.contains(&&*vendor)
        // An iSCSI target's volume, as Longhorn's are, where no vendor says so.
        || vendor.is_empty() && model == "virtual-disk"
        || VIRTUAL_MODELS.iter().any(|part| model.contains(part))
        // What Linux calls a volume that it serves by NVMe over a fabric.
        || name.starts_with("nvme") && model == "linux";
    let is_nvme_path = after_numbered(name, "nvme").and_then(|rest| after_numbered(rest, "c")).is_some();
    let is_emmc_area = after_numbered(name, "mmcblk").is_some_and(|area| !area.is_empty());
    !is_virtual && !is_nvme_path && !is_emmc_area && size_bytes != Some(0)
}

/// What follows `prefix` and a number at the start of a device's name: `p1` for `nvme0p1` and `nvme`.
pub fn after_numbered<'a>(name: &'a str, prefix: &str) -> Option<&'a str> {
    let numbered = name.strip_prefix(prefix)?;
    let rest = numbered.trim_start_matches(|c: char| c.is_ascii_digit());
    (rest.len() < numbered.len()).then_some(rest)
}
