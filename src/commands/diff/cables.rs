//! The cable on a port of any kind. It is listed only with the host whose file declares it, before or after the change.

use rustc_hash::FxHashMap;

use super::{fields::KEPT, prelude::*};
use crate::{
    load::documents::CableBlock,
    lower::cables::address,
    netbox::{CABLE, PortKind},
    plan::ResourceId,
};

/// One port, as the old host had it, if it did, and as the new one has it.
pub struct KeptPort<'e> {
    pub kind: PortKind,
    pub old: (&'e Host, Option<&'e str>),
    pub new: (&'e Host, &'e str),
}

/// The phrases start with "cable", for the caller to put the port's name before.
pub fn review(review: &Review, port: KeptPort, fields: &mut FieldDiff, notes: &mut Notes) {
    let KeptPort { kind, old: (old, from), new: (new, to) } = port;
    let declared = from.is_some_and(|from| old.own_cable(kind, from).is_some());
    let declares = new.own_cable(kind, to).is_some();
    if !declared && !declares {
        return;
    }
    let (dc, was, is) = (&old.origin.dc, from.and_then(|from| old.peer(kind, from)), new.peer(kind, to));
    let before = from.and_then(|from| review.old.cable_on(old, kind, from));
    let after = review.new.cable_on(new, kind, to);
    let (Some((old_host, old_cable)), Some(was)) = (before, was) else {
        fields.optional("cable", None, is);
        if let Some((_, cable)) = after {
            fields.under("cable", details(None, cable));
        }
        return;
    };
    let resource = (dc.clone(), address(&review.old, old_host, old_cable));
    let (Some((new_host, new_cable)), Some(is)) = (after, is) else {
        let fate = if review.plan.forgotten.contains(&resource) { "released" } else { "removed" };
        return fields.say(format!("cable {was} {fate}"));
    };

    let mut changes = details(Some(old_cable), new_cable);
    if review.plan.destroys(&resource) {
        fields.say(format!("cable {was} to {is} (a new cable, without what was set on the old by hand)"));
        notes.explained_resources.insert(resource);
        for phrase in &mut changes.0 {
            phrase.truncate(phrase.trim_end_matches(KEPT).len());
        }
    } else if *review.plan.follow(dc, &resource.1) != address(&review.new, new_host, new_cable) {
        // The old cable is released, or the dc has no NetBox.
        fields.value("cable", was, is);
    } else if declares && (declared == old_cable.is_reversed) != new_cable.is_reversed {
        let end = if new_cable.is_reversed { is.to_string() } else { format!("{}/{to}", new.origin.name) };
        changes.say(format!("reversed: its A side is now {end}"));
    }
    if declares {
        fields.under("cable", changes);
    }
}

/// Each cable's resource, with its two ends in words.
pub fn titles(model: &Model) -> FxHashMap<ResourceId, String> {
    let mut titles = FxHashMap::default();
    for host in &model.hosts {
        for cable in &host.cables {
            let title = format!("{}/{} to {}", host.origin.name, cable.port, model.spell(&cable.far));
            titles.insert((host.origin.dc.clone(), address(model, host, cable)), title);
        }
    }
    titles
}

/// The keys of a cable's long form.
fn details(old: Option<&Cable>, new: &Cable) -> FieldDiff {
    let (mut fields, from, to) =
        (FieldDiff::default(), old.and_then(|old| old.details.as_deref()), new.details.as_deref());
    if from.is_none() && to.is_none() {
        return fields;
    }
    let (silent, no_fields) = (CableBlock::default(), CustomValues::default());
    let (from, to) = (from.unwrap_or(&silent), to.unwrap_or(&silent));
    fields.plain(&CABLE, &from.plain(), &to.plain(), |_| true);
    fields.if_set("length", &IfSet::from(&from.length), &IfSet::from(&to.length));
    fields.custom_fields("", old.map_or(&no_fields, |old| &old.custom_fields), &new.custom_fields);
    fields
}
