use super::prelude::*;
use crate::commands::{
    ips::HostAddresses,
    show::{self, Shown},
};

const EXAMPLES: &str = "\
Examples:
  infragen show web1                a host with its presets merged, and the file of each value
  infragen show 198.18.15.14        the host that has an address; a MAC or a serial will do too
  infragen show au/syd1/rack/r1     a rack's elevation";

/// Show a host with its presets merged, or a rack as an elevation
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A host's or a rack's name, after region/dc/ or rack/ if need be; or an address, a MAC, a serial or an asset tag
    name: String,
}

impl Args {
    pub(super) fn run(self, disk: &Disk) -> Result<Outcome> {
        let compilation = compile(disk)?;
        let model = compilation.model();
        let found = show::find(model, &self.name).map_err(Error::new);
        if found.is_err() && compilation.estate.is_none() {
            terminal::diagnostics(&compilation);
            terminal::note("What you ask for may be hidden by such an error.");
            return Ok(Outcome::Findings);
        }
        terminal::despite_errors(&compilation);
        let text = match found? {
            Shown::Rack(dc, identity) => show::rack(model, dc, identity),
            Shown::Host(host) => show::host(disk, model, host, &HostAddresses::of(model, host).lines())?,
        };
        terminal::print(&text).map(|()| Outcome::Fine)
    }
}
