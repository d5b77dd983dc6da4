//! Keys that take one word from a fixed list.

use super::{Invalid, nearest};

macro_rules! choice {
    ($(#[$doc:meta])* $name:ident { $($variant:ident = $word:literal),+ }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name {
            $($variant),+
        }

        impl $name {
            pub const WORDS: &[&str] = &[$($word),+];

            pub fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $word),+
                }
            }
        }

        impl std::str::FromStr for $name {
            type Err = Invalid;

            fn from_str(text: &str) -> Result<Self, Invalid> {
                match text.to_ascii_lowercase().as_str() {
                    $($word => Ok(Self::$variant),)+
                    _ => Err(none_of(text, Self::WORDS)),
                }
            }
        }
    };
}

pub fn none_of(text: &str, words: &[&str]) -> Invalid {
    let invalid = Invalid::not(text, &format!("one of {}", words.join(", ")));
    match nearest(text, words.iter().copied()) {
        Some(word) => invalid.help(format!("did you mean `{word}`?")),
        None if words.contains(&CUSTOM_STATUS) => invalid.help(format!(
            "the provider can set no other; for a status of your NetBox's own, write `{CUSTOM_STATUS}` and set it there"
        )),
        None => invalid,
    }
}

/// Stands for any status that a NetBox has been given beyond the usual. The provider takes none, so it is left to people.
pub const CUSTOM_STATUS: &str = "custom";

choice! {
    /// A subnet's status in NetBox.
    PrefixStatus {
        Active = "active", Container = "container", Reserved = "reserved", Deprecated = "deprecated", Custom = "custom"
    }
}

choice! {
    /// A device's status in NetBox.
    DeviceStatus {
        Active = "active", Offline = "offline", Planned = "planned", Staged = "staged", Failed = "failed",
        Inventory = "inventory", Decommissioning = "decommissioning", Custom = "custom"
    }
}

choice! {
    /// An address's status in NetBox.
    AddressStatus {
        Active = "active", Reserved = "reserved", Deprecated = "deprecated", Dhcp = "dhcp", Slaac = "slaac",
        Custom = "custom"
    }
}

choice! {
    /// An address's role in NetBox.
    AddressRole {
        Loopback = "loopback", Secondary = "secondary", Anycast = "anycast", Vip = "vip", Vrrp = "vrrp",
        Hsrp = "hsrp", Glbp = "glbp", Carp = "carp"
    }
}

choice! {
    /// How routers agree on which of them answers for a shared address.
    RouterProtocol {
        Vrrp2 = "vrrp2", Vrrp3 = "vrrp3", Carp = "carp", ClusterXl = "clusterxl", Hsrp = "hsrp", Glbp = "glbp",
        Other = "other"
    }
}

impl RouterProtocol {
    /// The role that NetBox gives such a group's address.
    pub fn role(self) -> AddressRole {
        match self {
            Self::Vrrp2 | Self::Vrrp3 => AddressRole::Vrrp,
            Self::Carp => AddressRole::Carp,
            Self::Hsrp => AddressRole::Hsrp,
            Self::Glbp => AddressRole::Glbp,
            Self::ClusterXl | Self::Other => AddressRole::Vip,
        }
    }
}

choice! {
    /// The type of a DHCP option's value, or of one of its parts, as Kea names it.
    OptionType {
        Empty = "empty", Binary = "binary", Text = "string", Boolean = "boolean", Domain = "fqdn",
        Address = "ipv4-address", Address6 = "ipv6-address", Int8 = "int8", Int16 = "int16", Int32 = "int32",
        Uint8 = "uint8", Uint16 = "uint16", Uint32 = "uint32"
    }
}

choice! {
    /// Where the providers' tokens come from.
    TokenSource { Vault = "vault", Env = "env" }
}

choice! {
    /// The side of a rack that a device is mounted on.
    Face { Front = "front", Rear = "rear" }
}

choice! {
    /// A danger that the gate refuses until someone accepts it.
    Acceptable {
        DcRemoved = "dc-removed", ManyRemoved = "many-removed", LooksRenamed = "looks-renamed",
        ForeignState = "foreign-state", AllocationReleased = "allocation-released", Renumbered = "renumbered",
        TakesOthers = "takes-others"
    }
}
