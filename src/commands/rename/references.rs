//! Points what names an object at its new name: hosts' own files, and the presets that they extend.

use crate::{
    base::value::{CableEnd, DcId, Name},
    edit::{Attempt, Edit, EditRefusal, Rewritten},
    load::rewrite::Rewrite,
    model::{Estate, Host, Preset, in_dc},
};

/// Changes a file if it has the old name.
type Follow<'f> = &'f dyn Fn(&mut Rewrite) -> Rewritten;

/// Makes `change` to each of a dc's hosts that `refers` picks, and to the presets that reach the dc.
pub fn follow(estate: &Estate, edit: &mut Edit, dc: &DcId, refers: impl Fn(&Host) -> bool, change: Follow) -> Attempt {
    for host in in_dc(&estate.hosts, dc).iter().filter(|host| refers(host)) {
        edit.rewrite(&host.origin, change)?;
    }
    follow_in_presets(estate, edit, dc, change)
}

pub fn follow_in_presets(estate: &Estate, edit: &mut Edit, dc: &DcId, change: Follow) -> Attempt {
    for Preset { origin, dcs } in estate.presets.iter().filter(|preset| preset.dcs.contains(dc)) {
        let Some(text) = edit.rewritten(origin, change)? else { continue };
        if let Some(other) = dcs.iter().find(|other| *other != dc) {
            return Err(EditRefusal::Because(format!(
                "{} names it, and hosts of {other} extend that too; give {dc} a preset of its own first",
                origin.path
            )));
        }
        edit.write(&origin.path, Some(text))?;
    }
    Ok(())
}

/// Changes a key of the top level, if it has the old name.
pub fn value(file: &mut Rewrite, key: &str, old: &str, new: &str) -> Rewritten {
    if file.get(&[key]).is_some_and(|named| named == old) { file.set(&[key], new) } else { Ok(()) }
}

pub fn device(file: &mut Rewrite, old: &Name, new: &Name) -> Rewritten {
    file.change_in_each("interfaces", "cable", |written| {
        let far: CableEnd = written.parse().ok()?;
        (far.host == *old).then(|| CableEnd { host: new.clone(), ..far }.to_string())
    })?;
    value(file, "host", old, new)
}

pub fn network(file: &mut Rewrite, old: &Name, new: &Name) -> Rewritten {
    if file.keys(&["networks"]).is_some_and(|joined| joined.iter().any(|name| *name == **old)) {
        file.rename_key(&["networks", old], new)?;
    }
    ["primary_network", "primary_network6"].iter().try_for_each(|key| value(file, key, old, new))
}
