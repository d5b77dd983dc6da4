//! The one list of a dc's folders. It gives the layout, what is loaded and the editor schemas.

use serde_json::Value;

use super::{Document, Pending, Reader, decode::Decode, documents::*, whole};
use crate::{
    Result,
    base::value::{DcId, Name},
};

macro_rules! folders {
    ($($variant:ident $folder:ident holds $noun:literal: $file:ident $(as $form:ident)?,)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Folder {
            $($variant,)+
        }

        impl Folder {
            pub const ALL: &[Self] = &[$(Self::$variant,)+];

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => stringify!($folder),)+
                }
            }

            /// What one of its files describes.
            pub fn noun(self) -> &'static str {
                match self {
                    $(Self::$variant => $noun,)+
                }
            }

            pub(super) fn schema(self) -> Value {
                match self {
                    $(Self::$variant => folders!(@ schema $file $($form)?),)+
                }
            }
        }

        /// The files of every dc's folders, as written. Each list is sorted by dc, then name.
        #[derive(Debug, Default)]
        pub struct Documents {
            $(pub $folder: Vec<Document<$file>>,)+
        }

        impl Documents {
            /// `files` gives the files that were listed in a folder.
            pub(super) fn read(reader: &mut Reader, mut files: impl FnMut(Folder) -> Vec<Pending>) -> Result<Self> {
                Ok(Self { $($folder: reader.documents(files(Folder::$variant), None, folders!(@ decode $file $($form)?))?,)+ })
            }

            /// The dc of each file.
            pub fn dcs(&self) -> impl Iterator<Item = &DcId> {
                std::iter::empty()$(.chain(self.$folder.iter().map(|document| &document.origin.dc)))+
            }
        }
    };
    (@ schema $file:ident) => { $file::schema() };
    (@ schema $file:ident $form:ident) => { $form.schema() };
    (@ decode $file:ident) => { &whole };
    (@ decode $file:ident $form:ident) => { &|node, found| $form.decode(node, found) };
}

folders! {
    Subnets subnets holds "subnet": SubnetFile,
    Networks networks holds "network": NetworkFile,
    Devices devices holds "device": HostFile as DEVICE_FORM,
    Classes classes holds "class": ClassFile,
    Reality reality holds "reality": RealityFile,
    Racks racks holds "rack": RackFile,
    Vlans vlans holds "vlan": VlanFile,
    Clusters clusters holds "cluster": ClusterFile,
    Vms vms holds "vm": HostFile as VM_FORM,
}

impl Folder {
    /// Whether a folder of this name, directly under a region, is one that has lost its dc. A dc may well be called `vms`.
    pub fn is_never_a_dc(name: &str) -> bool {
        [Self::Subnets, Self::Networks, Self::Devices, Self::Classes, Self::Reality].iter().any(|it| it.name() == name)
    }

    /// Where a new file for `name` goes.
    pub fn path(self, dc: &DcId, name: &Name) -> String {
        format!("config/{dc}/{}/{name}.yaml", self.name())
    }
}
