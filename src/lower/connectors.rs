//! A device's ports that are no interfaces.

use super::*;
use crate::load::documents::ConnectorSpec;

pub fn add(estate: &Estate, host: &Host, family: &mut Family) {
    let (dc, silent) = (&host.origin.dc, ConnectorSpec::default());
    for port in &host.connectors {
        let spec = port.spec.as_deref().unwrap_or(&silent);
        let mut object = Object::new(port.kind.row(), names::port(host, port.kind, &port.name).label)
            .set("name", &*port.name)
            .set("device_id", names::host(host).id());
        let own = spec.plain();
        if let Some(modelled) = &port.modelled {
            for (key, given) in modelled.plain().given().filter(|(key, _)| own.get(key.name).is_none()) {
                object = object.at_first(estate, dc, key, given);
            }
        }
        object = object.plain(estate, dc, &own);
        if let (Some((_, kind)), Some(name)) = (port.kind.behind(), &port.behind) {
            let attribute = if kind == PortKind::Rear { "rear_port_id" } else { "power_port_id" };
            object =
                object.set(attribute, names::port(host, kind, name).id()).claim_if(spec.behind().is_some(), attribute);
        }
        // NetBox wants a type for these.
        if matches!(port.kind, PortKind::Front | PortKind::Rear) {
            object = object.set("type", "other");
        }
        family.add(object);
    }
}
