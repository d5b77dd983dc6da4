//! Every key of every file. The doc comments are the descriptions that editors show.

mod accepted;
mod custom;
mod dhcp;
mod host;
mod instance;
mod interface;
mod model;
mod network;
mod pulled;
mod reality;
mod released;
mod settings;
mod subnet;

use std::net::{IpAddr, Ipv4Addr};

use serde_json::{Value, json};

pub use self::{
    accepted::*, custom::*, dhcp::*, host::*, instance::*, interface::*, model::*, network::*, pulled::*, reality::*,
    released::*, settings::*, subnet::*,
};
use super::*;
pub use crate::base::value::InterfaceName;

/// NetBox's limit for a description.
pub type Description = Text<200>;
