//! The objects of the simple kinds, model files, and the files in `vlans/`.

use std::collections::{BTreeMap, BTreeSet};

use super::{connectors, prelude::*, stacks};
use crate::{
    hcl::Label,
    kinds::{Holds, Key, SPECS, Spec, stack},
    load::{Plain, PlainValues},
    netbox::VLAN,
};

pub fn review(review: &Review, notes: &mut Notes) {
    for spec in SPECS {
        instances(review, spec, notes);
    }
    models(review, notes);
    vlans(review, notes);
}

fn instances(review: &Review, spec: &Spec, notes: &mut Notes) {
    let pairs = &review.instances[spec];
    let subject = |origin: &Origin| format!("{} {}", spec.noun(), origin.name);
    let resource = |origin: &Origin| (origin.dc.clone(), spec.row.at(Label::of(&origin.name)));
    for Instance { origin, .. } in pairs.removed.iter().filter(|it| !review.removed_dcs.contains(&it.origin.dc)) {
        let mut details = Vec::new();
        if review.plan.forgotten.contains(&resource(origin)) {
            details.push("looked up from now on: forgotten by Terraform, and kept in NetBox".into());
        }
        notes.change(Mark::Removed, Some(&origin.dc), subject(origin), details);
    }
    for new @ Instance { origin, .. } in &pairs.added {
        notes.change(Mark::Added, Some(&origin.dc), subject(origin), summary(&review.new, spec, new));
        let is_imported = review.plan.imported.contains(&resource(origin));
        if review.was_in_netbox(&origin.dc) && !is_imported && was_looked_up(review, spec, new) {
            let message = "was looked up, so NetBox has it; with a file, it is created again";
            let danger = Hazard::AlreadyExists.at(Some(&origin.dc), subject(origin), message);
            notes.dangers.push(danger.help("Run `infragen adopt` to import it, or delete the file."));
        }
    }
    for &(old, new) in &pairs.kept {
        let mut fields = FieldDiff::default();
        fields.names((&old.origin, &old.renamed_from), (&new.origin, &new.renamed_from));
        let old_plain = after_renames(review, &old.origin, &old.plain);
        let is_of_its_end = |key: &Key| spec.row.attr(key.attribute).is_none() && spec.end.is_some();
        fields.plain(spec.row, &old_plain, &new.plain, |key| !is_of_its_end(key));
        fields.plain(spec.socket(), &old_plain, &new.plain, is_of_its_end);
        if *spec == stack::SPEC {
            stacks::membership(review, old, new, &mut fields);
        }
        fields.custom_fields("", &old.custom_fields, &new.custom_fields);
        notes.change(Mark::Changed, Some(&new.origin.dc), subject(&new.origin), fields.0);
    }
}

/// A stack's members, or the objects without files that another kind names, such as a circuit's provider.
fn summary(model: &Model, spec: &Spec, instance: &Instance) -> Vec<String> {
    if *spec == stack::SPEC {
        return stacks::summary(model, instance);
    }
    let shared =
        instance.plain.given().filter(|(key, _)| matches!(key.holds, Holds::Reference(of) if of.row.is_shared));
    shared.map(|(key, given)| format!("{} {}", key.name, given.value)).collect()
}

fn was_looked_up(review: &Review, spec: &Spec, new: &Instance) -> bool {
    let mut declarations = review.old.declarations(&new.origin.dc);
    if spec.folder.is_none() {
        return declarations.any(|declaration| declaration.site == Some(&new.slug));
    }
    declarations.flat_map(|declaration| declaration.plain.given()).any(|(key, given)| {
        matches!((key.holds, &given.value), (Holds::Reference(of), Plain::LookedUp(name, _)) if of == spec && **name == *new.netbox_name())
    })
}

/// An old file's values, with each object by the name that it has afterwards, so that a rename is told only once.
pub fn after_renames(review: &Review, origin: &Origin, values: &PlainValues) -> PlainValues {
    let mut values = values.clone();
    for (key, given) in values.given_mut() {
        if let (Holds::Reference(spec), Plain::File(name)) = (key.holds, &mut given.value)
            && let Some(before) = position(review.old.instances(spec), &origin.dc, name)
            && let Some(after) = review.instances[spec].successor(before)
        {
            name.clone_from(&review.new.instances(spec)[after].origin.name);
        }
    }
    values
}

fn models(review: &Review, notes: &mut Notes) {
    let [old, new] = [review.old.estate, review.new.estate]
        .map(|side| side.settings.models.all().iter().map(|file| (&file.entry, file)).collect::<BTreeMap<_, _>>());
    let mut note =
        |mark, slug, details| notes.change(mark, Some(&DcId::catalog()), format!("model file {slug}"), details);
    for slug in old.keys().chain(new.keys()).collect::<BTreeSet<_>>() {
        match (old.get(slug), new.get(slug)) {
            (Some(from), Some(to)) => note(Mark::Changed, slug, model(from, to).0),
            (Some(_), None) => note(Mark::Removed, slug, Vec::new()),
            (None, _) => note(Mark::Added, slug, Vec::new()),
        }
    }
}

fn model(old: &DeviceModel, new: &DeviceModel) -> FieldDiff {
    let mut fields = FieldDiff::default();
    fields.value("manufacturer", &*old.manufacturer, &*new.manufacturer);
    fields.value("model", &old.model, &new.model);
    fields.text("part_number", old.part_number.as_deref(), new.part_number.as_deref());
    fields.value("u_height", old.height, new.height);
    fields.value("is_full_depth", old.is_full_depth, new.is_full_depth);
    fields.custom_fields("", &old.custom_fields, &new.custom_fields);
    let [from, to] = [old, new]
        .map(|file| file.ports.iter().map(|(name, kind)| format!("{} ({})", name.escape_debug(), kind.value)));
    fields.set("port", from, to);
    let [from, to] = [old, new].map(|file| file.management_ports.iter().map(|name| name.escape_debug().to_string()));
    fields.set("management port", from, to);
    connectors::of_model(old, new, &mut fields);
    fields
}

fn vlans(review: &Review, notes: &mut Notes) {
    let files = Pairs::of(&review.old.vlans.files, &review.new.vlans.files, |_| &[]);
    let id = |file: &LoneVlan| vec![format!("ID {}", file.vlan.id)];
    for file in review.removed(&files).into_iter().filter(|file| !review.is_released(EstateObject::Vlan(file))) {
        notes.object(Mark::Removed, file, id(file));
    }
    for file in files.added {
        notes.object(Mark::Added, file, id(file));
    }
    for (old, new) in files.kept {
        let (mut fields, from, to) = (FieldDiff::default(), &old.vlan, &new.vlan);
        fields.value("ID", from.id, to.id);
        fields.optional("name", from.name.as_ref(), to.name.as_ref());
        fields.optional("site", from.site.as_ref(), to.site.as_ref());
        fields.attribute("group", (&VLAN, "group_id"), from.group.as_ref(), to.group.as_ref());
        fields.plain(&VLAN, &old.plain, &new.plain, |_| true);
        fields.custom_fields("", &old.custom_fields, &new.custom_fields);
        notes.object(Mark::Changed, new, fields.0);
    }
}
