//! CPUs, memory and disks, as inventory items.

use super::*;

pub fn add(report: &HostReport, host: &TfAddress, family: &mut Family) {
    let stem = family.label.clone();
    let item = |label: Label, name: &str, description: [Option<String>; 2]| {
        Object::new(&INVENTORY_ITEM, label)
            .set("name", name)
            .set("device_id", host.id())
            .maybe("description", Some(description.into_iter().flatten().collect::<Vec<_>>().join(", ").as_str()))
    };
    let mut add = |item: Object| family.add(item.set("discovered", true));

    if report.cpu_model.is_some() || report.cpu_count.is_some() {
        let count = report.cpu_count.map(|count| format!("{count} logical"));
        add(item(stem.and("cpu"), "CPU", [report.cpu_model.as_ref().map(Line::to_string), count]));
    }
    if let Some(bytes) = report.memory_bytes {
        add(item(stem.and("memory"), "Memory", [report.memory(), Some(format!("{bytes} bytes"))]));
    }
    for disk in &report.disks {
        let description = [disk.model.as_ref().map(Line::to_string), disk.size_bytes.map(disk_size)];
        let drive = item(stem.and("disk").and(&disk.name), &format!("Disk {}", disk.name), description);
        add(drive.maybe("serial", disk.serial.as_deref()));
    }
}

/// In the decimal units that are printed on the drive.
fn disk_size(bytes: u64) -> String {
    match bytes as f64 {
        size if size >= 999.5e9 => format!("{:.2} TB", size / 1e12),
        size if size >= 999.5e6 => format!("{:.0} GB", size / 1e9),
        size => format!("{:.0} MB", size / 1e6),
    }
}
