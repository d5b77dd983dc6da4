//! The objects that a rule judges, as its expressions see them. What targets see too comes from `targets::context`.

use minijinja::{context, value::Serde};
use rayon::prelude::*;

use super::*;
use crate::targets::context::{self, Reader, text, texts};

pub struct Judged<'m> {
    pub origin: &'m Origin,
    /// Where a violation is reported.
    pub span: Span,
    /// For an object that its file's name does not tell.
    label: Option<String>,
    /// It is built on demand, so that a large estate's are never all in memory.
    pub view: Box<dyn Fn() -> Value + Send + Sync + 'm>,
}

impl<'m> Judged<'m> {
    fn new(origin: &'m Origin, view: impl Fn() -> Value + Send + Sync + 'm) -> Self {
        Self { origin, span: origin.span, label: None, view: Box::new(view) }
    }

    pub fn name(&self) -> &str {
        self.label.as_deref().unwrap_or(&self.origin.name)
    }
}

/// Those of every dc.
pub fn list(model: &Model, subject: Subject) -> Vec<Judged<'_>> {
    let hosts = model.hosts.iter();
    let host = |it| context::host(model, it, Reader::Rule);
    match subject {
        Subject::Host => each(hosts, host),
        Subject::In(Folder::Devices) => each(hosts.filter(|it| !it.is_vm()), host),
        Subject::In(Folder::Vms) => each(hosts.filter(|it| it.is_vm()), host),
        Subject::In(Folder::Subnets) => each(&model.subnets, |it| context::subnet(model, it)),
        Subject::In(Folder::Networks) => each(&model.networks, |it| context::network(model, it)),
        Subject::In(Folder::Vlans) => each(&model.vlans.files, context::lone_vlan),
        Subject::In(Folder::Classes) => each(&model.classes, class),
        Subject::In(Folder::Of(spec)) => each(model.instances(spec), move |it| context::instance(model, spec, it)),
        Subject::In(Folder::Reality) => {
            let owned = model
                .reported_hosts()
                .map(|(owner, it)| Judged::new(&it.origin, move || reality(it, Some(host(owner)))));
            owned.chain(each(&model.reports_without_host, |it| reality(it, None))).collect()
        }
        Subject::Context => each(&model.contexts, context::config_context),
        Subject::Vrf => each(&model.vrfs, context::vrf),
        Subject::Preset => model.presets.iter().map(|it| Judged::new(&it.origin, move || preset(it))).collect(),
        Subject::Model => {
            let files = model.settings.models.all().iter();
            files
                .map(|it| Judged {
                    label: Some(it.slug.to_string()),
                    ..Judged::new(&it.origin, move || device_model(it))
                })
                .collect()
        }
        Subject::ManagedIp => {
            let mut entries = each(&model.managed, |it| context::managed(model, it));
            for (entry, ManagedIp { address, .. }) in entries.iter_mut().zip(&model.managed) {
                (entry.span, entry.label) = (address.span, Some(address.addr().to_string()));
            }
            entries
        }
    }
}

/// Whether its files are the catalogue's, so that there is no dc around them.
pub fn is_shared(subject: Subject) -> bool {
    matches!(subject, Subject::Context | Subject::Vrf | Subject::Model | Subject::Preset)
}

/// What a dc's targets see, of which at least the `wanted` names.
pub fn around(model: &Model, dc: &DcId, wanted: &BTreeSet<&str>) -> Value {
    if wanted.is_empty() || *dc == DcId::catalog() {
        return context! {};
    }
    let hosts = |name, vms| {
        let hosts = if wanted.contains(name) { in_dc(&model.hosts, dc) } else { &[] };
        let hosts = hosts.par_iter().filter(|it| it.is_vm() == vms);
        Value::from(hosts.map(|it| context::host(model, it, Reader::Rule)).collect::<Vec<_>>())
    };
    context::with_hosts(model, dc, hosts("devices", false), hosts("vms", true))
}

fn each<'m, T: HasOrigin + Sync + 'm>(
    objects: impl IntoIterator<Item = &'m T>,
    view: impl Fn(&'m T) -> Value + Copy + Send + Sync + 'm,
) -> Vec<Judged<'m>> {
    objects.into_iter().map(|object| Judged::new(object.origin(), move || view(object))).collect()
}

fn class(class: &Class) -> Value {
    let options =
        class.options.iter().map(|it| context! { name => it.name.as_deref(), code => it.code, data => &*it.data });
    context! {
        name => &*class.origin.name,
        test => class.test.as_ref().map(|test| &*test.value),
        arch_hex => texts(class.architectures.iter().map(|number| format!("{number:#06x}"))),
        order => class.order.map(|order| order.value),
        boot_file => class.boot_file.as_deref(),
        next_server => text(class.next_server),
        server_hostname => class.server_hostname.as_deref(),
        options => Value::from_iter(options),
    }
}

fn reality(report: &HostReport, host: Option<Value>) -> Value {
    let interface = |it: &ReportedInterface| {
        let ips = texts(it.ips.iter().map(|ip| ip.value));
        context! { name => &*it.name, mac => text(it.mac.as_deref()), physical => it.physical, ips }
    };
    let disk = |it: &Drive| {
        context! { name => &*it.name, model => it.model.as_deref(), serial => it.serial.as_deref(), size_bytes => it.size_bytes }
    };
    context! {
        name => &*report.origin.name,
        host,
        certname => report.certname.as_deref(),
        identity => context! {
            manufacturer => report.manufacturer.as_deref(),
            model => report.model.as_ref().map(|model| &*model.value),
            serial => report.serial.as_deref(),
            uuid => report.uuid.as_deref(),
        },
        interfaces => Value::from_iter(report.interfaces.iter().map(interface)),
        inventory => context! {
            cpu => context! { model => report.cpu_model.as_deref(), count => report.cpu_count },
            memory_bytes => report.memory_bytes,
            disks => Value::from_iter(report.disks.iter().map(disk)),
        },
    }
}

fn device_model(file: &DeviceModel) -> Value {
    let ports: BTreeSet<_> = file.ports.iter().map(|(name, given)| (name.as_str(), &*given.value)).collect();
    context! {
        slug => &*file.slug.value,
        model => &*file.model,
        manufacturer => &*file.manufacturer.value,
        part_number => file.part_number.as_deref(),
        u_height => Serde(file.height.number()),
        is_full_depth => file.is_full_depth,
        interfaces => Value::from_iter(ports.into_iter().map(|(name, given)| context! { name, type => given })),
        custom_fields => context::custom_fields(&file.custom_fields),
    }
}

/// Its keys are judged in the hosts that take them.
fn preset(preset: &Preset) -> Value {
    context! { name => &*preset.origin.name, dcs => texts(&preset.dcs) }
}
