//! What a run found for each host, and how that is worded.

use std::fmt::{self, Write};

use super::pdbmux::PuppetNode;
use crate::base::{
    diagnostic::counted,
    value::{DcId, quoted},
};

/// One host's result.
#[derive(Debug)]
pub struct HostOutcome {
    /// The host's name, or what was asked for if that names no host.
    pub label: String,
    /// Whether skipping it fails the run.
    pub required: bool,
    pub result: Result<Update, Skip>,
}

/// A reality file, before and after.
#[derive(Debug)]
pub struct Update {
    pub path: String,
    pub before: Option<String>,
    pub after: String,
    /// The node that the file came from until now, if this run took another.
    pub replaced_certname: Option<String>,
}

impl Update {
    pub fn is_change(&self) -> bool {
        self.before.as_ref() != Some(&self.after)
    }
}

/// Why a host's file is left alone.
#[derive(Debug)]
pub enum Skip {
    Unknown,
    Inactive(PuppetNode),
    Ambiguous(Vec<String>),
    UnusableCertname,
    NoDc,
    SeveralDcs(Vec<DcId>),
    NoFacts,
    NoNetworking,
    TooLarge,
}

impl fmt::Display for Skip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unknown => f.write_str("unknown: no node in PuppetDB matches it"),
            Self::Inactive(PuppetNode { certname, deactivated, expired, .. }) => {
                let what = if deactivated.is_some() { "was deactivated" } else { "expired" };
                let when = deactivated.as_deref().or(expired.as_deref()).unwrap_or_default();
                write!(f, "inactive: {} {what} at {}", certname.escape_debug(), when.escape_debug())
            }
            Self::Ambiguous(certnames) => {
                write!(f, "ambiguous: it could be {}; name one by its certname", certnames.join(" or ").escape_debug())
            }
            Self::UnusableCertname => f.write_str("no file can be named after this certname"),
            Self::NoDc => f.write_str("no dc: it has no files yet; give its dc with --site REGION/DC"),
            Self::SeveralDcs(dcs) => {
                let dcs: Vec<_> = dcs.iter().map(DcId::to_string).collect();
                write!(f, "ambiguous: it has files in {}; choose one with --site", dcs.join(" and "))
            }
            Self::NoFacts => f.write_str("no facts: PuppetDB knows the node, but nothing of its hardware"),
            Self::NoNetworking => {
                f.write_str("no `networking` fact: it needs Facter 3 or later, with structured facts")
            }
            Self::TooLarge => f.write_str("its facts would make a file too large to load"),
        }
    }
}

const STATES: [&str; 4] = ["new", "changed", "unchanged", "skipped"];

impl HostOutcome {
    fn state(&self) -> &'static str {
        let [new, changed, unchanged, skipped] = STATES;
        match &self.result {
            Ok(Update { before: None, .. }) => new,
            Ok(update) if update.is_change() => changed,
            Ok(_) => unchanged,
            Err(_) => skipped,
        }
    }

    fn detail(&self) -> String {
        match &self.result {
            Ok(Update { path, replaced_certname: Some(old), .. }) => format!("{path} (was from {})", quoted(old)),
            Ok(update) => update.path.clone(),
            Err(skip) => skip.to_string(),
        }
    }
}

/// A line for each host, then the totals.
pub fn summary(outcomes: &[HostOutcome]) -> String {
    /// One long label should not push every line's detail off the screen.
    const WIDEST: usize = 32;
    let width = outcomes.iter().map(|outcome| outcome.label.len()).max().unwrap_or_default().min(WIDEST);
    let mut text = String::new();
    for outcome in outcomes {
        let label = outcome.label.escape_debug().to_string();
        _ = writeln!(text, "{:9}  {label:width$}  {}", outcome.state(), outcome.detail());
    }
    let total = |state| format!("{} {state}", outcomes.iter().filter(|outcome| outcome.state() == state).count());
    text + &format!("{}: {}\n", counted(outcomes.len(), "host"), STATES.map(total).join(", "))
}
