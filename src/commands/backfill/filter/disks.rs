use std::collections::BTreeMap;

use serde_json::Value;

use crate::{
    base::value::is_fitted_disk,
    commands::backfill::{
        facts::{entries, identifier, number, text},
        reality::DiskFacts,
    },
};

/// Each disk that is fitted, once however many paths lead to it.
pub fn kept(disks: &Value) -> Vec<DiskFacts> {
    let mut found = entries(disks);
    // `sdz` was found before `sdaa`.
    found.sort_by_key(|(name, _)| (name.len(), *name));
    let mut by_wwn = BTreeMap::<_, Vec<DiskFacts>>::new();
    for (name, facts) in found.into_iter().filter(|(name, facts)| is_fitted(name, facts)) {
        let disk = DiskFacts {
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
    kept.sort_by(|a, b| a.name.cmp(&b.name));
    kept
}

/// Some makers give a whole batch one WWN.
fn are_distinct(a: &DiskFacts, b: &DiskFacts) -> bool {
    fn differ<T: PartialEq>(a: &Option<T>, b: &Option<T>) -> bool {
        a.is_some() && b.is_some() && a != b
    }
    if a.serial.is_some() && b.serial.is_some() {
        return a.serial != b.serial;
    }
    differ(&a.model, &b.model) || differ(&a.size_bytes, &b.size_bytes)
}

fn is_fitted(name: &str, facts: &Value) -> bool {
    let [vendor, model] = ["vendor", "model"].map(|key| text(&facts[key]).unwrap_or_default());
    is_fitted_disk(name, &vendor, &model, number(&facts["size_bytes"]))
}
