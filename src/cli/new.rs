use std::path::PathBuf;

use super::{
    Outcome,
    editing::{self, Done},
};
use crate::{
    Error, Result,
    base::{diagnostic::counted, tree::Disk},
    commands::new::{draft::Draft, onboard, sheet},
    edit::Qualified,
    load::documents::{DEVICE_FORM, HostForm, VM_FORM},
};

const EXAMPLES: &str = "\
Examples:
  infragen new device web1 --role roles::base --model optiplex-3070 --network mgmt=next
  infragen new device au/syd1/web2 --role roles::base --model optiplex-3070 \\
      --network mgmt=198.18.15.22 --pxe --mac a4:bb:6d:00:00:22
  infragen new device --csv delivery.csv --role roles::base
  infragen new device --from-reality --role roles::base 'prodnxsr*'
  infragen new device srv3 --extends r640 --rack r1 --position 14
  infragen new vm dns3 --cluster pve1 --vcpus 2 --memory-mb 4096 --network prod=next";

const COLUMNS: &str = "\
A sheet's columns, in any order and case: name, and the names of the flags, with tags for --tag and \
ip or a network's name for --network. An address cell holds an address or `next`; \
a blank one joins no network. Flags fill in what a sheet or reality leaves blank.";

/// Add devices or VMs, from flags, a supplier's sheet or reality
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(subcommand)]
    kind: Kind,
}

#[derive(clap::Subcommand)]
enum Kind {
    /// Write a file in devices/ for each new device
    #[command(mut_args = hidden_in(&DEVICE_FORM))]
    Device(Box<Hosts>),
    /// Write a file in vms/ for each new virtual machine
    #[command(mut_args = hidden_in(&VM_FORM))]
    Vm(Box<Hosts>),
}

/// Keeps the other kind's flags out of the help. One that is given anyway is an unknown key in the new file.
fn hidden_in(form: &'static HostForm) -> impl Fn(clap::Arg) -> clap::Arg {
    |flag| {
        let key = if flag.get_id() == "model" { "model_hint" } else { flag.get_id().as_str() };
        let is_foreign = form.lacks.contains(&key);
        flag.hide(is_foreign)
    }
}

#[derive(clap::Args)]
#[command(after_help = format!("{COLUMNS}\n\n{EXAMPLES}"))]
#[command(group(clap::ArgGroup::new("described").args(["role", "extends", "cluster"]).multiple(true)))]
struct Hosts {
    /// A name, or region/dc/name. With --from-reality, hosts or globs [default: all that have no device file]
    #[arg(value_name = "NAME", required_unless_present_any = ["csv", "from_reality"])]
    names: Vec<String>,
    /// Add one for each row of this sheet
    #[arg(long, value_name = "FILE", conflicts_with_all = ["names", "from_reality"])]
    csv: Option<PathBuf>,
    /// Add the hosts that have only reality, with the addresses that they hold now
    #[arg(long, requires = "described")]
    from_reality: bool,
    #[command(flatten, next_help_heading = "The host")]
    flags: Draft,
}

impl Args {
    pub(super) fn run(self, disk: &Disk) -> Result<Outcome> {
        let is_vm = matches!(self.kind, Kind::Vm(_));
        let (Kind::Device(hosts) | Kind::Vm(hosts)) = self.kind;
        let Hosts { names, csv, from_reality, flags } = *hosts;
        let flags = Draft { is_vm, ..flags };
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
                _ => format!("Added {}.", counted(added, flags.form().noun)),
            };
            Ok(Done::new(summary, "read the new files, then run `infragen render`."))
        })
    }
}
