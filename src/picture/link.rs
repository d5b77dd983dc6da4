//! A cable, as someone who stands at the rack needs it.

use super::*;
use crate::{load::Plain, netbox::PortKind};

#[derive(Clone, Debug)]
pub struct Link {
    pub dc: DcId,
    /// The end that declares it comes first.
    pub ends: [LinkEnd; 2],
    /// `data`, `power` or `console`.
    pub purpose: &'static str,
    /// Its label, type, length and colour, each empty unless its file gives it.
    pub markings: [String; 4],
    /// In a comparison, what is to be done with it.
    pub work: Option<Work>,
}

#[derive(Clone, Debug)]
pub struct LinkEnd {
    /// A device's name; or a feed's or a circuit's, after that word and a slash.
    pub owner: String,
    pub port: String,
    pub rack: String,
    pub position: Option<Position>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Work {
    Pull,
    Plug,
}

impl Work {
    pub fn word(self) -> &'static str {
        match self {
            Self::Pull => "pull",
            Self::Plug => "plug",
        }
    }
}

impl Link {
    pub fn new(model: &Model, host: &Host, cable: &Cable, work: Option<Work>) -> Self {
        let dc = &host.origin.dc;
        let (far, far_kind) = match &cable.far {
            Plug::Port(id, kind, port) => (LinkEnd::on(&model[*id], port), *kind),
            Plug::Socket(spec, name) => {
                let file = model.referent(spec, dc, &Plain::File(name.clone()));
                let rack = file.and_then(|file| file.plain.text("rack")).unwrap_or_default().into();
                let owner = format!("{}/{name}", spec.noun());
                (LinkEnd { owner, port: String::new(), rack, position: None }, cable.kind)
            }
        };
        let purpose = match cable.kind.max(far_kind) {
            PortKind::Interface | PortKind::Rear | PortKind::Front => "data",
            PortKind::Power | PortKind::Outlet => "power",
            PortKind::Console | PortKind::ConsoleServer => "console",
        };
        let markings = cable.details.as_ref().map(|block| {
            let plain = block.plain();
            let text = |key| plain.text(key).unwrap_or_default().to_owned();
            let length = block.length.set().map(|length| length.to_string());
            [text("label"), text("type"), length.unwrap_or_default(), text("color")]
        });
        let ends = [LinkEnd::on(host, &cable.port), far];
        Self { dc: dc.clone(), ends, purpose, markings: markings.unwrap_or_default(), work }
    }

    /// Every cable of an estate.
    pub fn all(model: &Model) -> Vec<Self> {
        let mut links = Vec::new();
        for host in &model.hosts {
            links.extend(host.cables.iter().map(|cable| Self::new(model, host, cable, None)));
        }
        links
    }

    /// In the order of the work: a dc at a time, and its pulls before its plugs.
    pub fn sort(links: &mut [Self]) {
        links.sort_by_cached_key(|Self { dc, ends: [near, _], purpose, work, .. }| {
            (dc.clone(), *work, in_counting_order(&near.owner), *purpose, in_counting_order(&near.port))
        });
    }

    /// Whether `name` is its dc, or the device or the rack at either end.
    pub fn touches(&self, name: &str) -> bool {
        let dc = self.dc.to_string();
        let own = name.strip_prefix(&format!("{dc}/")).unwrap_or(name);
        let is_at = |end: &LinkEnd| end.owner == own || end.rack == own.strip_prefix("rack/").unwrap_or(own);
        name == dc || *name == *self.dc.name || self.ends.iter().any(is_at)
    }

    /// The same, with the end on `device` first.
    pub fn seen_from(mut self, device: &str) -> Self {
        if self.ends[0].owner != device && self.ends[1].owner == device {
            self.ends.reverse();
        }
        self
    }
}

impl LinkEnd {
    fn on(host: &Host, port: &str) -> Self {
        let (rack, position) = (host.plain.text("rack").unwrap_or_default().into(), host.mount.position.get().copied());
        Self { owner: host.origin.name.to_string(), port: port.into(), rack, position }
    }
}
