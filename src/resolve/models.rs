//! Model files to the device types that hosts may name.

use std::{collections::BTreeMap, sync::Arc};

use super::*;
use crate::netbox::PortKind;

pub fn resolve(config: &Config, settings: &mut Settings, found: &mut Vec<Diagnostic>) {
    if config.models.is_empty() {
        return;
    }
    let all: Vec<_> = config.models.iter().filter_map(model).collect();
    duplicate_model::check_slugs(&all, found);
    let has_broken = all.len() < config.models.len();
    settings.models = DeviceModels::new(all, has_broken);

    // `existing` may spell a type in any way that a host may.
    for ((kind, name), span) in settings.existing.clone() {
        let Some(file) = settings.model_file(kind, &name) else { continue };
        let (entry, slug) = (file.entry.clone(), file.slug.value.clone());
        let derived = Slug::of(&name);
        let given = settings.existing_slugs.remove(&(kind, derived.clone())).filter(|slug| *slug != derived);
        settings.existing_slugs.insert((kind, Slug::of(&entry)), given.unwrap_or(slug));
        settings.existing.remove(&(kind, name));
        settings.existing.insert((kind, entry), span);
    }
}

fn model(Document { origin, body }: &Document<ModelFile>) -> Option<DeviceModel> {
    let file = body.as_deref()?;
    let ports = file.interfaces.items().iter().filter_map(|port| Some((port.name.value()?, port.r#type.spanned()?)));
    let for_management = file.interfaces.items().iter().filter(|port| port.mgmt_only.value() == Some(true));
    Some(DeviceModel {
        origin: origin.clone(),
        entry: Title::composed(file.slug.get()?),
        slug: file.slug.spanned()?,
        model: file.model.value()?,
        manufacturer: file.manufacturer.spanned()?,
        part_number: file.part_number.value(),
        // NetBox's defaults, which the library's older files rely on.
        height: file.u_height.value().unwrap_or(Height::ONE),
        is_full_depth: file.is_full_depth.value().unwrap_or(true),
        custom_fields: (&file.custom_fields).into(),
        ports: ports.collect(),
        management_ports: for_management.filter_map(|port| port.name.value()).collect(),
        connectors: connectors(file),
    })
}

fn connectors(file: &ModelFile) -> BTreeMap<(PortKind, InterfaceName), Arc<ConnectorSpec>> {
    let lists = [
        (PortKind::Rear, &file.rear_ports),
        (PortKind::Front, &file.front_ports),
        (PortKind::Power, &file.power_ports),
        (PortKind::Outlet, &file.power_outlets),
        (PortKind::Console, &file.console_ports),
        (PortKind::ConsoleServer, &file.console_server_ports),
    ];
    let mut all = BTreeMap::new();
    for (kind, list) in lists {
        for (name, spec) in list.get().into_iter().flat_map(|list| &list.0) {
            all.insert((kind, name.clone()), Arc::new(spec.clone()));
        }
    }
    for (name, mapping) in file.port_mappings.get().into_iter().flat_map(|list| &list.0) {
        if let Some(front) = all.get_mut(&(PortKind::Front, name.clone())).map(Arc::make_mut)
            && front.rear_port.is_absent()
        {
            front.rear_port = mapping.rear_port.clone();
            front.rear_port_position = mapping.rear_port_position.clone();
        }
    }
    all
}
