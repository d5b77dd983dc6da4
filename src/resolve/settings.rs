use std::{collections::BTreeMap, str::FromStr};

use super::*;
use crate::kea::KeaMode;

const NETBOX: (&str, Version) = ("e-breuninger/netbox", Version(4, 3, 0));
const KEA: (&str, Version) = ("artifactapi.k8s.syd1.au.unkin.net/terraform-unkin/kea", Version(0, 0, 1));
const VAULT: (&str, Version) = ("hashicorp/vault", Version(5, 6, 0));

const DHCP_ROLE: &str = "dhcp";

pub fn resolve(given: &Field<SettingsFile>, rules: &[&Rule], found: &mut Vec<Diagnostic>) -> Settings {
    let in_file = |diagnostic: &Diagnostic| given.given().is_some_and(|file| file.span.file == diagnostic.span.file);
    let intact = !given.is_broken() && !found.iter().any(in_file);
    let file = block(given);
    let (providers, endpoints, vault) = (block(&file.providers), block(&file.endpoints), block(&file.vault));
    let reality = block(&file.reality);
    let every_dc = DcSettings {
        netbox: true,
        kea: file.kea.value().unwrap_or_default(),
        netbox_endpoint: endpoints.netbox.value(),
        kea_endpoint: endpoints.kea.value(),
        vault_endpoint: endpoints.vault.value(),
        cluster_ref: or(&file.cluster_ref, "kea"),
        targets: Vec::new(),
    };
    let docker_bridge = format!("br-{}", "[0-9a-f]".repeat(12));
    let listed = block(&file.existing);
    let existing = existing(&listed);
    let derived = existing.keys().map(|(kind, name)| ((*kind, Slug::of(name)), Slug::of(name)));
    let given = listed.device_types.items().iter().map(|item| &item.0);
    let given = given.filter_map(|it| Some(((CatalogKind::DeviceType, Slug::of(it.name.get()?)), it.slug.value()?)));
    let dhcp_role = listed.ipam_roles.values().into_iter().find(|name| &*Slug::of(name) == DHCP_ROLE);
    Settings {
        netbox: provider(&providers.netbox, NETBOX),
        kea: provider(&providers.kea, KEA),
        vault: provider(&providers.vault, VAULT),
        secret: (file.tokens.value() != Some(TokenSource::Env)).then(|| Secret {
            mount: or(&vault.mount, "kv"),
            path: or(&vault.path, "service/terraform/infra"),
            netbox_field: or(&vault.netbox_field, "netbox_token"),
            kea_field: or(&vault.kea_field, "kea_token"),
        }),
        state: super::state::resolve(&file, found),
        consul_endpoint: endpoints.consul.value(),
        pdbmux_endpoint: endpoints.pdbmux.value(),
        consul_path: or(&block(&file.consul).path, "infra/terraform/infra"),
        manufacturers: (file.manufacturers.entries().iter())
            .filter_map(|(model, maker)| Some((model.value.clone(), maker.spanned()?)))
            .collect(),
        existing_slugs: derived.chain(given).collect(),
        existing,
        models: Default::default(),
        custom_fields: listed.custom_fields.values().into_iter().collect(),
        dhcp_role: dhcp_role.unwrap_or_else(|| Title::composed(DHCP_ROLE)),
        silenced: (file.silence.items().iter())
            .filter_map(|name| unknown_rule::warning_named(name, rules).map_err(|error| found.push(error)).ok())
            .collect(),
        ignore_interfaces: patterns(&reality.ignore_interfaces, &["docker0", &docker_bridge, "virbr*", "kube-ipvs0"]),
        anycast_interfaces: patterns(&reality.anycast_interfaces, &["kube-lb*"]),
        inventory: reality.inventory.value().unwrap_or(true),
        guard: file.guard.value().unwrap_or(true),
        annotate: file.annotate.value().unwrap_or(true),
        outputs: file.outputs.value().unwrap_or(true),
        dcs: (file.dcs.entries().iter())
            .map(|(id, own)| (id.value.clone(), id.span.holding(dc(block(own), &every_dc))))
            .collect(),
        every_dc,
        intact,
    }
}

fn block<T: Clone + Default>(field: &Field<T>) -> T {
    field.value().unwrap_or_default()
}

fn or<T: Clone + Default + FromStr>(field: &Field<T>, default: &str) -> T {
    field.value().or_else(|| default.parse().ok()).unwrap_or_default()
}

fn provider(given: &Field<ProviderBlock>, (source, version): (&str, Version)) -> Provider {
    let given = block(given);
    Provider { source: or(&given.source, source), version: given.version.value().unwrap_or(version) }
}

fn patterns(given: &Field<List<Glob>>, default: &[&str]) -> Vec<Glob> {
    if given.is_absent() { default.iter().filter_map(|pattern| pattern.parse().ok()).collect() } else { given.values() }
}

fn existing(lists: &ExistingBlock) -> BTreeMap<(CatalogKind, Title), Span> {
    let by_kind = [
        (CatalogKind::Tag, &lists.tags),
        (CatalogKind::Role, &lists.roles),
        (CatalogKind::Platform, &lists.platforms),
        (CatalogKind::Manufacturer, &lists.manufacturers),
        (CatalogKind::IpamRole, &lists.ipam_roles),
        (CatalogKind::Vrf, &lists.vrfs),
        (CatalogKind::Tenant, &lists.tenants),
        (CatalogKind::ClusterType, &lists.cluster_types),
    ];
    let names = by_kind.iter().flat_map(|(kind, names)| names.items().iter().map(|name| (*kind, name)));
    let types =
        lists.device_types.items().iter().filter_map(|item| Some((CatalogKind::DeviceType, item.0.name.given()?)));
    names.chain(types).map(|(kind, name)| ((kind, name.value.clone()), name.span)).collect()
}

fn dc(own: DcBlock, every_dc: &DcSettings) -> DcSettings {
    let (endpoints, targets) = (block(&own.endpoints), own.targets.entries().iter());
    let netbox = own.netbox.value().unwrap_or(true);
    DcSettings {
        netbox,
        kea: own.kea.value().unwrap_or(if netbox { every_dc.kea } else { KeaMode::Off }),
        netbox_endpoint: endpoints.netbox.value().or(every_dc.netbox_endpoint.clone()),
        kea_endpoint: endpoints.kea.value().or(every_dc.kea_endpoint.clone()),
        vault_endpoint: endpoints.vault.value().or(every_dc.vault_endpoint.clone()),
        cluster_ref: own.cluster_ref.value().unwrap_or(every_dc.cluster_ref.clone()),
        targets: targets.filter_map(|(name, given)| Some((name.clone(), given.value()?.0))).collect(),
    }
}
