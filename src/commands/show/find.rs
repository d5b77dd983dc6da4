//! From whatever someone has at hand, such as the MAC in a log, to the host or the rack that it means.

use std::collections::BTreeMap;

use super::*;
use crate::kinds::rack;

#[derive(Clone, Copy)]
pub enum Shown<'m> {
    Host(&'m Host),
    /// With its site, and its name in NetBox.
    Rack(&'m DcId, (&'m Slug, &'m str)),
}

pub fn find<'m>(model: &'m Model, wanted: &str) -> Result<Shown<'m>, Invalid> {
    let wanted = wanted.trim();
    // By the spelling that tells each from all others.
    let mut found = named(model, wanted);
    if found.is_empty() {
        let (ip, mac) = (wanted.parse::<Address>().ok().map(|it| it.ip), wanted.parse::<Mac>().ok());
        for host in &model.hosts {
            if ip.is_some_and(|ip| has_address(model, host, ip))
                || mac.is_some_and(|mac| has_mac(host, mac))
                || goes_by(host, wanted)
            {
                found.insert(format!("{}/{}", host.origin.dc, host.origin.name), Shown::Host(host));
            }
        }
    }
    match found.first_key_value() {
        Some((_, only)) if found.len() == 1 => Ok(*only),
        Some(_) => Err(Invalid::new(format!("{} may mean several", quoted(wanted)))
            .help(format!("write one of {}", Vec::from_iter(found.keys().map(|it| quoted(it))).join(", ")))),
        None => Err(missing(model, wanted)),
    }
}

fn named<'m>(model: &'m Model, wanted: &str) -> BTreeMap<String, Shown<'m>> {
    let mut found = BTreeMap::new();
    let mut offer = |dc: &DcId, kind: &str, name: &str, shown: Shown<'m>| {
        let spellings = spellings(dc, kind, name);
        if spellings.iter().any(|it| it.eq_ignore_ascii_case(wanted)) {
            let [.., whole] = spellings;
            found.insert(whole, shown);
        }
    };
    for file in model.instances(&rack::SPEC) {
        if let Some(identity) = file.identity() {
            offer(&file.origin.dc, "rack", &file.origin.name, Shown::Rack(&file.origin.dc, identity));
        }
    }
    for host in &model.hosts {
        let dc = &host.origin.dc;
        offer(dc, EstateObject::Host(host).kind(), &host.origin.name, Shown::Host(host));
        if let (Some(identity), None) = (model.rack_identity(host), model.rack_of(host)) {
            offer(dc, "rack", identity.1, Shown::Rack(dc, identity));
        }
    }
    found
}

fn has_address(model: &Model, host: &Host, ip: std::net::IpAddr) -> bool {
    host.attachments.iter().any(|own| model.known_address(host, own).0 == Some(ip))
        || host.loose_addresses().any(|own| own.address.addr() == ip)
        || host.report.iter().flat_map(|report| report.addresses()).any(|(_, own)| own.addr() == ip)
}

fn has_mac(host: &Host, mac: Mac) -> bool {
    host.declared_macs().any(|own| *own == mac) || host.report.as_ref().is_some_and(|it| it.nic_with(mac).is_some())
}

/// By a serial, an asset tag, a DNS name, or its name in NetBox.
fn goes_by(host: &Host, wanted: &str) -> bool {
    let reported = host.report.as_ref().and_then(|report| report.serial.as_deref());
    let mut names = Vec::from_iter([host.serial(), reported, host.plain.text("asset_tag"), Some(host.netbox_name())]);
    names.extend(host.attachments.iter().map(|own| own.dns_name.get().map(|name| &**name)));
    !wanted.is_empty() && names.into_iter().flatten().any(|name| name.eq_ignore_ascii_case(wanted))
}

fn missing(model: &Model, wanted: &str) -> Invalid {
    if let Ok(Address { ip, .. }) = wanted.parse() {
        return match model.addresses.holdings().iter().find(|held| held.address.addr() == ip) {
            Some(held) => Invalid::new(format!("{ip} is no host's: it is {}", model.describe(held.holder))),
            None => Invalid::new(format!("no host is known to have {ip}"))
                .help("`infragen pull` records the addresses that NetBox has allocated"),
        };
    }
    let missing = Invalid::new(format!("no host or rack is known as {}", quoted(wanted)));
    let name = wanted.rsplit('/').next().unwrap_or(wanted);
    if model.subnets.iter().any(|subnet| *subnet.origin.name == *name) {
        return missing.help(format!("`infragen ips {name}` shows that subnet"));
    }
    let hosts = model.hosts.iter().map(|host| &*host.origin.name);
    match nearest(name, hosts.chain(model.instances(&rack::SPEC).iter().map(|rack| &*rack.origin.name))) {
        Some(meant) => missing.help(format!("did you mean `{meant}`?")),
        None => missing,
    }
}
