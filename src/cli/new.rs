use std::path::PathBuf;

use serde_json::json;

use super::{
    editing::{self, Done},
    prelude::*,
};
use crate::{
    commands::new::{draft::HostDraft, onboard, sheet},
    edit::{Join, Qualified},
    load::documents::{DEVICE_FORM, Description, HostForm, VM_FORM},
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
    kind: Noun,
}

#[derive(clap::Subcommand)]
enum Noun {
    /// Write a file in devices/ for each new device
    #[command(mut_args = hidden_in(&DEVICE_FORM))]
    Device(Box<HostArgs>),
    /// Write a file in vms/ for each new virtual machine
    #[command(mut_args = hidden_in(&VM_FORM))]
    Vm(Box<HostArgs>),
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
struct HostArgs {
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
    flags: Flags,
}

/// They fill in what a sheet or reality leaves blank.
#[derive(clap::Args)]
struct Flags {
    /// The dc, as region/dc or by its own name [default: the only one]
    #[arg(long)]
    dc: Option<String>,
    /// A preset to extend. Repeat for more
    #[arg(long, value_name = "PRESET")]
    extends: Vec<Name>,
    /// Its NetBox device role, such as roles::base
    #[arg(long)]
    role: Option<Title>,
    /// Its NetBox device type, such as optiplex-3070
    #[arg(long, alias = "model-hint")]
    model: Option<Title>,
    /// A network to join: NAME=ADDRESS, or NAME=next for the next available address. Repeat for more
    #[arg(long = "network", value_name = "NAME=ADDRESS")]
    networks: Vec<Join>,
    /// The network of its primary address [default: its only one, else mgmt]
    #[arg(long, value_name = "NAME")]
    primary_network: Option<Name>,
    /// The MAC that it first boots with
    #[arg(long, alias = "bootstrap-mac")]
    mac: Option<Mac>,
    /// It boots from the network
    #[arg(long, num_args = 0, default_missing_value = "true")]
    pxe: Option<bool>,
    /// The installer's profile
    #[arg(long)]
    profile: Option<Line<200>>,
    /// Its NetBox platform, such as almalinux9
    #[arg(long)]
    platform: Option<Title>,
    /// The slug of its NetBox site [default: the dc's name]
    #[arg(long, value_name = "SLUG")]
    site: Option<Slug>,
    /// Its status in NetBox [default: active]
    #[arg(long)]
    status: Option<DeviceStatus>,
    /// Its description in NetBox
    #[arg(long, value_name = "TEXT")]
    description: Option<Description>,
    /// Its asset tag
    #[arg(long, value_name = "TEXT")]
    asset_tag: Option<Line<50>>,
    /// Its serial number
    #[arg(long, value_name = "TEXT")]
    serial: Option<Line<50>>,
    /// Its location [default: its rack's]
    #[arg(long, value_name = "NAME")]
    location: Option<Title>,
    /// Its rack
    #[arg(long, value_name = "NAME")]
    rack: Option<Title>,
    /// The lowest rack unit that it takes up
    #[arg(long, value_name = "UNIT")]
    position: Option<Position>,
    /// The side of the rack: front or rear [default: front]
    #[arg(long)]
    face: Option<Face>,
    /// Its cluster
    #[arg(long, value_name = "NAME")]
    cluster: Option<Title>,
    /// The device that it runs on
    #[arg(long, value_name = "DEVICE")]
    host: Option<Name>,
    /// Its number of virtual CPUs
    #[arg(long, value_name = "N")]
    vcpus: Option<Vcpus>,
    /// Its memory, in megabytes
    #[arg(long, value_name = "N")]
    memory_mb: Option<u32>,
    /// Its disk space, in megabytes
    #[arg(long, value_name = "N")]
    disk_mb: Option<u32>,
    /// Its tenant
    #[arg(long, value_name = "NAME")]
    tenant: Option<Title>,
    /// A NetBox tag. Repeat for more
    #[arg(long = "tag", value_name = "TAG")]
    tags: Vec<Title>,
}

impl Flags {
    fn into_draft(self, form: &'static HostForm) -> HostDraft {
        let keys = json!({
            "site": self.site,
            "role": self.role,
            "model_hint": self.model,
            "status": self.status.map(DeviceStatus::as_str),
            "description": self.description,
            "asset_tag": self.asset_tag,
            "serial": self.serial,
            "location": self.location,
            "rack": self.rack,
            "position": self.position.map(Position::number),
            "face": self.face.map(Face::as_str),
            "cluster": self.cluster,
            "host": self.host,
            "vcpus": self.vcpus.map(Vcpus::number),
            "memory_mb": self.memory_mb,
            "disk_mb": self.disk_mb,
            "tenant": self.tenant,
            "tags": self.tags,
            "provision": {"profile": self.profile, "platform": self.platform},
            "primary_network": self.primary_network,
            "pxe": self.pxe,
            "bootstrap_mac": self.mac,
        });
        let (interfaces, holders) = Default::default();
        HostDraft { form, dc: self.dc, keys, extends: self.extends, networks: self.networks, interfaces, holders }
    }
}

impl Args {
    pub(super) fn run(self, disk: &Disk) -> Result<Outcome> {
        let form = if matches!(self.kind, Noun::Vm(_)) { &VM_FORM } else { &DEVICE_FORM };
        let (Noun::Device(hosts) | Noun::Vm(hosts)) = self.kind;
        let HostArgs { names, csv, from_reality, flags } = *hosts;
        let flags = flags.into_draft(form);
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
                _ => format!("Added {}.", counted(added, form.noun)),
            };
            Ok(Done::new(summary, "read the new files, then run `infragen render`."))
        })
    }
}
