//! Follows a name to an object, and reports each missing name once, however many files use it.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::*;

impl<T> HasOrigin for Document<T> {
    fn origin(&self) -> &Origin {
        &self.origin
    }
}

/// The references to one kind of object.
pub struct References<'c, T> {
    config: &'c Config,
    documents: &'c [Document<T>],
    missing: BTreeMap<(DcId, Name), Vec<Span>>,
}

impl<'c, T> References<'c, T> {
    pub fn new(config: &'c Config, documents: &'c [Document<T>]) -> Self {
        Self { config, documents, missing: BTreeMap::new() }
    }

    /// Notes a reference that led to no resolved object. It is a mistake unless the object's own file has one.
    pub fn unresolved(&mut self, dc: &DcId, name: &Spanned<Name>) {
        if position(self.documents, dc, name).is_none() && !self.config.unread.contains(&*name.value) {
            self.missing.entry((dc.clone(), name.value.clone())).or_default().push(name.span);
        }
    }

    /// `earlier` gives a document's `renamed_from`, the best hint there is.
    pub fn report(self, rule: &'static Rule, kind: &str, earlier: fn(&T) -> Vec<Name>, found: &mut Vec<Diagnostic>) {
        let mut renamed = FxHashMap::default();
        for (origin, file) in readable(self.documents) {
            for name in earlier(file) {
                renamed.entry((origin.dc.clone(), name)).or_insert(&origin.name);
            }
        }
        let mut guesses = Guesses::default();
        for (key @ (dc, name), spans) in &self.missing {
            let first = rule
                .at(spans[0], format!("{dc} has no {kind} `{name}`"))
                .help(format!("a {kind} is named by its file, without `.yaml`"));
            let first = match renamed.get(key) {
                Some(present) => first.help(format!("it was renamed to `{present}`")),
                None => guesses.suggest(first, name, in_dc(self.documents, dc).iter().map(|it| &*it.origin.name)),
            };
            // A preset's key is one mistake, however many hosts take it.
            let spans: BTreeSet<_> = spans.iter().collect();
            fold(spans.into_iter().map(|&span| Diagnostic { span, ..first.clone() }).collect(), found);
        }
    }
}

impl References<'_, HostFile> {
    /// The same as [`unresolved`](Self::unresolved), for a name that only a device may have.
    pub fn no_device(&mut self, dc: &DcId, name: &Spanned<Name>, found: &mut Vec<Diagnostic>) {
        if position(&self.config.vms, dc, name).is_some() && position(self.documents, dc, name).is_none() {
            found
                .push(unknown_host::RULE.at(name.span, format!("{} is a VM, and this must be a device", quoted(name))));
        } else {
            self.unresolved(dc, name);
        }
    }

    /// The same for a name that may be [short for](Model::device_named) a device's.
    pub fn no_device_for_short(&mut self, dc: &DcId, name: &Spanned<Name>, found: &mut Vec<Diagnostic>) {
        let has_file =
            |long: &Name| position(self.documents, dc, long).is_some() || self.config.unread.contains(&**long);
        match &Vec::from_iter(dc.long_forms(name).filter(has_file))[..] {
            [] => self.no_device(dc, name, found),
            // That file has a mistake, which is reported.
            [_] => {}
            [one, other, ..] => found.push(
                unknown_host::RULE
                    .at(name.span, format!("{} may mean `{one}` or `{other}`", quoted(name)))
                    .help("write the name in full"),
            ),
        }
    }
}
