//! What the estate sends to Kea, as the rules about options and classes walk it.

use std::collections::BTreeMap;

use crate::{base::diagnostic::prelude::*, kea::*, model::*};

/// One Kea cluster. It has one list of classes, whichever dcs they come from.
#[derive(Default)]
pub struct Server<'m> {
    pub scopes: Vec<(&'m Subnet, &'m Dhcp)>,
    pub classes: Vec<&'m Class>,
}

/// What tells one Kea from another.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ServerId<'m> {
    Api(&'m Option<Endpoint>, &'m str),
    /// A server can include only one dc's file.
    File(&'m DcId),
}

pub fn server_of<'m>(model: &'m Model, origin: &'m Origin) -> Option<ServerId<'m>> {
    let dc = model.settings.dc(&origin.dc);
    match dc.kea {
        KeaMode::Provider => Some(ServerId::Api(&dc.kea_endpoint, &dc.cluster_ref)),
        KeaMode::File => Some(ServerId::File(&origin.dc)),
        KeaMode::Off => None,
    }
}

pub fn is_in_file(model: &Model, origin: &Origin) -> bool {
    model.settings.dc(&origin.dc).kea == KeaMode::File
}

pub fn servers(model: &Model) -> impl Iterator<Item = Server<'_>> {
    let key = |origin| server_of(model, origin);
    let mut servers = BTreeMap::<_, Server>::new();
    for scope in scopes(model) {
        servers.entry(key(&scope.0.origin)).or_default().scopes.push(scope);
    }
    for class in classes(model) {
        servers.entry(key(&class.origin)).or_default().classes.push(class);
    }
    servers.into_values()
}

/// DHCPv4's, which alone have options and classes.
pub fn scopes(model: &Model) -> impl Iterator<Item = (&Subnet, &Dhcp)> {
    all_scopes(model).filter(|(subnet, _)| subnet.prefix.is_ipv4())
}

pub fn scopes6(model: &Model) -> impl Iterator<Item = (&Subnet, &Dhcp)> {
    all_scopes(model).filter(|(subnet, _)| !subnet.prefix.is_ipv4())
}

fn all_scopes(model: &Model) -> impl Iterator<Item = (&Subnet, &Dhcp)> {
    model.subnets.iter().filter_map(|subnet| Some((subnet, model.scope_of(subnet)?)))
}

pub fn classes(model: &Model) -> impl Iterator<Item = &Class> {
    model.classes.iter().filter(|class| model.settings.dc(&class.origin.dc).kea.is_on())
}

/// Each list of options, with its subnet unless it is a class's.
pub fn option_lists(model: &Model) -> impl Iterator<Item = (Option<&Subnet>, &[Spanned<DhcpOption>])> {
    let of_scopes = scopes(model).map(|(subnet, dhcp)| (Some(subnet), &dhcp.options[..]));
    of_scopes.chain(classes(model).map(|class| (None, &class.options[..])))
}

/// Each option, with the file that it is in, and whether that is a class's.
pub fn options(model: &Model) -> impl Iterator<Item = (&Origin, bool, &Spanned<DhcpOption>)> {
    let of_scopes = scopes(model).flat_map(|(subnet, dhcp)| dhcp.options.iter().map(|it| (&subnet.origin, false, it)));
    of_scopes.chain(classes(model).flat_map(|class| class.options.iter().map(|it| (&class.origin, true, it))))
}

/// Each `test` that parses, as it is written.
pub fn tests(model: &Model) -> impl Iterator<Item = (&Class, Span, ClassTest)> {
    classes(model).filter_map(|class| class.test.as_ref().and_then(|test| Some((class, test.span, test.parse().ok()?))))
}

/// A class's whole test, as Kea is sent it.
pub fn condition(model: &Model, class: &Class) -> Option<ClassTest> {
    class.condition(model).ok()?.parse().ok()
}

/// An option's data without the spaces around its commas, for comparing.
pub fn plain(data: &str) -> String {
    data.split(',').map(str::trim).collect::<Vec<_>>().join(",")
}
