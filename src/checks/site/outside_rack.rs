use crate::{base::diagnostic::prelude::*, model::*};

rule! {
    /// A device overhangs its rack, or has a position though its model is 0U.
    ///
    /// A rack whose file gives no `height` is created with 42 units. One that is looked up is not checked.
    Error in Site "outside-rack"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    for (host, footprint) in model.hosts.iter().filter_map(|host| Some((host, model.footprint(host)?))) {
        let name = &host.origin.name;
        if footprint.top == footprint.bottom {
            let mistake = RULE.at(footprint.span, format!("{name} is 0U, so it can have no position"));
            found.push(mistake.help("remove `position`, and keep `rack`"));
        } else if let Some(rack) = model.rack_of(host)
            && footprint.overhangs(rack.first_unit(), *rack.height())
        {
            let height = rack.height();
            let from =
                if rack.first_unit() == 1 { String::new() } else { format!(", from unit {}", rack.first_unit()) };
            let message = format!("{name} takes up {}, and its rack has {}{from}", footprint.units(), height.value);
            found.push(RULE.at(footprint.span, message).also(height.span, "the rack"));
        }
    }
}
