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
        let entries = file.networks.entries();
        host.attachments.reserve_exact(entries.len());
        for (name, entry) in entries {
            let Some(attachment) = self.attachment(model, host, name, entry) else { continue };
            if model.settings.annotate {
                let network = &mut model[attachment.network];
                host.tags.insert(network.tag.clone());
                network.sites.extend(host.site.clone());
            }
            host.attachments.push(attachment);
        }
        let all_named = !file.networks.is_broken() && file.networks.get().is_none_or(|map| map.complete);
        host.intact = all_named && host.attachments.len() == entries.len();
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

    fn attachment(
        &mut self,
        model: &mut Model,
        host: &Host,
        name: &Spanned<Name>,
        entry: &Field<NetworkEntry>,
    ) -> Option<Attachment> {
        let origin = &host.origin;
        let network = position(&model.networks, &origin.dc, name).map(NetworkId);
        if network.is_none() {
            self.networks.unresolved(&origin.dc, name);
        }
        let NetworkEntry(block) = entry.get()?;
        if let (Some(mac), Field::Absent) = (block.mac.given(), &block.interface) {
            self.found.push(missing_key::needed_by(mac.span, "interface", "mac"));
        }
        self.found.extend(block.address.is_absent().then(|| missing_key::found(name.span, "address")));
        let (network, request) = (network?, block.address.given()?);
        let address = request.span.holding(self.assignment(model, host, model[network].subnet, request)?);
        if let Some(blank) = block.dns_name.given().filter(|it| it.0.is_none() && address.fixed().is_none()) {
            self.found.push(cannot_clear::found(blank.span, "dns_name"));
        }
        let port = |name: Spanned<_>| Port { name: name.value, span: name.span, mac: block.mac.spanned() };
        Some(Attachment {
            network,
            address,
            port: block.interface.spanned().map(port),
            rank: Rank::Other,
            interface: Default::default(),
            anycast: false,
            renumbered_to: None,
            custom_fields: (&block.custom_fields).into(),
            dns_name: if block.dns_name.is_absent() {
                self.name_in_zone(origin, &model[network]).map(|in_zone| name.span.holding(in_zone)).into()
            } else {
                IfSet::from(&block.dns_name).map(|name: &DnsName| name.0.clone())
            },
        })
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
        let address = ip_outside_subnet::host(request.span.holding(written), subnet);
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
