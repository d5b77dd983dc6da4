//! Follows references to objects of the simple kinds.

use rustc_hash::{FxHashMap, FxHashSet};

use super::*;
use crate::{
    kinds::{Holds, SPECS, Spec, site},
    load::PlainValues,
};

/// Finds a dc's files by their own names or NetBox's. Any other name is one to look up.
pub struct Finder<'c> {
    config: &'c Config,
    files: FxHashMap<(&'static Spec, &'c DcId, &'c str), &'c Name>,
    /// The names that are looked up, each with where it first stands.
    looked_up: FxHashMap<(&'static Spec, DcId, Title), Span>,
}

impl<'c> Finder<'c> {
    pub fn new(config: &'c Config) -> Self {
        let mut files = FxHashMap::default();
        for &spec in SPECS {
            for (Origin { dc, name, .. }, file) in readable(config.instances(spec)) {
                files
                    .entry((spec, dc, file.plain.title().and_then(|title| title.text()).unwrap_or(name)))
                    .or_insert(name);
                files.insert((spec, dc, &**name), name);
            }
        }
        Self { config, files, looked_up: FxHashMap::default() }
    }

    pub fn file(&self, spec: &'static Spec, dc: &DcId, name: &str) -> Option<Plain> {
        self.files.get(&(spec, dc, name)).map(|&file| Plain::File(file.clone()))
    }

    /// Points each reference among a file's `values` at another file or at a lookup. `site` is where that file's object is.
    pub fn follow(&mut self, values: &mut PlainValues, origin: &Origin, site: Option<&Slug>) {
        for (key, given) in values.given_mut() {
            let (Holds::Reference(spec), Plain::Title(name)) = (key.holds, &given.value) else { continue };
            given.value = self.file(spec, &origin.dc, name).unwrap_or_else(|| {
                if !spec.row.is_shared {
                    self.looked_up.entry((spec, origin.dc.clone(), name.clone())).or_insert(given.span);
                }
                let within = if spec.is_known_by_site() { site.cloned() } else { None };
                Plain::LookedUp(name.clone(), within)
            });
        }
    }

    /// Speaks of the names that are looked up though they seem meant for a file.
    pub fn report(self, released: &[Released], found: &mut Vec<Diagnostic>) {
        let Self { config, looked_up, .. } = self;
        let mut renamed = FxHashMap::default();
        for &spec in SPECS {
            for (origin, file) in readable(config.instances(spec)) {
                let earlier = file.renamed_from.items().iter();
                renamed.extend(earlier.map(|old| ((spec, &origin.dc, &*old.value), &origin.name)));
            }
        }
        let released: FxHashSet<_> = released.iter().map(|it| (&it.dc, &*it.kind, &*it.known_as)).collect();
        let mut guesses = Guesses::default();
        for ((spec, dc, name), span) in looked_up.iter().filter(|((.., name), _)| !config.unread.contains(&**name)) {
            let files = in_dc(config.instances(spec), dc);
            let is_expected = !files.is_empty() || !in_dc(config.instances(&site::SPEC), dc).is_empty();
            let has_broken_file = files.binary_search_by(|file| (*file.origin.name).cmp(name)).is_ok();
            if let Some(present) = renamed.get(&(*spec, dc, &**name)) {
                found.push(looked_up::under_old_name(*span, spec.noun(), name, present));
            } else if is_expected && !has_broken_file && !released.contains(&(dc, spec.noun(), &**name)) {
                let names = files.iter().map(|file| &*file.origin.name);
                found.push(guesses.suggest(looked_up::found(*span, spec.noun(), name), name, names));
            }
        }
    }
}
