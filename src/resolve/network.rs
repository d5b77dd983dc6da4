use super::{names::References, *};

pub fn resolve(config: &Config, model: &mut Model, found: &mut Vec<Diagnostic>) {
    let mut subnets = References::new(config, &config.subnets);
    for (origin, file) in readable(&config.networks) {
        let mut find = |path: &Field<SubnetPath>| {
            let path = path.given()?;
            let dc = path.dc.as_ref().unwrap_or(&origin.dc);
            let id = position(&model.subnets, dc, &path.name).map(SubnetId);
            if id.is_none() {
                subnets.unresolved(dc, &path.span.holding(path.name.clone()));
            }
            id.map(|id| path.span.holding(id))
        };
        let (Some(subnet), subnet6) = (find(&file.subnet), find(&file.subnet6)) else { continue };
        if let Some(subnet6) = subnet6
            && let Some(mistake) = wrong_family::check(model, subnet, subnet6)
        {
            found.push(mistake);
            continue;
        }
        if file.subnet6.is_absent() {
            found.extend(file.gateway6.given().map(|it| missing_key::needed_by(it.span, "subnet6", "gateway6")));
        } else if subnet6.is_none() {
            continue;
        }
        let mut gateway = |written: &Field<Address>, subnet: &Subnet| match written.given() {
            Some(written) => gateway_outside_subnet::gateway(written, subnet).map_err(|error| found.push(error)).ok(),
            None => subnet.router,
        };
        let network = Network {
            origin: origin.clone(),
            renamed_from: file.renamed_from.values(),
            subnet: *subnet,
            subnet6: subnet6.map(|id| *id),
            gateway: gateway(&file.gateway, &model[*subnet]),
            gateway6: subnet6.and_then(|id| gateway(&file.gateway6, &model[*id])),
            dns: file.dns.values(),
            search: file.search.values(),
            zone: file.zone.set().map(Spanned::cloned),
            tag: Title::composed(&format!("net:{}", origin.name)),
            sites: Default::default(),
        };
        let network_id = NetworkId(model.networks.len());
        for id in network.subnets() {
            model[id].networks.push(network_id);
            if model.settings.annotate {
                model[id].tags.insert(network.tag.clone());
            }
        }
        model.networks.push(network);
    }
    subnets.report(&unknown_subnet::RULE, "subnet", |file| file.renamed_from.values(), found);
}
