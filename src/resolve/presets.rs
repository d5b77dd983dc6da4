//! Which dcs each preset reaches, for the commands that rewrite one.

use super::*;

pub fn resolve(config: &Config) -> Vec<Preset> {
    let (catalog, mut presets) = (DcId::catalog(), Vec::new());
    for (Document { origin, .. }, reach) in config.presets.iter().zip(&config.reach_of_presets) {
        // A dc's own preset speaks of that dc's objects, even while no host extends it.
        let dcs = if origin.dc == catalog { reach.clone() } else { [origin.dc.clone()].into() };
        presets.push(Preset { origin: origin.clone(), dcs });
    }
    presets
}
