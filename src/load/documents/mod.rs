//! Every key of every file. The doc comments are the descriptions that editors show.

mod accepted;
mod cable;
mod catalog;
mod connector;
mod context;
mod custom;
mod dhcp;
mod host;
mod house_rule;
mod instance;
mod interface;
mod mirror;
mod model;
mod network;
mod port_map;
mod pulled;
mod reality;
mod released;
mod settings;
mod subnet;

use std::net::{IpAddr, Ipv4Addr};

use serde_json::{Value, json};

pub use self::{
    accepted::*, cable::*, catalog::*, connector::*, context::*, custom::*, dhcp::*, host::*, house_rule::*,
    instance::*, interface::*, mirror::*, model::*, network::*, port_map::*, pulled::*, reality::*, released::*,
    settings::*, subnet::*,
};
use super::*;
pub use crate::base::value::InterfaceName;

/// NetBox's limit for a description.
pub type Description = Text<200>;
