//! Has the estate's own rules judge the drafted files, and keeps account of the parts that they turn down.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::prelude::*;
use crate::{
    base::{diagnostic::Diagnostic, source::Span},
    compile::Compilation,
    edit::{Attempt, Edit, EditRefusal},
};

/// A part that cannot stay.
pub struct Culprit {
    part: Part,
    reason: Reason,
    /// The other parts that its error names.
    rivals: Vec<Part>,
}

impl Culprit {
    fn alone(part: Part, reason: impl Into<Reason>) -> Self {
        Self { part, reason: reason.into(), rivals: Vec::new() }
    }
}

/// What the rules have turned down.
#[derive(Default)]
pub struct Refused {
    faults: BTreeMap<Part, Culprit>,
    /// Each part gets one more try at most, so that the trials end.
    retried: FxHashSet<Part>,
}

impl Refused {
    pub fn reasons(&self) -> BTreeMap<Part, Reason> {
        self.faults.iter().map(|(part, fault)| (*part, fault.reason.clone())).collect()
    }

    /// Gives whether any of them was not refused before.
    pub fn add(&mut self, faults: Vec<Culprit>) -> bool {
        let before = self.faults.len();
        for fault in faults {
            self.faults.entry(fault.part).or_insert(fault);
        }
        self.faults.len() > before
    }

    /// Gives another try to each part that was refused for a clash with one that has since been passed over itself.
    /// It says whether there was any.
    pub fn retry(&mut self, passed_over: &BTreeMap<Part, Reason>) -> bool {
        let is_gone =
            |rival: &Part| [*rival, Part { key: None, ..*rival }].iter().any(|it| passed_over.contains_key(it));
        let before = self.faults.len();
        self.faults.retain(|part, fault| !(fault.rivals.iter().any(is_gone) && self.retried.insert(*part)));
        self.faults.len() < before
    }
}

/// Each file's draft and new text, by its path.
pub type Texts<'d> = BTreeMap<&'d str, (&'d FileDraft<'d>, String)>;

pub enum Trial<'d> {
    Passed(Texts<'d>, Box<Compilation>),
    Failed(Vec<Culprit>),
}

/// With `all`, every part of a clash is at fault, and not only the first. An error that is no part's stops the import.
pub fn run<'d>(drafted: &'d Drafted, mut edit: Edit, all: bool) -> Attempt<Trial<'d>> {
    let (mut texts, mut faults) = (Texts::new(), Vec::new());
    for draft in &drafted.files {
        match draft.text() {
            Ok(text) => {
                edit.write(&draft.path, Some(text.clone()))?;
                texts.insert(&draft.path, (draft, text));
            }
            Err(why) => faults.extend(draft.parts(&why)?.map(|part| Culprit::alone(part, why.clone()))),
        }
    }
    if !faults.is_empty() {
        return Ok(Trial::Failed(faults));
    }
    match edit.validate() {
        Ok(compilation) => {
            faults.extend(misplaced(drafted, &compilation));
            faults.extend(misread(drafted, &compilation));
            Ok(if faults.is_empty() { Trial::Passed(texts, compilation.into()) } else { Trial::Failed(faults) })
        }
        Err(EditRefusal::Invalid(compilation)) => match culprits(&compilation, &texts, all) {
            faults if faults.is_empty() => Err(EditRefusal::Invalid(compilation)),
            faults => Ok(Trial::Failed(faults)),
        },
        Err(refusal) => Err(refusal),
    }
}

/// For each error, the first of its places that the import wrote; with `all`, each of them.
fn culprits(compilation: &Compilation, texts: &Texts, all: bool) -> Vec<Culprit> {
    let errors: Vec<_> = compilation.diagnostics.iter().filter(|found| found.is_error()).collect();
    let mut by_file = BTreeMap::<_, Vec<_>>::new();
    for place in errors.iter().flat_map(|error| places(error)) {
        by_file.entry(place.file).or_default().push(place);
    }
    let mut parts = BTreeMap::new();
    for (file, spans) in by_file {
        if let Some((draft, text)) = texts.get(&*compilation.sources[file].path) {
            parts.extend(spans.iter().copied().zip(draft.parts_at(text, spans.iter().map(|span| span.bytes().start))));
        }
    }
    let mut faults = Vec::new();
    for error in errors {
        let mut blamed = places(error).filter_map(|span| *parts.get(&span)?);
        if all {
            faults.extend(blamed.map(|part| Culprit::alone(part, Reason::of(error))));
        } else if let Some(part) = blamed.next() {
            faults.push(Culprit { part, reason: Reason::of(error), rivals: blamed.filter(|it| *it != part).collect() });
        }
    }
    faults
}

fn places(error: &Diagnostic) -> impl Iterator<Item = Span> {
    [error.span].into_iter().chain(error.related.iter().map(|(span, _)| *span))
}

/// An address that names no VRF takes that of a subnet which holds it, and that may not be NetBox's.
fn misplaced(drafted: &Drafted, compilation: &Compilation) -> Vec<Culprit> {
    let (model, mut faults) = (compilation.model(), Vec::new());
    for written in &drafted.addresses {
        let mut holdings = model.addresses.held_in(&written.vrf, written.address.addr().into()).iter();
        if !holdings.any(|held| *held.address == written.address && *model.origin_of(held.holder).path == written.path)
        {
            faults.push(Culprit::alone(written.part, "written here, it would be in another VRF or have another mask"));
        }
    }
    faults
}

/// YAML gives a context's values their types by how they are spelt, so one may be read back as another.
fn misread(drafted: &Drafted, compilation: &Compilation) -> Vec<Culprit> {
    let model = compilation.model();
    let of_hosts = model.hosts.iter().filter_map(|host| Some((&*host.origin.path, host.context.as_ref()?)));
    let data: FxHashMap<_, _> = of_hosts.chain(model.contexts.iter().map(|it| (&*it.origin.path, &it.data))).collect();
    let mut faults = Vec::new();
    for written in &drafted.contexts {
        let read = data.get(&*written.path).and_then(|data| data.get(&written.key));
        if !read.is_some_and(|read| is_same(read, &written.value)) {
            faults.push(Culprit::alone(written.part, "its context would not read back as NetBox has it"));
        }
    }
    faults
}
