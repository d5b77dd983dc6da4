use crate::{base::diagnostic::prelude::*, model::*};

rule! {
    /// Two devices take up the same rack unit.
    ///
    /// A device's height and depth come from its model file. Without one it counts as one unit high and half deep, so
    /// another may share its unit on the other face. A type that is listed under `existing` may be lower, so with no
    /// file it counts as half a unit.
    ///
    /// Bad:
    ///
    /// ```yaml
    /// # devices/web1.yaml
    /// {role: server, model_hint: r640, rack: r1, position: 10}
    ///
    /// # devices/web2.yaml
    /// {role: server, model_hint: r640, rack: r1, position: 10}
    /// ```
    ///
    /// Good:
    ///
    /// ```yaml
    /// # devices/web1.yaml
    /// {role: server, model_hint: r640, rack: r1, position: 10}
    ///
    /// # devices/web2.yaml
    /// {role: server, model_hint: r640, rack: r1, position: 11}
    /// ```
    Error in Site "rack-conflict"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    let mut mounted: Vec<_> = model.hosts.iter().filter_map(|host| Some((model.footprint(host)?, host))).collect();
    mounted.sort_by_key(|(footprint, _)| (footprint.rack, footprint.bottom));
    for rack in mounted.chunk_by(|(a, _), (b, _)| a.rack == b.rack) {
        // On each face, the device that reaches highest so far.
        let mut highest: [Option<&(Footprint, &Host)>; 2] = [None; 2];
        for device @ (footprint, host) in rack {
            let faces = || (0..2).filter(|&face| footprint.faces[face]);
            if let Some((below, other)) = faces().filter_map(|face| highest[face]).find(|(it, _)| it.meets(footprint)) {
                let (lower, upper) = (&other.origin.name, &host.origin.name);
                let (unit, rack) = (footprint.bottom / 100, quoted(footprint.rack.1));
                let message = format!("{lower} and {upper} both take up unit {unit} of the rack {rack}");
                let part = format!("{lower} takes up {}", below.units());
                let mut conflict = RULE.at(footprint.span, message).also(below.span, part);
                if below.bottom < footprint.bottom && model.model_file(other).is_none() {
                    let help = format!("if {lower} is half a unit high, give its model a file with `u_height: 0.5`");
                    conflict = conflict.help(help);
                }
                found.push(conflict);
            }
            for face in faces() {
                highest[face] = highest[face].filter(|(it, _)| it.top > footprint.top).or(Some(device));
            }
        }
    }
}
