use clap::builder::PossibleValuesParser;

use super::{
    editing::{self, Done},
    prelude::*,
};
use crate::commands::release;

const EXAMPLES: &str = "\
Examples:
  infragen release device web1 web2
  infragen release subnet au/syd1/lab     when several dcs have the name
  infragen release cable web1/eth0
  infragen release power-port web1/PSU1   the port, and its cable
  infragen release range 198.18.15.100    by its first address
  infragen release dc au/mel1             all that the dc has
  infragen release role roles::base       an entry of the catalogue, which is looked up from then on

`infragen import NAME` takes an object back.";

/// A dc may have thousands.
const FILES_LISTED: usize = 20;

/// Stop managing objects, and leave them whole in NetBox
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[arg(value_parser = PossibleValuesParser::new(release::kinds()))]
    kind: String,
    /// Its name, or region/dc/name. A port, a cable, a service or a disk goes by host/name, and a router group by its subnet
    #[arg(value_name = "NAME", required = true)]
    names: Vec<String>,
    /// Go ahead though Kea's file loses a scope, a class or a reservation
    #[arg(long)]
    stop_dhcp: bool,
}

impl Args {
    pub(super) fn run(mut self, disk: &Disk) -> Result<Outcome> {
        self.names.sort();
        self.names.dedup();
        editing::run(disk, |estate, edit| {
            release::release(estate, edit, &self.kind, &self.names, self.stop_dhcp)?;
            let summary = format!("Released {} {}.", self.kind, printable(&self.names.join(", ")));
            let done = Done::new(summary, "commit all of it, and apply: Terraform forgets it, and NetBox keeps it.");
            Ok(Done { most_listed: FILES_LISTED, renders: true, ..done })
        })
    }
}
