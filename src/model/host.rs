use std::{collections::BTreeSet, net::IpAddr, sync::Arc};

use ipnet::IpNet;

use super::*;
use crate::netbox::{HostKind, VM_HOST};

/// A machine with interfaces and addresses. All that follows from those is the same for every kind of host.
#[derive(Debug)]
pub struct Host {
    pub kind: &'static HostKind,
    pub origin: Origin,
    pub renamed_from: Vec<Name>,
    /// Its name in NetBox, if that is not its file's.
    pub name: Option<Spanned<Line<64>>>,
    /// Only a VM may be without a site, a role or a model.
    pub site: Option<Slug>,
    pub role: Option<Title>,
    /// As the catalogue spells it.
    pub model: Option<Spanned<Title>>,
    /// With those that follow from other files, such as the cluster of the VMs that run on a device.
    pub plain: PlainValues,
    pub serial: IfSet<Line<50>>,
    pub mount: Mount,
    pub runs_on: IfSet<HostId>,
    pub custom_fields: CustomValues,
    pub context: Option<serde_json::Value>,
    /// Its own tags, and those of its networks.
    pub tags: BTreeSet<Title>,
    pub profile: Option<Line<200>>,
    pub platform: Option<Title>,
    pub pxe: Spanned<bool>,
    /// Whether its file or a preset has that key.
    pub says_pxe: bool,
    pub bootstrap_mac: Field<Mac>,
    pub duid: Option<Spanned<Duid>>,
    /// Sorted by network name.
    pub attachments: Vec<Attachment>,
    /// Whether every network that it names could be resolved.
    pub intact: bool,
    pub report: Option<Box<HostReport>>,
    /// Its `interfaces`, sorted by name.
    pub declared: Vec<(Spanned<InterfaceName>, Arc<InterfaceSpec>)>,
    /// Whether the name of each of those could be read.
    pub all_declared: bool,
    /// Reported interfaces and those that only intent knows, sorted by name.
    pub interfaces: Vec<Interface>,
    /// Reported addresses that intent does not name and NetBox can hold, in numeric order.
    pub observed: Vec<LooseAddress>,
    /// Its interfaces' `addresses`.
    pub further: Vec<LooseAddress>,
    /// Sorted by kind, then name.
    pub connectors: Vec<Connector>,
    pub cables: Vec<Cable>,
    pub stacking: Option<Stacking>,
    /// Its `mirror_ports`, unless that is `false`.
    pub mirrors: Option<Spanned<Mirroring>>,
    /// Sorted by name.
    pub services: Vec<(Line<100>, Listener)>,
    /// The same, with each one's megabytes.
    pub disks: Vec<(Line<64>, u64)>,
    /// Those that `primary_address` names, which come before its primary networks'.
    pub primary_addresses: Vec<IpAddr>,
}

impl Host {
    /// The interfaces that it names under `networks`.
    pub fn ports(&self) -> impl Iterator<Item = &Port> {
        self.attachments.iter().filter_map(|attachment| attachment.port.as_ref())
    }

    /// One attachment for each network. A dual-stack network gives a host two.
    pub fn first_on_each_network(&self) -> impl Iterator<Item = &Attachment> {
        self.attachments.chunk_by(|a, b| a.network == b.network).map(|on_one| &on_one[0])
    }

    /// The MACs that its own file gives.
    pub fn declared_macs(&self) -> impl Iterator<Item = Spanned<Mac>> {
        let declared = self.declared.iter().filter_map(|(_, spec)| spec.mac.spanned());
        self.bootstrap_mac.spanned().into_iter().chain(self.ports().filter_map(|port| port.mac)).chain(declared)
    }

    pub fn is_vm(&self) -> bool {
        std::ptr::eq(self.kind, &VM_HOST)
    }

    pub fn netbox_name(&self) -> &str {
        self.name.as_ref().map_or(&self.origin.name, |name| name)
    }

    /// NetBox allows that of a device. It is then known by its place in a rack.
    pub fn is_nameless(&self) -> bool {
        self.netbox_name().is_empty()
    }

    /// Intent's, unless that is silent.
    pub fn serial(&self) -> Option<&str> {
        match &self.serial {
            IfSet::Silent => self.report.as_ref()?.serial.as_deref(),
            given => given.get().map(|serial| &**serial),
        }
    }

    pub fn spec(&self, name: &str) -> Option<&Arc<InterfaceSpec>> {
        let found = self.declared.binary_search_by(|(other, _)| (*other.value).cmp(name));
        found.ok().map(|at| &self.declared[at].1)
    }

    /// Where an interface stands in `interfaces`, or would.
    pub fn interface_at(&self, name: &str) -> Result<usize, usize> {
        self.interfaces.binary_search_by(|interface| (*interface.name).cmp(name))
    }

    pub fn interface(&self, name: &str) -> Option<&Interface> {
        self.interface_at(name).ok().map(|at| &self.interfaces[at])
    }

    /// Whether its file names the interface, under `interfaces` or under `networks`.
    pub fn names_interface(&self, name: &str) -> bool {
        self.spec(name).is_some() || self.ports().any(|port| *port.name == *name)
    }

    /// Its first address on a BMC's port.
    pub fn out_of_band(&self) -> Option<&Attachment> {
        self.attachments.iter().find(|own| self.interface(&own.interface).is_some_and(Interface::is_bmc))
    }

    /// Its addresses that are on none of its networks.
    pub fn loose_addresses(&self) -> impl Iterator<Item = &LooseAddress> {
        self.further.iter().chain(&self.observed)
    }
}

/// A device's place in a stack.
#[derive(Debug)]
pub struct Stacking {
    /// The name of the stack's file.
    pub stack: Name,
    pub position: Spanned<u64>,
    /// `None` if that file names no master.
    pub is_master: Option<bool>,
}

/// A preset's file. Its keys are in the hosts that extend it.
#[derive(Debug)]
pub struct Preset {
    pub origin: Origin,
    /// The dcs that have such hosts.
    pub dcs: BTreeSet<DcId>,
}

/// A device's address on one network. On a dual-stack one it may have two, the IPv4 one first.
#[derive(Debug)]
pub struct Attachment {
    pub network: NetworkId,
    pub subnet: SubnetId,
    pub is_on_subnet6: bool,
    /// Whether a host number gives the address, which then follows its subnet's prefix.
    pub is_numbered: bool,
    pub address: Spanned<Assignment>,
    pub port: Option<Port>,
    pub rank: Rank,
    /// The interface that the address sits on.
    pub interface: InterfaceName,
    pub anycast: bool,
    pub dns_name: IfSet<Domain>,
    pub custom_fields: CustomValues,
    /// For an allocation: the prefix that an accepted renumbering last moved it to. It is part of its label.
    pub renumbered_to: Option<IpNet>,
}

impl Attachment {
    /// Whether it is the device's primary address in its family.
    ///
    /// A gateway never is: NetBox will not detach a primary address, so it would be deleted with the device.
    pub fn is_primary_ip(&self) -> bool {
        self.rank != Rank::Other && !matches!(self.address.value, Assignment::Gateway(_))
    }
}

/// The network that is meant where a device has several and names none.
pub const MANAGEMENT: &str = "mgmt";

/// What the choice of a primary network goes by.
pub struct Joined<'m> {
    pub network: &'m Name,
    pub is_ipv4: bool,
    /// A BMC's address is primary only if the host has no other, or says so.
    pub is_candidate: bool,
    /// Whether it is the IPv6 one of two addresses on its network.
    pub is_second: bool,
}

impl Model {
    /// One for each of the host's attachments.
    pub fn joined(&self, host: &Host) -> Vec<Joined<'_>> {
        let is_bmcs =
            |own: &Attachment| own.port.as_ref().and_then(|it| host.spec(&it.name)).is_some_and(|it| it.is_bmc());
        let has_other = !host.attachments.iter().all(is_bmcs);
        let joined = |own: &Attachment| Joined {
            network: &self[own.network].origin.name,
            is_ipv4: self.subnet_of(own).prefix.is_ipv4(),
            is_candidate: !(has_other && is_bmcs(own)),
            is_second: own.is_on_subnet6
                && host.attachments.iter().any(|it| it.network == own.network && !it.is_on_subnet6),
        };
        host.attachments.iter().map(joined).collect()
    }
}

/// The primary network of a host that names none, as a position in `joined`.
pub fn default_primary(joined: &[Joined]) -> Option<usize> {
    only(joined, |_| true)
        .or_else(|| only(joined, |it| &**it.network == MANAGEMENT))
        .or_else(|| only_of_family(joined, true))
}

pub fn only_of_family(joined: &[Joined], ipv4: bool) -> Option<usize> {
    only(joined, |it| it.is_ipv4 == ipv4)
}

fn only(joined: &[Joined], is_wanted: impl Fn(&Joined) -> bool) -> Option<usize> {
    sole(
        (0..joined.len())
            .filter(|&index| joined[index].is_candidate && !joined[index].is_second && is_wanted(&joined[index])),
    )
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rank {
    /// On the device's primary network.
    Primary,
    /// The primary address of the family that the primary network is not of.
    OtherFamily,
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Assignment {
    Static(IpNet),
    /// The subnet's router. The subnet owns the address; the device only holds it.
    Gateway(IpNet),
    NextAvailable,
}

impl Assignment {
    /// The address, unless only NetBox knows it.
    pub fn fixed(self) -> Option<IpNet> {
        match self {
            Self::Static(address) | Self::Gateway(address) => Some(address),
            Self::NextAvailable => None,
        }
    }
}

/// An interface that intent names.
#[derive(Debug)]
pub struct Port {
    pub name: InterfaceName,
    pub span: Span,
    pub mac: Option<Spanned<Mac>>,
}

/// An address of a host's that none of its networks gives.
#[derive(Debug)]
pub struct LooseAddress {
    pub address: IpNet,
    pub span: Span,
    pub vrf: Vrf,
    pub interface: InterfaceName,
    pub anycast: bool,
}
