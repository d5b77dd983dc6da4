use std::path::PathBuf;

use super::{
    editing::{self, Done},
    estate,
    netbox::NetBoxUrl,
    prelude::*,
};
use crate::commands::import::{Selection, import};

const EXAMPLES: &str = "\
Examples:
  infragen import                 all of NetBox, into an empty folder or into this estate
  infragen import --site syd1     one site
  infragen import --dry-run --format json    each object that would be passed over, with the reason

From an empty folder to a plan:
  infragen import && infragen init && infragen adopt && infragen render && make plan";

/// A first import writes thousands of files.
const FILES_LISTED: usize = 20;

/// Write YAML for what NetBox holds. In an estate, add what is missing and change no written value
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    netbox: NetBoxUrl,
    /// Only what is at this site. Repeat for more [default: all of NetBox]
    #[arg(long = "site", value_name = "SLUG")]
    sites: Vec<Slug>,
    /// The dc for what has no site
    #[arg(long, value_name = "REGION/DC", default_value = "global/shared")]
    dc: DcId,
    /// Report, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// JSON names every object that is passed over
    #[arg(long, value_enum, default_value = "human")]
    format: Format,
}

impl Args {
    pub(super) fn run(self, root: Option<PathBuf>) -> Result<Outcome> {
        let servers = self.netbox.servers()?;
        let disk = estate::find(root.clone()).or_else(|error| match Disk::new(root.unwrap_or(".".into())) {
            empty if !empty.root().join("config").exists() => Ok(empty),
            _ => Err(error),
        })?;
        std::fs::create_dir_all(disk.root()).map_err(Error::io("create", disk.root().display()))?;
        let selection = Selection { sites: self.sites, shared: self.dc };
        editing::run(&disk, |estate, edit| {
            let report = import(estate, edit, servers, &selection)?;
            edit.is_dry_run = self.dry_run;
            if self.format == Format::Json {
                return Ok(Done::json(terminal::json(&report)?, Outcome::Fine));
            }
            let summary = report.human() + if self.dry_run { "\nThis was a dry run: no file was changed." } else { "" };
            let next = if estate.dcs.is_empty() {
                "run `infragen init`, `infragen adopt` and `infragen render`, then read the plan."
            } else {
                "run `infragen adopt` and `infragen render`, then read the plan."
            };
            Ok(Done { most_listed: FILES_LISTED, ..Done::new(summary, next) })
        })
    }
}
