//! `config/infragen.yaml`.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::{prelude::*, state};
use crate::{kea::KeaMode, lower};

pub fn review(review: &Review, notes: &mut Notes) {
    // With nothing applied, there is nothing that the settings could change.
    if review.old.lock.0.is_empty() {
        return;
    }
    let (old, new) = (&review.old.settings, &review.new.settings);
    let mut fields = FieldDiff::default();
    state::review(review, &mut fields, notes);
    let in_use: FxHashSet<_> =
        lower::units(review.old.lock).iter().flat_map(|unit| unit.providers(old)).map(|(name, _)| name).collect();
    for (name, old, new) in
        [("netbox", &old.netbox, &new.netbox), ("kea", &old.kea, &new.kea), ("vault", &old.vault, &new.vault)]
    {
        fields.value(&format!("{name} provider"), old.version, new.version);
        if old.source != new.source && in_use.contains(name) && name != "vault" {
            let (from, to) = (&old.source, &new.source);
            let command = format!("terragrunt run --all -- state replace-provider -auto-approve {from} {to}");
            let message = format!("{name} provider {from} to {to}; the state still names the old one");
            let danger = Hazard::StateOrphaned.at(None, "settings", message).help("Tell each state before you plan:");
            notes.dangers.push(danger.run([format!("(cd environments && {command})")]));
        } else {
            fields.value(&format!("{name} provider"), &old.source, &new.source);
        }
    }
    let tokens = |secret: &Option<Secret>| match secret {
        Some(it) => format!("Vault ({}/{}: {}, {})", it.mount, it.path, it.netbox_field, it.kea_field),
        None => "the environment".into(),
    };
    fields.value("tokens from", tokens(&old.secret), tokens(&new.secret));
    fields.optional("Consul endpoint", old.consul_endpoint.as_ref(), new.consul_endpoint.as_ref());
    fields.optional("pdbmux endpoint", old.pdbmux_endpoint.as_ref(), new.pdbmux_endpoint.as_ref());
    reality(old, new, &mut fields);
    fields.value("guard", old.guard, new.guard);
    fields.value("annotate", old.annotate, new.annotate);
    fields.value("outputs", old.outputs, new.outputs);
    unused_entries(review, &mut fields);
    fields.set("existing custom field", &old.custom_fields, &new.custom_fields);
    fields.set("silenced rule", &old.silenced, &new.silenced);
    let shared = dc_differences(&old.every_dc, &new.every_dc).0;
    fields.0.extend(shared.iter().cloned());
    notes.change(Mark::Changed, None, "settings", fields.0);

    for dc in review.new.dcs.iter().filter(|dc| review.old.dcs.binary_search(dc).is_ok()) {
        let mut own = dc_differences(old.dc(dc), new.dc(dc)).0;
        own.retain(|phrase| !shared.contains(phrase));
        notes.change(Mark::Changed, Some(dc), "settings", own);
        netbox_turned_off(review, dc, notes);
    }
}

fn reality(old: &Settings, new: &Settings, fields: &mut FieldDiff) {
    for (key, from, to) in [
        ("ignore_interfaces", &old.ignore_interfaces, &new.ignore_interfaces),
        ("anycast_interfaces", &old.anycast_interfaces, &new.anycast_interfaces),
    ] {
        if from != to {
            fields.say(format!("reality.{key} has other patterns"));
        }
    }
    fields.value("reality.inventory", old.inventory, new.inventory);
}

/// The settings of catalogue entries that neither estate uses. An entry that is in use is listed under the catalogue.
fn unused_entries(review: &Review, fields: &mut FieldDiff) {
    let [before, after] = [review.old, review.new]
        .map(|side| side.lock.catalog().map(|(kind, name)| (kind, Slug::of(name))).collect::<BTreeSet<_>>());
    let is_unused = |kind: CatalogKind, name: &str| {
        let entry = (kind, Slug::of(name));
        !before.contains(&entry) && !after.contains(&entry)
    };
    let (old, new) = (&review.old.settings, &review.new.settings);
    for kind in CatalogKind::ALL {
        let [from, to] = [old, new].map(|side| {
            side.existing.keys().filter(|(of, name)| *of == kind && is_unused(kind, name)).map(|(_, name)| name)
        });
        fields.set(&format!("existing {}", kind.word()), from, to);
    }
    let types = new.existing.keys().filter(|(kind, _)| *kind == CatalogKind::DeviceType);
    for (kind, name) in types.filter(|(kind, name)| old.is_existing(*kind, name)) {
        fields.value(&format!("slug of {name}"), old.slug_of(*kind, name), new.slug_of(*kind, name));
    }
    let models: BTreeSet<_> = old.manufacturers.keys().chain(new.manufacturers.keys()).collect();
    for model in models.into_iter().filter(|model| is_unused(CatalogKind::DeviceType, model)) {
        let [from, to] = [old, new].map(|side| side.manufacturers.get(model).map(|maker| &maker.value));
        fields.optional(&format!("manufacturer of {model}"), from, to);
    }
}

fn dc_differences(old: &DcSettings, new: &DcSettings) -> FieldDiff {
    let mut fields = FieldDiff::default();
    if old.netbox != new.netbox {
        fields.say(if new.netbox { "NetBox turned on" } else { "NetBox turned off" });
    }
    match (old.kea, new.kea) {
        (from, to) if from == to => {}
        (_, KeaMode::Off) => fields.say("Kea turned off"),
        (KeaMode::Off, KeaMode::Provider) => fields.say("Kea turned on"),
        (KeaMode::Off, _) => fields.say("Kea turned on, as a file"),
        (_, KeaMode::File) => fields.say("Kea from the provider to a file"),
        (_, KeaMode::Provider) => fields.say("Kea from a file to the provider"),
    }
    fields.optional("NetBox endpoint", old.netbox_endpoint.as_ref(), new.netbox_endpoint.as_ref());
    fields.optional("Kea endpoint", old.kea_endpoint.as_ref(), new.kea_endpoint.as_ref());
    fields.optional("Vault endpoint", old.vault_endpoint.as_ref(), new.vault_endpoint.as_ref());
    fields.value("cluster_ref", &old.cluster_ref, &new.cluster_ref);
    let [from, to] = [old, new].map(|dc| dc.targets.iter().map(|(name, _)| &name.value));
    fields.set("target", from, to);
    for (name, after) in &new.targets {
        let Some((_, before)) = old.targets.iter().find(|(other, _)| other.value == name.value) else { continue };
        fields.json_keys(&name.value, Some(before), Some(after));
    }
    fields
}

fn netbox_turned_off(review: &Review, dc: &DcId, notes: &mut Notes) {
    if review.was_in_netbox(dc) && !review.is_in_netbox(dc) {
        let message = "NetBox is turned off, so all that the dc has there is destroyed, allocated addresses too";
        let help = "To leave it in NetBox, `terragrunt state rm` its resources before the apply.";
        notes.dangers.push(Hazard::Destroyed.at(Some(dc), "settings", message).help(help));
        notes.explained_units.insert(dc.clone());
    }
}
