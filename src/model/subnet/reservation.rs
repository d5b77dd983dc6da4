//! The addresses that Kea keeps for the estate's hosts.

use std::{collections::BTreeMap, fmt, net::IpAddr};

use rustc_hash::FxHashMap;

use crate::model::*;

/// One of a host's addresses in a subnet that has `reservations`.
pub struct Reservation<'m> {
    pub host: &'m Host,
    /// `None` for one of an interface's `addresses`.
    pub attachment: Option<&'m Attachment>,
    pub interface: &'m Interface,
    /// Where the address is written.
    pub span: Span,
    pub reserved: Result<(ClientId<'m>, IpAddr), Unreserved<'m>>,
}

/// What Kea knows a client by. It reserves an address once, so for one of these and never for both.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum ClientId<'m> {
    Mac(Mac),
    Duid(&'m Duid),
}

impl fmt::Display for ClientId<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Mac(mac) => mac.fmt(f),
            Self::Duid(duid) => write!(f, "DUID {duid}"),
        }
    }
}

pub enum Unreserved<'m> {
    NoMac,
    /// Only NetBox knows the address.
    NotPulled,
    /// An allocation that stayed behind when its subnet was renumbered.
    Outside(IpAddr),
    /// Kea takes a client and an address once in a subnet, and this host's address, written here, has either.
    Taken(&'m Host, Span),
}

impl Reservation<'_> {
    /// What the client is told to call itself. A BMC is a machine of its own, so it never gets its host's name.
    pub fn hostname(&self) -> Option<&str> {
        let own = &*self.host.origin.name;
        if !self.interface.is_like_a_bmc() {
            return Some(own);
        }
        let dns_name = self.attachment?.dns_name.get().filter(|name| !name.is_wildcard())?;
        let (label, hosts) = (dns_name.split('.').next()?, own.split('.').next()?);
        if label.eq_ignore_ascii_case(hosts) { None } else { Some(label) }
    }
}

impl Model {
    /// By subnet, in the order of the hosts. An anycast address is no one host's, so it has none.
    pub fn reservations(&self) -> BTreeMap<SubnetId, Vec<Reservation<'_>>> {
        let reserves = |index: &usize| {
            let subnet = &self.subnets[*index];
            self.settings.dc(&subnet.origin.dc).kea == KeaMode::File
                && subnet.dhcp.as_ref().is_some_and(|dhcp| dhcp.reservations.is_some())
        };
        let mut all: BTreeMap<_, _> =
            (0..self.subnets.len()).filter(reserves).map(|it| (SubnetId(it), Vec::new())).collect();
        for host in if all.is_empty() { &[] } else { &self.hosts[..] } {
            for attachment in host.attachments.iter().filter(|attachment| !attachment.anycast) {
                if let Some(list) = all.get_mut(&attachment.subnet)
                    && let Some(interface) = host.interface(&attachment.interface)
                {
                    let (span, reserved) = (attachment.address.span, self.wanted(host, attachment, interface));
                    list.push(Reservation { host, attachment: Some(attachment), interface, span, reserved });
                }
            }
            for further in host.further.iter().filter(|further| !further.anycast) {
                let ip = further.address.addr();
                // A service's address has a mask of its own, and is not one that an interface asks for.
                if let Some(subnet) = self.addresses.subnet_holding(&further.vrf, ip)
                    && self[subnet].prefix.host(ip) == further.address
                    && let Some(list) = all.get_mut(&subnet)
                    && let Some(interface) = host.interface(&further.interface)
                {
                    let reserved = client_id(host, interface, &self[subnet]).map(|client| (client, ip));
                    list.push(Reservation { host, attachment: None, interface, span: further.span, reserved });
                }
            }
        }
        for list in all.values_mut() {
            settle(list);
        }
        all
    }

    fn wanted<'m>(
        &self,
        host: &'m Host,
        own: &Attachment,
        on: &Interface,
    ) -> Result<(ClientId<'m>, IpAddr), Unreserved<'m>> {
        let client = client_id(host, on, self.subnet_of(own))?;
        let fixed = own.address.fixed().map(|address| address.addr());
        let ip = fixed.or_else(|| self.pulled.allocation(host, own)).ok_or(Unreserved::NotPulled)?;
        if self.subnet_of(own).prefix.contains(&ip) { Ok((client, ip)) } else { Err(Unreserved::Outside(ip)) }
    }
}

/// A DHCPv6 client always sends its DUID, and Kea can only infer its MAC. A BMC has a DUID of its own.
fn client_id<'m>(host: &'m Host, interface: &Interface, subnet: &Subnet) -> Result<ClientId<'m>, Unreserved<'m>> {
    if let Some(duid) = &host.duid
        && !subnet.prefix.is_ipv4()
        && !interface.is_like_a_bmc()
    {
        return Ok(ClientId::Duid(duid));
    }
    client_mac(host, interface).map(ClientId::Mac).ok_or(Unreserved::NoMac)
}

/// The MAC that an interface asks for its address with.
fn client_mac(host: &Host, interface: &Interface) -> Option<Mac> {
    // A VLAN's interface has its parent's. The bound is for a circle of parents, which is an error.
    let stack: Vec<_> = std::iter::successors(Some(interface), |above| parent(host, above)).take(8).collect();
    if let Some(own) = stack.iter().find_map(|interface| interface.mac) {
        return Some(own);
    }
    let lowest = stack.last()?;
    let boots_with = host.bootstrap_mac.value();
    let members: Vec<_> = host.interfaces.iter().filter(|it| bond_of(it) == Some(&lowest.name)).collect();
    if members.iter().any(|member| member.mac.is_some() && member.mac == boots_with) {
        return boots_with;
    }
    if let Some(first) = first_mac(&members) {
        return Some(first);
    }
    // No file says which NIC is behind a bridge, or behind an address that names no interface.
    if matches!(lowest.kind, InterfaceKind::Bridge | InterfaceKind::Placeholder) {
        return boots_with.or_else(|| mac_of_only_link(host));
    }
    // Until the NIC that boots is reported, it may be any of the host's own.
    let is_own = lowest.kind == InterfaceKind::Bond || is_named_like_a_nic(&lowest.name);
    let placeholder = host.interfaces.iter().find(|it| it.kind == InterfaceKind::Placeholder)?;
    if is_own && !interface.is_like_a_bmc() { placeholder.mac } else { None }
}

fn bond_of(interface: &Interface) -> Option<&InterfaceName> {
    Some(interface.spec.as_ref()?.lag.set()?.value)
}

/// A bond takes the MAC of its first member, which is also the port that firmware tries first.
fn first_mac(members: &[&Interface]) -> Option<Mac> {
    members.iter().filter(|member| member.mac.is_some()).min_by_key(|member| (member.name.len(), &member.name))?.mac
}

/// The MAC of the one NIC or bond that the host has beside its BMC, unless that has an address of its own.
fn mac_of_only_link(host: &Host) -> Option<Mac> {
    let nics: Vec<_> = host.interfaces.iter().filter(|it| it.kind.is_nic() && !it.is_like_a_bmc()).collect();
    let link = bond_of(nics.first()?).unwrap_or(&nics[0].name);
    let is_only = nics.iter().all(|nic| bond_of(nic).unwrap_or(&nic.name) == link);
    if is_only && host.attachments.iter().all(|own| own.interface != *link) { first_mac(&nics) } else { None }
}

/// Its `parent`, else what its name says: `bond0` for `bond0.15`.
fn parent<'h>(host: &'h Host, interface: &Interface) -> Option<&'h Interface> {
    match interface.spec.as_ref().and_then(|spec| spec.parent.set()) {
        Some(name) => host.interface(&name),
        None => host.interface(interface.name.rsplit_once('.')?.0),
    }
}

/// Leaves each client and address to one. A network's address comes before a further one, an interface's own MAC before a
/// borrowed one, a MAC that people wrote before a reported one, and then a primary address.
fn settle(list: &mut [Reservation]) {
    let mut in_turn: Vec<_> = list.iter_mut().collect();
    in_turn.sort_by_cached_key(|it| {
        let lacks_mac = it.interface.mac.is_none() && it.interface.kind != InterfaceKind::Virtual;
        let (is_borrowed, is_declared) = match it.reserved {
            Ok((ClientId::Mac(mac), _)) => (lacks_mac, it.host.declared_macs().any(|declared| *declared == mac)),
            Ok((ClientId::Duid(_), _)) => (false, true),
            Err(_) => (lacks_mac, false),
        };
        let is_primary = it.attachment.is_some_and(|own| own.rank == Rank::Primary);
        // Of an interface's `addresses`, the one that is written first.
        let further = it.attachment.is_none().then_some(it.span);
        (further, is_borrowed, !is_declared, !is_primary)
    });
    let (mut clients, mut ips) = (FxHashMap::default(), FxHashMap::default());
    for it in in_turn {
        let Ok((client, ip)) = it.reserved else { continue };
        if let Some(&(host, span)) = clients.get(&client).or(ips.get(&ip)) {
            it.reserved = Err(Unreserved::Taken(host, span));
        } else {
            clients.insert(client, (it.host, it.span));
            ips.insert(ip, (it.host, it.span));
        }
    }
}
