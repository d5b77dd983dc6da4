//! A device, its interfaces and its addresses.

use super::{
    TfFile,
    address::{FixedIp, on_interface},
    created_before_destroyed,
    family::Family,
    ignoring, ignoring_custom_fields, inventory, lookups, names,
};
use crate::{
    base::value::AddressRole,
    hcl::{Block, Expr, TfAddress},
    model::{Assignment, Attachment, CatalogKind, Estate, Feature, Host, Interface, InterfaceKind, Vrf},
};

pub fn file(estate: &Estate, host: &Host) -> TfFile {
    let family = Family::new(&host.origin, &host.renamed_from);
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
        let mut ignored = vec!["custom_fields", "location_id", "rack_face", "rack_id", "rack_position", "tenant_id"];
        // The provider cannot clear a platform, so a removed one would show as a change for ever.
        ignored.extend(host.platform.is_none().then_some("platform_id"));
        ignored.sort_unstable();
        let lifecycle = created_before_destroyed()
            .gap()
            .note("People may set these in NetBox.")
            .set("ignore_changes", Expr::List(ignored.into_iter().map(Expr::Verbatim).collect()));
        let block = Block::declare(&self.address)
            .set("name", &*host.origin.name)
            .set("site_id", names::site(&host.site).id())
            .set("role_id", names::lookup(CatalogKind::Role, &host.role).id())
            .set("device_type_id", names::lookup(CatalogKind::DeviceType, &host.model).id())
            .maybe("platform_id", host.platform.as_ref().map(|name| names::lookup(CatalogKind::Platform, name).id()))
            .set("status", host.status.as_str())
            .maybe("description", host.description.as_deref())
            .maybe("serial", host.report.as_ref().and_then(|report| report.serial.as_deref()))
            .maybe("asset_tag", host.asset_tag.as_ref().map(|tag| &*tag.value))
            .maybe("tags", lookups::tags(&host.tags))
            .gap()
            .maybe("local_context_data", self.context().map(Expr::jsonencode))
            .nest(lifecycle);
        self.family.add(block);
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
        let address = names::interface(self.host, &interface.name);
        let kind = match interface.kind {
            InterfaceKind::Placeholder | InterfaceKind::Wired => "other",
            InterfaceKind::Wireless => "other-wireless",
            InterfaceKind::Bond => "lag",
            InterfaceKind::Bridge => "bridge",
            InterfaceKind::Virtual => "virtual",
        };
        let mut block = Block::declare(&address)
            .set("name", &*interface.name)
            .set("device_id", self.address.id())
            .set("type", kind)
            .nest(created_before_destroyed());
        block.comment = (interface.kind == InterfaceKind::Placeholder)
            .then_some("Stands in for the real NIC until reality reports it.");
        self.family.add(block);

        let Some(mac) = interface.mac else { return };
        let mac_address = TfAddress::resource("netbox_mac_address", address.label.clone());
        let block = Block::declare(&mac_address).set("mac_address", Expr::text(mac));
        self.family.add(on_interface(block, &address).nest(ignoring_custom_fields(true)));
        if self.estate.settings.supports(Feature::PrimaryMac) {
            let primary = TfAddress::resource("netbox_device_interface_primary_mac_address", address.label.clone());
            self.family.add(
                Block::declare(&primary).set("interface_id", address.id()).set("mac_address_id", mac_address.id()),
            );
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
        let (role, interface) = (anycast.then_some(AddressRole::Anycast), Some(names::interface(self.host, interface)));
        let ip = FixedIp { role, interface, ..FixedIp::active(address, vrf) };
        self.family.add(ip.declare(&names::host_ip(self.host, address.addr())));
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
        let ignored = ["prefix_id", "ip_range_id", "custom_fields"];
        let ignored = &ignored[..if estate.settings.supports(Feature::MoreCustomFields) { 3 } else { 2 }];
        let block = Block::declare(&address)
            .headed("NetBox picks this address once. Later edits to the subnet never move it.")
            .set(parent_key, parent.id())
            .maybe("vrf_id", lookups::vrf_id(&subnet.vrf))
            .set("status", "active");
        let block = on_interface(block, &names::interface(self.host, &attachment.interface))
            .gap()
            .set("depends_on", Expr::List(vec![names::barrier(subnet).into()]))
            .nest(ignoring(ignored));
        self.family.add_renamed(block, &earlier);

        let anchor = Block::declare(&TfAddress::resource("terraform_data", address.label.clone()))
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
        let declare = |at: &TfAddress, ip: &TfAddress| {
            Block::declare(at).set("device_id", self.address.id()).set("ip_address_id", ip.id())
        };
        let v4 = TfAddress::resource("netbox_device_primary_ip", self.family.label.clone());
        let v4_block = primary(true).map(|ip| declare(&v4, &ip));
        let v6_block = primary(false).map(|ip| {
            let block = declare(&TfAddress::resource(v4.kind, v4.label.and("v6")), &ip).set("ip_address_version", 6);
            match v4_block {
                Some(_) => block
                    .gap()
                    .note("Each of the two writes both primary addresses back.")
                    .set("depends_on", Expr::List(vec![v4.clone().into()])),
                None => block,
            }
        });
        v4_block.into_iter().chain(v6_block).for_each(|block| self.family.add(block));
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
            self.family.add(Block::named("output", self.family.label.and("addresses")).set("value", value));
        }
    }
}
