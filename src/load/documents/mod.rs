//! Every key of every file. The doc comments are the descriptions that editors show.

mod accepted;
mod dhcp;
mod host;
mod instance;
mod interface;
mod model;
mod network;
mod pulled;
mod reality;
mod settings;
mod subnet;

pub use accepted::*;
pub use dhcp::*;
pub use host::*;
pub use instance::*;
pub use interface::*;
pub use model::*;
pub use network::*;
pub use pulled::*;
pub use reality::*;
pub use settings::*;
pub use subnet::*;

use super::{
    Clearable, Field, Lasting, List, Map, Number,
    decode::{Decode, mismatch, text},
    plain::{Plain, PlainValues},
    record::record,
    yaml::{Kind, Node},
};
pub use crate::base::value::InterfaceName;
use crate::{
    base::{diagnostic::Diagnostic, value::*},
    kinds::{self, CatalogKind, Holds, Key},
};

/// NetBox's limit for a description.
pub type Description = Text<200>;

/// The values of text custom fields, by name.
pub type CustomFields = Map<Line<50>, Lasting<Line<2000>>>;
