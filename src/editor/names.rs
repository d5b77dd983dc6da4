//! The names that an estate has for each kind of referent.

use std::collections::BTreeSet;

use super::*;
use crate::{free::PortSearch, kinds::SOCKETS, netbox::choices::interface_types};

/// A name that a file may use.
pub struct Named {
    pub name: String,
    /// A few words that tell it from the others.
    pub detail: String,
    /// Where it is declared, unless only NetBox has it.
    pub span: Option<Span>,
}

/// The estate, as one of its files sees it.
#[derive(Clone, Copy)]
pub struct Viewpoint<'m> {
    pub model: &'m Model,
    /// `None` for a file of the catalogue, which may serve any dc.
    pub dc: Option<&'m DcId>,
    pub host: Option<&'m Host>,
}

impl Named {
    fn new(name: impl ToString, detail: impl ToString, span: Option<Span>) -> Self {
        Self { name: name.to_string(), detail: detail.to_string(), span }
    }

    fn of(origin: &Origin, detail: impl ToString) -> Self {
        Self::new(&origin.name, detail, Some(origin.span))
    }
}

impl<'m> Viewpoint<'m> {
    /// `path` starts at the estate's root.
    pub fn of(model: &'m Model, path: &str) -> Self {
        let dc = model.dcs.iter().find(|dc| path.starts_with(&format!("config/{dc}/")));
        Self { model, dc, host: model.hosts.iter().find(|host| *host.origin.path == *path) }
    }

    /// The likeliest come first, and a name repeats if several files declare it. For a cable, `typed` picks the device.
    pub fn names(self, referent: Referent, typed: &str) -> Vec<Named> {
        let (model, mut names) = (self.model, Vec::new());
        match referent {
            Referent::Preset => {
                let (shared, own): (Vec<_>, _) =
                    model.presets.iter().map(|it| &it.origin).partition(|it| it.dc == DcId::catalog());
                let own = own.into_iter().filter(|origin| self.dc.is_none_or(|dc| origin.dc == *dc));
                names.extend(own.chain(shared).map(|origin| Named::of(origin, &origin.dc)));
            }
            Referent::Network => {
                names.extend(
                    self.near(&model.networks).iter().map(|it| Named::of(&it.origin, *model[it.subnet].prefix)),
                );
            }
            Referent::Subnet => {
                names.extend(self.near(&model.subnets).iter().map(|it| Named::of(&it.origin, *it.prefix)));
                for far in model.subnets.iter().filter(|it| self.dc != Some(&it.origin.dc)) {
                    names.push(Named::new(
                        format!("{}/{}", far.origin.dc, far.origin.name),
                        *far.prefix,
                        Some(far.origin.span),
                    ));
                }
            }
            Referent::Vlan => {
                let all = Vec::from_iter(
                    model
                        .dcs
                        .iter()
                        .filter(|dc| self.dc.is_none_or(|own| own == *dc))
                        .flat_map(|dc| model.vlans_of(dc)),
                );
                names.extend(
                    all.iter().map(|(origin, it)| Named::new(&origin.name, format!("VLAN {}", it.id), Some(it.span))),
                );
                names.extend(all.iter().map(|(origin, it)| Named::new(it.id, &origin.name, Some(it.span))));
            }
            Referent::Class => names.extend(self.near(&model.classes).iter().map(|it| Named::of(&it.origin, ""))),
            Referent::Device => names.extend(self.devices().into_iter().map(|it| Named::of(&it.origin, role_of(it)))),
            Referent::Instance(spec) => {
                names.extend(self.near(model.instances(spec)).iter().map(|it| Named::of(&it.origin, spec.noun())));
            }
            Referent::Catalog(kind) => names = self.entries(kind),
            Referent::OwnPort(kind) => names = self.host.map(|host| self.own_ports(host, kind)).unwrap_or_default(),
            Referent::FarEnd(kind) => names = self.far_ends(kind, typed),
            Referent::PortType(PortKind::Interface) => {
                names.extend(interface_types().map(|(name, _)| Named::new(name, "", None)))
            }
            Referent::PortType(kind) => names.extend(kind.types().map(|name| Named::new(name, "", None))),
        }
        names
    }

    /// The places that a name in a file stands for.
    pub fn declarations(self, referent: Referent, word: &str) -> Vec<Span> {
        let model = self.model;
        match referent {
            Referent::Catalog(CatalogKind::DeviceType) => {
                return model.settings.models.candidates(word).map(|file| file.origin.span).collect();
            }
            Referent::Device => return self.device_named(word).map(|host| host.origin.span).into_iter().collect(),
            _ => {}
        }
        let same = self.names(referent, word).into_iter().filter(|named| named.name == word);
        let mut spans = Vec::from_iter(same.filter_map(|named| named.span));
        if let (Referent::FarEnd(_), [], Some((device, _))) = (referent, &spans[..], word.split_once('/')) {
            spans.extend(self.device_named(device).map(|host| host.origin.span));
        }
        spans
    }

    fn near<T: HasOrigin>(self, objects: &'m [T]) -> &'m [T] {
        self.dc.map_or(objects, |dc| in_dc(objects, dc))
    }

    /// Those in the host's own rack come first.
    fn devices(self) -> Vec<&'m Host> {
        let mut devices = Vec::from_iter(self.near(&self.model.hosts).iter().filter(|host| !host.is_vm()));
        let rack = self.host.and_then(|host| host.plain.text("rack"));
        devices.sort_by_key(|device| device.plain.text("rack") != rack);
        devices
    }

    fn device_named(self, name: &str) -> Option<&'m Host> {
        let name = name.trim().parse().ok()?;
        let mut dcs = self.model.dcs.iter().filter(|dc| self.dc.is_none_or(|own| own == *dc));
        Some(&self.model[dcs.find_map(|dc| self.model.device_named(dc, &name))?])
    }

    fn entries(self, kind: CatalogKind) -> Vec<Named> {
        let (model, mut names) = (self.model, Vec::new());
        if kind == CatalogKind::DeviceType {
            for file in model.settings.models.all() {
                names.push(Named::new(
                    &file.entry,
                    format!("{} {}", *file.manufacturer, file.model),
                    Some(file.origin.span),
                ));
            }
        }
        if kind == CatalogKind::Vrf {
            names.extend(model.vrfs.iter().map(|file| Named::new(&file.name, "", Some(file.origin.span))));
        }
        // A network's tag is given by joining the network.
        let implied = BTreeSet::from_iter(model.networks.iter().map(|network| &network.tag));
        for (_, name) in model.uses.keys().chain(model.settings.existing.keys()).filter(|(of, _)| *of == kind) {
            names.extend((!implied.contains(name)).then(|| Named::new(name, "", None)));
        }
        names
    }

    fn own_ports(self, host: &Host, kind: PortKind) -> Vec<Named> {
        let search = PortSearch { device: host, kind, among: None, for_type: None };
        let mut ports = [search.all(self.model).free, search.others(self.model)].concat();
        if kind == PortKind::Interface {
            ports.extend(host.declared.iter().map(|(name, _)| name.value.clone()));
        }
        ports.sort_by_cached_key(|port| in_counting_order(port));
        ports.iter().map(|port| Named::new(port, "", declared_at(host, kind, port))).collect()
    }

    /// Before the slash, the devices. After it, that device's ports, the free ones first.
    fn far_ends(self, kind: PortKind, typed: &str) -> Vec<Named> {
        let (model, mut names) = (self.model, Vec::new());
        for (spec, _) in SOCKETS.iter().filter(|(_, kinds)| kinds.contains(&kind)) {
            for socket in self.near(model.instances(spec)) {
                names.push(Named::new(format!("{}/{}", spec.noun(), socket.origin.name), "", Some(socket.origin.span)));
            }
        }
        let Some((written, _)) = typed.split_once('/') else {
            let others = self.devices().into_iter().filter(|it| self.host.is_none_or(|own| !std::ptr::eq(own, *it)));
            return others
                .map(|it| Named::new(format!("{}/", it.origin.name), role_of(it), None))
                .chain(names)
                .collect();
        };
        names.retain(|socket| socket.name.starts_with(&format!("{written}/")));
        let Some(device) = self.device_named(written) else { return names };
        let mut others = Vec::new();
        for &kind in kind.joins() {
            let search = PortSearch { device, kind, among: None, for_type: None };
            let named = |port: &InterfaceName, detail: String| {
                // A port that only a preset or a model file names is best found by its device's own file.
                let span =
                    declared_at(device, kind, port).into_iter().find(|span| span.file == device.origin.span.file);
                Named::new(format!("{written}/{port}"), detail, span)
            };
            names.extend(search.all(model).free.iter().map(|port| named(port, "free".into())));
            for port in search.others(model) {
                let taken = device.peer(kind, &port).map(|peer| format!("cabled to {peer}"));
                others.push(named(&port, taken.unwrap_or("set aside".into())));
            }
        }
        names.extend(others);
        names
    }
}

fn role_of(host: &Host) -> &str {
    host.role.as_deref().unwrap_or_default()
}

/// Where a host's file or one of its presets has the port.
fn declared_at(host: &Host, kind: PortKind, port: &str) -> Option<Span> {
    if kind == PortKind::Interface {
        return host.declared.iter().find(|(name, _)| *name.value == *port).map(|(name, _)| name.span);
    }
    let connector = host.connector(kind, port)?;
    connector.spec.is_some().then_some(connector.span)
}
