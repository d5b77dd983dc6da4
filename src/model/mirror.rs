//! What a switch's ports take from the hosts that are cabled to them.

use super::*;

/// What one interface takes. The values are in its `spec`.
#[derive(Clone, Debug)]
pub struct Mirror {
    pub of: HostId,
    pub keys: MirroredKeys,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MirroredKey {
    Description,
    Lag,
    Mtu,
    /// Tagged and untagged, with the mode that follows from them.
    Vlans,
}

impl MirroredKey {
    const ALL: [Self; 4] = [Self::Description, Self::Lag, Self::Mtu, Self::Vlans];

    pub fn word(self) -> &'static str {
        match self {
            Self::Description => "description",
            Self::Lag => "lag",
            Self::Mtu => "mtu",
            Self::Vlans => "vlans",
        }
    }

    pub fn attributes(self) -> &'static [&'static str] {
        match self {
            Self::Description => &["description"],
            Self::Lag => &["lag_device_interface_id"],
            Self::Mtu => &["mtu"],
            Self::Vlans => &["mode", "untagged_vlan", "tagged_vlans"],
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct MirroredKeys(u8);

impl MirroredKeys {
    pub fn insert(&mut self, key: MirroredKey) {
        self.0 |= 1 << key as u8;
    }

    pub fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn contains(self, key: MirroredKey) -> bool {
        self.0 & 1 << key as u8 != 0
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn iter(self) -> impl Iterator<Item = MirroredKey> {
        MirroredKey::ALL.into_iter().filter(move |&key| self.contains(key))
    }
}

impl Interface {
    /// Whether it has a value for the key, mirrored or its own.
    pub fn has(&self, key: MirroredKey) -> bool {
        self.spec.as_ref().is_some_and(|spec| match key {
            MirroredKey::Description => !spec.description.is_absent(),
            MirroredKey::Lag => !spec.lag.is_absent(),
            MirroredKey::Mtu => !spec.mtu.is_absent(),
            MirroredKey::Vlans => spec.speaks_of_vlans(),
        })
    }
}

/// As the lock has them: `description,mtu`.
impl std::fmt::Display for MirroredKeys {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&Vec::from_iter(self.iter().map(MirroredKey::word)).join(","))
    }
}

impl std::str::FromStr for MirroredKeys {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let mut keys = Self::default();
        for word in text.split(',') {
            let key = MirroredKey::ALL.into_iter().find(|key| key.word() == word);
            keys.insert(key.ok_or_else(|| Invalid::not(word, "a key that a port mirrors"))?);
        }
        Ok(keys)
    }
}
