//! Every key of every file. The doc comments are the descriptions that editors show.

mod device;
mod dhcp;
mod network;
mod pulled;
mod reality;
mod settings;
mod subnet;

pub use device::*;
pub use dhcp::*;
pub use network::*;
pub use pulled::*;
pub use reality::*;
pub use settings::*;
pub use subnet::*;

use super::{
    Field, List, Map, Number,
    decode::{Decode, mismatch, text},
    plain::{PlainKey, PlainType, PlainValues},
    record::record,
    yaml::{Kind, Node},
};
use crate::base::{diagnostic::Diagnostic, value::*};

/// NetBox's limit for a description.
pub type Description = Text<200>;

/// NetBox's limit for an interface's name.
pub type InterfaceName = Line<64>;
