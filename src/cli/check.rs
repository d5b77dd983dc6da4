use super::prelude::*;
use crate::{base::diagnostic::github, compile::render};

const EXAMPLES: &str = "\
Examples:
  infragen check
  infragen check --format github --deny-warnings   annotate a pull request, and fail on any finding";

/// Report every error and warning that a render would, and write nothing
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// With json or github, the diagnostics go to stdout
    #[arg(long, value_enum, default_value = "human")]
    format: CheckFormat,
    /// Exit 1 on a warning too
    #[arg(long)]
    deny_warnings: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum CheckFormat {
    Human,
    Json,
    Github,
}

impl Args {
    pub(super) fn run(self, disk: &Disk) -> Result<Outcome> {
        let (compilation, comparison) = render::plan(disk, false)?;
        let is_sound = comparison.is_some() && (!self.deny_warnings || compilation.diagnostics.is_empty());
        let passed = if is_sound { compilation.estate.as_ref() } else { None };
        match self.format {
            CheckFormat::Json => terminal::print_json(&compilation.findings())?,
            CheckFormat::Github => {
                let folder = super::estate::from_top(disk.root()).unwrap_or_default();
                let lines: String = compilation.findings().iter().map(|found| github(found, &folder) + "\n").collect();
                terminal::print(&lines)?;
            }
            CheckFormat::Human => {
                terminal::diagnostics(&compilation);
                if let Some(estate) = passed {
                    let (subnets, dcs) = (counted(estate.subnets.len(), "subnet"), counted(estate.dcs.len(), "dc"));
                    let devices = counted(estate.hosts.len(), "device");
                    terminal::print(&format!("Valid: {subnets} and {devices} in {dcs}.\n"))?;
                }
            }
        }
        Ok(Outcome::findings_if(passed.is_none()))
    }
}
