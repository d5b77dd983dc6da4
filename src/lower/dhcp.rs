//! Kea's subnets and client classes. The provider turns an empty value into null and then fails, so none is emitted.

use super::*;
use crate::{
    base::source::Spanned,
    kea::{DhcpOption, KeaMode, KeaName},
};

pub fn scope(estate: &Estate, subnet: &Subnet) -> Option<Object> {
    let dhcp = if uses_provider(estate, &subnet.origin) { subnet.dhcp.as_ref()? } else { return None };
    let object = declare(estate, &KEA_SUBNET, &subnet.origin)
        .set("subnet", Expr::text(*subnet.prefix))
        .maybe("subnet_id", dhcp.subnet_id.map(|id| id.value))
        .maybe("pools", Expr::texts(dhcp.pools.iter().map(|pool| pool.value)))
        .maybe("routers", Expr::texts(subnet.router.map(|router| router.value)))
        .maybe("dns_servers", Expr::texts(subnet.dns.iter().map(|server| server.value)))
        .maybe("domain_name", subnet.domain.as_deref())
        .maybe("next_server", subnet.next_server.map(Expr::text))
        .maybe("boot_file_name", dhcp.boot_file.as_deref())
        .maybe("valid_lifetime", dhcp.lease_time)
        .maybe("client_classes", Expr::list(dhcp.client_classes.iter().map(|name| class_address(name).get("name"))));
    Some(object.maybe("option_data", options(&dhcp.options)))
}

pub fn class_file(estate: &Estate, class: &Class) -> Option<TfFile> {
    if !uses_provider(estate, &class.origin) {
        return None;
    }
    let object = declare(estate, &KEA_CLASS, &class.origin)
        .maybe("test", class.condition(estate).ok().as_deref())
        .maybe("next_server", class.next_server.map(Expr::text))
        .maybe("server_hostname", class.server_hostname.as_deref())
        .maybe("boot_file_name", class.boot_file.as_deref())
        .maybe("option_data", options(&class.options));
    let mut family = Family::new(estate, &class.origin, &[]);
    family.add(object);
    Some(family.into_file("class"))
}

fn uses_provider(estate: &Estate, origin: &Origin) -> bool {
    estate.settings.dc(&origin.dc).kea == KeaMode::Provider
}

fn class_address(name: &Name) -> TfAddress {
    KEA_CLASS.at(Label::of(name))
}

fn declare(estate: &Estate, kind: &'static Kind, origin: &Origin) -> Object {
    Object::new(kind, Label::of(&origin.name))
        .set("name", &*KeaName::of(&origin.dc, &origin.name))
        .set("cluster_ref", &*estate.settings.dc(&origin.dc).cluster_ref)
}

fn options(options: &[Spanned<DhcpOption>]) -> Option<Expr> {
    Expr::list(options.iter().filter_map(|option| {
        Expr::object([
            ("name", option.name.as_deref().map(Expr::from)),
            ("code", option.code.map(Expr::from)),
            ("space", option.space.as_deref().map(Expr::from)),
            ("data", Some(Expr::from(&*option.data))),
        ])
    }))
}
