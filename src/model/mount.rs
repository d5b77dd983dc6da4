//! Where a device stands in its rack.

use super::*;
use crate::kinds::rack;

/// What NetBox gives a rack that is created with no height.
pub const USUAL_RACK_HEIGHT: u64 = 42;

impl Instance {
    /// A rack's height in units, if its file gives one. After a mistake in it, anything fits.
    pub fn given_height(&self) -> Option<Spanned<u64>> {
        if self.plain.is_broken("height") {
            return Some(self.origin.span.holding(u64::MAX));
        }
        let height = self.plain.get("height")?;
        Some(height.span.holding(height.whole()?))
    }

    pub fn first_unit(&self) -> u64 {
        self.plain.whole("starting_unit").unwrap_or(1)
    }

    /// Its given height, or else the usual one.
    pub fn height(&self) -> Spanned<u64> {
        self.given_height().unwrap_or(self.origin.span.holding(USUAL_RACK_HEIGHT))
    }
}

/// A device's place in a rack.
#[derive(Debug, Default)]
pub struct Mount {
    pub position: IfSet<Position>,
    pub face: Option<Spanned<Face>>,
}

impl Mount {
    /// NetBox wants a face with every position, and the provider takes none without one.
    pub fn face(&self) -> IfSet<Face> {
        self.position.map(|_| self.face.map_or(Face::Front, |face| *face))
    }
}

/// The space that a device takes up.
pub struct Footprint<'m> {
    /// The rack's site, and its name in NetBox.
    pub rack: (&'m Slug, &'m str),
    /// In hundredths of a unit. `top` is the first that it leaves free.
    pub bottom: u32,
    pub top: u32,
    /// Front, then rear.
    pub faces: [bool; 2],
    /// Its `position`.
    pub span: Span,
}

impl Footprint<'_> {
    pub fn meets(&self, other: &Self) -> bool {
        let shares_face = (0..2).any(|face| self.faces[face] && other.faces[face]);
        self.rack == other.rack && shares_face && self.bottom.max(other.bottom) < self.top.min(other.top)
    }

    /// Whether it reaches outside a rack of this many units, the lowest of which is `first`.
    pub fn overhangs(&self, first: u64, height: u64) -> bool {
        u64::from(self.bottom) < first * 100 || u64::from(self.top) > height.saturating_add(first).saturating_mul(100)
    }

    /// Such as "units 10 to 11".
    pub fn units(&self) -> String {
        match (self.bottom / 100, (self.top - 1) / 100) {
            (first, last) if first >= last => format!("unit {first}"),
            (first, last) => format!("units {first} to {last}"),
        }
    }
}

impl Model {
    pub fn model_file(&self, host: &Host) -> Option<&DeviceModel> {
        self.settings.models.get(host.model.as_ref()?)
    }

    /// Whether the host's model file or its reality has an interface of this name.
    pub fn is_known_port(&self, host: &Host, name: &str) -> bool {
        let reported = host.report.as_ref().map_or(&[][..], |report| &report.interfaces);
        self.model_file(host).is_some_and(|file| file.ports.contains_key(name))
            || reported.binary_search_by(|nic| (*nic.name).cmp(name)).is_ok()
    }

    /// In hundredths of a unit. Only NetBox knows that of an existing type with no file, so it counts as the least.
    fn height(&self, host: &Host) -> u32 {
        const HALF_A_UNIT: u32 = 50;
        match (self.model_file(host), &host.model) {
            (Some(file), _) => file.height.hundredths(),
            (None, Some(name)) if self.settings.is_existing(CatalogKind::DeviceType, name) => HALF_A_UNIT,
            (None, _) => Height::ONE.hundredths(),
        }
    }

    pub fn footprint<'m>(&'m self, host: &'m Host) -> Option<Footprint<'m>> {
        let position = host.mount.position.given()?;
        let rack = self.rack_identity(host)?;
        let file = self.model_file(host);
        let (bottom, height) = (position.hundredths(), self.height(host));
        let is_on = |face| file.is_some_and(|file| file.is_full_depth) || host.mount.face().get() == Some(&face);
        let faces = [Face::Front, Face::Rear].map(is_on);
        Some(Footprint { rack, bottom, top: bottom + height, faces, span: position.span })
    }

    /// Its rack's site, and that rack's name in NetBox.
    pub fn rack_identity<'m>(&'m self, host: &'m Host) -> Option<(&'m Slug, &'m str)> {
        match &host.plain.get("rack")?.value {
            Plain::LookedUp(name, site) => Some((site.as_ref()?, &**name)),
            _ => self.rack_of(host)?.identity(),
        }
    }

    /// Its rack, if that has a file.
    pub fn rack_of(&self, host: &Host) -> Option<&Instance> {
        self.referent(&rack::SPEC, &host.origin.dc, host.plain.get("rack")?)
    }
}
