//! File names for NetBox's objects, whose own names may be any text.

use rustc_hash::FxHashSet;

use super::prelude::*;
use crate::{kinds::SPECS, load::Config};

/// Leaves room for what tells two apart.
const STEM: usize = 40;

/// Where a name has to be unique, whatever its case.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Namespace {
    Hosts,
    Presets,
    Models,
    Contexts,
    Vrfs,
    Files(Folder, DcId),
    Dcs,
}

#[derive(Default)]
pub struct Names(FxHashSet<(Namespace, Name)>);

impl Names {
    pub fn of(config: &Config) -> Self {
        let mut names = Self::default();
        for (_, host) in config.hosts() {
            let earlier = host.body.iter().flat_map(|file| file.renamed_from.values());
            for name in earlier.chain([host.origin.name.clone()]) {
                names.take(Namespace::Hosts, &name);
            }
        }
        let files = (config.subnets.iter().map(|it| (Folder::Subnets, &it.origin)))
            .chain(config.networks.iter().map(|it| (Folder::Networks, &it.origin)))
            .chain(config.vlans.iter().map(|it| (Folder::Vlans, &it.origin)));
        let instances =
            SPECS.iter().flat_map(|spec| config.instances(spec).iter().map(|it| (Folder::Of(spec), &it.origin)));
        for (folder, origin) in files.chain(instances) {
            names.take(Namespace::Files(folder, origin.dc.clone()), &origin.name);
        }
        for preset in &config.presets {
            names.take(Namespace::Presets, &preset.origin.name);
        }
        for context in &config.contexts {
            names.take(Namespace::Contexts, &context.origin.name);
        }
        for vrf in &config.vrfs {
            names.take(Namespace::Vrfs, &vrf.origin.name);
        }
        let stems = config.models.iter().filter_map(|model| model.origin.path.rsplit('/').next()?.rsplit_once('.'));
        for name in stems.filter_map(|(stem, _)| stem.parse().ok()) {
            names.take(Namespace::Models, &name);
        }
        names
    }

    /// Whether it was free.
    pub fn take(&mut self, namespace: Namespace, name: &Name) -> bool {
        self.0.insert((namespace, name.folded()))
    }

    /// The first of `wishes` that is free once it is made a name, else the last of them with `id`.
    pub fn pick(&mut self, namespace: Namespace, wishes: &[&str], id: u64) -> Name {
        let last = wishes.iter().rev().find_map(|wish| tidy(wish)).map_or("object".into(), |name| stem(&name));
        let numbered = (0..).filter_map(|further| format!("{last}-{}", id.saturating_add(further)).parse().ok());
        let mut names = wishes.iter().filter_map(|wish| tidy(wish)).chain(numbered);
        names.find(|name| self.take(namespace.clone(), name)).unwrap_or_default()
    }
}

/// The text itself if it is a name; `None` if nothing of it can be in one.
pub fn tidy(text: &str) -> Option<Name> {
    text.parse().ok().or_else(|| stem(text).parse().ok())
}

fn stem(text: &str) -> String {
    let words: Vec<_> = text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    words.join("-").chars().take(STEM).collect::<String>().trim_end_matches('-').into()
}
