//! A device's or a VM's file to a [`Host`].

use super::{attachments::Joiner, connectors, instances::site, omissions::Omissions, *};
use crate::{
    kinds::cluster,
    netbox::{DEVICE_HOST, VM_HOST},
};

pub fn resolve(config: &Config, model: &mut Model, finder: &mut Finder, found: &mut Vec<Diagnostic>) {
    let mut resolver = Resolver { finder, found: Vec::new() };
    let mut omissions = Omissions::default();
    let (mut joiner, documents) = (Joiner::new(config), config.hosts());
    model.hosts.reserve(documents.len());
    for (form, document) in documents {
        if let Some(file) = &document.body {
            let mut host = resolver.host(model, form, &document.origin, file);
            follow_rack(model, &mut host, &mut resolver.found);
            joiner.join(model, &mut host, file, &mut resolver.found);
            multicast_mac::check(&host, &mut resolver.found);
            omissions.take(file, &mut resolver.found);
            found.append(&mut resolver.found);
            model.hosts.push(host);
        }
    }
    omissions.report(found);
    joiner.report(found);
}

/// Whether the name of each port could be read.
fn is_whole<T>(ports: &Field<PortMap<T>>) -> bool {
    !ports.is_broken() && ports.get().is_none_or(|ports| ports.0.complete)
}

/// NetBox wants a device in its rack's location.
fn follow_rack(model: &Model, host: &mut Host, found: &mut Vec<Diagnostic>) {
    let Some(of_rack) = model.rack_of(host).and_then(|rack| rack.plain.get("location")) else { return };
    match host.plain.get("location") {
        Some(own) if own.text() != of_rack.text() => {
            found.push(conflicting_keys::location(own.span, of_rack.span).of_host(host.origin.span));
        }
        _ => host.plain.imply("location", of_rack.clone()),
    }
}

struct Resolver<'r, 'c> {
    finder: &'r mut Finder<'c>,
    /// The mistakes of the host in hand.
    found: Vec<Diagnostic>,
}

impl Resolver<'_, '_> {
    /// All but its networks, and what other hosts' files decide.
    fn host(&mut self, model: &Model, form: &HostForm, origin: &Origin, file: &HostFile) -> Host {
        let is_vm = std::ptr::eq(form, &VM_FORM);
        self.check_keys(model, is_vm, file);
        let named = file.cluster.get().and_then(Plain::text);
        let cluster = named.and_then(|name| self.finder.file(&cluster::SPEC, &origin.dc, name));
        let site = match cluster.and_then(|file| model.referent(&cluster::SPEC, &origin.dc, &file)) {
            Some(cluster) if is_vm && file.site.is_absent() => cluster.site().cloned(),
            _ => site(origin, &file.site, form.noun, &mut self.found),
        };
        if let Some(name) = file.name.given().filter(|name| name.0.is_none())
            && (file.position.is_absent() || file.position.is_cleared())
        {
            let mistake = missing_key::RULE
                .at(name.span, "a host with no name needs a `position` in a rack, by which it is known");
            self.found.push(mistake.help("give it one, or remove `name`"));
        }
        let mut plain = file.plain();
        if !file.disks.entries().is_empty() {
            self.found.extend(conflicting_keys::disks(file, origin.span));
            plain.forget("disk_mb");
        }
        self.finder.follow(&mut plain, origin, site.as_ref());
        let (provision, interfaces) = (file.provision.get(), file.interfaces.get().map(|all| &all.0));
        // An interface with a mistake in it still has its name.
        let declared = interfaces.iter().flat_map(|all| &all.entries);
        let declared = declared.map(|(name, spec)| (name.clone(), spec.value().map(|it| it.0).unwrap_or_default()));
        let hint = if is_vm { None } else { file.model_hint.given() };
        Host {
            kind: if is_vm { &VM_HOST } else { &DEVICE_HOST },
            origin: origin.clone(),
            renamed_from: file.renamed_from.values(),
            name: file.name.given().map(|name| name.span.holding(name.0.clone().unwrap_or(Line::composed("")))),
            site,
            role: file.role.value(),
            model: hint.map(|hint| hint.span.holding(model.settings.models.entry(hint).clone())),
            plain,
            serial: (&file.serial).into(),
            mount: if is_vm { Mount::default() } else { self.mount(origin, file) },
            runs_on: IfSet::Silent,
            custom_fields: (&file.custom_fields).into(),
            context: file.context.value().map(|context| context.0),
            tags: file.tags.values().into_iter().collect(),
            profile: provision.and_then(|provision| provision.profile.value()),
            platform: provision.and_then(|provision| provision.platform.value()),
            pxe: file.pxe.spanned().unwrap_or_default(),
            says_pxe: !file.pxe.is_absent(),
            bootstrap_mac: file.bootstrap_mac.clone(),
            duid: file.duid.spanned(),
            attachments: Vec::new(),
            intact: true,
            report: None,
            declared: declared.collect(),
            all_declared: is_whole(&file.interfaces) && file.connectors().iter().all(|(_, ports)| is_whole(ports)),
            interfaces: Vec::new(),
            observed: Vec::new(),
            further: Vec::new(),
            connectors: connectors::declared(model, file, &mut self.found),
            cables: Vec::new(),
            stacking: None,
            mirrors: file.mirror_ports.given().and_then(|it| Some(it.span.holding(it.0.clone()?))),
            services: file
                .services
                .entries()
                .iter()
                .filter_map(|(name, it)| Some((name.value.clone(), it.set()?.value.clone())))
                .collect(),
            disks: file
                .disks
                .entries()
                .iter()
                .filter_map(|(name, size)| Some((name.value.clone(), size.get()?.0)))
                .collect(),
            primary_addresses: Vec::new(),
        }
    }

    fn check_keys(&mut self, model: &Model, is_vm: bool, file: &HostFile) {
        if let Some(none) = file.site.given().filter(|site| site.0.is_none()) {
            if !is_vm {
                self.found.push(invalid_value::RULE.at(none.span, "a device must have a site"));
            } else if file.cluster.is_absent() {
                self.found.push(missing_key::RULE.at(none.span, "a VM with no site needs a `cluster`"));
            }
        }
        if let Some(status) = file.status.given()
            && is_vm
            && status.value == Plain::Word(DeviceStatus::Inventory.as_str())
        {
            self.found.push(invalid_value::RULE.at(status.span, "a VM cannot have the status `inventory`"));
        }
        self.found.extend(conflicting_keys::context(file, model.settings.annotate));
        let hint = file.model_hint.given();
        self.found.extend(hint.and_then(|hint| duplicate_model::ambiguous(&model.settings.models, hint)));
    }

    fn mount(&mut self, origin: &Origin, file: &HostFile) -> Mount {
        // Out of its rack it has no position, whatever a preset says.
        if file.rack.get() == Some(&Plain::Cleared) {
            return Mount { position: IfSet::Cleared, face: None };
        }
        if let (Some(position), Field::Absent) = (file.position.set(), &file.rack) {
            self.found.push(missing_key::needed_by(position.span, "rack", "position"));
        }
        // A preset may give the face for those of its hosts that have a position.
        let face = file.face.spanned().filter(|face| face.span.file == origin.span.file || !file.position.is_absent());
        if let Some(face) = face
            && file.position.is_absent()
            && file.rack.is_absent()
        {
            self.found.push(missing_key::needed_by(face.span, "rack", "face"));
        }
        Mount { position: (&file.position).into(), face }
    }
}
