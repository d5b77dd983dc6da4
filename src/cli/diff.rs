use super::{prelude::*, terminal::ReportFormat};
use crate::commands::diff::{self, Compared, Diff};

const EXAMPLES: &str = "\
Examples:
  infragen diff                                        what the uncommitted changes mean
  infragen diff --base origin/main --format markdown   a pull request's comment
  infragen diff --base origin/main --fail-on-danger    in CI, stop a change that can hurt
  infragen diff --format json                          with every resource to add, change or destroy";

/// Errors of the base that are shown. They cannot be mended, so a few are enough to tell what is wrong with it.
const SHOWN_ERRORS: usize = 3;

/// Say what the work tree changes against a commit, dangers first
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The commit to compare with: the one that was last applied
    #[arg(long, value_name = "REF", default_value = "HEAD")]
    base: String,
    /// Markdown is a pull request's comment
    #[arg(long, value_enum, default_value = "human")]
    format: ReportFormat,
    /// Exit 1 if there is a danger
    #[arg(long)]
    fail_on_danger: bool,
}

impl Args {
    pub(super) fn run(self, disk: &Disk) -> Result<Outcome> {
        let Some(report) = since(&self.base, disk)? else { return Ok(Outcome::Findings) };
        match self.format {
            ReportFormat::Human => terminal::print(&diff::human(&report, &self.base))?,
            ReportFormat::Markdown => terminal::print(&diff::markdown(&report, &self.base))?,
            ReportFormat::Json => terminal::print_json(&report)?,
        }
        Ok(Outcome::findings_if(self.fail_on_danger && !report.dangers.is_empty()))
    }
}

/// What the work tree changes against a commit. `None` if the work tree has errors, which are then printed.
pub fn since(base: &str, disk: &Disk) -> Result<Option<Diff>> {
    match diff::compare(&Repository::around(disk.root())?.at(base)?, disk)? {
        Compared::Diff(report) => Ok(Some(report)),
        Compared::InvalidBefore(compilation) => Err(invalid_base(base, &compilation)),
        Compared::InvalidAfter(compilation) => {
            terminal::diagnostics(&compilation);
            Ok(None)
        }
    }
}

fn invalid_base(base: &str, compilation: &Compilation) -> Error {
    let mut errors = compilation.findings();
    errors.retain(|found| found.severity == crate::Severity::Error);
    let shown = errors.iter().take(SHOWN_ERRORS).map(|it| format!("\n  {}: {} [{}]", it.location, it.message, it.code));
    Error::new(format!(
        "the work tree is valid, but the estate at {} has {}:{}\nName the commit that was last applied with --base.",
        quoted(base),
        counted(errors.len(), "error"),
        shown.collect::<String>()
    ))
}
