//! A reality file, as it is written.

use ipnet::IpNet;
use serde::{Serialize, Serializer};

use crate::{Result, base::value::Mac, load::to_yaml};

const HEADER: &str = "# Written by `infragen backfill` from the host's facts. The next run replaces any edit.\n";

/// The kernel's share of memory moves between boots by less than this; a new module moves it by more.
const MEMORY_TOLERANCE_PERCENT: u128 = 3;

/// A host's hardware. Keys with no value are left out of the file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Reality {
    pub certname: String,
    #[serde(skip_serializing_if = "is_blank")]
    pub identity: Identity,
    #[serde(skip_serializing_if = "is_blank")]
    pub interfaces: Vec<InterfaceFacts>,
    #[serde(skip_serializing_if = "is_blank")]
    pub inventory: Inventory,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Identity {
    #[serde(skip_serializing_if = "is_blank")]
    pub manufacturer: Option<String>,
    #[serde(skip_serializing_if = "is_blank")]
    pub model: Option<String>,
    #[serde(skip_serializing_if = "is_blank")]
    pub serial: Option<String>,
    #[serde(skip_serializing_if = "is_blank")]
    pub uuid: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct InterfaceFacts {
    pub name: String,
    #[serde(skip_serializing_if = "is_blank")]
    pub mac: Option<Mac>,
    #[serde(skip_serializing_if = "is_blank")]
    pub physical: bool,
    #[serde(skip_serializing_if = "is_blank", serialize_with = "as_text")]
    pub ips: Vec<IpNet>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Inventory {
    #[serde(skip_serializing_if = "is_blank")]
    pub cpu: Cpu,
    #[serde(skip_serializing_if = "is_blank")]
    pub memory_bytes: Option<u64>,
    #[serde(skip_serializing_if = "is_blank")]
    pub disks: Vec<DiskFacts>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Cpu {
    #[serde(skip_serializing_if = "is_blank")]
    pub model: Option<String>,
    #[serde(skip_serializing_if = "is_blank")]
    pub count: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct DiskFacts {
    pub name: String,
    #[serde(skip_serializing_if = "is_blank")]
    pub model: Option<String>,
    #[serde(skip_serializing_if = "is_blank")]
    pub serial: Option<String>,
    #[serde(skip_serializing_if = "is_blank")]
    pub size_bytes: Option<u64>,
}

/// What facts lack as a whole when they are a subset, or were gathered without root.
#[derive(Clone, Copy, Debug)]
pub enum Part {
    /// Or the manufacturer.
    Model,
    /// Or the UUID. A new board may lack one of them, but only root can read either.
    Serial,
    Cpu,
    Memory,
    Disks,
}

impl Reality {
    pub fn has(&self, part: Part) -> bool {
        let Self { identity, inventory, .. } = self;
        match part {
            Part::Model => identity.manufacturer.is_some() || identity.model.is_some(),
            Part::Serial => identity.serial.is_some() || identity.uuid.is_some(),
            Part::Cpu => !is_blank(&inventory.cpu),
            Part::Memory => inventory.memory_bytes.is_some(),
            Part::Disks => !inventory.disks.is_empty(),
        }
    }

    /// Keeps the memory figure already on file if the new one is too close to it to be new hardware.
    pub fn settle_memory(&mut self, earlier: u64) {
        if let Some(now) = &mut self.inventory.memory_bytes
            && u128::from(now.abs_diff(earlier)) * 100 < u128::from(earlier) * MEMORY_TOLERANCE_PERCENT
        {
            *now = earlier;
        }
    }

    /// The file's text: block style, one value a line.
    pub fn to_yaml(&self) -> Result<String> {
        Ok(HEADER.to_owned() + &to_yaml(self)?)
    }
}

fn is_blank<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

fn as_text<S: Serializer>(ips: &[IpNet], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(ips.iter().map(IpNet::to_string))
}
