//! Which of a host's addresses is the one that NetBox allocated for `""`.

use std::net::IpAddr;

use ipnet::IpNet;

use super::*;

/// An address that a host has, by its own report or by NetBox's record. The caller has seen to its VRF.
#[derive(Clone, Copy, Debug)]
pub struct HeldAddress {
    pub address: IpNet,
    /// Its role in NetBox. What a host reports on an anycast interface has the role `anycast`.
    pub role: Option<AddressRole>,
    /// Whether NetBox has it as the host's primary address.
    pub is_primary: bool,
}

impl Model {
    /// Those of `candidates` that may be the attachment's allocation, the likeliest first.
    ///
    /// More than one means that it is not certain. A caller that imports or pins the address must not guess.
    pub fn allocations_among<T>(
        &self,
        attachment: &Attachment,
        candidates: impl IntoIterator<Item = (HeldAddress, T)>,
    ) -> Vec<T> {
        if *attachment.address != Assignment::NextAvailable {
            return Vec::new();
        }
        let subnet = self.subnet_of(attachment);
        let mut fitting: Vec<_> = candidates.into_iter().filter(|(it, _)| self.may_be_allocated(subnet, it)).collect();
        if attachment.is_primary_ip() && fitting.iter().any(|(it, _)| it.is_primary) {
            fitting.retain(|(it, _)| it.is_primary);
        }
        // An allocation keeps its mask and its place when the subnet is edited, so these are only signs.
        fitting.sort_by_key(|(HeldAddress { address, .. }, _)| {
            (
                self.addresses.is_reported_twice(&subnet.vrf, address.addr()),
                address.prefix_len() != subnet.prefix.prefix_len(),
                !subnet.window().contains(address.addr()),
            )
        });
        fitting.into_iter().map(|(_, payload)| payload).collect()
    }

    /// The same, among the addresses that a host reports.
    pub fn reported_allocations<'r>(
        &self,
        attachment: &Attachment,
        report: &'r HostReport,
    ) -> Vec<(&'r ReportedInterface, &'r Spanned<IpNet>)> {
        let prefix = self.subnet_of(attachment).prefix;
        let candidates = report.addresses().filter(|(_, ip)| prefix.contains(&ip.addr())).map(|(interface, ip)| {
            let role = self.settings.is_anycast(&interface.name).then_some(AddressRole::Anycast);
            (HeldAddress { address: **ip, role, is_primary: false }, (interface, ip))
        });
        let mut likely = self.allocations_among(attachment, candidates);
        if let Some(port) = &attachment.port {
            likely.sort_by_key(|(interface, _)| interface.name != port.name);
        }
        likely
    }

    /// An attachment's address, as far as it is known offline, and the word for how it is known.
    pub fn known_address(&self, host: &Host, own: &Attachment) -> (Option<IpAddr>, &'static str) {
        let reported = || Some(self.reported_allocations(own, host.report.as_deref()?).first()?.1.addr());
        match (*own.address, self.pulled.allocation(host, own)) {
            (Assignment::Static(address), _) => (Some(address.addr()), "static"),
            (Assignment::Gateway(address), _) => (Some(address.addr()), "gateway"),
            (Assignment::NextAvailable, Some(pulled)) => (Some(pulled), "allocated"),
            (Assignment::NextAvailable, None) => reported().map_or((None, "allocated"), |ip| (Some(ip), "reported")),
        }
    }

    fn may_be_allocated(&self, subnet: &Subnet, candidate: &HeldAddress) -> bool {
        let (ip, vrf) = (candidate.address.addr(), &subnet.vrf);
        let is_gateway =
            |ip: IpAddr| subnet.networks.iter().any(|&id| self[id].gateway_in(subnet).is_some_and(|it| *it == ip));
        // keepalived and its like give a service address a mask of its own.
        let stands_alone = candidate.address == IpNet::from(ip) && candidate.address != **subnet.prefix;
        subnet.prefix.contains(&ip)
            && candidate.role.is_none_or(|role| matches!(role, AddressRole::Secondary | AddressRole::Loopback))
            && (candidate.is_primary || !stands_alone)
            && self.addresses.held_in(vrf, ip.into()).is_empty()
            && self.addresses.pool_holding(vrf, ip).is_none()
            && !is_gateway(ip)
    }
}
