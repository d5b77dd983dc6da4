//! The ports that are no interfaces, and the cables between ports of any kind.

use std::sync::Arc;

use super::*;
use crate::{
    load::documents::{CableBlock, ConnectorSpec},
    netbox::PortKind,
};

/// A port that is no interface. A host has those that something names.
#[derive(Debug)]
pub struct Connector {
    pub kind: PortKind,
    pub name: InterfaceName,
    /// Where it is named.
    pub span: Span,
    /// What its host's file says of it.
    pub spec: Option<Arc<ConnectorSpec>>,
    /// What its host's model file says.
    pub modelled: Option<Arc<ConnectorSpec>>,
    /// A front port's rear port, or the power port that supplies an outlet.
    pub behind: Option<InterfaceName>,
    /// The far end of its cable, whichever end declares that.
    pub peer: Option<CableEnd>,
}

impl Connector {
    /// A key's value in its host's file, else in the model's.
    pub fn given(&self, key: impl Fn(&ConnectorSpec) -> &Field<Plain>) -> Option<&Spanned<Plain>> {
        self.spec.iter().chain(&self.modelled).find_map(|spec| key(spec).given())
    }
}

/// What one end of a cable is plugged into.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Plug {
    Port(HostId, PortKind, InterfaceName),
    /// A circuit or a feed, by its file's name.
    Socket(&'static Spec, Name),
}

/// A cable, as one of the two hosts has it: the one that declares it, or the first by name if both do.
#[derive(Debug)]
pub struct Cable {
    pub kind: PortKind,
    pub port: InterfaceName,
    pub far: Plug,
    /// Its long form.
    pub details: Option<Arc<CableBlock>>,
    /// Whether NetBox has `far` as its A side.
    pub is_reversed: bool,
    pub custom_fields: CustomValues,
    pub span: Span,
}

impl Cable {
    /// The keys of its host's file that lead to it.
    pub fn path(&self) -> [&str; 3] {
        [self.kind.key(), &self.port, "cable"]
    }
}

impl Host {
    /// Where a connector stands in `connectors`, or would.
    pub fn connector_at(&self, kind: PortKind, name: &str) -> Result<usize, usize> {
        self.connectors.binary_search_by(|own| (own.kind, &*own.name).cmp(&(kind, name)))
    }

    pub fn connector(&self, kind: PortKind, name: &str) -> Option<&Connector> {
        self.connector_at(kind, name).ok().map(|at| &self.connectors[at])
    }

    pub fn peer(&self, kind: PortKind, port: &str) -> Option<&CableEnd> {
        match kind {
            PortKind::Interface => self.interface(port)?.peer.as_ref(),
            _ => self.connector(kind, port)?.peer.as_ref(),
        }
    }

    /// The cable on a port, if this host is the one that has it.
    pub fn own_cable(&self, kind: PortKind, port: &str) -> Option<&Cable> {
        self.cables.iter().find(|cable| cable.kind == kind && *cable.port == *port)
    }
}

impl Model {
    /// A cable's end as a file writes it.
    pub fn spell(&self, plug: &Plug) -> CableEnd {
        match plug {
            Plug::Port(host, _, port) => CableEnd { host: self[*host].origin.name.clone(), port: port.clone() },
            Plug::Socket(spec, name) => {
                CableEnd { host: spec.noun().parse().unwrap_or_default(), port: InterfaceName::composed(name) }
            }
        }
    }

    /// A written end, with its device's whole name where it has a [short one](Self::device_named).
    pub fn in_full(&self, dc: &DcId, end: &CableEnd) -> CableEnd {
        let host = self.device_named(dc, &end.host).map_or(&end.host, |id| &self[id].origin.name);
        CableEnd { host: host.clone(), port: end.port.clone() }
    }

    /// The cable on a port, and the host that has it.
    pub fn cable_on<'m>(&'m self, host: &'m Host, kind: PortKind, port: &str) -> Option<(&'m Host, &'m Cable)> {
        let peer = host.peer(kind, port)?;
        if let Some(own) = host.own_cable(kind, port) {
            return Some((host, own));
        }
        let other = &self.hosts[position(&self.hosts, &host.origin.dc, &peer.host)?];
        let leads_here = |cable: &&Cable| matches!(&cable.far, Plug::Port(id, of, name) if (*of, &**name) == (kind, port) && self[*id].origin.name == host.origin.name);
        Some((other, other.cables.iter().find(leads_here)?))
    }
}
