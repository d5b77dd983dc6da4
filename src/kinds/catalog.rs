//! Objects that are unique across NetBox, so that one unit must own them.

use crate::netbox::{self, Kind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum CatalogKind {
    ClusterType,
    DeviceType,
    IpamRole,
    Manufacturer,
    Platform,
    Role,
    Tag,
    Tenant,
    Vrf,
}

impl CatalogKind {
    pub const ALL: [Self; 9] = [
        Self::ClusterType,
        Self::DeviceType,
        Self::IpamRole,
        Self::Manufacturer,
        Self::Platform,
        Self::Role,
        Self::Tag,
        Self::Tenant,
        Self::Vrf,
    ];

    /// Its row in the table.
    pub fn row(self) -> &'static Kind {
        match self {
            Self::ClusterType => &netbox::CLUSTER_TYPE,
            Self::DeviceType => &netbox::DEVICE_TYPE,
            Self::IpamRole => &netbox::IPAM_ROLE,
            Self::Manufacturer => &netbox::MANUFACTURER,
            Self::Platform => &netbox::PLATFORM,
            Self::Role => &netbox::DEVICE_ROLE,
            Self::Tag => &netbox::TAG,
            Self::Tenant => &netbox::TENANT,
            Self::Vrf => &netbox::VRF,
        }
    }

    /// Its list under `existing` in the settings.
    pub fn existing_key(self) -> String {
        self.word().replace('-', "_") + "s"
    }

    /// Its word in the lock and in labels, so a stored format.
    pub fn word(self) -> &'static str {
        match self {
            Self::ClusterType => "cluster-type",
            Self::DeviceType => "device-type",
            Self::IpamRole => "ipam-role",
            Self::Manufacturer => "manufacturer",
            Self::Platform => "platform",
            Self::Role => "role",
            Self::Tag => "tag",
            Self::Tenant => "tenant",
            Self::Vrf => "vrf",
        }
    }
}
