use std::path::PathBuf;

use serde_json::json;

use super::{
    editing::{self, Done},
    prelude::*,
};
use crate::{
    commands::new::{
        draft::HostDraft,
        named::{self, Joins},
        onboard,
        place::{CableRequest, PositionRequest, place},
        sheet,
        subnet::{SubnetDraft, VlanRequest},
    },
    edit::{Attempt, Qualified},
    free::PrefixLength,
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
  infragen new device 'web[01-12]' --extends r640 --rack r1 --position next \\
      --cable eno1=tor1/next --cable eno2=tor2/next --network 'oob=198.18.16.[21-32]'
  infragen new vm dns3 --cluster pve1 --vcpus 2 --memory-mb 4096 --network prod=next";

const SUBNET_EXAMPLES: &str = "\
Examples:
  infragen new subnet storage --within campus --length 24 --vlan next --router 1
  infragen new subnet au/syd1/storage6 --within 2001:db8::/48 --vlan 17";

const COLUMNS: &str = "\
A sheet's columns, in any order and case: name, and the names of the flags, with tags for --tag and \
ip or a network's name for --network. An address cell holds an address or `next`; \
a blank one joins no network. Flags fill in what a sheet or reality leaves blank.";

/// Add devices or VMs, from flags, a supplier's sheet or reality; or a subnet
#[derive(clap::Args)]
#[command(after_help = format!("{EXAMPLES}\n  infragen new subnet storage --within campus --length 24"))]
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
    /// Write a file in subnets/, on the next free prefix of a container
    Subnet(Box<SubnetArgs>),
}

/// Keeps the other kind's flags out of the help. One that is given anyway is an unknown key in the new file.
fn hidden_in(form: &'static HostForm) -> impl Fn(clap::Arg) -> clap::Arg {
    |flag| {
        let key = match flag.get_id().as_str() {
            "model" => "model_hint",
            // What stands in no rack takes no cable either.
            "cables" => "rack",
            key => key,
        };
        let is_foreign = form.lacks.contains(&key);
        flag.hide(is_foreign)
    }
}

#[derive(clap::Args)]
#[command(after_help = format!("{COLUMNS}\n\n{EXAMPLES}"))]
#[command(group(clap::ArgGroup::new("described").args(["role", "extends", "cluster"]).multiple(true)))]
struct HostArgs {
    /// A name, region/dc/name, or a range such as 'web[01-12]'. With --from-reality, hosts or globs [default: all that have no device file]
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
    /// A network to join: NAME=ADDRESS, or NAME=next for the next available address. A range, such as 'oob=198.18.16.[21-32]', gives each name one. Repeat for more
    #[arg(long = "network", value_name = "NAME=ADDRESS")]
    networks: Vec<Joins>,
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
    /// The lowest rack unit that it takes up, or next for the lowest that is free
    #[arg(long, value_name = "UNIT")]
    position: Option<PositionRequest>,
    /// The side of the rack: front or rear [default: front]
    #[arg(long)]
    face: Option<Face>,
    /// A cable from one of its ports: eno1=tor1/Ethernet7, eno1=tor1/next for the next free port, or 'eno1=tor1/Ethernet[1-24]' for the next of those. Repeat for more
    #[arg(long = "cable", value_name = "PORT=DEVICE/PORT")]
    cables: Vec<CableRequest>,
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
    /// All but its networks, its cables and a position that is yet to be found.
    fn into_draft(self, form: &'static HostForm) -> HostDraft {
        let position = if let Some(PositionRequest::At(position)) = self.position { Some(position) } else { None };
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
            "position": position.map(Position::number),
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
        let (networks, interfaces, holders) = Default::default();
        HostDraft { form, dc: self.dc, keys, extends: self.extends, networks, interfaces, holders }
    }
}

#[derive(clap::Args)]
#[command(after_help = SUBNET_EXAMPLES)]
struct SubnetArgs {
    /// A name, or region/dc/name
    name: Qualified,
    /// The container: a subnet's name or region/dc/name, or any prefix
    #[arg(long, value_name = "CONTAINER")]
    within: String,
    /// The length of its mask [default: 24, or 64 for IPv6]
    #[arg(long, value_name = "BITS")]
    length: Option<PrefixLength>,
    /// The dc, as region/dc or by its own name [default: the only one, or the one in --within]
    #[arg(long)]
    dc: Option<String>,
    /// Its VRF, where the container is given as a prefix [default: the container's]
    #[arg(long, value_name = "NAME")]
    vrf: Option<Title>,
    /// The slug of its NetBox site [default: the container's, else the one that the dc's subnets share]
    #[arg(long, value_name = "SLUG")]
    site: Option<Slug>,
    /// Its VLAN's ID, or next for the lowest that is free
    #[arg(long, value_name = "ID")]
    vlan: Option<VlanRequest>,
    /// The slug of that VLAN's group
    #[arg(long, value_name = "SLUG", requires = "vlan")]
    vlan_group: Option<Slug>,
    /// Its gateway, as an offset from the network address, such as 1
    #[arg(long, value_name = "N")]
    router: Option<u64>,
    /// Its status in NetBox, such as container [default: active]
    #[arg(long)]
    status: Option<PrefixStatus>,
    /// Its role in NetBox, such as production
    #[arg(long)]
    role: Option<Title>,
    /// Its description in NetBox
    #[arg(long, value_name = "TEXT")]
    description: Option<Description>,
    /// Its tenant
    #[arg(long, value_name = "NAME")]
    tenant: Option<Title>,
    /// A NetBox tag. Repeat for more
    #[arg(long = "tag", value_name = "TAG")]
    tags: Vec<Title>,
}

impl Args {
    pub(super) fn run(self, disk: &Disk) -> Result<Outcome> {
        match self.kind {
            Noun::Device(hosts) => hosts.run(disk, &DEVICE_FORM),
            Noun::Vm(hosts) => hosts.run(disk, &VM_FORM),
            Noun::Subnet(subnet) => subnet.run(disk),
        }
    }
}

impl HostArgs {
    fn run(self, disk: &Disk, form: &'static HostForm) -> Result<Outcome> {
        let Self { names, csv, from_reality, flags } = self;
        let (networks, cables) = (flags.networks.clone(), flags.cables.clone());
        let takes_units = matches!(flags.position, Some(PositionRequest::Next));
        let mut flags = flags.into_draft(form);
        editing::run(disk, |estate, edit| {
            if csv.is_some() || from_reality {
                flags.networks = networks.iter().map(Joins::only).collect::<Attempt<_>>()?;
            }
            let mut drafted = match csv {
                Some(path) => sheet::add(estate, edit, &path, &flags)?,
                None if from_reality => onboard::add(estate, edit, &names, &flags)?,
                None => named::add(estate, edit, &names, &flags, &networks)?,
            };
            let places = place(edit, &mut drafted, takes_units, &cables)?;
            let summary = match drafted.len() {
                0 => "No host has reality without a device file.".into(),
                added => format!("{places}Added {}.", counted(added, form.noun)),
            };
            Ok(Done::new(summary, "read the new files, then run `infragen render`."))
        })
    }
}

impl SubnetArgs {
    fn run(self, disk: &Disk) -> Result<Outcome> {
        let Self { name, within, length, dc, vrf, site, vlan, vlan_group, .. } = self;
        let keys = json!({
            "description": self.description,
            "status": self.status.map(PrefixStatus::as_str),
            "role": self.role,
            "tenant": self.tenant,
            "tags": self.tags,
            "router": self.router,
        });
        let draft = SubnetDraft { name, dc, within, length, vrf, site, vlan, vlan_group, keys };
        editing::run(disk, |estate, edit| {
            let summary = format!("Added the subnet {}: {}.", draft.name.name, draft.add(estate, edit)?);
            Ok(Done::new(summary, "for hosts to join it, give it a file in networks/. Then run `infragen render`."))
        })
    }
}
