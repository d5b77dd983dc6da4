use super::{Outcome, terminal};
use crate::{
    Result,
    base::{
        diagnostic::{counted, github},
        tree::Disk,
    },
    commands::compile::compile,
};

const EXAMPLES: &str = "\
Examples:
  infragen check
  infragen check --format github --deny-warnings   annotate a pull request, and fail on any finding";

/// Validate config/ and write nothing
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// With json or github, the diagnostics go to stdout
    #[arg(long, value_enum, default_value = "human")]
    format: Format,
    /// Exit 1 on a warning too
    #[arg(long)]
    deny_warnings: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Human,
    Json,
    Github,
}

impl Args {
    pub(super) fn run(self, disk: &Disk) -> Result<Outcome> {
        let compilation = compile(disk)?;
        let passed = compilation.estate.as_ref().filter(|_| !self.deny_warnings || compilation.diagnostics.is_empty());
        match self.format {
            Format::Json => terminal::print_json(&compilation.findings())?,
            Format::Github => {
                terminal::print(&compilation.findings().iter().map(|found| github(found) + "\n").collect::<String>())?
            }
            Format::Human => {
                terminal::diagnostics(&compilation);
                if let Some(estate) = passed {
                    let (subnets, devices) =
                        (counted(estate.subnets.len(), "subnet"), counted(estate.hosts.len(), "device"));
                    terminal::print(&format!(
                        "Valid: {subnets} and {devices} in {}.\n",
                        counted(estate.dcs.len(), "dc")
                    ))?;
                }
            }
        }
        Ok(Outcome::findings_if(passed.is_none()))
    }
}
