//! A host's place on each of its networks.

use std::collections::BTreeMap;

use super::{names::References, *};
use crate::load::DnsName;

/// How the static addresses on one subnet fared.
#[derive(Default)]
struct Statics {
    sound: usize,
    mistakes: Vec<Diagnostic>,
}

pub struct Joiner<'c> {
    networks: References<'c, NetworkFile>,
    statics: BTreeMap<SubnetId, Statics>,
    found: Vec<Diagnostic>,
}

impl<'c> Joiner<'c> {
    pub fn new(config: &'c Config) -> Self {
        Self { networks: References::new(config, &config.networks), statics: BTreeMap::new(), found: Vec::new() }
    }

    /// Gives `host`, which is to be the model's next, its attachments.
    pub fn join(&mut self, model: &mut Model, host: &mut Host, file: &HostFile, found: &mut Vec<Diagnostic>) {
        let all_named = !file.networks.is_broken() && file.networks.get().is_none_or(|map| map.complete);
        host.intact = all_named;
        host.attachments.reserve_exact(file.networks.entries().len());
        for (name, entry) in file.networks.entries() {
            // A dc may well lack the network that it leaves out of a preset.
            if let Some(NetworkEntry::LeftOut { is_in_a_preset: true }) = entry.get() {
                continue;
            }
            let network = position(&model.networks, &host.origin.dc, name).map(NetworkId);
            if network.is_none() {
                self.networks.unresolved(&host.origin.dc, name);
            }
            host.intact &= match entry.get() {
                Some(NetworkEntry::Joined(block)) => self.attach(model, host, name, network, block).is_some(),
                Some(NetworkEntry::LeftOut { .. }) => network.is_some(),
                None => false,
            };
        }
        if all_named {
            self.rank(model, file, host);
        }
        found.append(&mut self.found);
    }

    pub fn report(self, found: &mut Vec<Diagnostic>) {
        self.networks.report(&unknown_network::RULE, "network", |file| file.renamed_from.values(), found);
        for Statics { sound, mut mistakes } in self.statics.into_values() {
            mistakes.dedup_by_key(|mistake| mistake.span);
            // When no address fits, the subnet is the likelier mistake.
            if sound == 0 { fold(mistakes, found) } else { found.extend(mistakes) }
        }
    }

    /// Gives the host its one or two addresses on a network. `None` after a mistake.
    fn attach(
        &mut self,
        model: &mut Model,
        host: &mut Host,
        name: &Spanned<Name>,
        network: Option<NetworkId>,
        block: &PortBlock,
    ) -> Option<()> {
        if let (Some(mac), Field::Absent) = (block.mac.given(), &block.interface) {
            self.found.push(missing_key::needed_by(mac.span, "interface", "mac"));
        }
        self.found.extend(block.address.is_absent().then(|| missing_key::found(name.span, "address")));
        let network = network?;
        let requests = requests(&model[network], block).map_err(|mistake| self.found.extend(mistake)).ok()?;
        let dns_name = if block.dns_name.is_absent() {
            self.name_in_zone(&host.origin, &model[network]).map(|in_zone| name.span.holding(in_zone)).into()
        } else {
            IfSet::from(&block.dns_name).map(|name: &DnsName| name.0.clone())
        };
        // The two addresses share one interface, whose MAC is given once.
        let mut mac = block.mac.spanned();
        for (subnet, request) in requests.into_iter().flatten() {
            let address = request.span.holding(self.assignment(model, host, subnet, &request)?);
            if let Some(blank) = block.dns_name.given().filter(|it| it.0.is_none() && address.fixed().is_none()) {
                self.found.push(cannot_clear::found(blank.span, "dns_name"));
            }
            host.attachments.push(Attachment {
                network,
                subnet,
                is_on_subnet6: subnet != model[network].subnet,
                is_numbered: matches!(*request, AddressRequest::Static(HostNumber::Number(_))),
                address,
                port: block.interface.spanned().map(|it| Port { name: it.value, span: it.span, mac: mac.take() }),
                rank: Rank::Other,
                interface: Default::default(),
                anycast: false,
                renumbered_to: None,
                custom_fields: (&block.custom_fields).into(),
                dns_name: dns_name.clone(),
            });
        }
        if model.settings.annotate {
            host.tags.insert(model[network].tag.clone());
            model[network].sites.extend(host.site.clone());
        }
        Some(())
    }

    fn name_in_zone(&mut self, origin: &Origin, network: &Network) -> Option<Domain> {
        let zone = network.zone.as_ref()?;
        let refuse = |why: Invalid| {
            let mistake = invalid_domain::RULE.invalid(origin.span, why.help("give its address a `dns_name`"));
            self.found.push(mistake.also(zone.span, "the host's name joins this zone"));
        };
        zone.name_of(&origin.name).map_err(refuse).ok()
    }

    fn assignment(
        &mut self,
        model: &mut Model,
        host: &Host,
        id: SubnetId,
        request: &Spanned<AddressRequest>,
    ) -> Option<Assignment> {
        let holder = (HostId(model.hosts.len()), host.attachments.len());
        let subnet = &mut model[id];
        let is_home = subnet.origin.dc == host.origin.dc;
        let AddressRequest::Static(written) = **request else {
            subnet.allocations.extend(is_home.then_some(request.span));
            return Some(Assignment::NextAvailable);
        };
        let statics = self.statics.entry(id).or_default();
        let address = ip_outside_subnet::numbered(request.span.holding(written), subnet);
        let address = address.map_err(|mistake| statics.mistakes.push(mistake)).ok()?;
        statics.sound += 1;
        if is_home && subnet.gateway_host.is_none() && subnet.router.is_some_and(|router| *router == address.addr()) {
            subnet.gateway_host = Some(holder);
            return Some(Assignment::Gateway(address));
        }
        Some(Assignment::Static(address))
    }

    /// Marks the primary address of each family.
    fn rank(&mut self, model: &Model, file: &HostFile, host: &mut Host) {
        match no_primary_network::choose(file, &model.joined(host), host.intact) {
            Ok((primary, other_family)) => {
                for (chosen, rank) in [(other_family, Rank::OtherFamily), (primary, Rank::Primary)] {
                    let Some(index) = chosen else { continue };
                    host.attachments[index].rank = rank;
                }
            }
            Err(mistake) => self.found.push(mistake),
        }
    }
}

type Request = (SubnetId, Spanned<AddressRequest>);

/// What a host asks of a network's `subnet`, and of its `subnet6`. An error with no finding is reported already.
fn requests(network: &Network, block: &PortBlock) -> Result<[Option<Request>; 2], Option<Diagnostic>> {
    let (Some(request), false) = (block.address.spanned(), block.address6.is_broken()) else { return Err(None) };
    let address6 = block.address6.given().and_then(|it| Some(it.span.holding(AddressRequest::Static(it.0?))));
    let Some(subnet6) = network.subnet6 else {
        return match address6 {
            Some(address6) => Err(Some(wrong_family::without_subnet6(address6.span, &network.origin))),
            None => Ok([Some((network.subnet, request)), None]),
        };
    };
    let second = match (*request, address6) {
        (AddressRequest::Static(HostNumber::Address(written)), _) if written.ip.is_ipv6() => {
            return match address6 {
                Some(address6) => Err(Some(wrong_family::twice_ipv6(request.span, address6.span))),
                None => Ok([None, Some((subnet6, request))]),
            };
        }
        (AddressRequest::Static(HostNumber::Number(_)), _) if block.address6.is_absent() => Some(request),
        _ => address6,
    };
    Ok([Some((network.subnet, request)), second.map(|second| (subnet6, second))])
}
