//! A host, its interfaces and its addresses.

use super::{
    address::{attached, on_interface},
    *,
};
use crate::{kinds::stack, load::documents::HostForm};

pub fn file(estate: &Estate, lock: &Lock, host: &Host) -> TfFile {
    let family = Family::new(estate, &host.origin, &host.renamed_from);
    let mut file = HostFile { estate, lock, host, address: names::host(host), family };
    file.host();
    interface::add(estate, host, &mut file.family);
    connectors::add(estate, host, &mut file.family);
    cables::add(estate, lock, host, &mut file.family);
    file.services_and_disks();
    for attachment in &host.attachments {
        file.attachment(attachment);
    }
    for loose in host.loose_addresses() {
        let object = file.fixed_ip(loose.address, &loose.vrf, loose.anycast);
        file.family.add(on_interface(object, host, &loose.interface));
    }
    file.primary_ips();
    if let Some(report) = &host.report
        && !host.is_vm()
    {
        inventory::add(report, &file.address, &mut file.family);
    }
    if estate.settings.outputs {
        file.output();
    }
    file.family.into_file(HostForm::of(host.kind).folder.noun())
}

struct HostFile<'e> {
    estate: &'e Estate,
    lock: &'e Lock,
    host: &'e Host,
    address: TfAddress,
    family: Family<'e>,
}

impl HostFile<'_> {
    fn host(&mut self) {
        let (estate, host) = (self.estate, self.host);
        let object = Object::new(host.kind.host, self.address.label.clone())
            .plain(estate, &host.origin.dc, &host.plain)
            .set("name", host.netbox_name())
            .maybe("site_id", host.site.as_ref().map(|site| names::site(estate, &host.origin.dc, site).id()))
            .maybe("role_id", host.role.as_ref().map(|role| names::lookup(CatalogKind::Role, role).id()))
            .maybe("platform_id", host.platform.as_ref().map(|name| names::lookup(CatalogKind::Platform, name).id()))
            .custom_fields(estate, self.lock, &Setter::host(host))
            .maybe("tags", lookups::tags(&host.tags))
            .maybe("local_context_data", self.context().map(Expr::jsonencode));
        let object = if host.is_vm() {
            object.if_set("device_id", &host.runs_on, |&device| names::host(&estate[device]).id())
        } else {
            self.stacked(self.hardware(object))
        };
        self.family.add(object);
    }

    fn hardware(&self, device: Object) -> Object {
        let (host, mount) = (self.host, &self.host.mount);
        let device_type = host.model.as_ref().map(|model| names::lookup(CatalogKind::DeviceType, model).id());
        device
            .maybe("device_type_id", device_type)
            .maybe("serial", host.serial())
            .claim_if(host.serial.is_cleared(), "serial")
            .if_set("rack_position", &mount.position, |position| Expr::from(&position.number()))
            .if_set("rack_face", &mount.face(), |&face| Face::as_str(face))
    }

    fn stacked(&self, device: Object) -> Object {
        let (dc, host) = (&self.host.origin.dc, self.host);
        if let Some(Stacking { stack, position, is_master }) = &host.stacking {
            return device
                .set("virtual_chassis_id", STACK.at(Label::of(stack)).id())
                .set("virtual_chassis_position", position.value)
                .set("virtual_chassis_master", *is_master == Some(true))
                .claim_if(is_master.is_some(), "virtual_chassis_master");
        }
        // A stack that is itself removed lets go of its members, so only those that stay count.
        let stacks = in_dc(self.estate.instances(&stack::SPEC), dc);
        if stacks.is_empty() {
            return device;
        }
        for name in host.renamed_from.iter().chain([&host.origin.name]) {
            for left in self.lock.stacks_of(dc, name) {
                if stacks.iter().any(|stack| stack.origin.name == *left || stack.renamed_from.contains(left)) {
                    return device.claim(&["virtual_chassis_id", "virtual_chassis_position"]);
                }
            }
        }
        device
    }

    fn services_and_disks(&mut self) {
        let part = |kind, name: &str| {
            let label = names::part(self.host, kind, name).label;
            Object::new(kind, label).set("name", name).set(self.host.kind.parent, self.address.id())
        };
        for (name, Listener { protocol, ports }) in &self.host.services {
            let ports = ports.iter().map(|&port| Expr::Number(port.into())).collect();
            self.family.add(part(&SERVICE, name).set("protocol", *protocol).set("ports", Expr::List(ports)));
        }
        for (name, megabytes) in &self.host.disks {
            self.family.add(part(&DISK, name).set("size_mb", *megabytes));
        }
    }

    fn context(&self) -> Option<Expr> {
        let host = self.host;
        let text = |value: Option<&str>| value.map(Expr::from);
        let provision =
            Expr::object([("profile", text(host.profile.as_deref())), ("platform", text(host.platform.as_deref()))]);
        // NetBox has no field for these.
        let hardware = host.report.as_ref().and_then(|report| {
            let model = report.model.as_ref().map(|model| &*model.value);
            Expr::object([
                ("manufacturer", text(report.manufacturer.as_deref())),
                ("model", text(model)),
                ("uuid", text(report.uuid.as_deref())),
            ])
        });
        let annotates = self.estate.settings.annotate;
        let mut ours = vec![
            ("pxe", (annotates || host.says_pxe).then_some(host.pxe.value.into())),
            ("provision", if annotates || host.profile.is_some() { provision } else { None }),
            ("hardware", hardware),
        ];
        ours.retain(|(key, _)| host.context.as_ref().is_none_or(|given| given.get(key).is_none()));
        let given = host.context.iter().filter_map(|context| context.as_object()).flatten();
        Expr::object(ours.into_iter().chain(given.map(|(key, value)| (key.as_str(), Some(value.into())))))
    }

    fn attachment(&mut self, attachment: &Attachment) {
        match *attachment.address {
            Assignment::Static(address) => {
                let object = self.fixed_ip(address, &self.estate.subnet_of(attachment).vrf, attachment.anycast);
                self.family.add(attached(object, self.estate, self.lock, self.host, attachment));
            }
            Assignment::NextAvailable => self.allocation(attachment),
            // It stands in its subnet's file.
            Assignment::Gateway(_) => {}
        }
    }

    fn fixed_ip(&self, address: ipnet::IpNet, vrf: &Vrf, anycast: bool) -> Object {
        let at = names::host_ip(self.host, address.addr());
        address::fixed(self.estate, &self.host.origin.dc, at, address, vrf)
            .set("status", "active")
            .maybe("role", anycast.then_some(AddressRole::Anycast.as_str()))
    }

    fn allocation(&mut self, attachment: &Attachment) {
        let (estate, subnet) = (self.estate, self.estate.subnet_of(attachment));
        let address = names::attachment(estate, self.host, attachment);
        let old_names = estate[attachment.network].renamed_from.iter();
        let earlier: Vec<_> = old_names.map(|old| names::allocation_label(self.host, old, attachment)).collect();
        let (parent_key, parent) = match subnet.allocate {
            Some(_) => ("ip_range_id", names::allocate_range(subnet)),
            None => ("prefix_id", names::prefix(subnet)),
        };
        let object = Object::new(&ALLOCATION, address.label.clone())
            .headed("NetBox picks this address once. Later edits to the subnet never move it.")
            .set(parent_key, parent.id())
            .maybe("vrf_id", lookups::vrf_id(&subnet.vrf))
            .set("status", "active")
            .after(Expr::List(vec![names::barrier(subnet).into()]));
        self.family.add_renamed(attached(object, estate, self.lock, self.host, attachment), &earlier);

        let anchor = Object::new(&TERRAFORM_DATA, address.label.clone())
            .headed("Keeps an old interface alive until the address has left it, even when a failed apply is retried.")
            .set("input", address.get("interface_id"));
        self.family.add_renamed(anchor, &earlier);
    }

    fn primary_ips(&mut self) {
        let (estate, host) = (self.estate, self.host);
        let primary = |ipv4| {
            if let Some(&named) = host.primary_addresses.iter().find(|ip| ip.is_ipv4() == ipv4) {
                return Some(names::host_ip(host, named));
            }
            let mut primaries = host.attachments.iter().filter(|own| own.is_primary_ip());
            let found = primaries.find(|own| estate.subnet_of(own).prefix.is_ipv4() == ipv4);
            found.map(|attachment| names::attachment(estate, host, attachment))
        };
        let (v4, v6) = (primary(true), primary(false));
        let bmc = if estate.settings.supports(OOB_IP.since) { host.out_of_band() } else { None };
        let bmc = bmc.map(|attachment| names::attachment(estate, host, attachment));
        // A link rewrites the whole host as it goes, which NetBox refuses if one of the host's addresses is deleted meanwhile.
        // So the first link holds on to the addresses of the rest, and the rest follow it.
        let own_bmc = bmc.iter().filter(|&bmc| !v4.iter().chain(&v6).any(|primary| primary == bmc));
        let later_addresses = Expr::list(v4.iter().chain(&v6).chain(own_bmc).skip(1).map(|ip| ip.clone().into()));

        let declare = |kind, label, ip: &TfAddress| {
            Object::new(kind, label).set(host.kind.parent, self.address.id()).set("ip_address_id", ip.id())
        };
        let label = &self.family.label;
        let v4 = v4.map(|ip| declare(host.kind.primary_ip, label.clone(), &ip));
        let v6 = v6.map(|ip| {
            declare(host.kind.primary_ip, label.and("v6"), &ip)
                .set("ip_address_version", 6)
                .after(Expr::list(v4.iter().map(|v4| v4.address().clone().into())))
                .because("Each of the two writes both primary addresses back.")
        });
        let out_of_band = bmc.map(|ip| {
            declare(&OOB_IP, label.clone(), &ip)
                .after(Expr::list(v4.iter().chain(&v6).map(|primary| primary.address().clone().into())))
                .because("It writes the primary addresses back.")
        });
        let mut links = v4.into_iter().chain(v6).chain(out_of_band);
        if let Some(first) = links.next() {
            self.family.add(first.after(later_addresses).because("It rewrites the host, which holds these too."));
        }
        for link in links {
            self.family.add(link);
        }
    }

    fn output(&mut self) {
        let (estate, host) = (self.estate, self.host);
        let address = |own| names::attachment(estate, host, own).get("ip_address");
        for (name, is_on_subnet6) in [("addresses", false), ("addresses6", true)] {
            let own = host.attachments.iter().filter(|own| own.is_on_subnet6 == is_on_subnet6);
            if let Some(value) = Expr::object(own.map(|own| (&*estate[own.network].origin.name, Some(address(own))))) {
                self.family.add_output(name, value);
            }
        }
    }
}
