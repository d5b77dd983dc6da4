use super::{
    editing::{self, Done},
    netbox::NetBoxUrl,
    prelude::*,
};
use crate::{
    commands::adopt::pin::{Pinned, pin},
    edit::Qualified,
};

const EXAMPLES: &str = "\
Examples:
  infragen pin web1 web2                          every address that NetBox allocated to them
  infragen pin web1 --network storage --url https://netbox.example.net";

/// Write a host's allocated address into its file, and leave the address as it is in NetBox
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A device's name, or region/dc/name
    #[arg(value_name = "HOST", required = true)]
    hosts: Vec<Qualified>,
    /// Only the address on this network
    #[arg(long, value_name = "NAME")]
    network: Option<Name>,
    #[command(flatten)]
    netbox: NetBoxUrl,
}

impl Args {
    pub(super) fn run(self, disk: &Disk) -> Result<Outcome> {
        let servers = self.netbox.servers()?;
        editing::run(disk, |estate, edit| {
            let pinned = pin(estate, edit, servers, &self.hosts, self.network.as_ref())?;
            let line = |Pinned { host, network, address }: &Pinned| format!("Pinned {host} to {address} on {network}.");
            let lines: Vec<_> = pinned.iter().map(line).collect();
            let summary = if lines.is_empty() { "Nothing to pin.".into() } else { lines.join("\n") };
            Ok(Done::new(summary, "run `infragen render`, commit it with imports.tf, and apply."))
        })
    }
}
