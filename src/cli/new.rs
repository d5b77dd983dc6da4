use std::path::PathBuf;

use super::{
    Outcome,
    editing::{self, Done},
};
use crate::{
    Error, Result,
    base::{diagnostic::counted, tree::Disk},
    commands::edit::{Qualified, draft::Draft, onboard, sheet},
};

const EXAMPLES: &str = "\
Examples:
  infragen new device web1 --role roles::base --model optiplex-3070 --network mgmt=next
  infragen new device au/syd1/web2 --role roles::base --model optiplex-3070 \\
      --network mgmt=198.18.15.22 --pxe --mac a4:bb:6d:00:00:22
  infragen new device --csv delivery.csv --role roles::base
  infragen new device --from-reality --role roles::base 'prodnxsr*'";

const COLUMNS: &str = "\
A sheet's columns, in any order and case: name, and any of dc, site, role, model, mac, pxe, profile, platform, status, \
description, asset tag, tags, primary network, and ip or a network's name. An address cell holds an address or `next`; \
a blank one joins no network. Flags fill in what a sheet or reality leaves blank.";

/// Add devices, from flags, a supplier's sheet or reality
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(subcommand)]
    kind: Kind,
}

#[derive(clap::Subcommand)]
enum Kind {
    Device(Box<Device>),
}

/// Write a file in devices/ for each new device
#[derive(clap::Args)]
#[command(after_help = format!("{COLUMNS}\n\n{EXAMPLES}"))]
struct Device {
    /// A name, or region/dc/name. With --from-reality, hosts or globs [default: all that have no device file]
    #[arg(value_name = "NAME", required_unless_present_any = ["csv", "from_reality"])]
    names: Vec<String>,
    /// Add a device for each row of this sheet
    #[arg(long, value_name = "FILE", conflicts_with_all = ["names", "from_reality"])]
    csv: Option<PathBuf>,
    /// Add the hosts that have only reality, with the addresses that they hold now
    #[arg(long, requires = "role")]
    from_reality: bool,
    #[command(flatten, next_help_heading = "The device")]
    flags: Draft,
}

impl Args {
    pub(super) fn run(self, disk: &Disk) -> Result<Outcome> {
        let Kind::Device(device) = self.kind;
        let Device { names, csv, from_reality, flags } = *device;
        editing::run(disk, |estate, edit| {
            let added = match csv {
                Some(path) => sheet::add(estate, edit, &path, &flags)?,
                None if from_reality => onboard::add(estate, edit, &names, &flags)?,
                None => {
                    for name in &names {
                        flags.add_named(estate, edit, &name.parse::<Qualified>().map_err(Error::new)?)?;
                    }
                    names.len()
                }
            };
            let summary = match added {
                0 => "No host has reality without a device file.".into(),
                _ => format!("Added {}.", counted(added, "device")),
            };
            Ok(Done::new(summary, "read the new files, then run `infragen render`."))
        })
    }
}
