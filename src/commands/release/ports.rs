//! Releases one interface of a host, or the cable on it.

use super::Entry;
use crate::{
    base::value::{CableEnd, quoted},
    edit::{Attempt, Edit, EditRefusal, Qualified, references},
    load::take_out,
    lower::names,
    model::{Estate, Host},
};

/// `name` is `host/port`, and `kind` is `interface` or `cable`.
pub fn release<'e>(estate: &'e Estate, edit: &mut Edit, kind: &str, name: &str) -> Attempt<Entry<'e>> {
    let near: CableEnd = name.parse()?;
    let host = Qualified { dc: None, name: near.host.clone() }.find(&estate.hosts, "host")?;
    let Some(interface) = host.interface(&near.port) else {
        return Err(EditRefusal::Because(format!("{} has no interface {}", near.host, quoted(&near.port))));
    };
    if let Some(far) = &interface.peer {
        let is_an_end = |other: &Host| [&near.host, &far.host].contains(&&other.origin.name);
        references::follow(estate, edit, &host.origin.dc, is_an_end, &|file| {
            file.edit(|keys| references::cables(keys, |end| (end != near && end != *far).then_some(end)))
        })?;
    }
    let (kind, resource) = match &interface.peer {
        _ if kind == "interface" => {
            edit.rewrite(&host.origin, |file| file.edit(|keys| _ = take_out(keys, &["interfaces", &near.port])))?;
            ("interface", names::interface(host, &near.port))
        }
        Some(far) => ("cable", names::cable([(&near.host, None, &near.port), (&far.host, None, &far.port)])),
        None => return Err(EditRefusal::Because(format!("the estate has no cable on {near}"))),
    };
    let (known_as, within) = (near.port.to_string(), host.netbox_name().into());
    Ok(Entry {
        origin: &host.origin,
        kind,
        name: near.to_string(),
        known_as,
        within,
        resource: Some(resource),
        resources: Vec::new(),
    })
}
