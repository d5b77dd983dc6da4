use super::prelude::*;
use crate::{
    commands::ips::{self, Claims, HostAddresses, Offer, Usage},
    model::SubnetId,
};

const EXAMPLES: &str = "\
Examples:
  infragen ips                                  how full each subnet is
  infragen ips net-198-18-15                    a map of one, and who holds what
  infragen ips 198.18.15.0/24 --next 3          three addresses that are safe as static ones
  infragen ips web1                             the addresses that a host has
  infragen ips au/syd1/lan --format json";

/// Show who holds which address, and offer free ones
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A subnet's name, region/dc/name or prefix; or an address in it, a network on it, or a host
    #[arg(value_name = "SUBNET|HOST")]
    subnet: Option<String>,
    /// Print this many free addresses, one a line; exit 1 if there are fewer
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    next: Option<u32>,
    /// JSON has the same facts, without the drawings
    #[arg(long, value_enum, default_value = "human")]
    format: Format,
}

impl Args {
    pub(super) fn run(self, disk: &Disk) -> Result<Outcome> {
        let compilation = compile(disk)?;
        if !ips::shows_every_address(&compilation) {
            terminal::diagnostics(&compilation);
            terminal::note("An address could look free because of such an error, so mend it first.");
            return Ok(Outcome::Findings);
        }
        terminal::despite_errors(&compilation);
        let model = compilation.model();
        let claims = Claims::of(model);
        let usage = |id| Usage::of(model, &claims, id);
        let named = self.subnet.as_deref().map(|wanted| ips::find(model, wanted)).transpose();
        let host = if named.is_err() && self.next.is_none() { self.subnet.as_deref() } else { None };
        if let Some(host) = host.and_then(|wanted| HostAddresses::find(model, wanted)) {
            return match self.format {
                Format::Human => terminal::print(&host.draw()),
                Format::Json => terminal::print_json(&host),
            }
            .map(|()| Outcome::Fine);
        }
        match (named?, self.next, self.format) {
            (Some(id), Some(count), _) => return self.offer(&usage(id), count as usize),
            (None, Some(count), _) => {
                let usage = usage(ips::only_candidate(&compilation)?);
                terminal::note(format_args!("From {}/{}.", usage.subnet.origin.dc, usage.subnet.origin.name));
                return self.offer(&usage, count as usize);
            }
            (Some(id), None, Format::Human) => terminal::print(&ips::detail(&usage(id)))?,
            (Some(id), None, Format::Json) => terminal::print_json(&usage(id).json(true))?,
            (None, None, format) => {
                let all: Vec<_> = (0..model.subnets.len()).map(SubnetId).map(usage).collect();
                match format {
                    Format::Human => terminal::print(&ips::overview(&all))?,
                    Format::Json => terminal::print_json(&all.iter().map(|it| it.json(false)).collect::<Vec<_>>())?,
                }
            }
        }
        Ok(Outcome::Fine)
    }

    fn offer(&self, usage: &Usage, count: usize) -> Result<Outcome> {
        let Offer { addresses, reason } = usage.offer(count);
        reason.iter().for_each(terminal::note);
        match self.format {
            Format::Human => terminal::print(&addresses.iter().map(|ip| format!("{ip}\n")).collect::<String>())?,
            Format::Json => terminal::print_json(&addresses)?,
        }
        if addresses.len() < count {
            let left = counted(addresses.len(), "free address");
            terminal::error(format_args!("{} has {left} to offer, not {count}", usage.subnet.origin.name));
        }
        Ok(Outcome::findings_if(addresses.len() < count))
    }
}
