use std::fmt::Display;

use serde_json::{Value, json};

use super::prelude::*;
use crate::{
    commands::ips,
    edit::{Qualified, find_dc},
    free::{Container, Offer, PortSearch, PrefixLength, RackSpace, VlanSearch, usual_kind},
    model::{Model, sole},
    netbox::{PortKind, choices::interface_types},
};

const EXAMPLES: &str = "\
Examples:
  infragen next prefix campus --length 24
  infragen next prefix 2001:db8::/48 --count 4
  infragen next vlan --from 100
  infragen next unit r1 --height 2
  infragen next port tor1 --count 12
  infragen next port pdu1 --kind outlet --format json

It works offline, and notes what only NetBox could contradict. Exit status is 1 if there are too few.
For a free address, run `infragen ips SUBNET --next 1`.";

/// Two claims on one thing hide neither. People ask what is free in order to mend such an error.
const CLASHES: [&str; 5] = ["cable-conflict", "duplicate-prefix", "outside-rack", "rack-conflict", "vlan-conflict"];

/// Offer a free prefix, VLAN ID, rack unit or port
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(subcommand)]
    wanted: Wanted,
    /// The dc, as region/dc or by its own name [default: the only one that fits]
    #[arg(long, global = true, display_order = 50)]
    dc: Option<String>,
    /// How many to print, one a line
    #[arg(long, global = true, display_order = 51, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=65_536))]
    count: u32,
    /// JSON has what is free, and the notes
    #[arg(long, global = true, display_order = 52, value_enum, default_value = "human")]
    format: Format,
}

#[derive(clap::Subcommand)]
enum Wanted {
    /// The lowest free prefix in a container
    #[command(after_help = "Example:\n  infragen next prefix campus --length 24")]
    Prefix {
        /// A subnet's name or region/dc/name, or any prefix
        container: String,
        /// The length of its mask [default: 24, or 64 for IPv6]
        #[arg(long, value_name = "BITS")]
        length: Option<PrefixLength>,
        /// The VRF of a container that is given as a prefix [default: that of the subnet around it]
        #[arg(long, value_name = "NAME")]
        vrf: Option<Title>,
    },
    /// The lowest free VLAN ID of a dc
    #[command(after_help = "Example:\n  infragen next vlan --from 100")]
    Vlan {
        /// The slug of the VLAN group that it is for
        #[arg(long, value_name = "SLUG")]
        group: Option<Slug>,
        /// The lowest ID to offer
        #[arg(long, value_name = "ID", default_value_t = VlanSearch::LOWEST)]
        #[arg(value_parser = clap::value_parser!(u64).range(crate::model::VLAN_IDS))]
        from: u64,
    },
    /// The lowest free position in a rack
    #[command(after_help = "Example:\n  infragen next unit r1 --height 2")]
    Unit {
        /// A rack's name, or region/dc/name
        rack: String,
        /// The device's height in units
        #[arg(long, value_name = "UNITS", default_value = "1")]
        height: Decimal<50, 50, 10_000>,
        /// The side of a device that is not fully deep: front or rear [default: both must be free]
        #[arg(long)]
        face: Option<Face>,
        /// The lowest unit to offer
        #[arg(long, value_name = "UNIT")]
        from: Option<Position>,
    },
    /// The first port of a device that has no cable
    #[command(after_help = "Example:\n  infragen next port tor1 --among 'Ethernet[25-48]'")]
    Port {
        /// A device's name, or region/dc/name
        device: Qualified,
        /// The kind of port [default: the first of these that it has]
        #[arg(long, value_enum)]
        kind: Option<Kind>,
        /// Only these ports, such as 'Ethernet[1-24]'
        #[arg(long, value_name = "PATTERN")]
        among: Option<InterfaceNames>,
        /// Only those that suit an interface of this type, such as 25gbase-x-sfp28
        #[arg(long = "type", value_name = "TYPE")]
        for_type: Option<String>,
    },
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kind {
    Outlet,
    ConsoleServer,
    Interface,
    Front,
    Rear,
}

impl From<Kind> for PortKind {
    fn from(kind: Kind) -> Self {
        match kind {
            Kind::Outlet => Self::Outlet,
            Kind::ConsoleServer => Self::ConsoleServer,
            Kind::Interface => Self::Interface,
            Kind::Front => Self::Front,
            Kind::Rear => Self::Rear,
        }
    }
}

impl Args {
    pub(super) fn run(self, disk: &Disk) -> Result<Outcome> {
        let compilation = compile(disk)?;
        if compilation.diagnostics.iter().any(|found| found.is_error() && !self.wanted.can_bear(found.rule.name)) {
            terminal::diagnostics(&compilation);
            terminal::note("Something could look free because of such an error, so mend it first.");
            return Ok(Outcome::Findings);
        }
        terminal::despite_errors(&compilation);
        let (Offer { free, notes }, shortage) = self.search(compilation.model()).map_err(Error::new)?;
        match self.format {
            Format::Human => {
                let line = |item: &Value| item.as_str().map_or(item.to_string(), |text| printable(text).to_string());
                terminal::print(&free.iter().map(|item| line(item) + "\n").collect::<String>())?;
                terminal::notes(notes);
            }
            Format::Json => terminal::print_json(&json!({"free": free, "notes": notes}))?,
        }
        let is_short = free.len() < self.count as usize;
        if is_short {
            let asked = if self.count > 1 { format!(", not {}", self.count) } else { String::new() };
            terminal::error(format_args!("{shortage}{asked}"));
        }
        Ok(Outcome::findings_if(is_short))
    }

    /// What is free, and what to say if that is too little.
    fn search(&self, model: &Model) -> Result<(Offer<Value>, String), Invalid> {
        let count = self.count as usize;
        let dc = self.dc.as_deref().map(|named| find_dc(&model.dcs, Some(named))).transpose()?;
        match &self.wanted {
            Wanted::Prefix { container, length, vrf } => {
                let container = Container::find(model, container, dc, vrf.as_ref())?;
                let length = container.length(*length)?;
                let offer = container.offer(length, count);
                Ok(answer(offer, |prefix| prefix.to_string().into(), container.prefix, &format!("/{length}")))
            }
            Wanted::Vlan { group, from } => {
                let dc = find_dc(&model.dcs, self.dc.as_deref())?;
                let offer = VlanSearch { dc, group: group.as_ref(), from: *from }.offer(model, count);
                Ok(answer(offer, Value::from, dc, "VLAN ID"))
            }
            Wanted::Unit { rack, height, face, from } => {
                let space = RackSpace::find(model, rack, dc)?;
                let offer = space.offer(height.to_string().parse()?, *face, *from, count);
                Ok(answer(offer, |unit| unit.number().into(), printable(rack), &format!("{height}U place")))
            }
            Wanted::Port { device, kind, among, for_type } => {
                let named = Qualified { dc: device.dc.clone().or(dc.cloned()), name: device.name.clone() };
                // Within one dc, it may go by the short name that a cable gives it.
                let only_dc = named.dc.as_ref().or(sole(model.dcs.iter()));
                let device = match only_dc.and_then(|dc| model.device_named(dc, &named.name)) {
                    Some(id) => &model[id],
                    None => named.pick(&model.hosts, "device")?,
                };
                if device.is_vm() {
                    return Err(Invalid::new(format!("{named} is a VM, which takes no cable")));
                }
                let for_type = for_type.as_deref().map(interface_type).transpose()?;
                let kinds: Vec<_> = <Kind as clap::ValueEnum>::value_variants().iter().map(|&it| it.into()).collect();
                let among = among.as_ref().map(|names| &names.0[..]);
                let kind = match (kind, for_type) {
                    (Some(kind), _) => (*kind).into(),
                    (None, Some(_)) => PortKind::Interface,
                    (None, None) => usual_kind(model, device, &kinds, among).unwrap_or(PortKind::Interface),
                };
                let offer = PortSearch { device, kind, among, for_type }.offer(model, count);
                Ok(answer(offer, |port| json!(port), &device.origin.name, kind.noun()))
            }
        }
    }
}

impl Wanted {
    /// Whether an error of this rule hides nothing that the search goes by.
    fn can_bear(&self, rule: &str) -> bool {
        // Of two subnets with one prefix, the second is left out, and its VLAN with it.
        let hides_vlan = rule == "duplicate-prefix" && matches!(self, Self::Vlan { .. });
        ips::HARMLESS.contains(&rule) || CLASHES.contains(&rule) && !hides_vlan
    }
}

fn answer<T>(offer: Offer<T>, value: fn(T) -> Value, place: impl Display, noun: &str) -> (Offer<Value>, String) {
    let shortage = match offer.free.len() {
        0 => format!("{place} has no free {noun}"),
        left => format!("{place} has {}", counted(left, &format!("free {noun}"))),
    };
    (Offer { free: offer.free.into_iter().map(value).collect(), notes: offer.notes }, shortage)
}

fn interface_type(typed: &str) -> Result<&'static str, Invalid> {
    let names = || interface_types().map(|(name, _)| name);
    names().find(|name| name.eq_ignore_ascii_case(typed)).ok_or_else(|| {
        let unknown = Invalid::not(typed, "one of NetBox's interface types");
        match nearest(typed, names()) {
            Some(meant) => unknown.help(format!("did you mean `{meant}`?")),
            None => unknown,
        }
    })
}
