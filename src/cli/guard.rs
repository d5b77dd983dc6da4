//! The commands that `environments/root.hcl` runs. They are not for people, and may change with it.

use super::prelude::*;
use crate::guard::{self, hooks::Run, relay};

/// Set by `make plan`, so that it saves no plan that the gate will refuse.
const STRICT: &str = "INFRAGEN_STRICT_PLAN";

#[derive(clap::Subcommand)]
pub enum GuardCommand {
    Start,
    Relay { terragrunt: i32 },
    Before(Hook),
    After(Hook),
}

#[derive(clap::Args)]
pub struct Hook {
    #[arg(value_parser = unit)]
    unit: DcId,
    command: String,
    #[arg(last = true)]
    arguments: Vec<String>,
}

/// A dc, or the catalogue.
pub fn unit(text: &str) -> Result<DcId, String> {
    if text == DcId::catalog().to_string() { Ok(DcId::catalog()) } else { text.parse().map_err(|why| format!("{why}")) }
}

impl GuardCommand {
    pub(super) fn run(self, estate: impl FnOnce() -> Result<Disk>) -> Result<Outcome> {
        let outcome = match self {
            Self::Start => relay::start().and_then(|urls| terminal::print(&urls.to_string())).map(|()| Outcome::Fine),
            Self::Relay { terragrunt } => return relay::run(terragrunt).map(|()| Outcome::Fine),
            Self::Before(hook) => estate().and_then(|disk| hook.before(&disk)),
            Self::After(hook) => estate().and_then(|disk| hook.after(&disk)),
        };
        outcome.map_err(|error| {
            Error::new(format!(
                "the guard cannot go on: {error}\n\
                 It applies nothing until that is mended. `guard: false` in config/infragen.yaml does without it."
            ))
        })
    }
}

impl Hook {
    fn before(self, disk: &Disk) -> Result<Outcome> {
        let refusals = Run::new(disk, self.unit.clone(), &self.command, &self.arguments)?.before()?;
        if !refusals.is_empty() {
            let (listed, count) = (guard::describe(&self.unit, &refusals), counted(refusals.len(), "finding"));
            let unit = &self.unit;
            terminal::note(format_args!(
                "{listed}The gate refuses this apply for {count}. Nothing of {unit} was changed."
            ));
        }
        Ok(Outcome::findings_if(!refusals.is_empty()))
    }

    fn after(self, disk: &Disk) -> Result<Outcome> {
        let refusals = Run::new(disk, self.unit.clone(), &self.command, &self.arguments)?.after()?;
        if !refusals.is_empty() {
            let (listed, count) = (guard::describe(&self.unit, &refusals), counted(refusals.len(), "finding"));
            terminal::note(format_args!("{listed}The gate will refuse to apply this plan, for {count}."));
        }
        Ok(Outcome::findings_if(!refusals.is_empty() && std::env::var_os(STRICT).is_some()))
    }
}
