//! Each unit's README. It leaves devices out, so that adding one does not touch it.

use minijinja::{Environment, Error, Value, context};

use super::{File, header, kea};
use crate::{
    kea::KeaMode,
    lower::Unit,
    model::{Estate, Network, Subnet, SubnetId, in_dc, lock::Lock},
};

pub fn file(templates: &Environment, estate: &Estate, unit: &Unit, lock: &Lock) -> Result<File, Error> {
    let settings = &estate.settings;
    let pins = unit.pins(settings, lock).into_iter();
    let pins = pins.map(|pin| context! { name => &*pin.name, source => &*pin.source, version => pin.version() });
    let targets = settings.dc(&unit.id).targets.iter().map(|(name, _)| name.to_string());
    let has_kea_files = settings.dc(&unit.id).kea == KeaMode::File && estate.dcs.contains(&unit.id);
    let text = templates.get_template("readme")?.render(context! {
        header => header::line(&unit.source()),
        unit => unit.id.to_string(),
        is_catalog => unit.is_catalog(),
        is_deleted => !unit.is_catalog() && !estate.dcs.contains(&unit.id),
        subnets => in_dc(&estate.subnets, &unit.id).iter().map(subnet).collect::<Vec<_>>(),
        networks => in_dc(&estate.networks, &unit.id).iter().map(|it| network(estate, it)).collect::<Vec<_>>(),
        kea_file => has_kea_files.then_some(kea::NAME4),
        kea_file6 => kea::has_dhcp6(estate, &unit.id).then_some(kea::NAME6),
        targets => targets.collect::<Vec<_>>(),
        providers => pins.collect::<Vec<_>>(),
        inputs => inputs(estate, unit),
    })?;
    Ok(File { path: format!("generated/{}/README.md", unit.id), text })
}

fn subnet(subnet: &Subnet) -> Value {
    context! {
        name => &*subnet.origin.name,
        prefix => subnet.prefix.to_string(),
        vrf => subnet.vrf.as_deref(),
        router => joined(subnet.router.map(|router| router.value)),
        pools => joined(subnet.pools().iter().map(|pool| pool.value)),
        description => subnet.plain.text("description").unwrap_or_default(),
    }
}

fn network(estate: &Estate, network: &Network) -> Value {
    let path = |id: SubnetId| {
        let home = &estate[id].origin;
        if home.dc == network.origin.dc { home.name.to_string() } else { format!("{}/{}", home.dc, home.name) }
    };
    context! {
        name => &*network.origin.name,
        subnet => path(network.subnet),
        subnet6 => network.subnet6.map(path),
        gateway => joined(network.gateways().map(|(_, gateway)| gateway.value)),
        dns => joined(&network.dns),
        search => joined(&network.search),
    }
}

/// What must be in the environment when Terraform runs.
fn inputs(estate: &Estate, unit: &Unit) -> Vec<Value> {
    let (settings, dc) = (&estate.settings, estate.settings.dc(&unit.id));
    let secret = if unit.netbox || unit.kea { settings.secret.as_ref() } else { None };
    let reads = secret.map(|secret| format!("A Vault token that can read {}/{}", secret.mount, secret.path));
    let lacks = |backend: &str, argument| {
        settings.state.as_ref().is_some_and(|it| **it.backend == *backend && it.argument(argument).is_none())
    };
    let is_default_state = settings.state.is_none() && settings.consul_endpoint.is_none();
    let inputs = [
        (is_default_state || lacks("consul", "address"), "CONSUL_HTTP_ADDR", "Consul, which holds the state"),
        (lacks("pg", "conn_str"), "PG_CONN_STR", "The PostgreSQL database that holds the state"),
        (lacks("s3", "profile"), "AWS_ACCESS_KEY_ID", "A key for the state's bucket, unless a role gives access"),
        (lacks("s3", "profile"), "AWS_SECRET_ACCESS_KEY", "That key's secret"),
        (secret.is_some() && dc.vault_endpoint.is_none(), "VAULT_ADDR", "Vault's URL"),
        (secret.is_some(), "VAULT_TOKEN", reads.as_deref().unwrap_or_default()),
        (unit.netbox && dc.netbox_endpoint.is_none(), "NETBOX_SERVER_URL", "NetBox's URL"),
        (unit.netbox && secret.is_none(), "NETBOX_API_TOKEN", "NetBox's token"),
        (unit.kea && dc.kea_endpoint.is_none(), "TF_VAR_kea_endpoint", "The Kea API's URL"),
        (unit.kea && secret.is_none(), "KEA_API_TOKEN", "The Kea API's token"),
    ];
    let ours = inputs.into_iter().filter(|(needed, ..)| *needed).map(|(_, name, about)| context! { name, about });
    let of_targets = estate.targets.get(&unit.id).into_iter().flat_map(|module| &module.inputs);
    ours.chain(of_targets.map(|(name, about)| context! { name => format!("TF_VAR_{name}"), about })).collect()
}

fn joined<T: ToString>(values: impl IntoIterator<Item = T>) -> String {
    values.into_iter().map(|value| value.to_string()).collect::<Vec<_>>().join(", ")
}
