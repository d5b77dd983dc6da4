use clap::builder::PossibleValuesParser;

use super::{
    editing::{self, Done},
    prelude::*,
};
use crate::{
    commands::rename,
    edit::{Join, Qualified},
    kinds::SPECS,
    model::EstateObject,
};

const EXAMPLES: &str = "\
Examples:
  infragen rename device web1 app1
  infragen rename rack r1 a01
  infragen rename subnet net-198-18-15 production
  infragen rename network au/syd1/mgmt oob        when several dcs have the name
  infragen rename device web1 au/mel1/web1 --network mgmt=198.18.25.60   to another dc";

/// Rename an object, and keep its IDs and addresses in NetBox
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[arg(value_parser = PossibleValuesParser::new(kinds()))]
    kind: String,
    /// Its name, or region/dc/name
    old: Qualified,
    /// Its new name. With another dc's region/dc/name, a device moves there
    new: Qualified,
    /// A moving device's address in the other dc: NAME=ADDRESS or NAME=next. Repeat for more
    #[arg(long = "network", value_name = "NAME=ADDRESS")]
    networks: Vec<Join>,
}

fn kinds() -> impl Iterator<Item = &'static str> {
    let simple = SPECS.iter().filter(|spec| spec.folder.is_some()).map(|spec| spec.noun());
    ["device", "subnet", "network", "vm", "context"].into_iter().chain(simple)
}

impl Args {
    pub(super) fn run(self, disk: &Disk) -> Result<Outcome> {
        let Self { kind, old, new, networks } = &self;
        if !["device", "vm"].contains(&kind.as_str()) && !networks.is_empty() {
            return Err(crate::Error::new("`--network` is for a device that moves to another dc"));
        }
        editing::run(disk, |estate, edit| {
            match (kind.as_str(), EstateObject::spec_of(kind)) {
                (_, Some(spec)) => rename::instance(estate, edit, spec, old, new),
                ("subnet", _) => rename::subnet(estate, edit, old, new),
                ("network", _) => rename::network(estate, edit, old, new),
                ("context", _) => rename::context(estate, edit, old, new),
                ("vm", _) => rename::host(estate, edit, "VM", [old, new], networks),
                _ => rename::host(estate, edit, "device", [old, new], networks),
            }?;
            edit.follow_in_own_hcl()?;
            Ok(Done::new(format!("Renamed {old} to {new}."), "run `infragen render`, then commit and apply."))
        })
    }
}
