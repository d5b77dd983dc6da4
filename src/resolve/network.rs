use super::names::References;
use crate::{
    base::{diagnostic::Diagnostic, source::Spanned, value::Title},
    load::Config,
    model::{Model, Network, NetworkId, SubnetId, position},
    resolve::rules::{gateway_outside_subnet, unknown_subnet},
};

pub fn resolve(config: &Config, model: &mut Model, found: &mut Vec<Diagnostic>) {
    let mut subnets = References::new(config, &config.subnets);
    for document in &config.networks {
        let Some((file, path)) = document.body.as_deref().and_then(|file| Some((file, file.subnet.given()?))) else {
            continue;
        };
        let dc = path.dc.as_ref().unwrap_or(&document.origin.dc);
        let Some(id) = position(&model.subnets, dc, &path.name).map(SubnetId) else {
            subnets.unresolved(dc, &path.span.holding(path.name.clone()));
            continue;
        };
        let written = file.gateway.given().map(|gateway| gateway_outside_subnet::gateway(gateway, &model[id]));
        let network = Network {
            origin: document.origin.clone(),
            renamed_from: file.renamed_from.values(),
            subnet: id,
            gateway: written.map_or(model[id].router, |gateway| gateway.map_err(|error| found.push(error)).ok()),
            dns: file.dns.values(),
            search: file.search.values(),
            zone: file.zone.set().map(Spanned::cloned),
            tag: Title::composed(&format!("net:{}", document.origin.name)),
            sites: Default::default(),
        };
        let network_id = NetworkId(model.networks.len());
        model[id].networks.push(network_id);
        model[id].tags.insert(network.tag.clone());
        model.networks.push(network);
    }
    subnets.report(&unknown_subnet::RULE, "subnet", |file| file.renamed_from.values(), found);
}
