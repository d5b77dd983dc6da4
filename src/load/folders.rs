//! The one list of a dc's folders. It gives the layout and the editor schemas.

use serde_json::Value;

use super::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Folder {
    Subnets,
    Networks,
    Devices,
    Classes,
    Reality,
    Vlans,
    Vms,
    Of(&'static Spec),
}

impl Folder {
    pub fn all() -> impl Iterator<Item = Self> {
        let simple = SPECS.iter().filter(|spec| spec.folder.is_some()).map(|spec| Self::Of(spec));
        [Self::Subnets, Self::Networks, Self::Devices, Self::Classes, Self::Reality, Self::Vlans, Self::Vms]
            .into_iter()
            .chain(simple)
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|folder| folder.name() == name)
    }

    pub fn name(self) -> &'static str {
        self.words().0
    }

    /// Whether its files may be sorted into folders, which then mean nothing.
    pub fn has_subfolders(self) -> bool {
        matches!(self, Self::Devices | Self::Vms)
    }

    /// What one of its files describes.
    pub fn noun(self) -> &'static str {
        self.words().1
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Subnets => ("subnets", "subnet"),
            Self::Networks => ("networks", "network"),
            Self::Devices => ("devices", "device"),
            Self::Classes => ("classes", "class"),
            Self::Reality => ("reality", "reality"),
            Self::Vlans => ("vlans", "vlan"),
            Self::Vms => ("vms", "vm"),
            Self::Of(spec) => (spec.folder.unwrap_or_default(), spec.noun()),
        }
    }

    pub(super) fn schema(self) -> Value {
        match self {
            Self::Subnets => SubnetFile::schema(),
            Self::Networks => NetworkFile::schema(),
            Self::Devices => DEVICE_FORM.schema(),
            Self::Classes => ClassFile::schema(),
            Self::Reality => RealityFile::schema(),
            Self::Vlans => VlanFile::schema(),
            Self::Vms => VM_FORM.schema(),
            Self::Of(spec) => InstanceFile::schema(spec),
        }
    }

    /// Whether a folder of this name, directly under a region, is one that has lost its dc. A dc may well be called `vms`.
    pub fn is_never_a_dc(name: &str) -> bool {
        [Self::Subnets, Self::Networks, Self::Devices, Self::Classes, Self::Reality].iter().any(|it| it.name() == name)
    }

    /// Where a new file for `name` goes.
    pub fn path(self, dc: &DcId, name: &Name) -> String {
        format!("config/{dc}/{}/{name}.yaml", self.name())
    }
}
