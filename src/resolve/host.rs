use std::collections::BTreeMap;

use super::names::{References, position};
use crate::{
    base::{
        diagnostic::{Diagnostic, fold},
        source::Spanned,
        value::{Name, Slug},
    },
    load::{
        Config, Field,
        documents::*,
        rules::{invalid_name, missing_key},
    },
    model::{Assignment, Attachment, Host, HostId, Model, NetworkId, Origin, Port, Rank, SubnetId},
    netbox::DEVICE_HOST,
    resolve::rules::{ip_outside_subnet, multicast_mac, no_primary_network, unknown_network},
};

pub fn resolve(config: &Config, model: &mut Model, found: &mut Vec<Diagnostic>) {
    let mut resolver =
        Resolver { networks: References::new(config, &config.networks), statics: BTreeMap::new(), model, found };
    resolver.model.hosts.reserve(config.devices.len());
    for document in &config.devices {
        if let Some(file) = &document.body {
            let host = resolver.host(&document.origin, file);
            multicast_mac::check(&host, resolver.found);
            resolver.model.hosts.push(host);
        }
    }
    let Resolver { networks, statics, found, .. } = resolver;
    networks.report(&unknown_network::RULE, "network", |file| file.renamed_from.values(), found);
    for Statics { sound, mistakes } in statics.into_values() {
        // When no address fits, the subnet is the likelier mistake.
        if sound == 0 { fold(mistakes, found) } else { found.extend(mistakes) }
    }
}

/// How the static addresses on one subnet fared.
#[derive(Default)]
struct Statics {
    sound: usize,
    mistakes: Vec<Diagnostic>,
}

struct Resolver<'r> {
    model: &'r mut Model,
    networks: References<'r, NetworkFile>,
    statics: BTreeMap<SubnetId, Statics>,
    found: &'r mut Vec<Diagnostic>,
}

impl Resolver<'_> {
    fn host(&mut self, origin: &Origin, file: &DeviceFile) -> Host {
        let site = self.site(origin, &file.site);
        let entries = file.networks.entries();
        let mut tags: std::collections::BTreeSet<_> = file.tags.values().into_iter().collect();
        let mut attachments = Vec::with_capacity(entries.len());
        for (name, entry) in entries {
            let Some(attachment) = self.attachment(origin, name, entry, attachments.len()) else { continue };
            let network = &mut self.model[attachment.network];
            tags.insert(network.tag.clone());
            network.sites.insert(site.clone());
            attachments.push(attachment);
        }
        let all_named = !file.networks.is_broken() && file.networks.get().is_none_or(|map| map.complete);
        let intact = all_named && attachments.len() == entries.len();
        if all_named {
            self.rank(file, &mut attachments, intact);
        }
        let provision = file.provision.get();
        Host {
            kind: &DEVICE_HOST,
            origin: origin.clone(),
            renamed_from: file.renamed_from.values(),
            site,
            role: file.role.value().unwrap_or_default(),
            model: file.model_hint.spanned().unwrap_or_default(),
            plain: file.plain(),
            tags,
            profile: provision.and_then(|provision| provision.profile.value()),
            platform: provision.and_then(|provision| provision.platform.value()),
            pxe: file.pxe.spanned().unwrap_or_default(),
            bootstrap_mac: file.bootstrap_mac.clone(),
            attachments,
            intact,
            report: None,
            interfaces: Vec::new(),
            observed: Vec::new(),
        }
    }

    fn site(&mut self, origin: &Origin, given: &Field<Slug>) -> Slug {
        if !given.is_absent() {
            return given.value().unwrap_or_default();
        }
        let default = origin.dc.name.parse().map_err(|why: crate::base::value::Invalid| {
            let why = why.help("the site defaults to the dc's name, so give this device a `site`");
            self.found.push(invalid_name::RULE.invalid(origin.span, why));
        });
        default.unwrap_or_default()
    }

    fn attachment(
        &mut self,
        origin: &Origin,
        name: &Spanned<Name>,
        entry: &Field<NetworkEntry>,
        index: usize,
    ) -> Option<Attachment> {
        let network = position(&self.model.networks, &origin.dc, name).map(NetworkId);
        if network.is_none() {
            self.networks.unresolved(&origin.dc, name);
        }
        let NetworkEntry(block) = entry.get()?;
        if let (Some(mac), Field::Absent) = (block.mac.given(), &block.interface) {
            self.found.push(missing_key::needed_by(mac.span, "interface", "mac"));
        }
        let (network, request) = (network?, block.address.given()?);
        let address = request.span.holding(self.assignment(origin, self.model[network].subnet, request, index)?);
        let port = block.interface.value().map(|name| Port { name, mac: block.mac.spanned() });
        Some(Attachment { network, address, port, rank: Rank::Other, interface: Default::default(), anycast: false })
    }

    fn assignment(
        &mut self,
        origin: &Origin,
        id: SubnetId,
        request: &Spanned<Request>,
        index: usize,
    ) -> Option<Assignment> {
        let host = HostId(self.model.hosts.len());
        let subnet = &mut self.model[id];
        let is_home = subnet.origin.dc == origin.dc;
        let Request::Static(written) = **request else {
            subnet.allocations.extend(is_home.then_some(request.span));
            return Some(Assignment::NextAvailable);
        };
        let statics = self.statics.entry(id).or_default();
        let address = ip_outside_subnet::host(request.span.holding(written), subnet);
        let address = address.map_err(|mistake| statics.mistakes.push(mistake)).ok()?;
        statics.sound += 1;
        if is_home && subnet.gateway_host.is_none() && subnet.router.is_some_and(|router| *router == address.addr()) {
            subnet.gateway_host = Some((host, index));
            return Some(Assignment::Gateway(address));
        }
        Some(Assignment::Static(address))
    }

    /// Marks the primary address of each family.
    fn rank(&mut self, file: &DeviceFile, attachments: &mut [Attachment], intact: bool) {
        let model = &*self.model;
        let joined: Vec<_> = (attachments.iter())
            .map(|attachment| (&model[attachment.network].origin.name, model.subnet_of(attachment).prefix.is_ipv4()))
            .collect();
        match no_primary_network::choose(file, &joined, intact) {
            Ok((primary, other_family)) => {
                for (chosen, rank) in [(other_family, Rank::OtherFamily), (primary, Rank::Primary)] {
                    chosen.into_iter().for_each(|index| attachments[index].rank = rank);
                }
            }
            Err(mistake) => self.found.push(mistake),
        }
    }
}
