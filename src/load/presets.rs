//! Gives each host the keys of the presets that it extends. A key keeps its span, so a wrong value is the preset's mistake.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::{
    lineage::{Lineage, Lineages, parents},
    weight::Weight,
    *,
};

/// A host with its kind, and all that it extends.
type Heir<'c> = (&'static HostForm, &'c mut Document<HostFile>, Option<Lineage>);

/// The presets as the catalogue has them, and as each dc does that has some of its own.
struct Views<'p> {
    of_catalog: Lineages<'p>,
    of_dcs: BTreeMap<&'p DcId, Lineages<'p>>,
}

impl<'p> Views<'p> {
    fn new(presets: &'p [Document<HostFile>], found: &mut Vec<Diagnostic>) -> Self {
        let catalog = DcId::catalog();
        let mut views = Self { of_catalog: Lineages::new(presets, &catalog, found), of_dcs: BTreeMap::new() };
        for dc in presets.iter().map(|preset| &preset.origin.dc).filter(|dc| **dc != catalog) {
            views.of_dcs.entry(dc).or_insert_with(|| Lineages::new(presets, dc, found));
        }
        views
    }

    fn of(&self, dc: &DcId) -> &Lineages<'p> {
        self.of_dcs.get(dc).unwrap_or(&self.of_catalog)
    }
}

/// Also expands the ranges of ports.
pub fn apply(config: &mut Config, found: &mut Vec<Diagnostic>) {
    let Config { presets, reach_of_presets, devices, vms, unread, .. } = config;
    let views = Views::new(presets, found);
    report_unknown(presets, devices.iter().chain(vms.iter()), unread, &views, found);
    *reach_of_presets = vec![BTreeSet::new(); presets.len()];
    let mut hosts: Vec<Heir> = Vec::with_capacity(devices.len() + vms.len());
    for (form, of_form) in [(&DEVICE_FORM, devices), (&VM_FORM, vms)] {
        for host in of_form {
            let dc = &host.origin.dc;
            let lineage = host.body.as_ref().and_then(|file| views.of(dc).above(file));
            for &at in lineage.iter().flatten() {
                if !reach_of_presets[at].contains(dc) {
                    reach_of_presets[at].insert(dc.clone());
                }
            }
            hosts.push((form, host, lineage));
        }
    }
    if hosts.iter().all(|(.., lineage)| lineage.is_some()) {
        unused_preset::check(presets, reach_of_presets, found);
    }
    if let Err(too_much) = weigh(presets, &hosts) {
        found.push(too_much);
        for (_, host, _) in hosts {
            host.body = None;
        }
        return;
    }
    presets.iter_mut().filter_map(|preset| preset.body.as_deref_mut()).for_each(HostFile::expand_ranges);
    let extend = |(form, host, lineage): Heir| {
        let mut found = Vec::new();
        let (Some(file), Some(lineage)) = (&mut host.body, lineage) else {
            // Without one of its presets, there is no telling what the host lacks.
            host.body = None;
            return found;
        };
        file.expand_ranges();
        for preset in lineage.into_iter().filter_map(|at| presets[at].body.as_deref()) {
            file.inherit(preset);
        }
        check(form, file, &mut found);
        found
    };
    found.par_extend(hosts.into_par_iter().flat_map_iter(extend));
}

fn weigh(presets: &[Document<HostFile>], hosts: &[Heir]) -> Result<(), Diagnostic> {
    let own = |document: &Document<HostFile>| document.body.as_deref().map(Weight::of).unwrap_or_default();
    // What each file adds. A preset adds its own weight again for each host that takes it.
    let of_presets: Vec<_> = presets.iter().map(own).collect();
    let mut shares: Vec<_> = presets.iter().map(|preset| preset.origin.span).zip(of_presets.clone()).collect();
    for (_, host, lineage) in hosts {
        shares.push((host.origin.span, own(host)));
        for &at in lineage.iter().flatten() {
            shares[at].1 += of_presets[at];
        }
    }
    limit_exceeded::check_estate(&shares, hosts.len())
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

fn report_unknown<'c>(
    presets: &'c [Document<HostFile>],
    hosts: impl Iterator<Item = &'c Document<HostFile>>,
    unread: &FxHashSet<String>,
    views: &Views,
    found: &mut Vec<Diagnostic>,
) {
    let mut missing = BTreeMap::<_, Vec<_>>::new();
    for document in presets.iter().chain(hosts) {
        let dc = &document.origin.dc;
        for name in parents(document) {
            if views.of(dc).position(name).is_none() && !unread.contains(&*name.value) {
                missing.entry(&name.value).or_default().push((dc, name));
            }
        }
    }
    let mut guesses = Guesses::default();
    for uses in missing.into_values() {
        let (dc, name) = uses[0];
        let first = match presets.iter().find(|preset| preset.origin.name == name.value) {
            Some(other) => unknown_preset::of_another_dc(name, &other.origin.dc, dc),
            None => guesses.suggest(unknown_preset::found(name), name, views.of(dc).names()),
        };
        fold(uses.iter().map(|(_, name)| Diagnostic { span: name.span, ..first.clone() }).collect(), found);
    }
}
