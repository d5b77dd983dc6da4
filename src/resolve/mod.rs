//! Documents to a [`Model`]. What is broken is left out, and whatever depends on it stays quiet.

mod accepted;
mod attachments;
mod cables;
mod catalog;
mod clusters;
mod connectors;
mod finder;
mod further;
mod host;
mod instances;
mod interfaces;
mod managed;
mod mirror;
mod models;
mod names;
mod network;
mod nics;
mod omissions;
mod options;
mod placement;
mod presets;
mod primary;
mod pulled;
mod reconcile;
mod released;
mod report;
mod routing;
pub mod rules;
mod settings;
mod stacks;
mod state;
mod subnet;
mod uses;
mod vlan_names;
mod vlans;

pub use self::placement::PLACEHOLDER;
// What this layer's files share, by `use super::*`.
use self::{finder::Finder, rules::*};
use crate::{
    base::diagnostic::{Rule, prelude::*},
    load::{Config, Document, Field, List, Plain, documents::*, readable, rules::*},
    model::{lock::nics::KnownNics, *},
};

/// `rules` are those that the settings may name.
pub fn resolve(config: Config, lock: Lock, nics: &KnownNics, rules: &[&Rule], found: &mut Vec<Diagnostic>) -> Model {
    let mut model = Model {
        settings: settings::resolve(&config.settings, rules, found),
        lock,
        dcs: config.dcs.iter().cloned().collect(),
        presets: presets::resolve(&config),
        released: released::resolve(&config),
        ..Model::default()
    };

    models::resolve(&config, &mut model.settings, found);

    let hosts = || config.devices.iter().chain(&config.vms);
    duplicate_name::check_hosts(hosts().map(|document| &document.origin), found);
    rename_conflict::check_documents(&config.subnets, |file| &file.renamed_from, found);
    rename_conflict::check_documents(&config.networks, |file| &file.renamed_from, found);
    rename_conflict::check_documents(hosts(), |file| &file.renamed_from, found);

    model.classes = config.classes.iter().filter_map(|document| subnet::class(document, found)).collect();
    model.subnets = subnet::resolve(&config, found);
    options::share_definitions(&mut model);
    model.addresses = AddressPlan::of(&model.subnets);
    let mut finder = Finder::new(&config);
    instances::resolve(&config, &mut model, &mut finder, found);
    vlans::resolve(&config, &mut model, found);
    network::resolve(&config, &mut model, found);
    host::resolve(&config, &mut model, &mut finder, found);
    finder.report(&model.released, found);
    vlan_names::resolve(&mut model);
    clusters::resolve(&config, &mut model, found);
    further::resolve(&config, &mut model, found);
    primary::resolve(&config, &mut model, found);
    model.managed = managed::resolve(&config, &model, found);
    let intended = intended_addresses(&model);
    model.addresses.add(intended);

    reconcile::reconcile(&config, &mut model, nics, found);
    stacks::resolve(&config, &mut model, found);
    cables::resolve(&config, &mut model, found);
    mirror::resolve(&mut model, found);
    connectors::add_those_behind(&mut model, found);
    routing::resolve(&config, &mut model, found);
    catalog::resolve(&config, &mut model, found);
    accepted::resolve(&config, &mut model);
    model.pulled = pulled::resolve(&config, &model);
    uses::collect(&config, &mut model);
    // Freeing the documents need not hold up the rules.
    rayon::spawn(move || drop(config));
    model
}

fn intended_addresses(model: &Model) -> Vec<Holding> {
    let mut holdings = Vec::with_capacity(model.hosts.len());
    for (index, subnet) in model.subnets.iter().enumerate() {
        let holder = Holder::Gateway(SubnetId(index));
        holdings.extend(subnet.router.map(|ip| Holding::new(&subnet.vrf, subnet.prefix.host(*ip), ip.span, holder)));
    }
    for (index, managed) in model.managed.iter().enumerate() {
        let holder = Holder::Managed(ManagedId(index));
        holdings.push(Holding::new(&managed.vrf, *managed.address, managed.address.span, holder));
    }
    for (index, host) in model.hosts.iter().enumerate() {
        for attachment in &host.attachments {
            if let Assignment::Static(address) = *attachment.address {
                let vrf = &model.subnet_of(attachment).vrf;
                holdings.push(Holding::new(vrf, address, attachment.address.span, Holder::Static(HostId(index))));
            }
        }
        let further = host.further.iter();
        holdings.extend(further.map(|it| Holding::new(&it.vrf, it.address, it.span, Holder::Static(HostId(index)))));
    }
    holdings
}
