use std::collections::BTreeMap;

use crate::{
    base::diagnostic::prelude::*,
    kinds::{Holds, circuit},
    load::Plain,
    model::*,
};

rule! {
    /// Two roles, models, platforms, manufacturers, tags, VRFs, or circuits' providers or types, differ only in case,
    /// punctuation or Unicode form.
    ///
    /// `OptiPlex 3070` and `optiplex-3070` would share a slug, which NetBox refuses. They are nearly always one thing
    /// spelt two ways: pick one. Respelling every use at once renames the object in NetBox.
    ///
    /// `é` can be one character, or `e` and an accent. Terraform sends both as the first, so NetBox gets one name twice.
    Error in References "duplicate-slug"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    let unused = model.settings.existing.iter().filter(|(entry, _)| !model.uses.contains_key(entry));
    let entries =
        model.uses.iter().chain(unused).map(|((kind, name), span)| ((*kind, Slug::of(name)), (*kind, name, *span)));
    for twins in repeats(entries) {
        let ((kind, first, _), (_, second, _)) = (twins[0], twins[1]);
        let (kind, slug) = (kind.word().replace('-', " "), Slug::of(first));
        let message = format!("the {kind}s {} and {} would both have the slug `{slug}`", quoted(first), quoted(second));
        let help = "spell them alike, or further apart";
        found.push(RULE.repeated(twins.iter().map(|(.., span)| *span), message).help(help));
    }
    check_circuits(model, found);
    let accented = model.uses.iter().filter(|((_, name), _)| !name.is_ascii());
    for twins in repeats(accented.map(|((kind, name), span)| ((*kind, composed(name)), (*kind, name, *span)))) {
        // Two lookups of one object do no harm.
        if twins.iter().any(|&(kind, name, _)| !model.settings.is_existing(kind, name)) {
            let (kind, name) = (twins[0].0.word().replace('-', " "), composed(twins[0].1));
            let message = format!("the {kind} {} is written in {} Unicode forms", quoted(&name), twins.len());
            found.push(RULE.repeated(twins.iter().map(|(.., span)| *span), message).help("copy one over the other"));
        }
    }
}

fn check_circuits(model: &Model, found: &mut Vec<Diagnostic>) {
    let mut first_uses = BTreeMap::new();
    for (key, given) in model.instances(&circuit::SPEC).iter().flat_map(|circuit| circuit.plain.given()) {
        if let (Holds::Reference(spec), Plain::LookedUp(name, _)) = (key.holds, &given.value) {
            first_uses.entry((spec.noun(), name)).or_insert(given.span);
        }
    }
    for twins in
        repeats(first_uses.into_iter().map(|((noun, name), span)| ((noun, Slug::of(name)), (noun, name, span))))
    {
        let ((noun, first, _), (_, second, _)) = (twins[0], twins[1]);
        let slug = Slug::of(first);
        let message = format!("the {noun}s {} and {} would both have the slug `{slug}`", quoted(first), quoted(second));
        found.push(
            RULE.repeated(twins.iter().map(|(.., span)| *span), message).help("spell them alike, or further apart"),
        );
    }
}
