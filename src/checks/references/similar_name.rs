use crate::{base::diagnostic::prelude::*, load::Plain, model::*};

rule! {
    /// A model, a platform or a tenant is close to another's name.
    ///
    /// The catalogue would create it without complaint. A `model_hint` that misses its model file makes a device type of
    /// one unit with no ports, so an overlap in the rack goes unseen. That is warned of until the model has a file or is
    /// listed under `existing`. Names without a file are compared as in `similar-role`, and only while one is new.
    Warning in References "similar-name"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    let (settings, mut guesses) = (&model.settings, Guesses::default());
    let mut near_a_file = Vec::new();
    for ((kind, hint), span) in &model.uses {
        if *kind == CatalogKind::DeviceType
            && settings.models.candidates(hint).next().is_none()
            && !settings.is_existing(*kind, hint)
            && guesses.take()
            && let Some(file) =
                settings.models.all().iter().find(|file| is_near(hint, &file.slug) || is_near(hint, &file.model))
        {
            let warning = RULE.at(*span, format!("no model file has {}, so it counts as one unit high", quoted(hint)));
            let help = format!("did you mean `{}`?", file.slug.value);
            found.push(warning.also(file.slug.span, "this one is close").help(help));
            near_a_file.push(hint);
        }
    }

    let hosts = || model.hosts.iter();
    let mut tenants = Vec::new();
    for declaration in model.dcs.iter().flat_map(|dc| model.declarations(dc)) {
        if let Some(Plain::Title(name)) = declaration.plain.get("tenant").map(|given| &given.value) {
            tenants.push(name);
        }
    }
    let uses: [(_, _, Vec<_>); 3] = [
        (CatalogKind::DeviceType, "model", hosts().filter_map(|host| host.model.as_deref()).collect()),
        (CatalogKind::Platform, "platform", hosts().flat_map(|host| &host.platform).collect()),
        (CatalogKind::Tenant, "tenant", tenants),
    ];
    for (kind, noun, names) in uses {
        let is_new = |name: &Title| {
            settings.model_file(kind, name).is_none()
                && !settings.is_existing(kind, name)
                && !model.lock.0.contains(&LockEntry::Catalog(kind, name.clone()))
        };
        let span = |name: &Title| model.uses.get(&(kind, name.clone())).copied();
        for (typed, meant) in mistyped(names.into_iter().filter(|name| !near_a_file.contains(name)), is_new) {
            let message = format!("the new {noun} {} is one typo away from {}", quoted(typed), quoted(meant));
            found.extend(span(typed).map(|at| RULE.at(at, message).also_each(span(meant), "in use here")));
        }
    }
}

/// Whether a hint is a file's name but for a slip, or for words at its start. An R650 is no slip for an R640.
fn is_near(hint: &str, name: &str) -> bool {
    let words = |text: &str| -> Vec<_> {
        text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
    };
    let (hint, name) = (words(hint), words(name));
    let has_number = |words: &[String]| words.iter().any(|word| word.contains(|c: char| c.is_ascii_digit()));
    if has_number(&hint) && has_number(&name) && (hint.ends_with(&name) || name.ends_with(&hint)) {
        return true;
    }
    let (hint, name) = (hint.concat(), name.concat());
    let differences: Vec<_> = hint.chars().zip(name.chars()).filter(|(a, b)| a != b).collect();
    let is_of_a_series =
        hint.len() == name.len() && matches!(differences[..], [(a, b)] if a.is_ascii_digit() && b.is_ascii_digit());
    hint == name
        || name.len() > 3
            && !is_of_a_series
            && hint.len().abs_diff(name.len()) <= 1
            && strsim::osa_distance(&hint, &name) == 1
}
