//! Where hosts are: sites, racks and clusters.

use super::{CatalogKind, ClusterId, DeviceModel, Host, IfSet, Model, Origin, RackId, in_dc};
use crate::{
    base::{
        source::{Span, Spanned},
        value::{DcId, Face, Height, Name, Position, Slug, Title},
    },
    load::PlainValues,
};

/// A site that its dc creates.
#[derive(Debug)]
pub struct Site {
    pub origin: Origin,
    pub slug: Slug,
    pub plain: PlainValues,
    pub tenant: IfSet<Title>,
}

#[derive(Debug)]
pub struct Rack {
    pub origin: Origin,
    pub renamed_from: Vec<Name>,
    pub site: Slug,
    pub plain: PlainValues,
    pub height: Option<Spanned<u64>>,
    pub tenant: IfSet<Title>,
}

impl Rack {
    /// What NetBox gives a rack that is created with no height.
    pub const USUAL_HEIGHT: u64 = 42;

    /// Its site, and its name in NetBox.
    pub fn identity(&self) -> (&Slug, &str) {
        (&self.site, netbox_name(&self.origin, &self.plain))
    }
}

#[derive(Debug)]
pub struct Cluster {
    pub origin: Origin,
    pub renamed_from: Vec<Name>,
    pub site: Option<Slug>,
    pub plain: PlainValues,
    pub kind: Spanned<Title>,
}

/// What NetBox calls a site, a rack or a cluster: its `name`, else its file's.
pub fn netbox_name<'a>(origin: &'a Origin, plain: &'a PlainValues) -> &'a str {
    plain.text("name").unwrap_or(&origin.name)
}

/// A rack or a cluster, as a host names it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Place<Id> {
    Declared(Id),
    /// It has no file, so NetBox must have one of this name.
    LookedUp(Title),
}

/// A device's place in a rack.
#[derive(Debug, Default)]
pub struct Mount {
    pub rack: IfSet<Place<RackId>>,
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
        let rack = match host.mount.rack.get()? {
            &Place::Declared(id) => self[id].identity(),
            Place::LookedUp(name) => (host.site.as_ref()?, &**name),
        };
        let file = self.model_file(host);
        let (bottom, height) = (position.hundredths(), self.height(host));
        let is_on = |face| file.is_some_and(|file| file.is_full_depth) || host.mount.face().get() == Some(&face);
        Some(Footprint {
            rack,
            bottom,
            top: bottom + height,
            faces: [Face::Front, Face::Rear].map(is_on),
            span: position.span,
        })
    }

    /// Whether the dc creates the site, as against looking it up.
    pub fn creates_site(&self, dc: &DcId, slug: &Slug) -> bool {
        in_dc(&self.sites, dc).iter().any(|site| site.slug == *slug)
    }

    /// The name that the estate's files call a rack by.
    pub fn rack_name<'m>(&'m self, rack: &'m Place<RackId>) -> &'m str {
        match rack {
            Place::Declared(id) => &self[*id].origin.name,
            Place::LookedUp(name) => name,
        }
    }

    pub fn cluster_name<'m>(&'m self, cluster: &'m Place<ClusterId>) -> &'m str {
        match cluster {
            Place::Declared(id) => &self[*id].origin.name,
            Place::LookedUp(name) => name,
        }
    }
}
