//! One host or one rack, with all that the estate knows of it.

#![warn(clippy::disallowed_methods)]

mod find;

pub use self::find::{Shown, find};
use crate::{
    Result,
    base::{table::aligned, tree::Tree, value::*},
    load::MergedHost,
    model::*,
    picture::{self, Elevation, Link},
};

pub fn rack(model: &Model, dc: &DcId, identity: (&Slug, &str)) -> String {
    let elevation = Elevation::of(model, identity, |id| model[id].origin.name.clone());
    format!("Rack {} in {dc}\n{}", printable(identity.1), elevation.draw())
}

/// Its merged keys as YAML. What follows from other files comes after those, as comments. `addresses` is that part's text.
pub fn host(tree: &dyn Tree, model: &Model, host: &Host, addresses: &str) -> Result<String> {
    let Origin { dc, name, path, .. } = &host.origin;
    let mut text = format!("# {name}, a {} in {dc}\n", host.kind.host.noun);
    text += &MergedHost::read(tree, path)?.map(|merged| merged.yaml(&[])).unwrap_or_default();
    let mut links = Link::all(model);
    links.retain(|link| link.dc == *dc && link.ends.iter().any(|end| end.owner == **name));
    links = links.into_iter().map(|link| link.seen_from(name)).collect();
    Link::sort(&mut links);
    let parts = [
        ("Addresses", addresses.to_owned()),
        ("Cables", picture::list("  ", &links)),
        ("Mirrored from its hosts", mirrored(model, host)),
        ("Reported", host.report.as_deref().map(reported).unwrap_or_default()),
    ];
    for (title, lines) in parts.into_iter().filter(|(_, lines)| !lines.is_empty()) {
        text += &format!("\n# {title}\n");
        text.extend(lines.lines().map(|line| format!("# {line}\n")));
    }
    Ok(text)
}

fn mirrored(model: &Model, host: &Host) -> String {
    let mut rows = Vec::new();
    for port in &host.interfaces {
        let (Some(mirror), Some(spec)) = (&port.mirror, &port.spec) else { continue };
        let mut values = Vec::new();
        for key in mirror.keys.iter() {
            match key {
                MirroredKey::Description => {}
                MirroredKey::Lag => values.extend(spec.lag.set().map(|lag| format!("lag {}", lag.value))),
                MirroredKey::Mtu => values.extend(spec.mtu.get().map(|mtu| format!("mtu {mtu}"))),
                MirroredKey::Vlans => {
                    values.extend(spec.untagged().map(|id| format!("native VLAN {id}")));
                    values.extend(spec.tagged().map(|id| format!("VLAN {id}")));
                }
            }
        }
        rows.push([port.name.to_string(), model[mirror.of].origin.name.to_string(), values.join(", ")]);
    }
    rows.sort_by_cached_key(|[port, ..]| in_counting_order(port));
    aligned("  ", &rows)
}

fn reported(report: &HostReport) -> String {
    let mut rows = vec![["file".into(), report.origin.path.to_string()]];
    rows.extend(report.model.as_ref().map(|model| ["model".into(), model.to_string()]));
    rows.extend(report.serial.as_ref().map(|serial| ["serial".into(), serial.to_string()]));
    rows.extend(report.memory().map(|memory| ["memory".into(), memory]));
    for nic in &report.interfaces {
        rows.extend(nic.mac.map(|mac| [nic.name.to_string(), mac.to_string()]));
    }
    aligned("  ", &rows)
}
