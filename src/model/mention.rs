//! Addresses that the estate sends hosts to: gateways and servers. Something has to answer at each.

use std::{collections::BTreeSet, net::IpAddr};

use super::*;

pub struct Mention<'m> {
    pub ip: IpAddr,
    /// Where it may lie: in the VRF of the hosts that are sent there, or else in the global table.
    pub vrfs: Vec<&'m Vrf>,
    /// The key or the DHCP option that names it.
    pub key: String,
    /// What that is a key of: a subnet, a network or a class.
    pub noun: &'static str,
    pub origin: &'m Origin,
}

impl Mention<'_> {
    /// Such as "dns of network mgmt".
    pub fn place(&self) -> String {
        format!("{} of {} {}", self.key, self.noun, self.origin.name)
    }
}

impl Model {
    /// All but the subnets' routers, which the address plan holds.
    pub fn mentions(&self) -> Vec<Mention<'_>> {
        let mut mentions = Vec::new();
        let mut add = |vrfs: &BTreeSet<_>, noun, origin, named: Vec<(String, IpAddr)>| {
            let vrfs: Vec<_> = vrfs.iter().rev().copied().collect();
            mentions.extend(named.into_iter().map(|(key, ip)| Mention { ip, vrfs: vrfs.clone(), key, noun, origin }));
        };
        for subnet in &self.subnets {
            let vrfs: BTreeSet<_> = [&subnet.vrf, &None].into_iter().collect();
            let options = subnet.dhcp.iter().flat_map(|dhcp| &dhcp.options).flat_map(in_option);
            let named = under("dns", subnet.dns.iter().map(|ip| **ip)).chain(under("next_server", subnet.next_server));
            let boot_server = subnet.dhcp.as_ref().and_then(|dhcp| boot_url::server(dhcp.boot_url.as_ref()?));
            add(&vrfs, "subnet", &subnet.origin, named.chain(under("boot_url", boot_server)).chain(options).collect());
            for network in subnet.networks.iter().map(|&id| &self[id]) {
                let gateway = under("gateway", network.gateway_in(subnet).map(|ip| *ip));
                add(&vrfs, "network", &network.origin, gateway.chain(under("dns", network.dns.clone())).collect());
            }
        }
        for of_one_dc in self.classes.chunk_by(|a, b| a.origin.dc == b.origin.dc) {
            let vrfs = self.vrfs_of(&of_one_dc[0].origin.dc);
            for class in of_one_dc {
                let named = under("next_server", class.next_server).chain(class.options.iter().flat_map(in_option));
                add(&vrfs, "class", &class.origin, named.collect());
            }
        }
        mentions
    }

    /// The VRF in which the hosts that are sent to an address find it: the first where a subnet or a holder has it.
    pub fn vrf_of<'m>(&self, mention: &Mention<'m>) -> Option<&'m Vrf> {
        let (plan, ip) = (&self.addresses, mention.ip);
        let has_it = |vrf: &&Vrf| plan.subnet_holding(vrf, ip).is_some() || !plan.held_in(vrf, ip.into()).is_empty();
        mention.vrfs.iter().copied().find(has_it)
    }
}

fn under(key: &str, ips: impl IntoIterator<Item: Into<IpAddr>>) -> impl Iterator<Item = (String, IpAddr)> {
    ips.into_iter().map(move |ip| (key.to_owned(), ip.into()))
}

fn in_option(option: &Spanned<DhcpOption>) -> impl Iterator<Item = (String, IpAddr)> {
    let name = option.name.as_ref().map_or_else(|| option.code.unwrap_or_default().to_string(), ToString::to_string);
    option.data.split(',').filter_map(move |part| Some((format!("option {name}"), part.trim().parse().ok()?)))
}
