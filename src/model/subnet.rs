//! Subnets, and what is declared around them.

mod class;
mod reservation;

use std::{
    collections::BTreeSet,
    net::{IpAddr, Ipv4Addr},
};

use ipnet::IpNet;

pub use self::{
    class::Class,
    reservation::{ClientId, Reservation, Unreserved},
};
use super::*;

#[derive(Debug)]
pub struct Subnet {
    pub origin: Origin,
    pub renamed_from: Vec<Name>,
    pub prefix: Spanned<Prefix>,
    pub plain: PlainValues,
    pub site: Option<Slug>,
    pub status: Spanned<PrefixStatus>,
    pub custom_fields: CustomValues,
    pub vrf: Vrf,
    pub vlan: Option<Spanned<Vlan>>,
    /// Its own tags, and those of the networks on it.
    pub tags: BTreeSet<Title>,
    pub router: Option<Spanned<IpAddr>>,
    pub router_role: Option<AddressRole>,
    pub dhcp: Option<Dhcp>,
    pub allocate: Option<Spanned<IpRange>>,
    pub dns: Vec<Spanned<IpAddr>>,
    pub next_server: Option<Ipv4Addr>,
    pub domain: Option<Domain>,
    /// The networks on it, those of other dcs too.
    pub networks: Vec<NetworkId>,
    /// Where devices ask it for the next available address.
    pub allocations: Vec<Span>,
    /// The device whose address is the router's, and the position of that attachment.
    pub gateway_host: Option<(HostId, usize)>,
    /// Whether its router and ranges could all be read. Rules that add them up stay quiet otherwise.
    pub intact: bool,
}

impl Subnet {
    pub fn pools(&self) -> &[Spanned<IpRange>] {
        self.dhcp.as_ref().map_or(&[], |dhcp| &dhcp.pools)
    }

    /// Whether its scope can tell a client what to boot. In DHCPv4 a class may do that.
    pub fn serves_pxe(&self) -> bool {
        self.dhcp.as_ref().is_some_and(|dhcp| self.prefix.is_ipv4() || dhcp.boot_url.is_some())
    }

    /// The DHCPv4 options that its own keys set: each one's code, key and data.
    pub fn keyed_options(&self) -> impl Iterator<Item = (u64, &'static str, String)> {
        let servers: Vec<_> = self.dns.iter().map(|server| server.value.to_string()).collect();
        let keys = [
            (3, "router", self.router.map(|router| router.value.to_string())),
            (6, "dns", (!servers.is_empty()).then(|| servers.join(","))),
            (15, "domain", self.domain.as_ref().map(Domain::to_string)),
        ];
        keys.into_iter().filter_map(|(code, key, data)| Some((code, key, data?)))
    }

    /// Whether hosts live on it, as against its only grouping other subnets or being set aside.
    pub fn is_in_use(&self) -> bool {
        *self.status != PrefixStatus::Container
            && (self.router.is_some() || self.dhcp.is_some() || !self.networks.is_empty())
    }

    /// The addresses that NetBox draws allocations from.
    pub fn window(&self) -> IpRange {
        self.allocate.map_or(self.prefix.hosts(), |range| range.value)
    }
}

#[derive(Debug)]
pub struct Dhcp {
    pub span: Span,
    /// In the order they were written.
    pub pools: Vec<Spanned<IpRange>>,
    pub lease_time: Option<u64>,
    pub boot_file: Option<BootFile>,
    pub boot_file_span: Span,
    pub boot_url: Option<Spanned<Line<1024>>>,
    /// The server's, by which Kea picks an IPv6 scope for a client that no relay speaks for.
    pub interface: Option<Spanned<InterfaceName>>,
    pub options: Vec<Spanned<DhcpOption>>,
    pub subnet_id: Option<Spanned<u64>>,
    pub client_classes: Vec<Name>,
    pub client_classes_span: Span,
    /// Where reservations are asked for.
    pub reservations: Option<Span>,
    /// Those of its pools.
    pub custom_fields: CustomValues,
}

/// The default ID of an IPv6 scope is a remainder by this prime, so the /64s of one /34 never share one. Leases are tied
/// to the ID, so this never changes.
const IPV6_SCOPE_IDS: u128 = 2_000_000_011;

impl Model {
    /// The ID of the subnet's scope, unless Kea's API picks it.
    ///
    /// Leases are tied to it, so the default depends on the prefix alone. It fits a signed number.
    pub fn scope_id(&self, subnet: &Subnet) -> Option<Spanned<u64>> {
        let written = self.scope_of(subnet)?.subnet_id;
        if written.is_some() || self.settings.dc(&subnet.origin.dc).kea != KeaMode::File {
            return written;
        }
        let id = match subnet.prefix.network() {
            IpAddr::V4(ip) => u64::from(ip.to_bits() / 2).max(1),
            IpAddr::V6(ip) => (ip.to_bits() % IPV6_SCOPE_IDS) as u64 + 1,
        };
        Some(subnet.prefix.span.holding(id))
    }

    /// What DHCPv6 offers as the search list: the subnet's `domain`, then the `search` of each network on it.
    pub fn search_list<'m>(&'m self, subnet: &'m Subnet) -> Vec<&'m Domain> {
        let mut list = Vec::from_iter(&subnet.domain);
        for domain in subnet.networks.iter().flat_map(|&network| &self[network].search) {
            if !list.contains(&domain) {
                list.push(domain);
            }
        }
        list
    }
}

#[derive(Debug)]
pub struct Network {
    pub origin: Origin,
    pub renamed_from: Vec<Name>,
    pub subnet: SubnetId,
    /// With it, `subnet` is IPv4.
    pub subnet6: Option<SubnetId>,
    /// As written, else the subnet's router.
    pub gateway: Option<Spanned<IpAddr>>,
    /// The same for `subnet6`.
    pub gateway6: Option<Spanned<IpAddr>>,
    pub dns: Vec<IpAddr>,
    pub search: Vec<Domain>,
    pub zone: Option<Spanned<Domain>>,
    /// The tag that marks its prefix and its devices.
    pub tag: Title,
    /// The sites that its config context is for: those of its devices, and none with `annotate: false`.
    pub sites: BTreeSet<Slug>,
}

impl Network {
    pub fn subnets(&self) -> impl Iterator<Item = SubnetId> + use<> {
        [self.subnet].into_iter().chain(self.subnet6)
    }

    /// Each of its subnets that it has a gateway in, with that gateway.
    pub fn gateways(&self) -> impl Iterator<Item = (SubnetId, Spanned<IpAddr>)> + use<> {
        self.subnets().zip([self.gateway, self.gateway6]).filter_map(|(subnet, gateway)| Some((subnet, gateway?)))
    }

    /// Its gateway of the family that `subnet` has, which is one of its own.
    pub fn gateway_in(&self, subnet: &Subnet) -> Option<Spanned<IpAddr>> {
        if self.subnet6.is_some() && !subnet.prefix.is_ipv4() { self.gateway6 } else { self.gateway }
    }
}

#[derive(Debug)]
pub struct ManagedIp {
    pub origin: Origin,
    pub address: Spanned<IpNet>,
    pub vrf: Vrf,
    /// Whether the entry has to name its VRF, since it would be in another or in none without.
    pub needs_vrf: bool,
    pub description: Option<Description>,
    pub dns_name: Option<Domain>,
    pub status: AddressStatus,
    pub role: Option<AddressRole>,
    pub custom_fields: CustomValues,
}

impl ManagedIp {
    /// Whether it is this entry of its file, whose values are all text.
    pub fn is_written_as(&self, entry: &serde_json::Value) -> bool {
        let written = entry["address"].as_str().and_then(|text| text.parse::<Address>().ok());
        let has_its_vrf = entry["vrf"].as_str().map_or(!self.needs_vrf, |vrf| self.vrf.as_deref() == Some(vrf));
        written.is_some_and(|written| written.ip == self.address.addr()) && has_its_vrf
    }
}
