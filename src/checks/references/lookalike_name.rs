use std::collections::BTreeSet;

use crate::{base::diagnostic::prelude::*, model::*};

rule! {
    /// A name is not what it looks like, or looks like another.
    ///
    /// A role, model, platform, manufacturer, tag or VRF that was pasted in may hold a no-break space, an invisible
    /// character or a letter of another alphabet. NetBox then gets a second object that nobody can tell from the first.
    /// Type the name by hand.
    ///
    /// Regions or dcs whose names differ only in case are one folder on macOS and Windows, where their output would mix.
    Warning in References "lookalike-name"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    let unused = model.settings.existing.iter().filter(|(entry, _)| !model.uses.contains_key(entry));
    let (odd, plain): (Vec<_>, Vec<_>) = (model.uses.iter().chain(unused))
        .map(|((kind, name), span)| (*kind, name, *span))
        .partition(|(_, name, _)| !name.is_ascii() && as_seen(name) != ***name);
    for (kind, name, span) in odd {
        let message = format!("the {} {} holds an invisible character or an unusual space", noun(kind), quoted(name));
        found.push(RULE.at(span, message).help(format!("write {}", quoted(trim(&as_seen(name))))));
    }
    if plain.iter().any(|(_, name, _)| !name.is_ascii()) {
        twins(&plain, found);
        respelt(model, found);
    }
    folders(model, found);
}

fn noun(kind: CatalogKind) -> String {
    kind.word().replace('-', " ")
}

fn twins(names: &[(CatalogKind, &Title, Span)], found: &mut Vec<Diagnostic>) {
    for twins in repeats(names.iter().map(|entry| ((entry.0, silhouette(entry.1)), entry))) {
        let (&(kind, first, _), &(_, second, _)) = (twins[0], twins[1]);
        // `duplicate-slug` refuses the others.
        if !(first.is_ascii() && second.is_ascii()) && Slug::of(&composed(first)) != Slug::of(&composed(second)) {
            let [first, second] = [first, second].map(|name| name.escape_default());
            let message = format!("the {}s `{first}` and `{second}` look alike", noun(kind));
            found.push(RULE.repeated(twins.iter().map(|(.., span)| *span), message).help("spell them alike"));
        }
    }
}

/// A name in another Unicode form has another slug, so the catalogue would create it a second time.
fn respelt(model: &Model, found: &mut Vec<Diagnostic>) {
    let is_unused = |kind, name: &Title| !model.uses.contains_key(&(kind, name.clone()));
    for (kind, earlier) in model.lock.catalog().filter(|&(kind, name)| !name.is_ascii() && is_unused(kind, name)) {
        let is_same = |(of_kind, name): &(CatalogKind, Title)| *of_kind == kind && composed(name) == composed(earlier);
        for (_, span) in model.uses.iter().filter(|(entry, _)| is_same(entry)) {
            let message = format!("infragen.lock has this {} in another Unicode form, {}", noun(kind), quoted(earlier));
            let help = "copy the name from the lock; or, if that one was never applied, run `infragen render --prune`";
            found.push(RULE.at(*span, message).help(help));
        }
    }
}

fn folders(model: &Model, found: &mut Vec<Diagnostic>) {
    let regions = model.dcs.iter().map(|dc| dc.region.to_string());
    let folders: BTreeSet<_> = regions.chain(model.dcs.iter().map(DcId::to_string)).collect();
    // Each folder is compared with those beside it, so that one slip is one finding.
    let place = |folder: &str| {
        let (above, name) = folder.split_once('/').unwrap_or(("", folder));
        (above.to_owned(), name.to_ascii_lowercase())
    };
    for twins in repeats(folders.iter().map(|folder| (place(folder), folder))) {
        let first_file = |folder: &&String| {
            let origins = (model.subnets.iter().map(|it| &it.origin))
                .chain(model.networks.iter().map(|it| &it.origin))
                .chain(model.hosts.iter().map(|it| &it.origin))
                .chain(model.classes.iter().map(|it| &it.origin))
                .chain(model.reports_without_host.iter().map(|it| &it.origin));
            let start = format!("config/{folder}/");
            origins.filter(|origin| origin.path.starts_with(&start)).map(|origin| origin.span).next()
        };
        let spans: Vec<_> = twins.iter().filter_map(first_file).collect();
        if !spans.is_empty() {
            let message = format!("`config/{}` and `config/{}` differ only in case", twins[0], twins[1]);
            found.push(RULE.repeated(spans, message).help("move the files into one of them"));
        }
    }
}
