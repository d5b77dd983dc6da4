//! Devices and VMs, but for their interfaces and addresses.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::json;

use super::{
    context::LocalContext,
    fetched::tally,
    models,
    names::tidy,
    pass::{WrittenContext, has_custom_field},
    prelude::*,
    scope::Scope,
};
use crate::{
    kinds::rack,
    load::{Document, without_blanks},
    model::Host,
    survey::{HOST_KINDS, host_identity, netbox_names, record_identity},
};

/// A host that the estate has or will have.
pub struct ImportedHost<'a> {
    pub kind: &'static HostKind,
    pub record: &'a Record,
    pub home: Home,
    /// Its file's.
    pub name: Name,
    pub known: Option<&'a Host>,
    pub tags: BTreeSet<String>,
    /// The networks that the import has it join.
    pub joined: Vec<Name>,
    pub draft: FileDraft<'a>,
}

impl ImportedHost<'_> {
    /// One that is not is only there for the cables and the VMs that lead to it.
    pub fn is_wanted(&self, scope: &Scope) -> bool {
        scope.wants(Part::of(self.kind.host, self.record))
    }
}

#[derive(Default)]
pub struct HostDrafts<'a> {
    pub all: Vec<ImportedHost<'a>>,
    /// Positions in those, by the kind's noun and the ID.
    by_id: FxHashMap<(&'static str, u64), usize>,
    /// The hosts that have a file in `reality/`.
    reported: FxHashSet<&'a Name>,
    /// The device types that have been considered for a model file.
    modelled: FxHashSet<Option<u64>>,
}

type KnownHost<'a> = (&'a Host, &'a Document<HostFile>);

impl<'a> HostDrafts<'a> {
    pub fn draft(pass: &mut Pass<'a>) -> Self {
        let mut hosts =
            Self { reported: pass.config.reality.iter().map(|file| &file.origin.name).collect(), ..Self::default() };
        for kind in HOST_KINDS {
            hosts.draft_kind(pass, kind);
        }
        hosts
    }

    pub fn position(&self, kind: &HostKind, id: u64) -> Option<usize> {
        self.by_id.get(&(kind.host.noun, id)).copied()
    }

    fn draft_kind(&mut self, pass: &mut Pass<'a>, kind: &'static HostKind) {
        let records = pass.fetched.of(kind.host);
        let site_and_name =
            |pass: &Pass, host: &Record| (pass.homes.at(host.id_in("site")).site, record_identity(host).to_lowercase());
        let copies = tally(records, |host| site_and_name(pass, host));

        // One of the estate's hosts is NetBox's of that name at its site. If NetBox has none there, it is one at another.
        let files: FxHashMap<_, _> =
            pass.config.hosts().into_iter().map(|(_, file)| (&file.origin.name, file)).collect();
        let (mut at_site, mut elsewhere) = (FxHashMap::default(), FxHashMap::default());
        for host in pass.estate.hosts.iter().filter(|host| host.kind.host == kind.host) {
            let Some(&file) = files.get(&host.origin.name) else { continue };
            if host.is_nameless() {
                at_site.insert((host.site.clone(), host_identity(pass.estate, host).to_lowercase()), (host, file));
                continue;
            }
            let keys: Vec<_> = netbox_names(host).map(|name| (host.site.clone(), name.to_lowercase())).collect();
            if !keys.iter().any(|key| copies.contains_key(key)) {
                elsewhere.insert(host.netbox_name().to_lowercase(), (host, file));
            }
            at_site.extend(keys.into_iter().map(|key| (key, (host, file))));
        }

        for record in records {
            let (part, key) = (Part::of(kind.host, record), site_and_name(pass, record));
            if key.1.is_empty() {
                pass.ledger.pass_over(part, "it has neither a name nor a position in a rack");
            } else if copies[&key] > 1 {
                pass.ledger.pass_over(part, "another at its site has the same name");
            } else if pass.ledger.admits(part) {
                let known = at_site.remove(&key).or_else(|| elsewhere.remove(&key.1));
                if known.is_some() || pass.scope.wants(part) {
                    let drafted = self.draft_one(pass, kind, record, known);
                    pass.ledger.or_pass_over(part, drafted);
                }
            }
        }
    }

    fn draft_one(
        &mut self,
        pass: &mut Pass<'a>,
        kind: &'static HostKind,
        record: &'a Record,
        known: Option<KnownHost<'a>>,
    ) -> Result<(), String> {
        let part = Part::of(kind.host, record);
        let platform = pass.catalog.name_in(record, "platform", CatalogKind::Platform);
        let named = platform.as_ref().ok().and_then(Option::as_deref);
        let context = LocalContext::of(record, named, pass.estate.settings.annotate)?;
        let mut host = start(pass, kind, record, known)?;
        let ImportedHost { draft, home, name, .. } = &mut host;

        if let Some(site) = home.site_key()
            && !draft.has(&["site"])
            && pass.ledger.admits(part.key("site"))
        {
            draft.set(&["site"], site, (!draft.is_new()).then(|| part.key("site")));
        }
        let keys = HostFile::PLAIN_KEYS.iter().filter(|key| is_wanted(key, kind, record));
        pass.plain_keys(draft, &home.dc, (kind.host, record), keys)?;
        pass.custom_fields(draft, (kind.host, record));
        pass.ledger.needed(draft, "pxe", context.pxe);
        if !draft.has(&["provision"]) {
            let platform = pass.ledger.or_pass_over(part.key("provision"), platform).flatten();
            let provision = json!({"profile": context.profile, "platform": platform});
            pass.ledger.needed(draft, "provision", without_blanks(provision));
        }
        if let Some(identity) = context.hardware
            && !self.reported.contains(name)
            && pass.scope.wants(part)
        {
            let mut reality = FileDraft::new(Folder::Reality.path(&home.dc, name), None, &[]);
            pass.ledger.offer(&mut reality, part.key("identity"), &["identity"], identity);
            pass.out.files.push(reality);
        }
        for (key, value) in context.rest {
            let part = part.key("context");
            if !draft.has(&["context", &key]) && pass.ledger.admits(part) {
                draft.set(&["context", &key], value.clone(), Some(part));
                pass.out.contexts.push(WrittenContext { part, path: draft.path.clone(), key, value });
            }
        }
        if kind.host == &DEVICE {
            self.device_keys(pass, &mut host);
        } else {
            self.vm_keys(pass, &mut host);
        }
        host.tags = pass.tags_of(record, part);
        self.by_id.insert((kind.host.noun, record.id), self.all.len());
        self.all.push(host);
        Ok(())
    }

    fn device_keys(&mut self, pass: &mut Pass, ImportedHost { record, home, known, draft, .. }: &mut ImportedHost) {
        if !known.is_some_and(|host| host.report.as_ref().is_some_and(|report| report.serial.is_some())) {
            pass.ledger.optional(draft, "serial", Ok(record.text("/serial")));
        }
        let (part, position) = (Part::of(&DEVICE, record), whole(&record.fields["position"]));
        if pass.scope.wants(part) && self.modelled.insert(record.id_in("device_type")) {
            models::draft_that_of(pass, record);
        }
        if !position.is_number() {
            return;
        }
        let is_rack_named = matches!(pass.instances.name(&rack::SPEC, record.id_in("rack"), &home.dc), Ok(Some(_)));
        // A face goes only with its position, since a position alone means the front.
        if is_rack_named && pass.ledger.admits(part.key("rack")) && !draft.has(&["position"]) {
            pass.ledger.offer(draft, part.key("position"), &["position"], position);
            if record.text("/face/value") != "front" {
                pass.ledger.offer(draft, part.key("position"), &["face"], record.text("/face/value"));
            }
        }
    }

    fn vm_keys(&self, pass: &mut Pass, ImportedHost { record, home, draft, .. }: &mut ImportedHost) {
        if has_status_of_a_device(record) {
            pass.ledger.needed(draft, "status", CUSTOM_STATUS);
        }
        if !draft.has(&["role"]) {
            pass.ledger.optional(draft, "role", pass.catalog.name_in(record, "role", CatalogKind::Role));
        }
        let Some(id) = record.id_in("device") else { return };
        let name = match self.position(&DEVICE_HOST, id).map(|at| &self.all[at]) {
            Some(device) if device.home.dc == home.dc && device.record.id_in("cluster") == record.id_in("cluster") => {
                Ok(device.name.to_string())
            }
            _ => Err("that device is not in its dc and cluster".into()),
        };
        pass.ledger.optional(draft, "host", name);
    }
}

/// Words for the file of a device that has no name: its stack and its position there, else its role and its unit.
fn describe_nameless(device: &Record) -> String {
    match device.id_at("/vc_position") {
        Some(position) => format!("{} {position}", device.text("/virtual_chassis/name")),
        None => format!("{} u{}", device.text("/role/name"), whole(&device.fields["position"])).to_lowercase(),
    }
}

/// The host with its file. A new file has the keys that it cannot be without.
fn start<'a>(
    pass: &mut Pass<'a>,
    kind: &'static HostKind,
    record: &'a Record,
    known: Option<KnownHost<'a>>,
) -> Result<ImportedHost<'a>, String> {
    let (part, home) = (Part::of(kind.host, record), pass.homes.at(record.id_in("site")));
    let (tags, joined) = Default::default();
    if let Some((host, Document { origin, body })) = known {
        let has = move |path: &[&str]| body.as_deref().is_none_or(|file| has_value(file, path));
        let draft = pass.over(origin.span, Some(part), HostFile::KEYS, has);
        let (home, name) = (Home { dc: origin.dc.clone(), ..home }, origin.name.clone());
        return Ok(ImportedHost { kind, record, home, name, known: Some(host), tags, joined, draft });
    }
    let mut needed = Vec::new();
    if kind.host == &DEVICE {
        needed.push(("role", pass.catalog.name_in(record, "role", CatalogKind::Role)?));
        needed.push(("model_hint", pass.catalog.name_in(record, "device_type", CatalogKind::DeviceType)?));
    }
    let title = record.text("/name");
    let wish = if title.is_empty() { tidy(&describe_nameless(record)) } else { tidy(title) };
    let wish = wish.map_or_else(|| format!("{}-{}", part.noun, record.id), |name| name.to_string());
    let name = pass.names.pick(Namespace::Hosts, &[&wish, &format!("{wish}-{}", home.dc.name)], record.id);

    let mut draft = FileDraft::new(HostForm::of(kind).folder.path(&home.dc, &name), Some(part), HostFile::KEYS);
    if *title != *name {
        draft.set(&["name"], title, None);
    }
    for (key, value) in needed {
        pass.ledger.needed(&mut draft, key, value);
    }
    Ok(ImportedHost { kind, record, home, name, known: None, tags, joined, draft })
}

/// Whether a plain key is written as NetBox has it.
fn is_wanted(key: &Key, kind: &HostKind, host: &Record) -> bool {
    match key.name {
        // NetBox adds up a VM's virtual disks, and refuses any other size.
        "disk_mb" => host.id_at("/virtual_disk_count").is_none_or(|count| count == 0),
        // It follows from the rack.
        "location" => host.id_in("rack").is_none(),
        "status" => !(kind.host == &VM && has_status_of_a_device(host)),
        _ => true,
    }
}

/// A NetBox may have been given it for VMs too, but the provider refuses it there.
fn has_status_of_a_device(vm: &Record) -> bool {
    vm.text("/status/value") == DeviceStatus::Inventory.as_str()
}

/// Whether the file, or a preset of its, has a value at a path of keys.
fn has_value(file: &HostFile, path: &[&str]) -> bool {
    match path {
        ["interfaces", name, rest @ ..] => {
            let specs = file.interfaces.get().map_or(&[][..], |interfaces| &interfaces.0.entries);
            let spec = specs.binary_search_by(|(own, _)| (*own.value).cmp(name)).ok().and_then(|at| specs[at].1.get());
            spec.is_some_and(|spec| rest.first().is_none_or(|key| spec.0.span_of(key).is_some()))
        }
        ["services", name] => file.services.entries().iter().any(|(own, _)| *own.value == **name),
        ["disks", name] => file.disks.entries().iter().any(|(own, _)| *own.value == **name),
        [key, name, rest @ ..] if PortKind::CONNECTORS.iter().any(|kind| kind.key() == *key) => {
            let ports = file.connectors().into_iter().find(|(kind, _)| kind.key() == *key);
            let Some(spec) = ports.and_then(|(_, ports)| ports.get()?.get(name)) else { return false };
            // A port that has only its cable may be written in the short form, which takes no further key.
            let is_short = ConnectorSpec::KEYS.iter().filter(|key| spec.span_of(key).is_some()).eq(&["cable"]);
            is_short || rest.first().is_none_or(|key| spec.span_of(key).is_some())
        }
        ["context", key] => file.context.get().is_some_and(|context| context.0.get(key).is_some()),
        ["custom_fields", name] => has_custom_field(&file.custom_fields, name),
        [key, ..] => file.span_of(key).is_some(),
        [] => true,
    }
}
