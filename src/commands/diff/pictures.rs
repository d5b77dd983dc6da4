//! The racks and the cables that change, for whoever has to walk to them.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::prelude::*;
use crate::{
    kinds::rack,
    lower::cables::address,
    netbox::PortKind,
    picture::{Elevation, Link, Work},
};

/// More racks than this are counted, and not drawn.
const DRAWN_RACKS: usize = 12;

#[derive(Debug, Default)]
pub struct Pictures {
    /// Each one's title, and its elevation in the form of a diff.
    pub racks: Vec<(String, String)>,
    pub undrawn_racks: usize,
    /// Those to pull and those to plug.
    pub cables: Vec<Link>,
}

pub fn of(review: &Review) -> Pictures {
    let mut pictures = Pictures { cables: cables(review), ..Pictures::default() };
    // A rack's old identity, by its new one.
    let racks = review.instances[&rack::SPEC].kept.iter();
    let earlier: FxHashMap<_, _> = racks.filter_map(|&(from, to)| to.identity().zip(from.identity())).collect();
    let later: FxHashMap<_, _> = earlier.iter().map(|(to, from)| (*from, *to)).collect();
    let mut changed = BTreeMap::new();
    for (old, new) in host_pairs(review) {
        let mut was = old.and_then(|host| place(&review.old, host));
        if let Some((rack, _)) = &mut was {
            *rack = later.get(rack).copied().unwrap_or(*rack);
        }
        let is = new.and_then(|host| place(&review.new, host));
        if was != is {
            for (host, (rack, _)) in [old.zip(was), new.zip(is)].into_iter().flatten() {
                changed.insert(rack, &host.origin.dc);
            }
        }
    }
    pictures.undrawn_racks = changed.len().saturating_sub(DRAWN_RACKS);
    for (rack, dc) in changed.into_iter().take(DRAWN_RACKS) {
        let old_rack = earlier.get(&rack).copied().unwrap_or(rack);
        let old = Elevation::of(&review.old, old_rack, |id| review.host_afterwards(id).origin.name.clone());
        let new = Elevation::of(&review.new, rack, |id| review.new.estate[id].origin.name.clone());
        pictures.racks.push((format!("{} in {dc}", rack.1), new.draw_changes(&old)));
    }
    pictures
}

/// Each host before and after. One that is released stays where it is, so it is not among them.
fn host_pairs<'e>(review: &'e Review) -> Vec<(Option<&'e Host>, Option<&'e Host>)> {
    let mut pairs = Vec::from_iter(review.hosts.kept.iter().map(|&(old, new)| (Some(old), Some(new))));
    pairs.extend(review.removed(&review.hosts).into_iter().map(|old| (Some(old), None)));
    pairs.extend(review.hosts.added.iter().map(|&new| (None, Some(new))));
    pairs
}

/// A device's rack, and the units and faces that it takes up there.
type Place<'m> = ((&'m Slug, &'m str), Option<(u32, u32, [bool; 2])>);

fn place<'m>(model: &'m Model, host: &'m Host) -> Option<Place<'m>> {
    Some((model.rack_identity(host)?, model.footprint(host).map(|it| (it.bottom, it.top, it.faces))))
}

/// One end of a cable, by the names that the new estate has: its owner's kind and name, then its port's.
type End<'e> = (&'static str, &'e Name, Option<(PortKind, &'e str)>);

/// A cable stays if the same two ports are joined afterwards, whatever they are called and whichever end declares it.
fn cables(review: &Review) -> Vec<Link> {
    let (old, new) = (review.old.estate, review.new.estate);
    let mut sockets = FxHashMap::default();
    for (spec, pairs) in &review.instances {
        sockets
            .extend(pairs.kept.iter().map(|(from, to)| ((*spec, &from.origin.dc, &from.origin.name), &to.origin.name)));
    }
    let mut before = FxHashMap::default();
    for (at, host) in old.hosts.iter().enumerate().filter(|(_, host)| !review.is_in_removed_dc(*host)) {
        let dc = &host.origin.dc;
        for cable in &host.cables {
            let far = match &cable.far {
                Plug::Port(id, kind, port) => end_afterwards(review.host_afterwards(*id), *kind, port),
                Plug::Socket(spec, name) => (spec.noun(), *sockets.get(&(*spec, dc, name)).unwrap_or(&name), None),
            };
            let near = end_afterwards(review.host_afterwards(HostId(at)), cable.kind, &cable.port);
            before.insert((dc, near.min(far), near.max(far)), (host, cable));
        }
    }
    let mut links = Vec::new();
    for host in &new.hosts {
        for cable in &host.cables {
            let far: End = match &cable.far {
                Plug::Port(id, kind, port) => ("", &new[*id].origin.name, Some((*kind, port))),
                Plug::Socket(spec, name) => (spec.noun(), name, None),
            };
            let near: End = ("", &host.origin.name, Some((cable.kind, &cable.port)));
            if before.remove(&(&host.origin.dc, near.min(far), near.max(far))).is_none()
                && !is_among(&review.plan.imported, new, host, cable)
            {
                links.push(Link::new(new, host, cable, Some(Work::Plug)));
            }
        }
    }
    for (host, cable) in before.into_values() {
        if !is_among(&review.plan.forgotten, old, host, cable) {
            links.push(Link::new(old, host, cable, Some(Work::Pull)));
        }
    }
    Link::sort(&mut links);
    links
}

/// A cable that is imported or released is no work: it only changes hands.
fn is_among(resources: &FxHashSet<crate::plan::ResourceId>, model: &Model, host: &Host, cable: &Cable) -> bool {
    !resources.is_empty() && resources.contains(&(host.origin.dc.clone(), address(model, host, cable)))
}

/// An old port, as `host` calls it now.
fn end_afterwards<'e>(host: &'e Host, kind: PortKind, mut port: &'e str) -> End<'e> {
    if kind == PortKind::Interface
        && host.interface(port).is_none()
        && let Some(renamed) = host.interfaces.iter().find(|it| it.earlier.iter().any(|name| **name == *port))
    {
        port = &renamed.name;
    }
    ("", &host.origin.name, Some((kind, port)))
}
