//! Devices and VMs, but for their interfaces and addresses.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Map, Value};

use super::{
    describer::{Describer, WrittenContext, mapping, tally},
    draft::Draft,
    names::{Among, tidy},
    places::Place,
    report::Part,
};
use crate::{
    base::value::{DcId, DeviceStatus, Name},
    load::{Document, Folder, Record as _, documents::HostFile},
    model::{CatalogKind, Host},
    netbox::{CLUSTER, DEVICE, DEVICE_HOST, HostKind, RACK, VM_HOST, api::Record},
    survey::netbox_names,
};

const IN_THE_WAY: &str = "its local context has a `pxe`, a `provision` or a `hardware` that infragen's would replace";

/// A host that the estate has or will have.
#[derive(Clone)]
pub struct Described<'a> {
    pub kind: &'static HostKind,
    pub record: &'a Record,
    pub place: Place,
    /// Its file's.
    pub name: Name,
    pub known: Option<&'a Host>,
    pub tags: BTreeSet<String>,
}

#[derive(Default)]
pub struct Hosts<'a> {
    pub all: Vec<Described<'a>>,
    /// In the same order.
    pub drafts: Vec<Draft<'a>>,
    /// Positions in those, by the kind's noun and the ID.
    by_id: FxHashMap<(&'static str, u64), usize>,
    /// How many racks of a site, and how many clusters, have each name.
    racks: FxHashMap<(Option<u64>, &'a str), usize>,
    clusters: FxHashMap<&'a str, usize>,
    /// The hosts that have a file in `reality/`.
    reported: FxHashSet<&'a Name>,
    /// The device types that have been given a model file.
    pub modelled: FxHashSet<u64>,
    /// The file of each of the estate's racks and clusters, by its name in NetBox.
    files: FxHashMap<(Folder, &'a DcId, &'a str), &'a str>,
}

impl Hosts<'_> {
    pub fn position(&self, kind: &HostKind, id: u64) -> Option<usize> {
        self.by_id.get(&(kind.host.noun, id)).copied()
    }
}

type Known<'a> = (&'a Host, &'a Document<HostFile>);

impl<'a> Describer<'a> {
    pub(super) fn describe_hosts(&mut self) {
        let (stock, config) = (self.stock, self.config);
        self.hosts.racks = tally(stock.of(&RACK), |rack| (rack.id_in("site"), rack.text("/name")));
        self.hosts.clusters = tally(stock.of(&CLUSTER), |cluster| cluster.text("/name"));
        self.hosts.reported = config.reality.iter().map(|file| &file.origin.name).collect();
        let racks = config.racks.iter().map(|it| (Folder::Racks, &it.origin, it.body.as_ref().map(|it| &it.name)));
        let clusters =
            config.clusters.iter().map(|it| (Folder::Clusters, &it.origin, it.body.as_ref().map(|it| &it.name)));
        for (folder, origin, name) in racks.chain(clusters) {
            let name = name.and_then(|name| name.get()).map_or(&*origin.name, |name| name);
            self.hosts.files.insert((folder, &origin.dc, name), &origin.name);
        }

        let files: FxHashMap<_, _> = config.hosts().into_iter().map(|(_, file)| (&file.origin.name, file)).collect();
        for kind in [&DEVICE_HOST, &VM_HOST] {
            let records = stock.of(kind.host);
            let twins = tally(records, |host| (self.places.at(host.id_in("site")).site, host.folded_name()));
            let (mut at_site, mut elsewhere) = (FxHashMap::default(), FxHashMap::default());
            for host in self.estate.hosts.iter().filter(|host| host.kind.host.resource == kind.host.resource) {
                let Some(&file) = files.get(&host.origin.name) else { continue };
                let names = || netbox_names(host).map(str::to_lowercase);
                at_site.extend(names().map(|name| ((host.site.clone(), name), (host, file))));
                if !names().any(|name| twins.contains_key(&(host.site.clone(), name))) {
                    elsewhere.insert(host.netbox_name().to_lowercase(), (host, file));
                }
            }
            for record in records {
                let (part, key) =
                    (Part::of(kind.host, record), (self.places.at(record.id_in("site")).site, record.folded_name()));
                let described = match () {
                    () if key.1.is_empty() => Err("it has no name".into()),
                    () if twins[&key] > 1 => Err("another at its site has the same name".into()),
                    () if !self.admits(part) => continue,
                    () => self.host(kind, record, at_site.remove(&key).or_else(|| elsewhere.remove(&key.1))),
                };
                self.or_pass_over(part, described);
            }
        }
    }

    fn host(&mut self, kind: &'static HostKind, record: &'a Record, known: Option<Known<'a>>) -> Result<(), String> {
        let (part, is_device) = (Part::of(kind.host, record), kind.host.resource == DEVICE.resource);
        let mut place = self.places.at(record.id_in("site"));
        let platform = self.catalog.name_in(record, "platform", CatalogKind::Platform);
        let mut context = record.fields["local_context_data"].as_object().cloned().unwrap_or_default();
        let hardware = context.shift_remove("hardware");
        if !hardware.as_ref().is_none_or(is_identity) {
            return Err(IN_THE_WAY.into());
        }
        let (pxe, profile) = take_our_keys(&mut context, platform.clone().ok().flatten())?;
        let mut needed = Vec::new();
        if is_device && known.is_none() {
            needed.push(("role", self.catalog.name_in(record, "role", CatalogKind::Role)?));
            needed.push(("model_hint", self.catalog.name_in(record, "device_type", CatalogKind::DeviceType)?));
        }

        let (name, mut draft) = match known {
            Some((host, Document { origin, body })) => {
                place.dc = origin.dc.clone();
                let is_written = move |path: &[&str]| body.as_deref().is_none_or(|file| is_written(file, path));
                (host.origin.name.clone(), self.over(origin.span, Some(part), HostFile::KEYS, is_written))
            }
            None => {
                let title = record.text("/name");
                let wish = tidy(title).map_or_else(|| format!("{}-{}", part.noun, record.id), |name| name.to_string());
                let name = self.names.pick(Among::Hosts, &[&wish, &format!("{wish}-{}", place.dc.name)], record.id);
                let path = if is_device { Folder::Devices } else { Folder::Vms }.path(&place.dc, &name);
                needed.push(("name", Some(title.to_owned()).filter(|title| *title != *name)));
                (name, Draft::new(path, Some(part), HostFile::KEYS))
            }
        };
        needed.into_iter().for_each(|(key, value)| self.needed(&mut draft, key, value));
        if let Some(site) = place.site_key().filter(|_| !(draft.is_written)(&["site"]) && self.admits(part.key("site")))
        {
            draft.set(&["site"], site, Some(part.key("site")).filter(|_| !draft.is_new()));
        }
        let mut statuses = DeviceStatus::WORDS.to_vec();
        statuses.retain(|&status| is_device || status != DeviceStatus::Inventory.as_str());
        self.common_keys(&mut draft, record, &statuses);
        self.needed(&mut draft, "pxe", pxe.then_some(true));
        if !(draft.is_written)(&["provision"]) {
            let platform = self.or_pass_over(part.key("provision"), platform).flatten();
            self.needed(&mut draft, "provision", mapping([("profile", profile), ("platform", platform.into())]));
        }
        let report = known.and_then(|(host, _)| host.report.as_deref());
        if let Some(identity) = hardware.filter(|_| !self.hosts.reported.contains(&name)) {
            let mut reality = Draft::new(Folder::Reality.path(&place.dc, &name), None, &[]);
            self.offer(&mut reality, part.key("identity"), &["identity"], identity);
            self.out.drafts.push(reality);
        }
        let key_part = part.key("context");
        for (key, value) in context {
            if !(draft.is_written)(&["context", &key]) && self.admits(key_part) {
                draft.set(&["context", &key], value.clone(), Some(key_part));
                self.out.contexts.push(WrittenContext { part: key_part, path: draft.path.clone(), key, value });
            }
        }
        if is_device {
            let is_reported = report.is_some_and(|report| report.serial.is_some());
            self.optional(&mut draft, "serial", Ok(Some(record.text("/serial")).filter(|_| !is_reported)));
            self.needed(&mut draft, "asset_tag", record.text("/asset_tag"));
            self.rack_keys(&mut draft, record, &place);
        } else {
            self.vm_keys(&mut draft, record, &place);
        }

        let tags = self.tags_of(record, part);
        self.hosts.by_id.insert((kind.host.noun, record.id), self.hosts.all.len());
        self.hosts.all.push(Described { kind, record, place, name, known: known.map(|(host, _)| host), tags });
        self.hosts.drafts.push(draft);
        Ok(())
    }

    fn rack_keys(&mut self, draft: &mut Draft, device: &'a Record, place: &Place) {
        let Some(rack) = self.stock.referent(device, "rack", &RACK) else { return };
        let count = self.hosts.racks.get(&(rack.id_in("site"), rack.text("/name"))).copied();
        let (name, part) = (self.looked_up(Folder::Racks, rack, count, place), Part::of(&DEVICE, device));
        let is_named = name.is_ok();
        self.optional(draft, "rack", name);
        if device.fields["position"].is_number() {
            self.describe_model_of(device);
        }
        // A face goes only with its position, since a position alone means the front.
        if is_named && self.admits(part.key("rack")) && !(draft.is_written)(&["position"]) {
            let face = Some(device.text("/face/value")).filter(|face| *face != "front");
            self.offer(draft, part.key("position"), &["position"], whole(&device.fields["position"]));
            self.offer(draft, part.key("position"), &["face"], face.filter(|_| device.fields["position"].is_number()));
        }
    }

    fn vm_keys(&mut self, draft: &mut Draft, vm: &'a Record, place: &Place) {
        self.optional_entry(draft, vm, "role", CatalogKind::Role);
        if let Some(cluster) = self.stock.referent(vm, "cluster", &CLUSTER) {
            let count = self.hosts.clusters.get(cluster.text("/name")).copied();
            self.optional(draft, "cluster", self.looked_up(Folder::Clusters, cluster, count, place));
        }
        if let Some(id) = vm.id_in("device") {
            let device = self.hosts.position(&DEVICE_HOST, id).map(|at| &self.hosts.all[at]);
            let beside =
                device.filter(|it| it.place.dc == place.dc && it.record.id_in("cluster") == vm.id_in("cluster"));
            let name =
                beside.map(|device| device.name.to_string()).ok_or("that device is not in its dc and cluster".into());
            self.optional(draft, "host", name);
        }
        let size = |field: &str| Some(whole(&vm.fields[field])).filter(|number| *number != 0);
        self.optional(draft, "vcpus", Ok(size("vcpus")));
        self.optional(draft, "memory_mb", Ok(size("memory")));
        // NetBox adds up a VM's virtual disks, and refuses any other size.
        if vm.id_at("/virtual_disk_count").is_none_or(|count| count == 0) {
            self.optional(draft, "disk_mb", Ok(size("disk")));
        }
    }

    /// How a host names a rack or a cluster, of whose name NetBox has `count`.
    fn looked_up(
        &self,
        folder: Folder,
        record: &Record,
        count: Option<usize>,
        place: &Place,
    ) -> Result<String, String> {
        match self.hosts.files.get(&(folder, &place.dc, record.text("/name"))) {
            Some(file) => Ok(file.to_string()),
            None if count == Some(1) => Ok(record.text("/name").into()),
            None => Err(format!("NetBox has another {} of that name, so it cannot be looked up", folder.noun())),
        }
    }
}

/// Takes `pxe` and the profile out of a local context, where our own keys put them back.
fn take_our_keys(context: &mut Map<String, Value>, platform: Option<String>) -> Result<(bool, Value), String> {
    let (pxe, provision) = (context.shift_remove("pxe"), context.shift_remove("provision"));
    let is_ours = |(key, value): (&String, &Value)| match key.as_str() {
        "profile" => value.as_str().is_some_and(|profile| !profile.is_empty() && profile.trim() == profile),
        "platform" => platform.is_some() && value.as_str() == platform.as_deref(),
        _ => false,
    };
    let fits =
        |provision: &Value| provision.as_object().is_some_and(|keys| !keys.is_empty() && keys.iter().all(is_ours));
    if !(pxe.as_ref().is_none_or(Value::is_boolean) && provision.as_ref().is_none_or(fits)) {
        return Err(IN_THE_WAY.into());
    }
    Ok((pxe == Some(true.into()), provision.map(|mut provision| provision["profile"].take()).unwrap_or_default()))
}

/// Whether reality's `identity` gives this `hardware`.
fn is_identity(hardware: &Value) -> bool {
    let is_ours =
        |(key, value): (&String, &Value)| ["manufacturer", "model", "uuid"].contains(&&**key) && value.is_string();
    hardware.as_object().is_some_and(|keys| keys.iter().all(is_ours))
}

fn is_written(file: &HostFile, path: &[&str]) -> bool {
    match path {
        ["interfaces", name, rest @ ..] => {
            let specs = file.interfaces.get().map_or(&[][..], |interfaces| &interfaces.0.entries);
            let spec = specs.binary_search_by(|(own, _)| (*own.value).cmp(name)).ok().and_then(|at| specs[at].1.get());
            spec.is_some_and(|spec| rest.first().is_none_or(|key| spec.0.span_of(key).is_some()))
        }
        ["context", key] => file.context.get().is_some_and(|context| context.0.get(key).is_some()),
        [key, ..] => file.span_of(key).is_some(),
        [] => true,
    }
}

/// NetBox sends 10 as 10.0.
pub fn whole(number: &Value) -> Value {
    let whole = number.as_f64().filter(|number| number.fract() == 0.0 && (0.0..1e15).contains(number));
    whole.map_or_else(|| number.clone(), |number| (number as u64).into())
}
