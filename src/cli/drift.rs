use std::fmt::Write;

use anstyle::Style;

use super::{
    netbox::{Dcs, NetBoxUrl, compile_without_pulled},
    prelude::*,
    terminal::ReportFormat,
};
use crate::{
    base::http,
    commands::{
        drift::{self, DriftCode, DriftReport},
        pull::WithoutPulled,
    },
};

const EXAMPLES: &str = "\
Examples:
  infragen drift                        what people have changed, and what an apply would lose
  infragen drift --base origin/main     before applying a branch that removes things
  infragen drift --format markdown      a scheduled job's summary

Exit status is 1 if there is a finding. Objects that are not ours, and warnings, are listed and are none.";

/// Compare NetBox with the estate, without state or Terraform
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    netbox: NetBoxUrl,
    #[command(flatten)]
    dcs: Dcs,
    /// The commit that was last applied, which tells what is being removed [default: HEAD, if there is one]
    #[arg(long, value_name = "REF")]
    base: Option<String>,
    /// Markdown is a comment or a job's summary
    #[arg(long, value_enum, default_value = "human")]
    format: ReportFormat,
}

impl Args {
    pub(super) fn run(self, disk: &Disk) -> Result<Outcome> {
        let servers = self.netbox.servers()?;
        let Some(estate) = &compile_without_pulled(disk)?.estate else { return Ok(Outcome::Findings) };
        let earlier = match &self.base {
            Some(base) => Some(estate_at(disk, base)?),
            None => estate_at(disk, "HEAD").ok().filter(|earlier| !earlier.dcs.is_empty()),
        };
        let report = http::block_on(drift::drift(estate, earlier.as_ref(), disk, servers, &self.dcs.of(estate)?))?;
        terminal::notes(&report.notes);
        match self.format {
            ReportFormat::Human => terminal::print(&human(&report))?,
            ReportFormat::Markdown => terminal::print(&report.markdown())?,
            ReportFormat::Json => terminal::print_json(&report)?,
        }
        Ok(Outcome::findings_if(!report.findings.is_empty()))
    }
}

fn human(report: &DriftReport) -> String {
    let (bold, mut out) = (Style::new().bold(), String::new());
    for entries in report.shown().chunk_by(|a, b| a.unit == b.unit) {
        _ = writeln!(out, "{bold}{}{bold:#}", entries[0].unit.as_deref().unwrap_or("every unit"));
        for entry in entries {
            let style = match entry.code {
                DriftCode::Foreign => Style::new().dimmed(),
                code if code <= DriftCode::Lost => terminal::RED,
                _ => terminal::YELLOW,
            };
            let line = format!("{}: {}", entry.subject, entry.message_with_author());
            _ = writeln!(out, "  {style}{:9}{style:#}  {}", entry.code.word(), printable(&line));
        }
        out.push('\n');
    }
    let commands = report.commands();
    if !commands.is_empty() {
        _ = writeln!(out, "{commands}");
    }
    out + &report.summary() + "\n"
}

fn estate_at(disk: &Disk, commit: &str) -> Result<Estate> {
    let compilation = compile(&WithoutPulled(&Repository::around(disk.root())?.at(commit)?))?;
    let never_applied = || Error::new(format!("the estate at {} has errors, so it was never applied", quoted(commit)));
    compilation.estate.ok_or_else(never_applied)
}
