//! The harness of the real-stack suite. Start it with `tests/stack/run`.
//!
//! An [`Estate`] is a scratch folder in which to write YAML and run programs; it needs no service.
//! A [`Scenario`] is an estate with an empty NetBox, Consul and Kea of its own, to apply it to.
//! Everything panics with the program's output when it fails, so a test is a plain list of steps.

mod backends;
mod consumers;
mod estate;
mod forge;
mod kea;
mod namespace;
mod netbox;
mod process;
mod proxy;
mod puppetdb;
mod safeguard;
mod scenario;
mod server;
mod services;
mod terragrunt;
mod wire;
mod wire6;

pub use consumers::Consumers;
pub use estate::{Estate, LAN};
pub use forge::Forge;
pub use kea::KeaApi;
pub use netbox::{Address, NetBox};
pub use process::{Run, RunExt};
pub use proxy::{Fault, Trigger};
pub use puppetdb::PuppetDb;
pub use safeguard::Safeguard;
pub use scenario::Scenario;
pub use services::{cache, fact_gatherers, neovim, newer_kea, pipeline_tools, repository};
pub use terragrunt::{Applied, Resource};
pub use wire::{Lease, Wire};
pub use wire6::Wire6;
