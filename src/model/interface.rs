//! A host's interfaces.

use std::sync::Arc;

use super::*;

#[derive(Clone, Debug)]
pub struct Interface {
    pub name: InterfaceName,
    pub kind: InterfaceKind,
    pub mac: Option<Mac>,
    /// What `interfaces` says of it, and beneath that what it mirrors.
    pub spec: Option<Arc<InterfaceSpec>>,
    /// The type that its host's file or model gives it.
    pub given_type: Option<Spanned<Line<50>>>,
    /// Whether the estate decides its type for good, and not only when it is created.
    pub owns_type: bool,
    /// The names that Terraform's state may know it by, oldest first.
    pub earlier: Vec<InterfaceName>,
    /// The far end of its cable, whichever end declares that.
    pub peer: Option<CableEnd>,
    /// Its bond, where that is on another member of its stack.
    pub far_bond: Option<(HostId, InterfaceName)>,
    pub mirror: Option<Mirror>,
    /// The keys that it mirrors, or has mirrored since the last prune. The apply clears those that nothing gives now.
    pub once_mirrored: MirroredKeys,
}

impl Interface {
    pub fn new(name: InterfaceName, kind: InterfaceKind, mac: Option<Mac>) -> Self {
        Self {
            name,
            kind,
            mac,
            spec: None,
            given_type: None,
            owns_type: false,
            earlier: Vec::new(),
            peer: None,
            far_bond: None,
            mirror: None,
            once_mirrored: MirroredKeys::default(),
        }
    }

    pub fn netbox_type(&self) -> &str {
        self.given_type.as_ref().map_or(self.kind.netbox_type(), |given| given)
    }

    pub fn is_bmc(&self) -> bool {
        self.spec.as_deref().is_some_and(InterfaceSpec::is_bmc)
    }

    /// Whether it is marked as a BMC's port, or has the name that some maker gives one.
    pub fn is_like_a_bmc(&self) -> bool {
        const NAMES: [&str; 11] = ["bmc", "ipmi", "idrac", "drac", "ilo", "ilom", "imm", "xcc", "cimc", "irmc", "ibmc"];
        let mut words = self.name.split(|c: char| !c.is_ascii_alphabetic());
        self.is_bmc() || words.any(|word| NAMES.iter().any(|name| name.eq_ignore_ascii_case(word)))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InterfaceKind {
    /// Stands in for a NIC that has not been reported.
    Placeholder,
    Wired,
    Wireless,
    Bond,
    Bridge,
    Virtual,
}

impl InterfaceKind {
    pub fn netbox_type(self) -> &'static str {
        match self {
            Self::Placeholder | Self::Wired => "other",
            Self::Wireless => "other-wireless",
            Self::Bond => "lag",
            Self::Bridge => "bridge",
            Self::Virtual => "virtual",
        }
    }

    pub fn of_type(netbox_type: &str) -> Self {
        if netbox_type == crate::netbox::choices::CHANNEL {
            return Self::Virtual;
        }
        let named = [Self::Bond, Self::Bridge, Self::Virtual].into_iter().find(|it| it.netbox_type() == netbox_type);
        named.unwrap_or(if crate::netbox::choices::takes_a_cable(netbox_type) { Self::Wired } else { Self::Wireless })
    }

    pub fn is_nic(self) -> bool {
        matches!(self, Self::Wired | Self::Wireless)
    }
}
