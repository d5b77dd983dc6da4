//! Gives each host the keys of the presets that it extends. A key keeps its span, so its mistakes are the preset's.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::{
    Config, Document, Record,
    decode::Decode,
    documents::{DEVICE_FORM, HostFile, HostForm, VM_FORM},
    rules::{missing_key, preset_cycle, unknown_key, unknown_preset},
};
use crate::base::{
    diagnostic::{Diagnostic, fold},
    parallel,
    source::Spanned,
    value::Name,
};

pub fn apply(config: &mut Config, found: &mut Vec<Diagnostic>) {
    let Config { presets, documents, unread, .. } = config;
    report_unknown(presets.iter().chain(&documents.devices).chain(&documents.vms), presets, unread, found);
    flatten(presets, found);
    for (form, hosts) in [(&DEVICE_FORM, &mut documents.devices), (&VM_FORM, &mut documents.vms)] {
        let extend = |Document { body, .. }: &mut Document<HostFile>| {
            let mut found = Vec::new();
            if body.as_ref().is_some_and(|file| !file.extends.is_absent()) {
                *body = body.take().and_then(|file| extended(file, presets));
                body.iter_mut().for_each(|file| check(form, file, &mut found));
            }
            found
        };
        found.extend(parallel::map(hosts, extend).flatten());
    }
}

fn position(presets: &[Document<HostFile>], name: &Name) -> Option<usize> {
    presets.binary_search_by(|preset| preset.origin.name.cmp(name)).ok()
}

fn parents(document: &Document<HostFile>) -> &[Spanned<Name>] {
    document.body.as_ref().map_or(&[], |file| file.extends.items())
}

/// `None` if a preset is missing or unreadable, which is reported. There is no telling what the host then lacks.
fn extended(mut file: Box<HostFile>, presets: &[Document<HostFile>]) -> Option<Box<HostFile>> {
    for name in file.extends.value()?.0.iter().rev() {
        file.inherit(presets[position(presets, name)?].body.as_deref()?);
    }
    Some(file)
}

fn check(form: &HostForm, file: &mut HostFile, found: &mut Vec<Diagnostic>) {
    let Some(extends) = file.span_of("extends") else { return };
    found.extend(form.missing(file).map(|(key, _)| missing_key::found(extends, key)));
    for (key, span) in form.lacks.iter().filter_map(|key| Some((key, file.span_of(key)?))) {
        if span.file != extends.file {
            let message = format!("a {} extends this preset, and takes no `{key}`", form.noun);
            found.push(unknown_key::RULE.at(span, message).help("move the key to a preset of its own"));
        }
    }
}

fn report_unknown<'d>(
    documents: impl Iterator<Item = &'d Document<HostFile>>,
    presets: &[Document<HostFile>],
    unread: &FxHashSet<String>,
    found: &mut Vec<Diagnostic>,
) {
    let mut missing = BTreeMap::<_, Vec<_>>::new();
    for name in documents.flat_map(parents) {
        if position(presets, name).is_none() && !unread.contains(&*name.value) {
            missing.entry(&name.value).or_default().push(name);
        }
    }
    for uses in missing.into_values() {
        let first = unknown_preset::found(uses[0], presets.iter().map(|preset| &*preset.origin.name));
        fold(uses.iter().map(|name| Diagnostic { span: name.span, ..first.clone() }).collect(), found);
    }
}

/// Gives each preset the keys of those that it extends, depth first.
fn flatten(presets: &mut [Document<HostFile>], found: &mut Vec<Diagnostic>) {
    let mut is_done: Vec<_> =
        presets.iter().map(|preset| preset.body.as_ref().is_none_or(|file| file.extends.is_absent())).collect();
    for start in 0..presets.len() {
        let mut path = Vec::from_iter((!is_done[start]).then_some(start));
        while let Some(&at) = path.last() {
            let mut named = parents(&presets[at]).iter().filter_map(|name| Some((name.span, position(presets, name)?)));
            let waiting = named.find(|&(_, parent)| !is_done[parent]);
            match waiting.map(|(span, parent)| (span, parent, path.iter().position(|&it| it == parent))) {
                Some((_, parent, None)) => {
                    path.push(parent);
                    continue;
                }
                Some((span, _, Some(first))) => {
                    let circle = [&at].into_iter().chain(&path[first..]).map(|&it| &*presets[it].origin.name);
                    found.push(preset_cycle::found(span, &circle.collect::<Vec<_>>()));
                    presets[at].body = None;
                }
                None => presets[at].body = presets[at].body.take().and_then(|file| extended(file, presets)),
            }
            is_done[at] = true;
            path.pop();
        }
    }
}
