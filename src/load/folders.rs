//! The one list of a dc's folders. It gives the layout, what is loaded and the editor schemas.

use serde_json::Value;

use super::{Document, Pending, Reader, decode::Decode, documents::*};
use crate::{
    Result,
    base::value::{DcId, Name},
};

macro_rules! folders {
    ($($variant:ident $folder:ident holds $noun:literal: $file:ident,)+) => {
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
                    $(Self::$variant => $file::schema(),)+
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
                Ok(Self { $($folder: reader.documents(files(Folder::$variant), None)?,)+ })
            }

            /// The dc of each file.
            pub fn dcs(&self) -> impl Iterator<Item = &DcId> {
                std::iter::empty()$(.chain(self.$folder.iter().map(|document| &document.origin.dc)))+
            }
        }
    };
}

folders! {
    Subnets subnets holds "subnet": SubnetFile,
    Networks networks holds "network": NetworkFile,
    Devices devices holds "device": DeviceFile,
    Classes classes holds "class": ClassFile,
    Reality reality holds "reality": RealityFile,
}

impl Folder {
    /// Where a new file for `name` goes.
    pub fn path(self, dc: &DcId, name: &Name) -> String {
        format!("config/{dc}/{}/{name}.yaml", self.name())
    }
}
