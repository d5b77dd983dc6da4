use crate::{base::diagnostic::prelude::*, model::*};

rule! {
    /// Two model files have one slug, a `model_hint` fits several, or two device types have one maker and one model.
    ///
    /// Makers reuse names, so name such a model by its slug. NetBox has each model of a maker once, so of two
    /// variants that are both used, one needs another `model`.
    Error in References "duplicate-model"
}

pub fn check_slugs(all: &[DeviceModel], found: &mut Vec<Diagnostic>) {
    for twins in repeats(all.iter().map(|file| (Slug::of(&file.slug), &file.slug))) {
        let message = format!("{} model files have the slug `{}`", twins.len(), twins[0].value);
        found.push(RULE.repeated(twins.iter().map(|slug| slug.span), message).help("keep one of them"));
    }
}

pub fn ambiguous(models: &DeviceModels, hint: &Spanned<Title>) -> Option<Diagnostic> {
    let second = models.candidates(hint).nth(1)?;
    let mistake = RULE.at(hint.span, format!("{} is the model of several files", quoted(hint)));
    let mistake = mistake.also_each(models.candidates(hint).map(|file| file.slug.span), "it could be this one");
    Some(mistake.help(format!("write the slug, such as `{}`", second.slug.value)))
}
