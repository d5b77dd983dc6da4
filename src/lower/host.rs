//! A host, its interfaces and its addresses.

use super::{
    TfFile,
    address::{self, on_interface},
    family::Family,
    inventory, lookups, names, with_plain,
};
use crate::{
    base::value::AddressRole,
    hcl::{Expr, TfAddress},
    model::{Assignment, Attachment, CatalogKind, Estate, Host, Interface, InterfaceKind, Vrf},
    netbox::{ALLOCATION, MAC, Object, TERRAFORM_DATA},
};

pub fn file(estate: &Estate, host: &Host) -> TfFile {
    let family = Family::new(estate, &host.origin, &host.renamed_from);
    let mut file = HostFile { estate, host, address: names::host(host), family };
    file.host();
    host.interfaces.iter().for_each(|interface| file.interface(interface));
    host.attachments.iter().for_each(|attachment| file.attachment(attachment));
    for seen in &host.observed {
        file.fixed_ip(seen.address, &seen.vrf, &seen.interface, seen.anycast);
    }
    file.primary_ips();
    if let Some(report) = &host.report {
        inventory::add(report, &file.address, &mut file.family);
    }
    file.output();
    file.family.into_file("device")
}

struct HostFile<'e> {
    estate: &'e Estate,
    host: &'e Host,
    address: TfAddress,
    family: Family<'e>,
}

impl HostFile<'_> {
    fn host(&mut self) {
        let host = self.host;
        let object = with_plain(Object::new(host.kind.host, self.address.label.clone()), &host.plain)
            .set("name", &*host.origin.name)
            .set("site_id", names::site(&host.site).id())
            .set("role_id", names::lookup(CatalogKind::Role, &host.role).id())
            .set("device_type_id", names::lookup(CatalogKind::DeviceType, &host.model).id())
            .maybe("platform_id", host.platform.as_ref().map(|name| names::lookup(CatalogKind::Platform, name).id()))
            .maybe("serial", host.report.as_ref().and_then(|report| report.serial.as_deref()))
            .maybe("tags", lookups::tags(&host.tags))
            .maybe("local_context_data", self.context().map(Expr::jsonencode));
        self.family.add(object);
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
        Expr::object([("pxe", Some(host.pxe.value.into())), ("provision", provision), ("hardware", hardware)])
    }

    fn interface(&mut self, interface: &Interface) {
        let (host, address) = (self.host, names::interface(self.host, &interface.name));
        let kind = match interface.kind {
            InterfaceKind::Placeholder | InterfaceKind::Wired => "other",
            InterfaceKind::Wireless => "other-wireless",
            InterfaceKind::Bond => "lag",
            InterfaceKind::Bridge => "bridge",
            InterfaceKind::Virtual => "virtual",
        };
        let object = Object::new(host.kind.interface, address.label.clone())
            .set("name", &*interface.name)
            .set(host.kind.parent, self.address.id())
            .set("type", kind);
        self.family.add(match interface.kind {
            InterfaceKind::Placeholder => object.headed("Stands in for the real NIC until reality reports it."),
            _ => object,
        });

        let Some(mac) = interface.mac else { return };
        let mac = Object::new(&MAC, address.label.clone()).set("mac_address", Expr::text(mac));
        let mac_id = mac.address().id();
        self.family.add(on_interface(mac, host, &interface.name));
        if self.estate.settings.supports(host.kind.primary_mac.since) {
            let primary = Object::new(host.kind.primary_mac, address.label.clone());
            self.family.add(primary.set("interface_id", address.id()).set("mac_address_id", mac_id));
        }
    }

    fn attachment(&mut self, attachment: &Attachment) {
        match *attachment.address {
            Assignment::Static(address) => {
                self.fixed_ip(
                    address,
                    &self.estate.subnet_of(attachment).vrf,
                    &attachment.interface,
                    attachment.anycast,
                );
            }
            Assignment::NextAvailable => self.allocation(attachment),
            // It stands in its subnet's file.
            Assignment::Gateway(_) => {}
        }
    }

    fn fixed_ip(&mut self, address: ipnet::IpNet, vrf: &Vrf, interface: &str, anycast: bool) {
        let at = names::host_ip(self.host, address.addr());
        let object = address::fixed(self.estate, &self.host.origin.dc, at, address, vrf)
            .set("status", "active")
            .maybe("role", anycast.then_some(AddressRole::Anycast.as_str()));
        self.family.add(on_interface(object, self.host, interface));
    }

    fn allocation(&mut self, attachment: &Attachment) {
        let (estate, subnet) = (self.estate, self.estate.subnet_of(attachment));
        let address = names::attachment(estate, self.host, attachment);
        let earlier: Vec<_> =
            estate[attachment.network].renamed_from.iter().map(|old| self.family.label.and(old)).collect();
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
        self.family.add_renamed(on_interface(object, self.host, &attachment.interface), &earlier);

        let anchor = Object::new(&TERRAFORM_DATA, address.label.clone())
            .headed("Keeps an old interface alive until the address has left it, even when a failed apply is retried.")
            .set("input", address.get("interface_id"));
        self.family.add_renamed(anchor, &earlier);
    }

    fn primary_ips(&mut self) {
        let (estate, host) = (self.estate, self.host);
        let primary = |ipv4| {
            let found = host
                .attachments
                .iter()
                .find(|own| own.is_primary_ip() && estate.subnet_of(own).prefix.is_ipv4() == ipv4);
            found.map(|attachment| names::attachment(estate, host, attachment))
        };
        let declare = |label, ip: &TfAddress| {
            Object::new(host.kind.primary_ip, label)
                .set(host.kind.parent, self.address.id())
                .set("ip_address_id", ip.id())
        };
        let v4 = primary(true).map(|ip| declare(self.family.label.clone(), &ip));
        let v6 = primary(false).map(|ip| {
            declare(self.family.label.and("v6"), &ip)
                .set("ip_address_version", 6)
                .after(Expr::list(v4.iter().map(|v4| v4.address().clone().into())))
                .because("Each of the two writes both primary addresses back.")
        });
        v4.into_iter().chain(v6).for_each(|object| self.family.add(object));
    }

    fn output(&mut self) {
        let (estate, host) = (self.estate, self.host);
        let addresses = host.attachments.iter().map(|attachment| {
            (
                &*estate[attachment.network].origin.name,
                Some(names::attachment(estate, host, attachment).get("ip_address")),
            )
        });
        if let Some(value) = Expr::object(addresses) {
            self.family.add_output("addresses", value);
        }
    }
}
