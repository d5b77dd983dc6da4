//! Which of NetBox's cables a resource is. A port holds one cable, and either of its ends may be called A.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::settle;
use crate::{
    base::value::quoted,
    survey::{prelude::*, wording::cable_ends},
};

pub fn match_all(survey: &mut Survey) {
    let (view, mut by_port) = (survey.view, FxHashMap::default());
    for cable in survey.records(&CABLE) {
        by_port.extend(cable_ends().map(|end| (end.identity(&cable.value(end)), cable.clone())));
    }
    for resource in view.resources_of(&CABLE) {
        let cable_at = |end: &Attr| by_port.get(&end.identity(&survey.matches.value(resource, end).ok()?));
        let found = choose(survey, resource, &Vec::from_iter(cable_ends().map(cable_at)));
        settle(survey, resource, found);
    }
}

/// `on_ports` is the cable that NetBox has on each of the resource's two ports.
fn choose(survey: &Survey, resource: &Declaration, on_ports: &[Option<&Rc<Record>>]) -> Match {
    if let [Some(a), Some(b)] = on_ports
        && a.id == b.id
    {
        return Match::Found(Rc::clone(a));
    }
    let earlier_id = survey.earlier_record(&resource.at).map(|cable| cable.id);
    for &cable in on_ports.iter().flatten() {
        // If it was another resource of the earlier estate, the apply destroys it, and the port is free.
        let was_ours = survey.earlier.as_ref().is_some_and(|earlier| !earlier.matches.is_unclaimed(&CABLE, cable.id));
        if was_ours && earlier_id != Some(cable.id) {
            continue;
        }
        // Someone has moved the other end of ours.
        if survey.purpose == Purpose::Inspect && !survey.is_new(&resource.at) {
            return Match::Found(cable.clone());
        }
        let title = quoted(&cable.full_title());
        return Match::Taken(format!("NetBox has the cable {title} (ID {}) on one of its ports", cable.id));
    }
    Match::Missing
}
