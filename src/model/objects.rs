//! An estate's objects of every kind, as a command line names them.

use super::*;
use crate::kinds::SPECS;

#[derive(Clone, Copy, Debug)]
pub enum EstateObject<'m> {
    Host(&'m Host),
    Subnet(&'m Subnet),
    Network(&'m Network),
    Vlan(&'m LoneVlan),
    Class(&'m Class),
    Instance(&'static Spec, &'m Instance),
    Address(&'m ManagedIp),
    Context(&'m ConfigContext),
    /// Only one with a file. It is an entry of the catalogue, and so is not among the estate's [objects](Model::objects).
    Vrf(&'m VrfDetails),
}

impl<'m> EstateObject<'m> {
    /// Each word that [`kind`](Self::kind) can give.
    pub fn kinds() -> impl Iterator<Item = &'static str> {
        let simple = SPECS.iter().map(|spec| spec.noun());
        ["device", "vm", "subnet", "network", "vlan", "class", "address", "context"].into_iter().chain(simple)
    }

    /// The spec of a word that names a simple kind.
    pub fn spec_of(kind: &str) -> Option<&'static Spec> {
        SPECS.iter().copied().find(|spec| spec.noun() == kind)
    }

    pub fn kind(self) -> &'static str {
        match self {
            Self::Host(host) if host.is_vm() => "vm",
            Self::Host(_) => "device",
            Self::Subnet(_) => "subnet",
            Self::Network(_) => "network",
            Self::Vlan(_) => "vlan",
            Self::Class(_) => "class",
            Self::Instance(spec, _) => spec.noun(),
            Self::Address(_) => "address",
            Self::Context(_) => "context",
            Self::Vrf(_) => CatalogKind::Vrf.word(),
        }
    }

    pub fn origin(self) -> &'m Origin {
        match self {
            Self::Host(Host { origin, .. })
            | Self::Subnet(Subnet { origin, .. })
            | Self::Network(Network { origin, .. })
            | Self::Vlan(LoneVlan { origin, .. })
            | Self::Class(Class { origin, .. })
            | Self::Context(ConfigContext { origin, .. })
            | Self::Vrf(VrfDetails { origin, .. })
            | Self::Instance(_, Instance { origin, .. })
            | Self::Address(ManagedIp { origin, .. }) => origin,
        }
    }

    /// Its file's name. A managed address goes by itself, and by `@` and its VRF where its entry needs one.
    pub fn name(self) -> String {
        match self {
            Self::Address(ManagedIp { address, vrf: Some(vrf), needs_vrf: true, .. }) => {
                format!("{}@{vrf}", address.addr())
            }
            Self::Address(managed) => managed.address.addr().to_string(),
            _ => self.origin().name.to_string(),
        }
    }

    pub fn spellings(self) -> [String; 4] {
        spellings(&self.origin().dc, self.kind(), &self.name())
    }
}

/// The ways to name an object, the shortest first.
pub fn spellings(dc: &DcId, kind: &str, name: &str) -> [String; 4] {
    [name.into(), format!("{kind}/{name}"), format!("{dc}/{name}"), format!("{dc}/{kind}/{name}")]
}

impl Model {
    pub fn objects(&self) -> impl Iterator<Item = EstateObject<'_>> {
        let instances =
            SPECS.iter().flat_map(|spec| self.instances(spec).iter().map(|it| EstateObject::Instance(spec, it)));
        (self.hosts.iter().map(EstateObject::Host))
            .chain(self.subnets.iter().map(EstateObject::Subnet))
            .chain(self.networks.iter().map(EstateObject::Network))
            .chain(self.vlans.files.iter().map(EstateObject::Vlan))
            .chain(self.classes.iter().map(EstateObject::Class))
            .chain(instances)
            .chain(self.contexts.iter().map(EstateObject::Context))
            .chain(self.managed.iter().map(EstateObject::Address))
    }
}
