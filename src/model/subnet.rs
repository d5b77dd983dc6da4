//! Subnets, and what is declared around them.

use std::{
    collections::BTreeSet,
    net::{IpAddr, Ipv4Addr},
};

use ipnet::IpNet;

use super::{HostId, NetworkId, Origin, SubnetId, Vrf};
use crate::{
    base::{
        source::{Span, Spanned},
        value::*,
    },
    load::{
        PlainValues,
        documents::{BootFile, Description},
    },
};

#[derive(Debug)]
pub struct Subnet {
    pub origin: Origin,
    pub renamed_from: Vec<Name>,
    pub prefix: Spanned<Prefix>,
    pub plain: PlainValues,
    pub site: Option<Slug>,
    pub status: Spanned<PrefixStatus>,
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

    /// The addresses that NetBox draws allocations from.
    pub fn window(&self) -> IpRange {
        self.allocate.map_or(self.prefix.hosts(), |range| range.value)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Vlan {
    pub id: u64,
    pub name: Option<Line<64>>,
}

#[derive(Debug)]
pub struct Dhcp {
    pub span: Span,
    /// In the order they were written.
    pub pools: Vec<Spanned<IpRange>>,
    pub lease_time: Option<u64>,
    pub boot_file: Option<BootFile>,
    pub options: Vec<Spanned<DhcpOption>>,
    pub subnet_id: Option<Spanned<u64>>,
    pub client_classes: Vec<Name>,
}

#[derive(Debug)]
pub struct Class {
    pub origin: Origin,
    pub test: Option<Spanned<Line<4096>>>,
    pub architectures: Vec<u16>,
    pub boot_file: Option<BootFile>,
    pub next_server: Option<Ipv4Addr>,
    pub server_hostname: Option<Line<63>>,
    pub options: Vec<Spanned<DhcpOption>>,
}

impl Class {
    /// The one Kea expression for `test` and `arch_hex`. A client must fit both.
    ///
    /// The provider's own `arch_hex` is never sent: how its server reads one, alone or beside a test, is not public.
    pub fn condition(&self) -> String {
        let each: Vec<_> = self.architectures.iter().map(|it| format!("option[93].hex == {it:#06x}")).collect();
        match (&self.test, each.join(" or ")) {
            (None, any) => any,
            (Some(test), any) if any.is_empty() => test.value.to_string(),
            (Some(test), any) => format!("({}) and ({any})", test.value),
        }
    }
}

#[derive(Debug)]
pub struct Network {
    pub origin: Origin,
    pub renamed_from: Vec<Name>,
    pub subnet: SubnetId,
    /// As written, else the subnet's router.
    pub gateway: Option<Spanned<IpAddr>>,
    pub dns: Vec<IpAddr>,
    pub search: Vec<Domain>,
    /// The tag that marks its prefix and its devices.
    pub tag: Title,
    /// The sites of its devices.
    pub sites: BTreeSet<Slug>,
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
}
