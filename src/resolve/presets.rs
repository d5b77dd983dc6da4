//! Which dcs each preset reaches, for the commands that rewrite one.

use std::collections::BTreeSet;

use super::*;

pub fn resolve(config: &Config) -> Vec<Preset> {
    let unreached = |document: &Document<_>| Preset { origin: document.origin.clone(), dcs: BTreeSet::new() };
    let mut presets: Vec<_> = config.presets.iter().map(unreached).collect();
    let hosts = readable(&config.devices).chain(readable(&config.vms));
    let mut pending: Vec<_> =
        hosts.flat_map(|(origin, file)| file.extends.items().iter().map(|name| (&origin.dc, name))).collect();
    while let Some((dc, name)) = pending.pop() {
        let Ok(at) = presets.binary_search_by(|preset| preset.origin.name.cmp(name)) else { continue };
        if presets[at].dcs.insert(dc.clone()) {
            pending.extend(config.presets[at].body.iter().flat_map(|file| file.extends.items()).map(|name| (dc, name)));
        }
    }
    presets
}
