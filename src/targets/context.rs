//! What a template receives. Every name here is in `docs/targets.md`, and estates depend on it.

use std::{fmt::Display, net::IpAddr, sync::Arc};

use minijinja::{
    Value, context,
    value::{Enumerator, Object, Serde},
};

use super::marks::Marker;
use crate::{
    base::value::{DcId, IpRange, Line, Listener},
    kinds::{SPECS, Spec, stack},
    load::{
        Plain, PlainValues,
        documents::{CableBlock, ConnectorSpec, HostForm, InterfaceSpec},
    },
    lower::names,
    model::*,
    netbox::PortKind,
};

/// Who is to read a host.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reader {
    Template,
    /// A house rule has no use for a reference to an address that NetBox picks, and gets none.
    Rule,
}

pub fn of(model: &Model, dc: &DcId) -> Value {
    let hosts = |vms| {
        let hosts = in_dc(&model.hosts, dc).iter().filter(|it| it.is_vm() == vms);
        hosts.map(|it| host(model, it, Reader::Template)).collect()
    };
    with_hosts(model, dc, hosts(false), hosts(true))
}

/// The same, with the caller's lists of hosts.
pub fn with_hosts(model: &Model, dc: &DcId, devices: Value, vms: Value) -> Value {
    let settings = model.settings.dc(dc);
    let own = context! {
        dc => context! {
            id => dc.to_string(),
            region => &*dc.region,
            name => &*dc.name,
            netbox => settings.netbox,
            kea => settings.kea.is_on(),
        },
        subnets => Value::from_iter(in_dc(&model.subnets, dc).iter().map(|it| subnet(model, it))),
        networks => Value::from_iter(in_dc(&model.networks, dc).iter().map(|it| network(model, it))),
        devices,
        managed_ips => Value::from_iter(in_dc(&model.managed, dc).iter().map(|it| managed(model, it))),
        vms,
    };
    let mut entries = entries_of(&own);
    for spec in SPECS {
        let mut instances = in_dc(model.instances(spec), dc).iter().map(|it| instance(model, spec, it));
        entries.push(match spec.folder {
            Some(folder) => (folder.into(), instances.collect()),
            None => (spec.noun().into(), instances.next().into()),
        });
    }
    entries.push(("vlans".into(), in_dc(&model.vlans.files, dc).iter().map(lone_vlan).collect()));
    entries.push(("contexts".into(), model.contexts.iter().map(config_context).collect()));
    entries.push(("vrfs".into(), model.vrfs.iter().map(vrf).collect()));
    Value::from_object(InOrder(entries))
}

pub fn subnet(model: &Model, subnet: &Subnet) -> Value {
    let prefix = subnet.prefix.value;
    let own = context! {
        name => &*subnet.origin.name,
        dc => subnet.origin.dc.to_string(),
        renamed_from => texts(&subnet.renamed_from),
        prefix => prefix.to_string(),
        prefix_length => prefix.prefix_len(),
        netmask => prefix.netmask().to_string(),
        family => family(prefix.addr()),
        hosts => range(prefix.hosts()),
        router => text(subnet.router.as_deref()),
        pools => Value::from_iter(subnet.pools().iter().map(|pool| range(pool.value))),
        allocate => subnet.allocate.map(|allocate| range(allocate.value)),
        dhcp => subnet.dhcp.as_ref().map(|dhcp| context! {
            lease_time => dhcp.lease_time,
            boot_file => dhcp.boot_file.as_deref(),
            boot_url => text(dhcp.boot_url.as_deref()),
            interface => text(dhcp.interface.as_deref()),
        }),
        dns => texts(subnet.dns.iter().map(|server| server.value)),
        domain => subnet.domain.as_deref(),
        next_server => text(subnet.next_server),
        site => subnet.site.as_deref(),
        status => subnet.status.as_str(),
        vrf => subnet.vrf.as_deref(),
        vlan => subnet.vlan.as_ref().map(|vlan| context! { id => vlan.id, name => vlan.name.as_deref(), group => vlan.group.as_deref() }),
        tags => texts(&subnet.tags),
        role => subnet.plain.text("role"),
        tenant => subnet.plain.text("tenant"),
        custom_fields => custom_fields(&subnet.custom_fields),
        router_role => model.router_role(subnet).map(|role| role.as_str()),
        router_group => model.router_group(subnet).map(|group| router_group(model, group)),
        ranges => Value::from_iter(model.ranges(subnet).iter().map(set_aside)),
    };
    with_plain(own, "next_server", &subnet.plain, &[])
}

fn router_group(model: &Model, group: &RouterGroup) -> Value {
    let member = |it: &RouterMember| {
        context! { host => &*model[it.host].origin.name, interface => &*it.interface, priority => it.priority }
    };
    let members = Value::from_iter(group.members.iter().map(member));
    with_plain(context! { protocol => group.protocol.as_str(), id => *group.id, members }, "id", &group.plain, &[])
}

fn set_aside(it: &SetAside) -> Value {
    followed_by(range(*it.range), context! { description => it.description.as_deref() })
}

pub fn config_context(it: &ConfigContext) -> Value {
    let own = context! {
        name => &*it.origin.name,
        netbox_name => &**it.name,
        renamed_from => texts(&it.renamed_from),
        roles => texts(it.selected(CatalogKind::Role)),
        sites => texts(&it.sites),
        platforms => texts(it.selected(CatalogKind::Platform)),
        tags => texts(it.selected(CatalogKind::Tag)),
        data => Serde(it.data.clone()),
    };
    with_plain(own, "renamed_from", &it.plain, &[])
}

pub fn vrf(it: &VrfDetails) -> Value {
    let own = context! {
        name => &*it.name,
        import_targets => texts(it.import_targets.iter().map(|target| &target.value)),
        export_targets => texts(it.export_targets.iter().map(|target| &target.value)),
    };
    with_plain(own, "name", &it.plain, &[])
}

pub fn instance(model: &Model, spec: &Spec, instance: &Instance) -> Value {
    if spec.folder.is_none() {
        let own = context! { slug => &*instance.slug, name => instance.netbox_name() };
        return with_plain(own, "name", &instance.plain, &[]);
    }
    let own = context! {
        name => &*instance.origin.name,
        netbox_name => instance.netbox_name(),
        renamed_from => texts(&instance.renamed_from),
        site => instance.plain.text("site"),
    };
    let own = with_plain(own, "site", &instance.plain, &[]);
    if *spec != stack::SPEC {
        return own;
    }
    let (mut members, mut master) = (Vec::new(), None);
    for (host, stacking) in model.members(instance) {
        members.push(context! { name => &*host.origin.name, position => *stacking.position });
        if stacking.is_master == Some(true) {
            master = Some(&*host.origin.name);
        }
    }
    followed_by(own, context! { members, master })
}

pub fn lone_vlan(file: &LoneVlan) -> Value {
    let own = context! {
        id => file.vlan.id,
        name => file.vlan.name.as_deref().unwrap_or(&file.origin.name),
        group => file.vlan.group.as_deref(),
        site => file.vlan.site.as_deref(),
    };
    with_plain(own, "site", &file.plain, &[])
}

pub fn custom_fields(values: &CustomValues) -> Value {
    Value::from_object(InOrder(values.iter().map(|(name, value)| ((**name).into(), value.into())).collect()))
}

fn range(range: IpRange) -> Value {
    context! { start => range.first.to_string(), stop => range.last.to_string(), size => range.size() }
}

pub fn network(model: &Model, network: &Network) -> Value {
    context! {
        name => &*network.origin.name,
        renamed_from => texts(&network.renamed_from),
        subnet => subnet(model, &model[network.subnet]),
        subnet6 => network.subnet6.map(|id| subnet(model, &model[id])),
        gateway => text(network.gateway.as_deref()),
        gateway6 => text(network.gateway6.as_deref()),
        dns => texts(&network.dns),
        search => texts(&network.search),
        zone => text(network.zone.as_deref()),
    }
}

pub fn host(model: &Model, host: &Host, reader: Reader) -> Value {
    let primary = host.attachments.iter().find(|attachment| attachment.rank == Rank::Primary);
    let own = context! {
        name => &*host.origin.name,
        renamed_from => texts(&host.renamed_from),
        site => host.site.as_deref(),
        role => host.role.as_deref(),
        model => host.model.as_ref().map(|model| &*model.value),
        serial => host.serial(),
        tags => texts(&host.tags),
        platform => host.platform.as_deref(),
        profile => host.profile.as_deref(),
        pxe => host.pxe.value,
        bootstrap_mac => text(host.bootstrap_mac.value()),
        duid => text(host.duid.as_deref()),
        primary => primary.map(|primary| address(model, host, primary, reader)),
        addresses => Value::from_iter(host.attachments.iter().map(|it| address(model, host, it, reader))),
        interfaces => Value::from_iter(host.interfaces.iter().map(|it| interface(model, host, it))),
        netbox_name => host.netbox_name(),
        tenant => host.plain.text("tenant"),
        rack => host.plain.text("rack"),
        position => Serde(host.mount.position.get().map(|position| position.number())),
        face => host.mount.face().get().map(|face| face.as_str()),
        cluster => host.plain.text("cluster"),
        host => host.runs_on.get().map(|&device| &*model[device].origin.name),
        custom_fields => custom_fields(&host.custom_fields),
        context => Serde(host.context.clone().unwrap_or_else(|| serde_json::json!({}))),
        primary_address => texts(&host.primary_addresses),
        services => Value::from_iter(host.services.iter().map(service)),
    };
    followed_by(with_plain(own, "model", &host.plain, HostForm::of(host.kind).lacks), parts(model, host))
}

fn service((name, listener): &(Line<100>, Listener)) -> Value {
    context! { name => &**name, protocol => listener.protocol, ports => Value::from_iter(listener.ports.iter().copied()) }
}

/// A VM's disks, or a device's stack and its ports that are no interfaces.
fn parts(model: &Model, host: &Host) -> Value {
    if host.is_vm() {
        let disks = host.disks.iter().map(|(name, size)| context! { name => &**name, size_mb => *size });
        return context! { disks => Value::from_iter(disks) };
    }
    let stack = host.stacking.as_ref().map(|it| context! { name => &*it.stack, position => *it.position });
    let mut entries = vec![("stack".into(), stack.into())];
    for kind in PortKind::CONNECTORS {
        let ports = host.connectors.iter().filter(|port| port.kind == kind);
        entries.push((kind.key().into(), ports.map(|port| connector(model, host, port)).collect()));
    }
    Value::from_object(InOrder(entries))
}

/// Where its host's file is silent, it has its model's values.
fn connector(model: &Model, host: &Host, port: &Connector) -> Value {
    let mut values = port.spec.as_deref().map_or_else(|| ConnectorSpec::default().plain(), ConnectorSpec::plain);
    if let Some(modelled) = &port.modelled {
        for (key, given) in modelled.plain().given() {
            values.imply(key.name, given.clone());
        }
    }
    let mut entries = vec![("name".into(), (&*port.name).into())];
    for (key, value) in values.iter().filter(|(key, _)| port.kind.row().attr(key.attribute).is_some()) {
        entries.push((key.name.into(), Serde(value.map(Plain::to_json)).into()));
    }
    entries.extend(port.kind.behind().map(|(key, _)| (key.into(), text(port.behind.as_ref()))));
    entries.push(("cable".into(), cable(model, host, port.kind, &port.name).into()));
    Value::from_object(InOrder(entries))
}

/// The cable on a port, whichever end declares it.
fn cable(model: &Model, host: &Host, kind: PortKind, port: &str) -> Option<Value> {
    let (far, (owner, cable)) = (host.peer(kind, port)?, model.cable_on(host, kind, port)?);
    let is_own = std::ptr::eq(owner, host) && (cable.kind, &*cable.port) == (kind, port);
    let far_kind = match cable.far {
        _ if !is_own => cable.kind.slug(),
        Plug::Port(_, kind, _) => kind.slug(),
        Plug::Socket(spec, _) => spec.noun(),
    };
    let silent = CableBlock::default();
    let details = cable.details.as_deref().unwrap_or(&silent);
    let own = context! {
        host => &*far.host,
        device => matches!(cable.far, Plug::Port(..)).then_some(&*far.host),
        port => &*far.port,
        kind => far_kind,
        length => text(details.length.get().map(|length| length.0)),
        custom_fields => custom_fields(&cable.custom_fields),
    };
    Some(with_plain(own, "kind", &details.plain(), &[]))
}

fn address(model: &Model, host: &Host, attachment: &Attachment, reader: Reader) -> Value {
    let subnet = model.subnet_of(attachment);
    let (ip, cidr) = match attachment.address.fixed() {
        Some(fixed) => (Value::from(fixed.addr().to_string()), Value::from(fixed.to_string())),
        None if reader == Reader::Rule => (Value::from(()), Value::from(())),
        None => {
            let cidr = names::attachment(model, host, attachment).get("ip_address").to_string();
            (Marker::Reference.value(&format!("split(\"/\", {cidr})[0]")), Marker::Reference.value(&cidr))
        }
    };
    let interface = host.interface(&attachment.interface);
    context! {
        network => &*model[attachment.network].origin.name,
        subnet => &*subnet.origin.name,
        ip,
        cidr,
        family => family(subnet.prefix.addr()),
        allocated => attachment.address.fixed().is_none(),
        interface => &*attachment.interface,
        mac => text(interface.and_then(|interface| interface.mac)),
        pulled_ip => text(model.pulled.allocation(host, attachment)),
        dns_name => text(attachment.dns_name.get()),
    }
}

fn interface(model: &Model, host: &Host, interface: &Interface) -> Value {
    let kind = match interface.kind {
        InterfaceKind::Placeholder => "placeholder",
        InterfaceKind::Wired => "wired",
        InterfaceKind::Wireless => "wireless",
        InterfaceKind::Bond => "bond",
        InterfaceKind::Bridge => "bridge",
        InterfaceKind::Virtual => "virtual",
    };
    let observed = host.observed.iter().filter(|seen| seen.interface == interface.name);
    let further = host.further.iter().filter(|own| own.interface == interface.name);
    let silent = InterfaceSpec::default();
    let spec = interface.spec.as_deref().unwrap_or(&silent);
    let own = context! {
        name => &*interface.name,
        kind,
        mac => text(interface.mac),
        observed => texts(observed.map(|seen| seen.address)),
        type => (!host.is_vm()).then(|| interface.netbox_type()),
        lag => text(spec.lag.set().map(|name| name.value)),
        parent => text(spec.parent.set().map(|name| name.value)),
        vlans => Value::from_iter(spec.tagged()),
        native_vlan => spec.untagged(),
        bmc => spec.is_bmc(),
        cable => cable(model, host, PortKind::Interface, &interface.name),
        addresses => texts(further.map(|own| own.address)),
    };
    with_plain(own, "type", &spec.plain(), &[])
}

pub fn managed(model: &Model, managed: &ManagedIp) -> Value {
    let ip = managed.address.addr();
    context! {
        ip => ip.to_string(),
        cidr => managed.address.to_string(),
        family => family(ip),
        subnet => model.addresses.subnet_holding(&managed.vrf, ip).map(|id| &*model[id].origin.name),
        description => managed.description.as_deref(),
        dns_name => managed.dns_name.as_deref(),
        status => managed.status.as_str(),
        role => managed.role.map(|role| role.as_str()),
        vrf => managed.vrf.as_deref(),
    }
}

/// A map that keeps its keys in order, as `context!` does and merged maps do not. A template's loops show that order.
#[derive(Debug)]
struct InOrder(Vec<(Value, Value)>);

impl Object for InOrder {
    fn get_value(self: &Arc<Self>, wanted: &Value) -> Option<Value> {
        self.get_value_by_str(wanted.as_str()?)
    }

    fn get_value_by_str(self: &Arc<Self>, wanted: &str) -> Option<Value> {
        self.0.iter().find(|(key, _)| key.as_str() == Some(wanted)).map(|(_, value)| value.clone())
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        Enumerator::Values(self.0.iter().map(|(key, _)| key.clone()).collect())
    }
}

fn entries_of(map: &Value) -> Vec<(Value, Value)> {
    if let Some(InOrder(entries)) = map.downcast_object_ref() {
        return entries.clone();
    }
    map.try_iter().into_iter().flatten().map(|key| (key.clone(), map.get_item(&key).unwrap_or_default())).collect()
}

fn followed_by(map: Value, more: Value) -> Value {
    Value::from_object(InOrder([entries_of(&map), entries_of(&more)].concat()))
}

/// The map `own`, with a file's other plain keys after its key `after`, but for those in `except`.
fn with_plain(own: Value, after: &str, values: &PlainValues, except: &[&str]) -> Value {
    let mut entries = entries_of(&own);
    let position = |name| entries.iter().position(|(key, _)| key.as_str() == Some(name));
    let wanted = values.iter().filter(|(key, _)| !except.contains(&key.name) && position(key.name).is_none());
    let plain: Vec<_> = wanted.map(|(key, value)| (key.name.into(), Serde(value.map(Plain::to_json)).into())).collect();
    let at = position(after).map_or(0, |at| at + 1);
    entries.splice(at..at, plain);
    Value::from_object(InOrder(entries))
}

fn family(ip: IpAddr) -> u8 {
    if ip.is_ipv4() { 4 } else { 6 }
}

pub fn text(value: Option<impl Display>) -> Value {
    value.map(|value| value.to_string()).into()
}

pub fn texts(values: impl IntoIterator<Item = impl Display>) -> Value {
    values.into_iter().map(|value| value.to_string()).collect()
}
