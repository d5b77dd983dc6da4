//! A stand-in for the NetBox and Kea Terraform providers, for tests only.
//!
//! It serves the schemas and enforces the rules in `tests/contracts`, and makes the requests that the real
//! providers make, awkward ones included. Its file name says which provider and version it plays.

mod backend;
mod contract;
mod http;
mod kea;
mod netbox;
mod plan;
mod protocol;
mod validate;
mod value;

use anyhow::{Context, bail};

use crate::contract::Contract;
use crate::netbox::{NetBox, Version};
use crate::protocol::StandIn;

macro_rules! contract_file {
    ($name:literal) => {
        include_str!(concat!("../../../contracts/", $name))
    };
}

#[tokio::main(worker_threads = 1)]
async fn main() -> anyhow::Result<()> {
    // Like every plugin, leave Ctrl-C to Terraform, which lets requests under way finish.
    signal_hook::flag::register(signal_hook::consts::SIGINT, Default::default())?;
    let program = std::env::args().next().context("no program name")?;
    let (name, stand_in) = match program.rsplit("terraform-provider-").next() {
        Some("netbox_v4.3.0") => {
            let contract =
                Contract::parse(contract_file!("netbox-4.3.0.schema.json"), contract_file!("netbox-4.3.0.rules.json"))?;
            ("netbox", StandIn::new(contract, NetBox::new(Version::V4)))
        }
        Some("netbox_v5.7.0") => {
            let contract =
                Contract::parse(contract_file!("netbox-5.7.0.schema.json"), contract_file!("netbox-5.7.0.rules.json"))?;
            ("netbox", StandIn::new(contract, NetBox::new(Version::V5)))
        }
        Some("kea_v0.0.1") => {
            let contract = Contract::parse(contract_file!("kea-0.0.1.schema.json"), kea::RULES)?;
            ("kea", StandIn::new(contract, kea::Kea::default()))
        }
        _ => bail!("{program} is not the name of a provider that this stand-in plays"),
    };
    tf_provider::serve(name, stand_in).await
}
