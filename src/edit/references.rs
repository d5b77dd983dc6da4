//! Mends what names an object that is renamed or released: hosts' own files, the presets that they extend, and the
//! files of stacks and subnets that list their members.

use serde_json::Value;

use crate::{
    base::value::{CableEnd, DcId, InterfaceName, Name},
    edit::{Attempt, Edit, EditRefusal, Rewritten},
    kinds::{Holds, Key, SOCKETS, Spec, stack},
    load::{Plain, documents::HostFile, rewrite::Rewrite, take_out},
    model::{Estate, Host, Origin, Plug, Preset, in_dc},
    netbox::PortKind,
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
                "{} names it, and hosts of {other} extend that too; move that key to each dc's own presets/ first",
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

/// Points the cables that end on a feed or a circuit at `new`. With no `new`, they go.
pub fn socket(estate: &Estate, edit: &mut Edit, spec: &'static Spec, origin: &Origin, new: Option<&Name>) -> Attempt {
    // Where a device is called `feed`, `feed/a` is its port.
    let is_shadowed = in_dc(&estate.hosts, &origin.dc).iter().any(|it| !it.is_vm() && *it.origin.name == *spec.noun());
    if is_shadowed || SOCKETS.iter().all(|(of, _)| *of != spec) {
        return Ok(());
    }
    let plug = Plug::Socket(spec, origin.name.clone());
    let old = estate.spell(&plug);
    let new = new.map(|name| CableEnd { port: InterfaceName::composed(name), ..old.clone() });
    follow(estate, edit, &origin.dc, |host| host.cables.iter().any(|cable| cable.far == plug), &|file| {
        file.edit(|keys| cables(keys, |_, _, far| if far == old { new.clone() } else { Some(far) }))
    })
}

/// Points all that names a host at `new`. With no `new`, those keys go.
pub fn host(estate: &Estate, edit: &mut Edit, host: &Host, new: Option<&Name>) -> Attempt {
    memberships(estate, edit, host, None, new)?;
    if host.is_vm() {
        return Ok(());
    }
    place_in_stack(estate, edit, host, new)?;
    far_bonds(estate, edit, host, new)?;

    let Origin { dc, name: old, .. } = &host.origin;
    let interfaces = host.interfaces.iter().map(|port| &port.peer);
    let peers: Vec<_> = interfaces.chain(host.connectors.iter().map(|port| &port.peer)).flatten().collect();
    let is_it = |name: &Name| estate.device_named(dc, name).is_some_and(|id| estate[id].origin.name == *old);
    let as_new = |written: &Name| new.map(|new| respelt(estate, dc, written, old, new));
    let names_it = |other: &Host| {
        peers.iter().any(|peer| peer.host == other.origin.name)
            || other.runs_on.get().is_some_and(|&id| estate[id].origin.name == *old)
    };
    follow(estate, edit, dc, names_it, &|file| {
        file.edit(|keys| {
            cables(
                keys,
                |_, _, far| if is_it(&far.host) { on_host(as_new(&far.host).as_ref(), far) } else { Some(far) },
            );
            if let Some(written) = keys.get("host").and_then(|host| host.as_str()?.parse().ok()).filter(is_it) {
                match as_new(&written) {
                    Some(new) => keys["host"] = (*new).into(),
                    None => _ = take_out(keys, &["host"]),
                }
            }
        })
    })
}

/// A device's new name, without its dc's if `written` leaves that out of the old one too.
fn respelt(estate: &Estate, dc: &DcId, written: &Name, old: &Name, new: &Name) -> Name {
    let after = new.strip_prefix(&*dc.name).and_then(|rest| rest.strip_prefix('-'));
    let short = after.or_else(|| new.strip_suffix(&*dc.name)?.strip_suffix(['-', '.'])).and_then(|it| it.parse().ok());
    let is_clear = |short: &Name| estate.device_named(dc, short).is_none_or(|id| estate[id].origin.name == *old);
    short.filter(|short| written != old && is_clear(short)).unwrap_or_else(|| new.clone())
}

/// Points the interfaces that give a VLAN by a subnet's name at that subnet's new one.
pub fn vlan(file: &mut Rewrite, old: &Name, new: &Name) -> Rewritten {
    file.edit(|keys| {
        let Some(Value::Object(interfaces)) = keys.get_mut("interfaces") else { return };
        for interface in interfaces.values_mut().filter_map(Value::as_object_mut) {
            for (_, value) in interface.iter_mut().filter(|(key, _)| ["vlans", "native_vlan"].contains(&key.as_str())) {
                let named = match value {
                    Value::Array(items) => &mut items[..],
                    one => std::slice::from_mut(one),
                };
                for name in named.iter_mut().filter(|name| **name == **old) {
                    *name = (**new).into();
                }
            }
        }
    })
}

fn on_host(host: Option<&Name>, end: CableEnd) -> Option<CableEnd> {
    Some(CableEnd { host: host?.clone(), ..end })
}

/// Renames a key of the mapping at `path` where it stands. With no `new`, the key goes.
fn member(file: &mut Rewrite, path: &[&str], old: &str, new: Option<&str>) -> Rewritten {
    let path = [path, &[old]].concat();
    match new {
        Some(new) => file.rename_key(&path, new),
        None => file.edit(|keys| _ = take_out(keys, &path)),
    }
}

/// Mends the router groups that a host is in: on one `interface`, or on any.
pub fn memberships(
    estate: &Estate,
    edit: &mut Edit,
    host: &Host,
    interface: Option<&InterfaceName>,
    new: Option<&Name>,
) -> Attempt {
    const MEMBERS: [&str; 2] = ["router_group", "members"];
    let is_meant = |end: &CableEnd| end.host == host.origin.name && interface.is_none_or(|name| end.port == *name);
    for subnet in in_dc(&estate.subnets, &host.origin.dc).iter().filter(|it| estate.router_group(it).is_some()) {
        edit.rewrite(&subnet.origin, |file| {
            for written in file.keys(&MEMBERS).unwrap_or_default() {
                if let Ok(end) = written.parse()
                    && is_meant(&end)
                {
                    member(file, &MEMBERS, &written, on_host(new, end).map(|end| end.to_string()).as_deref())?;
                }
            }
            Ok(())
        })?;
    }
    Ok(())
}

fn place_in_stack(estate: &Estate, edit: &mut Edit, host: &Host, new: Option<&Name>) -> Attempt {
    let (Some(stacking), Origin { dc, name: old, .. }) = (&host.stacking, &host.origin) else { return Ok(()) };
    let Some(stack) = estate.referent(&stack::SPEC, dc, &Plain::File(stacking.stack.clone())) else { return Ok(()) };
    edit.rewrite(&stack.origin, |file| {
        member(file, &["members"], old, new.map(|new| &**new))?;
        match new {
            _ if stacking.is_master != Some(true) => Ok(()),
            Some(new) => file.set(&["master"], new),
            None => member(file, &[], "master", None),
        }
    })
}

/// Points each `lag` that names one of a stack member's bonds as `member/bond` at `new`. With no `new`, those keys go.
pub fn far_bonds(estate: &Estate, edit: &mut Edit, member: &Host, new: Option<&Name>) -> Attempt {
    if member.stacking.is_none() {
        return Ok(());
    }
    let is_in_its_bond = |other: &Host| {
        let mut bonds = other.interfaces.iter().filter_map(|port| port.far_bond.as_ref());
        bonds.any(|(id, _)| estate[*id].origin.path == member.origin.path)
    };
    follow(estate, edit, &member.origin.dc, is_in_its_bond, &|file| {
        file.edit(|keys| {
            let Some(Value::Object(interfaces)) = keys.get_mut(PortKind::Interface.key()) else { return };
            for interface in interfaces.values_mut() {
                if let Some(Ok(bond)) = interface["lag"].as_str().map(str::parse::<CableEnd>)
                    && bond.host == member.origin.name
                    && member.names_interface(&bond.port)
                {
                    match on_host(new, bond) {
                        Some(bond) => interface["lag"] = bond.to_string().into(),
                        None => _ = take_out(interface, &["lag"]),
                    }
                }
            }
        })
    })
}

/// Gives each cable among a host's keys the far end that `change` makes of its port's kind, that port's key and its
/// present far end. Where that is none, the cable goes and the port stays.
pub fn cables(keys: &mut Value, change: impl Fn(PortKind, &str, CableEnd) -> Option<CableEnd>) {
    for kind in PortKind::ALL {
        let Some(Value::Object(ports)) = keys.get_mut(kind.key()) else { continue };
        for (name, port) in ports {
            // In the last two forms, the port's whole value is its cable.
            let mut forms = ["/cable/to", "/cable", "/to", ""].into_iter();
            let Some(pointer) = forms.find(|form| port.pointer(form).is_some_and(Value::is_string)) else { continue };
            let Some(written) = port.pointer_mut(pointer) else { continue };
            let Some(Ok(far)) = written.as_str().map(str::parse::<CableEnd>) else { continue };
            match change(kind, name, far.clone()) {
                Some(new) if new == far => {}
                Some(new) => *written = new.to_string().into(),
                None if pointer.starts_with("/cable") => _ = take_out(port, &["cable"]),
                None => *port = Value::Object(Default::default()),
            }
        }
    }
}

pub fn network(file: &mut Rewrite, old: &Name, new: &Name) -> Rewritten {
    if file.keys(&["networks"]).is_some_and(|joined| joined.iter().any(|name| *name == **old)) {
        file.rename_key(&["networks", old], new)?;
    }
    ["primary_network", "primary_network6"].iter().try_for_each(|key| value(file, key, old, new))
}
