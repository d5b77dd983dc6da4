//! Free units of a rack.

use std::collections::BTreeSet;

use super::*;
use crate::kinds::rack;

/// In hundredths, as positions and heights are.
const UNIT: u128 = 100;

/// A rack, and what stands in it.
pub struct RackSpace<'m> {
    model: &'m Model,
    dc: &'m DcId,
    /// Its site, and its name in NetBox.
    pub identity: (&'m Slug, &'m str),
    file: Option<&'m Instance>,
    /// On the front, then on the rear: the bottom and the top of each device.
    taken: [Vec<(u128, u128)>; 2],
    /// The types in it whose height only NetBox knows.
    unmeasured: BTreeSet<&'m Title>,
}

impl<'m> RackSpace<'m> {
    /// `wanted` is the name of a rack's file, or NetBox's name for a rack that has a file or a device; alone, or after
    /// `region/dc/`.
    pub fn find(model: &'m Model, wanted: &str, dc: Option<&DcId>) -> Result<Self, Invalid> {
        let is_meant =
            |of: &DcId, name: &str| dc.is_none_or(|dc| dc == of) && name == wanted || format!("{of}/{name}") == wanted;
        let files = model.instances(&rack::SPEC);
        let by_file = files.iter().filter(|file| is_meant(&file.origin.dc, &file.origin.name));
        let mut racks: Vec<_> = by_file.filter_map(|file| Some((file.identity()?, &file.origin.dc))).collect();
        if racks.is_empty() {
            racks.extend(files.iter().filter_map(|file| Some((file.identity()?, &file.origin.dc))));
            racks.extend(model.hosts.iter().filter_map(|host| Some((model.rack_identity(host)?, &host.origin.dc))));
            racks.retain(|((_, name), dc)| is_meant(dc, name));
            racks.sort();
            racks.dedup_by_key(|(identity, _)| *identity);
        }
        match racks[..] {
            [(identity, dc)] => Ok(Self::new(model, dc, identity, |_| true)),
            [] => {
                let name = wanted.rsplit('/').next().unwrap_or(wanted);
                let near = files.iter().filter(|file| dc.is_none_or(|dc| file.origin.dc == *dc));
                let missing = Invalid::new(format!("there is no rack {}", quoted(wanted)));
                Err(match nearest(name, near.map(|file| &*file.origin.name)) {
                    Some(meant) if meant != name => missing.help(format!("did you mean `{meant}`?")),
                    _ => missing.help("a rack is known by its file in racks/, or by a device that names it"),
                })
            }
            [(_, first), ..] if racks.iter().all(|(_, dc)| *dc == first) => {
                Err(Invalid::new(format!("several sites of {first} have a rack {}", quoted(wanted)))
                    .help("give the one that you mean a file in racks/"))
            }
            _ => {
                let choices: Vec<_> = racks.iter().map(|(_, dc)| quoted(&format!("{dc}/{wanted}"))).collect();
                Err(Invalid::new(format!("several dcs have a rack {}", quoted(wanted)))
                    .help(format!("write {}", choices.join(" or "))))
            }
        }
    }

    /// Of the devices that stand in it, it has those that `counts` picks.
    pub fn new(model: &'m Model, dc: &'m DcId, identity: (&'m Slug, &'m str), counts: impl Fn(&Host) -> bool) -> Self {
        let file = model.instances(&rack::SPEC).iter().find(|file| file.identity() == Some(identity));
        let mut rack = Self { model, dc, identity, file, taken: Default::default(), unmeasured: BTreeSet::new() };
        for host in model.hosts.iter().filter(|host| counts(host)) {
            if let Some(footprint) = model.footprint(host)
                && footprint.rack == identity
            {
                rack.take(host, footprint.bottom, footprint.top, footprint.faces);
            }
        }
        rack
    }

    /// The lowest unit of each free place. With no `face`, both must be free.
    pub fn offer(&self, height: Height, face: Option<Face>, from: Option<Position>, count: usize) -> Offer<Position> {
        let (first, units) = self.file.map_or((1, USUAL_RACK_HEIGHT), |file| (file.first_unit(), *file.height()));
        let floor = (u128::from(first) * UNIT).max(from.map_or(0, |from| from.hundredths().into()));
        let mut taken = vec![(0, floor)];
        for (side, on_side) in [Face::Front, Face::Rear].into_iter().zip(&self.taken) {
            if face.is_none_or(|face| face == side) {
                taken.extend(on_side);
            }
        }
        let (end, size) = ((u128::from(first) + u128::from(units)) * UNIT, u128::from(height.hundredths()));
        let step = if size.is_multiple_of(UNIT) { UNIT } else { UNIT / 2 };
        let starts = if size == 0 { Vec::new() } else { blocks_around(taken, end, size, step, count) };
        let free: Vec<_> = starts.into_iter().filter_map(|it| Position::from_hundredths(it.try_into().ok()?)).collect();
        Offer { notes: self.notes(!free.is_empty()), free }
    }

    /// Puts a device in the lowest place that it fits. One with no model file counts as a unit high and fully deep.
    pub fn mount(&mut self, host: &'m Host) -> Offer<Position> {
        let file = self.model.model_file(host);
        let height = file.map_or(Height::ONE, |file| file.height);
        let own_face = host.mount.face.map_or(Face::Front, |face| *face);
        let face = if file.is_none_or(|file| file.is_full_depth) { None } else { Some(own_face) };
        let free = self.offer(height, face, None, 1).free;
        for position in &free {
            let faces = [Face::Front, Face::Rear].map(|side| face.is_none_or(|face| face == side));
            self.take(host, position.hundredths(), position.hundredths() + height.hundredths(), faces);
        }
        Offer { notes: self.notes(!free.is_empty()), free }
    }

    fn take(&mut self, host: &'m Host, bottom: u32, mut top: u32, faces: [bool; 2]) {
        if let Some(name) = &host.model
            && self.model.model_file(host).is_none()
        {
            top = bottom + Height::ONE.hundredths();
            if self.model.settings.is_existing(CatalogKind::DeviceType, name) {
                self.unmeasured.insert(name);
            }
        }
        for (taken, is_on) in self.taken.iter_mut().zip(faces) {
            if is_on {
                taken.push((bottom.into(), top.into()));
            }
        }
    }

    fn notes(&self, has_offer: bool) -> Vec<String> {
        let (name, mut notes) = (printable(self.identity.1), Vec::new());
        if self.file.is_none() {
            notes.push(format!("The rack {name} has no file, so it counts as {USUAL_RACK_HEIGHT} units high."));
        }
        if has_offer {
            for model in &self.unmeasured {
                notes.push(format!("The type {} has no model file, so it counts as one unit high.", quoted(model)));
            }
            notes.extend(unseen_in_netbox(self.model, self.dc, &format!("equipment in the rack {name}")));
        }
        notes
    }
}
