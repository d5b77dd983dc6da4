use std::collections::BTreeSet;

use ipnet::IpNet;

use super::{HostReport, NetworkId, Origin, Vrf};
use crate::{
    base::{
        source::{Span, Spanned},
        value::*,
    },
    load::{Field, PlainValues, documents::InterfaceName},
    netbox::HostKind,
};

/// A machine with interfaces and addresses. All that follows from those is the same for every kind of host.
#[derive(Debug)]
pub struct Host {
    pub kind: &'static HostKind,
    pub origin: Origin,
    pub renamed_from: Vec<Name>,
    pub site: Slug,
    pub role: Title,
    pub model: Spanned<Title>,
    pub plain: PlainValues,
    /// Its own tags, and those of its networks.
    pub tags: BTreeSet<Title>,
    pub profile: Option<Line<200>>,
    pub platform: Option<Title>,
    pub pxe: Spanned<bool>,
    pub bootstrap_mac: Field<Mac>,
    /// Sorted by network name.
    pub attachments: Vec<Attachment>,
    /// Whether every network that it names could be resolved.
    pub intact: bool,
    pub report: Option<Box<HostReport>>,
    /// Reported interfaces and those that only intent knows, sorted by name.
    pub interfaces: Vec<Interface>,
    /// Reported addresses that intent does not name and NetBox can hold, in numeric order.
    pub observed: Vec<Observed>,
}

impl Host {
    /// The MACs that its own file gives.
    pub fn declared_macs(&self) -> impl Iterator<Item = Spanned<Mac>> {
        let ports = self.attachments.iter().filter_map(|attachment| attachment.port.as_ref()?.mac);
        self.bootstrap_mac.spanned().into_iter().chain(ports)
    }
}

/// A device's place on one network.
#[derive(Debug)]
pub struct Attachment {
    pub network: NetworkId,
    pub address: Spanned<Assignment>,
    pub port: Option<Port>,
    pub rank: Rank,
    /// The interface that the address sits on.
    pub interface: InterfaceName,
    pub anycast: bool,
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

/// The primary network of a device that names none, as a position in `joined`: each one's name, and whether it is IPv4.
pub fn default_primary(joined: &[(&Name, bool)]) -> Option<usize> {
    if joined.len() == 1 {
        return Some(0);
    }
    joined.iter().position(|(name, _)| &***name == MANAGEMENT).or_else(|| only_of_family(joined, true))
}

pub fn only_of_family(joined: &[(&Name, bool)], ipv4: bool) -> Option<usize> {
    let mut of_family = (0..joined.len()).filter(|&index| joined[index].1 == ipv4);
    of_family.next().filter(|_| of_family.next().is_none())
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
    pub mac: Option<Spanned<Mac>>,
}

#[derive(Clone, Debug)]
pub struct Interface {
    pub name: InterfaceName,
    pub kind: InterfaceKind,
    pub mac: Option<Mac>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InterfaceKind {
    /// Stands in for a NIC that has not been reported.
    Placeholder,
    Wired,
    Wireless,
    Bond,
    Bridge,
    Virtual,
}

/// An address that only reality names.
#[derive(Debug)]
pub struct Observed {
    pub address: IpNet,
    pub span: Span,
    pub vrf: Vrf,
    pub interface: InterfaceName,
    pub anycast: bool,
}
