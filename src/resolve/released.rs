use super::*;

pub fn resolve(config: &Config) -> Vec<Released> {
    readable(&config.released).flat_map(|(_, list)| &list.0).filter_map(|entry| released(entry)).collect()
}

fn released(entry: &ReleasedEntry) -> Option<Released> {
    let name = entry.name.given()?;
    Some(Released {
        dc: entry.dc.value()?.0,
        kind: entry.kind.value()?,
        name: name.value.clone(),
        known_as: entry.known_as.value().unwrap_or(name.value.clone()),
        within: entry.within.value().unwrap_or_default(),
        resources: entry.resources.values(),
        span: name.span,
    })
}
