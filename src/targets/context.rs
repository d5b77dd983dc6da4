//! What a template receives. Every name here is in `docs/targets.md`, and estates depend on it.

use std::{fmt::Display, net::IpAddr, sync::Arc};

use minijinja::{
    Value, context,
    value::{Enumerator, Object, Serde},
};

use super::marks::Marker;
use crate::{
    base::value::{DcId, IpRange},
    kinds::{SPECS, Spec},
    load::{
        Plain, PlainValues,
        documents::{HostForm, InterfaceSpec},
    },
    lower::names,
    model::*,
};

pub fn of(model: &Model, dc: &DcId) -> Value {
    let settings = model.settings.dc(dc);
    let hosts =
        |vms| Value::from_iter(in_dc(&model.hosts, dc).iter().filter(|it| it.is_vm() == vms).map(|it| host(model, it)));
    let own = context! {
        dc => context! {
            id => dc.to_string(),
            region => &*dc.region,
            name => &*dc.name,
            netbox => settings.netbox,
            kea => settings.kea.is_on(),
        },
        subnets => Value::from_iter(in_dc(&model.subnets, dc).iter().map(subnet)),
        networks => Value::from_iter(in_dc(&model.networks, dc).iter().map(|it| network(model, it))),
        devices => hosts(false),
        managed_ips => Value::from_iter(in_dc(&model.managed, dc).iter().map(|it| managed(model, it))),
        vms => hosts(true),
    };
    let mut entries = entries_of(&own);
    for spec in SPECS {
        let mut instances = in_dc(model.instances(spec), dc).iter().map(|it| instance(spec, it));
        entries.push(match spec.folder {
            Some(folder) => (folder.into(), instances.collect()),
            None => (spec.noun().into(), instances.next().into()),
        });
    }
    entries.push(("vlans".into(), in_dc(&model.vlans.files, dc).iter().map(lone_vlan).collect()));
    Value::from_object(InOrder(entries))
}

fn subnet(subnet: &Subnet) -> Value {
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
    };
    with_plain(own, "next_server", &subnet.plain, &[])
}

fn instance(spec: &Spec, instance: &Instance) -> Value {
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
    with_plain(own, "site", &instance.plain, &[])
}

fn lone_vlan(file: &LoneVlan) -> Value {
    let own = context! {
        id => file.vlan.id,
        name => file.vlan.name.as_deref().unwrap_or(&file.origin.name),
        group => file.vlan.group.as_deref(),
        site => file.vlan.site.as_deref(),
    };
    with_plain(own, "site", &file.plain, &[])
}

fn custom_fields(values: &CustomValues) -> Value {
    Value::from_object(InOrder(values.iter().map(|(name, value)| ((**name).into(), value.into())).collect()))
}

fn range(range: IpRange) -> Value {
    context! { start => range.first.to_string(), stop => range.last.to_string(), size => range.size() }
}

fn network(model: &Model, network: &Network) -> Value {
    context! {
        name => &*network.origin.name,
        renamed_from => texts(&network.renamed_from),
        subnet => subnet(&model[network.subnet]),
        gateway => text(network.gateway.as_deref()),
        dns => texts(&network.dns),
        search => texts(&network.search),
        zone => text(network.zone.as_deref()),
    }
}

fn host(model: &Model, host: &Host) -> Value {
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
        primary => primary.map(|primary| address(model, host, primary)),
        addresses => Value::from_iter(host.attachments.iter().map(|it| address(model, host, it))),
        interfaces => Value::from_iter(host.interfaces.iter().map(|it| interface(host, it))),
        netbox_name => host.netbox_name(),
        tenant => host.plain.text("tenant"),
        rack => host.plain.text("rack"),
        position => Serde(host.mount.position.get().map(|position| position.number())),
        face => host.mount.face().get().map(|face| face.as_str()),
        cluster => host.plain.text("cluster"),
        host => host.runs_on.get().map(|&device| &*model[device].origin.name),
        custom_fields => custom_fields(&host.custom_fields),
        context => Serde(host.context.clone().unwrap_or_else(|| serde_json::json!({}))),
    };
    with_plain(own, "model", &host.plain, HostForm::of(host.kind).lacks)
}

fn address(model: &Model, host: &Host, attachment: &Attachment) -> Value {
    let subnet = model.subnet_of(attachment);
    let (ip, cidr) = match attachment.address.fixed() {
        Some(fixed) => (Value::from(fixed.addr().to_string()), Value::from(fixed.to_string())),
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

fn interface(host: &Host, interface: &Interface) -> Value {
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
        vlans => Value::from_iter(spec.vlans.items().iter().map(|id| id.0)),
        native_vlan => spec.native_vlan.set().map(|id| id.0),
        bmc => spec.is_bmc(),
        cable => interface.peer.as_ref().map(|far| context! { host => &*far.host, port => &*far.port }),
        addresses => texts(further.map(|own| own.address)),
    };
    with_plain(own, "type", &spec.plain(), &[])
}

fn managed(model: &Model, managed: &ManagedIp) -> Value {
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
        self.0.iter().find(|(key, _)| key == wanted).map(|(_, value)| value.clone())
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        Enumerator::Values(self.0.iter().map(|(key, _)| key.clone()).collect())
    }
}

fn entries_of(map: &Value) -> Vec<(Value, Value)> {
    map.try_iter().into_iter().flatten().map(|key| (key.clone(), map.get_item(&key).unwrap_or_default())).collect()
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

fn text(value: Option<impl Display>) -> Value {
    value.map(|value| value.to_string()).into()
}

fn texts(values: impl IntoIterator<Item = impl Display>) -> Value {
    values.into_iter().map(|value| value.to_string()).collect()
}
