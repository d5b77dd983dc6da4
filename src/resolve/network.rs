use super::{names::References, *};

pub fn resolve(config: &Config, model: &mut Model, found: &mut Vec<Diagnostic>) {
    let mut subnets = References::new(config, &config.subnets);
    for (origin, file) in readable(&config.networks) {
        let Some(path) = file.subnet.given() else { continue };
        let dc = path.dc.as_ref().unwrap_or(&origin.dc);
        let Some(id) = position(&model.subnets, dc, &path.name).map(SubnetId) else {
            subnets.unresolved(dc, &path.span.holding(path.name.clone()));
            continue;
        };
        let written = file.gateway.given().map(|gateway| gateway_outside_subnet::gateway(gateway, &model[id]));
        let network = Network {
            origin: origin.clone(),
            renamed_from: file.renamed_from.values(),
            subnet: id,
            gateway: written.map_or(model[id].router, |gateway| gateway.map_err(|error| found.push(error)).ok()),
            dns: file.dns.values(),
            search: file.search.values(),
            zone: file.zone.set().map(Spanned::cloned),
            tag: Title::composed(&format!("net:{}", origin.name)),
            sites: Default::default(),
        };
        let network_id = NetworkId(model.networks.len());
        model[id].networks.push(network_id);
        if model.settings.annotate {
            model[id].tags.insert(network.tag.clone());
        }
        model.networks.push(network);
    }
    subnets.report(&unknown_subnet::RULE, "subnet", |file| file.renamed_from.values(), found);
}
