//! The objects of the simple kinds that a dc creates.

use super::*;
use crate::kinds::{SPECS, Spec};

pub fn files(estate: &Estate, lock: &Lock, unit: &Unit) -> Vec<TfFile> {
    let (dc, mut files) = (&unit.id, Vec::new());
    // A dc that is removed takes its site with it.
    if estate.own_site(dc).is_none() && lock.0.contains(&LockEntry::Site(dc.clone())) && estate.dcs.contains(dc) {
        let comment = "Its site.yaml is gone: Terraform forgets the site, and NetBox keeps it.";
        files.push(unit.file("site.tf", vec![Block::forget(SITE.at(Label::of(&dc.name))).headed(comment)]));
    }
    for spec in SPECS {
        files.extend(in_dc(estate.instances(spec), dc).iter().map(|instance| file(estate, lock, spec, instance)));
    }
    files
}

fn file(estate: &Estate, lock: &Lock, spec: &Spec, instance: &Instance) -> TfFile {
    let Instance { origin, renamed_from, slug, plain, .. } = instance;
    let mut family = Family::new(estate, origin, renamed_from);
    let mut object = Object::new(spec.row, family.label.clone()).plain(estate, &origin.dc, plain);
    if let Some(title) = spec.row.attrs.first() {
        object = object.set(title.name, &*origin.name);
    }
    if spec.row.attr("slug").is_some() {
        object = object.set("slug", &**slug);
    }
    let id = object.address().id();
    family.add(object.custom_fields(estate, lock, &Setter::instance(spec, instance)));
    if let (Some(end), Some(_)) = (spec.end, instance.site()) {
        let owner = end.attrs.iter().find(|attr| attr.field == spec.noun()).map_or("", |attr| attr.name);
        let mut object = Object::new(end, family.label.clone()).set(owner, id);
        for (key, value) in plain.iter().filter(|(key, _)| spec.row.attr(key.attribute).is_none()) {
            object = object.plain_key(estate, &origin.dc, key, value);
        }
        family.add(object);
    }
    let file = family.into_file(spec.noun());
    if spec.folder.is_some() { file } else { TfFile { name: format!("{}.tf", spec.noun()), ..file } }
}
