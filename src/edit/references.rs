//! Mends what names an object that is renamed or released: hosts' own files, and the presets that they extend.

use serde_json::Value;

use crate::{
    base::value::{CableEnd, DcId, Name},
    edit::{Attempt, Edit, EditRefusal, Rewritten},
    kinds::{Holds, Key, Spec},
    load::{Plain, documents::HostFile, rewrite::Rewrite, take_out},
    model::{Estate, Host, Origin, Preset, in_dc},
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

fn follow_in_presets(estate: &Estate, edit: &mut Edit, dc: &DcId, change: Follow) -> Attempt {
    for Preset { origin, dcs } in estate.presets.iter().filter(|preset| preset.dcs.contains(dc)) {
        let Some(text) = edit.rewritten(&origin.path, change)? else { continue };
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
fn value(file: &mut Rewrite, key: &str, old: &str, new: &str) -> Rewritten {
    if file.get(&[key]).is_some_and(|named| named == old) { file.set(&[key], new) } else { Ok(()) }
}

/// Points what names the file of an object of a simple kind at `new`.
pub fn instance(estate: &Estate, edit: &mut Edit, spec: &'static Spec, file_of_it: &Origin, new: &str) -> Attempt {
    let Origin { dc, name: old, .. } = file_of_it;
    let follow = |file: &mut Rewrite, keys: &[Key]| {
        let mut keys_to_it = keys.iter().filter(|key| key.holds == Holds::Reference(spec));
        keys_to_it.try_for_each(|key| value(file, key.name, old, new))
    };
    for declaration in estate.declarations(dc) {
        for (key, given) in declaration.plain.given() {
            if given.value == Plain::File(old.clone()) {
                edit.rewrite(declaration.origin, |file| follow(file, std::slice::from_ref(key)))?;
            }
        }
    }
    follow_in_presets(estate, edit, dc, &|file| follow(file, HostFile::PLAIN_KEYS))
}

/// Points the cables that lead to a device, and the VMs that run on it, at `new`. With no `new`, those keys go.
pub fn device(estate: &Estate, edit: &mut Edit, Origin { dc, name: old, .. }: &Origin, new: Option<&Name>) -> Attempt {
    let names_it = |other: &Host| {
        let mut cables = other.declared.iter().filter_map(|(_, spec)| spec.cable.set());
        cables.any(|cable| cable.far.host == *old)
            || other.runs_on.get().is_some_and(|&id| estate[id].origin.name == *old)
    };
    follow(estate, edit, dc, names_it, &|file| {
        file.edit(|keys| {
            cables(keys, |far| if far.host == *old { Some(CableEnd { host: new?.clone(), ..far }) } else { Some(far) });
            match new {
                _ if keys.get("host").is_none_or(|host| *host != **old) => {}
                Some(new) => keys["host"] = (**new).into(),
                None => _ = take_out(keys, &["host"]),
            }
        })
    })
}

/// Gives each cable among a host's keys the far end that `change` makes of its own. Where that is none, the cable goes.
pub fn cables(keys: &mut Value, change: impl Fn(CableEnd) -> Option<CableEnd>) {
    let Some(Value::Object(interfaces)) = keys.get_mut("interfaces") else { return };
    for interface in interfaces.values_mut() {
        let pointer = if interface["cable"].is_object() { "/cable/to" } else { "/cable" };
        let Some(written) = interface.pointer_mut(pointer) else { continue };
        let Some(Ok(far)) = written.as_str().map(str::parse::<CableEnd>) else { continue };
        match change(far.clone()) {
            Some(new) if new == far => {}
            Some(new) => *written = new.to_string().into(),
            None => _ = take_out(interface, &["cable"]),
        }
    }
}

pub fn network(file: &mut Rewrite, old: &Name, new: &Name) -> Rewritten {
    if file.keys(&["networks"]).is_some_and(|joined| joined.iter().any(|name| *name == **old)) {
        file.rename_key(&["networks", old], new)?;
    }
    ["primary_network", "primary_network6"].iter().try_for_each(|key| value(file, key, old, new))
}
