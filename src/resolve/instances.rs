//! The objects of the simple kinds, and the site that a file is at.

use super::*;
use crate::{
    kinds::{Holds, SPECS, Spec},
    load::Clearable,
};

pub fn resolve(config: &Config, model: &mut Model, finder: &mut Finder, found: &mut Vec<Diagnostic>) {
    for &spec in SPECS {
        rename_conflict::check_documents(config.instances(spec), |file| &file.renamed_from, found);
        for (origin, file) in readable(config.instances(spec)) {
            let mut instance = instance(spec, origin, file, found);
            let site = instance.site().cloned();
            finder.follow(&mut instance.plain, origin, site.as_ref());
            model.instances.entry(spec).or_default().push(instance);
        }
    }
    for Subnet { origin, site, plain, .. } in &mut model.subnets {
        if plain.given().any(|(key, given)| key.is_reference() && given.value != Plain::Cleared) {
            let site = site.clone().unwrap_or_else(|| own_site(origin, "subnet", found));
            finder.follow(plain, origin, Some(&site));
        }
    }
}

fn instance(spec: &Spec, origin: &Origin, file: &InstanceFile, found: &mut Vec<Diagnostic>) -> Instance {
    let mut plain = file.plain.clone();
    if let Some(key) = spec.keys.iter().find(|key| key.holds == Holds::Site)
        && plain.get(key.name).is_none()
    {
        let site = if plain.is_broken(key.name) { Slug::default() } else { own_site(origin, spec.noun(), found) };
        plain.imply(key.name, origin.span.holding(Plain::Site(site)));
    }
    let slug = match origin.name.parse() {
        Ok(slug) => slug,
        Err(_) if spec.folder.is_some() => Slug::of(&origin.name),
        Err(why) => {
            let why = Invalid::help(why, format!("the {}'s slug is the dc's name", spec.noun()));
            found.push(invalid_name::RULE.invalid(origin.span, why));
            Slug::default()
        }
    };
    let custom_fields = (&file.custom_fields).into();
    Instance { origin: origin.clone(), renamed_from: file.renamed_from.values(), slug, plain, custom_fields }
}

/// The site of an object that may have none. After a mistake it is the empty slug, about which rules stay quiet.
pub fn site(origin: &Origin, given: &Field<Clearable<Slug>>, noun: &str, found: &mut Vec<Diagnostic>) -> Option<Slug> {
    match given {
        Field::Absent => Some(own_site(origin, noun, found)),
        Field::Broken => Some(Slug::default()),
        Field::Given(given) => given.0.clone(),
    }
}

pub fn own_site(origin: &Origin, noun: &str, found: &mut Vec<Diagnostic>) -> Slug {
    let slug = origin.dc.name.parse().map_err(|why: Invalid| {
        let why = why.help(format!("the site defaults to the dc's name, so give this {noun} a `site`"));
        found.push(invalid_name::RULE.invalid(origin.span, why));
    });
    slug.unwrap_or_default()
}
