//! Which of a host's interfaces each of its intended addresses sits on.

use ipnet::IpNet;

use super::{
    interfaces::{gather, require},
    *,
};

pub const PLACEHOLDER: &str = "bootstrap";

/// The device's interfaces, and for each attachment the name of its own.
pub fn place(model: &Model, host: &Host) -> (Vec<Interface>, Vec<InterfaceName>) {
    let (mut interfaces, report) = (gather(model, host), host.report.as_deref());
    let bootstrap_mac = host.bootstrap_mac.value();
    let boot_nic = bootstrap_mac.and_then(|mac| {
        let holders = interfaces.iter().filter(|interface| interface.mac == Some(mac));
        holders.min_by_key(|interface| !interface.kind.is_nic())
    });
    let boot_nic = boot_nic.map(|nic| nic.name.clone());
    let awaits_nic = bootstrap_mac.is_some() && boot_nic.is_none();
    let named = |attachment: &Attachment| attachment.port.as_ref().map(|port| port.name.clone());
    let reported = |attachment: &Attachment| Some(locate(model, attachment, report?)?.name.clone());

    let primary = host.attachments.iter().find(|attachment| attachment.rank == Rank::Primary);
    let placeholder = placeholder(&interfaces, bootstrap_mac);
    let unnamed = |attachment| if awaits_nic { None } else { reported(attachment) };
    let home = primary.and_then(|primary| named(primary).or_else(|| unnamed(primary))).or(boot_nic.clone());
    // A port that only intent knows may be a BMC's, which carries no other network.
    let is_own = |name: &InterfaceName| {
        primary.is_none_or(|primary| primary.port.is_none() || reported(primary).as_ref() == Some(name))
            || is_named_like_a_nic(&name.to_lowercase())
    };
    let is_bmc = |name: &InterfaceName| host.spec(name).is_some_and(|spec| spec.is_bmc());
    let shared = home.clone().filter(|name| is_own(name) && !is_bmc(name)).or(boot_nic);
    let mut carriers: Vec<Option<InterfaceName>> = Vec::with_capacity(host.attachments.len());
    for (at, attachment) in host.attachments.iter().enumerate() {
        let follows_ipv4 = at > 0 && host.attachments[at - 1].network == attachment.network;
        carriers.push(match attachment.rank {
            Rank::Primary => home.clone(),
            _ if follows_ipv4 => {
                named(attachment).or_else(|| reported(attachment)).or_else(|| carriers[at - 1].clone())
            }
            // An address is never left detached: NetBox refuses that for one that has ever been primary.
            _ => named(attachment).or_else(|| reported(attachment)).or_else(|| shared.clone()),
        });
    }
    if awaits_nic || carriers.contains(&None) {
        require(&mut interfaces, placeholder.clone());
    }
    (interfaces, carriers.into_iter().map(|name| name.unwrap_or_else(|| placeholder.name.clone())).collect())
}

/// It takes another name where an interface with a MAC of its own has the usual one.
fn placeholder(interfaces: &[Interface], mac: Option<Mac>) -> Interface {
    let is_taken = |name: &str| mac.is_some() && interfaces.iter().any(|it| *it.name == *name && it.mac.is_some());
    let mut name = PLACEHOLDER.to_owned();
    for number in 2.. {
        if !is_taken(&name) {
            break;
        }
        name = format!("{PLACEHOLDER}{number}");
    }
    Interface::new(InterfaceName::composed(&name), InterfaceKind::Placeholder, mac)
}

/// The interface on which reality shows an attachment's address.
fn locate<'r>(model: &Model, attachment: &Attachment, report: &'r HostReport) -> Option<&'r ReportedInterface> {
    let allocation = model.reported_allocations(attachment, report).into_iter().next();
    // A lease or a service address is no allocation, but still shows which interface is on the subnet.
    let is_shared = |interface: &ReportedInterface| {
        attachment.address.fixed().is_none() && model.settings.is_anycast(&interface.name)
    };
    let sightings = report.addresses().filter(|(on, ip)| stands_for(model, attachment, ip) && !is_shared(on));
    let mask = model.subnet_of(attachment).prefix.prefix_len();
    allocation.or_else(|| sightings.min_by_key(|(_, ip)| ip.prefix_len() != mask)).map(|(interface, _)| interface)
}

/// Whether a reported address is the attachment's own, and so must not become a second resource.
pub fn stands_for(model: &Model, attachment: &Attachment, reported: &IpNet) -> bool {
    match *attachment.address {
        Assignment::Static(address) | Assignment::Gateway(address) => address.addr() == reported.addr(),
        Assignment::NextAvailable => model.subnet_of(attachment).prefix.contains(&reported.addr()),
    }
}
