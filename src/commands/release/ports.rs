//! Releases one port of a host, or the cable on it.

use serde_json::json;

use super::Entry;
use crate::{
    base::value::{CableEnd, InterfaceName, quoted},
    edit::{Attempt, Edit, EditRefusal, Qualified, references},
    load::{place_of, take_out},
    lower::{cables, names},
    model::{Cable, Estate, Host, Interface, LockEntry, Plug, in_dc, lock},
    netbox::PortKind,
    survey::{
        pulled::{Other, PulledDc},
        released::cabled_port,
    },
};

/// `name` is `host/port`.
pub fn port<'e>(estate: &'e Estate, edit: &mut Edit, kind: PortKind, name: &str) -> Attempt<Entry<'e>> {
    let (host, port) = find(estate, name)?;
    let resource = match kind {
        PortKind::Interface if host.interface(&port).is_some() => names::interface(host, &port),
        _ if host.connector(kind, &port).is_some() => names::port(host, kind, &port),
        _ => {
            return Err(EditRefusal::Because(format!("{} has no {} {}", host.origin.name, kind.noun(), quoted(&port))));
        }
    };
    if let Some((owner, cable)) = estate.cable_on(host, kind, &port) {
        unplug(estate, edit, owner, cable)?;
    }
    if kind == PortKind::Interface {
        references::memberships(estate, edit, host, Some(&port), None)?;
        keep_taken(edit, host, &port)?;
        forget_mirrors(estate, edit, host, Some(&port))?;
    }
    let rear = if kind == PortKind::Front { rear_port_to_declare(host, &port) } else { None };
    edit.rewrite(&host.origin, |file| {
        file.edit(|keys| {
            take_out(keys, &[kind.key(), &port]);
            if let Some(rear) = rear {
                *place_of(keys, &[PortKind::Rear.key(), rear]) = json!({});
            }
        })
    })?;
    let entry = Entry::new(&host.origin, kind.slug(), format!("{}/{port}", host.origin.name));
    Ok(Entry { known_as: port.to_string(), within: host.netbox_name().into(), resource: Some(resource), ..entry })
}

/// An interface's addresses stay taken, so offline checks must still know them.
fn keep_taken(edit: &mut Edit, host: &Host, interface: &InterfaceName) -> Attempt {
    let own = host.further.iter().filter(|it| it.interface == *interface && !it.anycast);
    let others: Vec<_> = own.map(|it| Other::new(it.address, &it.vrf, host.origin.name.to_string())).collect();
    if others.is_empty() {
        return Ok(());
    }
    PulledDc { others, ..PulledDc::empty(&host.origin.dc) }.add_to(edit)
}

/// The rear port behind a front port, if it has a cable and no file would give it to the host any more.
fn rear_port_to_declare<'h>(host: &'h Host, front: &str) -> Option<&'h str> {
    let name = host.connector(PortKind::Front, front)?.behind.as_ref()?;
    let rear = host.connector(PortKind::Rear, name)?;
    (rear.peer.is_some() && rear.spec.is_none() && rear.modelled.is_none()).then_some(&**name)
}

/// `name` is `host/port`. Where ports of several kinds have that name, it is `host/key/port`, as in `panel1/rear_ports/1`.
pub fn cable<'e>(estate: &'e Estate, edit: &mut Edit, name: &str) -> Attempt<Entry<'e>> {
    let (host, written) = find(estate, name)?;
    let near = format!("{}/{written}", host.origin.name);
    let mut found = Vec::new();
    for kind in PortKind::ALL {
        let after_key = written.strip_prefix(kind.key()).and_then(|rest| rest.strip_prefix('/'));
        let port = after_key.unwrap_or(&written);
        found.extend(estate.cable_on(host, kind, port).map(|cable| (kind, port, cable)));
    }
    let (kind, port, (owner, cable)) = match found[..] {
        [only] => only,
        [] => return Err(EditRefusal::Because(format!("the estate has no cable on {near}"))),
        _ => {
            let choices = found.iter().map(|(kind, port, _)| format!("`{}/{}/{port}`", host.origin.name, kind.key()));
            let choices = Vec::from_iter(choices).join(" or ");
            return Err(EditRefusal::Because(format!("several ports are called {near}; write {choices}")));
        }
    };
    unplug(estate, edit, owner, cable)?;
    if kind == PortKind::Interface {
        forget_mirrors(estate, edit, host, Some(port))?;
    }
    Ok(Entry {
        known_as: cabled_port(kind, port),
        within: host.netbox_name().into(),
        resource: Some(cables::address(estate, owner, cable)),
        ..Entry::new(&host.origin, "cable", near)
    })
}

/// Reads `host/port`, or `region/dc/host/port`.
pub fn find<'e>(estate: &'e Estate, name: &str) -> Attempt<(&'e Host, InterfaceName)> {
    let in_dc = estate.dcs.iter().find_map(|dc| Some((dc, name.strip_prefix(&format!("{dc}/"))?)));
    let CableEnd { host, port } = in_dc.map_or(name, |(_, rest)| rest).parse()?;
    let host = Qualified { dc: in_dc.map(|(dc, _)| dc.clone()), name: host }.find(&estate.hosts, "host")?;
    Ok((host, port))
}

/// Takes a cable out of the files of both its ends. `owner` is the host that has it.
fn unplug(estate: &Estate, edit: &mut Edit, owner: &Host, cable: &Cable) -> Attempt {
    let (near, far) =
        (CableEnd { host: owner.origin.name.clone(), port: cable.port.clone() }, estate.spell(&cable.far));
    // A front and a rear port may share a name, so the far end alone does not say which cable a file means.
    let mut ends = vec![(cable.kind, &near, &far)];
    if let Plug::Port(_, kind, _) = cable.far {
        ends.push((kind, &far, &near));
    }
    for (own_kind, this, other) in ends {
        let is_it = |kind, port: &str, end: &CableEnd| {
            kind == own_kind && *port == *this.port && estate.in_full(&owner.origin.dc, end) == *other
        };
        references::follow(estate, edit, &owner.origin.dc, |host| host.origin.name == this.host, &|file| {
            file.edit(|keys| references::cables(keys, |kind, port, end| (!is_it(kind, port, &end)).then_some(end)))
        })?;
    }
    Ok(())
}

/// While the lock has a port's line, an apply clears what it has mirrored. This takes out the lines for all that mirrors
/// `host`, or for the two ends of the cable on `only`.
pub fn forget_mirrors(estate: &Estate, edit: &mut Edit, host: &Host, only: Option<&str>) -> Attempt {
    let (dc, name) = (&host.origin.dc, &host.origin.name);
    let is_concerned = |switch: &Host, port: &Interface| match only {
        None => port.mirror.as_ref().is_some_and(|mirror| estate[mirror.of].origin.name == *name),
        Some(only) => {
            (&switch.origin.name, &*port.name) == (name, only)
                || port.peer.as_ref().is_some_and(|far| (&far.host, &*far.port) == (name, only))
        }
    };
    let mut ports = Vec::new();
    for switch in in_dc(&estate.hosts, dc) {
        for port in switch.interfaces.iter().filter(|port| is_concerned(switch, port)) {
            // If its LAG still mirrors the host by another port, the render puts that line back.
            let lag = port.spec.as_ref().and_then(|spec| spec.lag.set()).map(|lag| lag.value);
            for name in switch.renamed_from.iter().chain([&switch.origin.name]) {
                ports.extend([&port.name].into_iter().chain(lag).map(|port| (dc, name, port)));
            }
        }
    }
    let is_theirs = |line: &str| matches!(line.trim().parse(), Ok(LockEntry::Mirrored(dc, switch, port, _)) if ports.contains(&(&dc, &switch, &port)));
    let text = edit.text(lock::PATH)?;
    let kept: String = text.split_inclusive('\n').filter(|line| !is_theirs(line)).collect();
    if kept == text { Ok(()) } else { edit.write(lock::PATH, Some(kept)) }
}
