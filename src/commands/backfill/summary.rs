//! What a run found for each host, and how that is worded.

use std::fmt::Write;

use super::{pdbmux::PuppetNode, reality::Part};
use crate::base::{diagnostic::counted, value::quoted};

/// One host's result.
#[derive(Debug)]
pub struct HostOutcome {
    /// The host's name, or what was asked for if that names no host.
    pub label: String,
    /// Whether skipping it fails the run.
    pub required: bool,
    pub result: Result<RealityUpdate, Skip>,
}

/// A reality file, before and after.
#[derive(Debug)]
pub struct RealityUpdate {
    pub path: String,
    pub before: Option<String>,
    pub after: String,
    /// The node that the file came from until now, if this run took another.
    pub replaced_certname: Option<String>,
}

impl RealityUpdate {
    pub fn is_change(&self) -> bool {
        self.before.as_ref() != Some(&self.after)
    }
}

/// Why a host's file is left alone.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Skip {
    #[error("unknown: no node in PuppetDB matches it")]
    Unknown,
    #[error("inactive: {}", end_of(.0))]
    Inactive(PuppetNode),
    #[error("ambiguous: it could be {}; name one in full", .0.join(" or ").escape_debug())]
    Ambiguous(Vec<String>),
    #[error("no file can be named after this certname")]
    UnusableCertname,
    #[error("no dc: it has no files yet; give its dc with --site REGION/DC")]
    NoDc,
    #[error("ambiguous: it has files in {}; choose one with --site", .0.join(" and "))]
    SeveralDcs(Vec<String>),
    #[error("no facts: PuppetDB knows the node, but nothing of its hardware")]
    NoFacts,
    #[error("no `networking` fact: it needs Facter 3 or later, with structured facts")]
    NoNetworking,
    #[error("its facts would make a file too large to load")]
    TooLarge,
    #[error("unknown: no file of facts matches it")]
    NoFile,
    #[error("ambiguous: it has facts in {}; delete those that are out of date", .0.join(" and "))]
    SeveralFiles(Vec<String>),
    #[error("unreadable: see the error for {0}")]
    Unreadable(String),
    #[error("no name: neither its file nor its facts give one; name the file after the host")]
    Nameless,
    #[error("unreachable: Ansible said {}", quoted(.0))]
    Unreachable(String),
    #[error("failed: Ansible said {}", quoted(.0))]
    Failed(String),
    #[error("no `ansible_interfaces` fact: `setup` needs the subset `network`, no `filter`, and `ip` on the host")]
    NoInterfaces,
    #[error("partial: the facts of its interface {} are missing; run `setup` with no `filter`", quoted(.0))]
    MissingInterface(String),
    #[error("Ansible's facts of Windows are not read: use `facter --json`")]
    AnsibleOnWindows,
    #[error("partial: its file would lose its {}; gather all facts, as root, or delete the file first", named(.0))]
    Partial(Vec<Part>),
}

fn named(parts: &[Part]) -> String {
    let name = |part: &Part| match part {
        Part::Model => "model",
        Part::Serial => "serial",
        Part::Cpu => "CPUs",
        Part::Memory => "memory",
        Part::Disks => "disks",
    };
    parts.iter().map(name).collect::<Vec<_>>().join(", ")
}

fn end_of(PuppetNode { certname, deactivated, expired, .. }: &PuppetNode) -> String {
    let what = if deactivated.is_some() { "was deactivated" } else { "expired" };
    let when = deactivated.as_deref().or(expired.as_deref()).unwrap_or_default();
    format!("{} {what} at {}", certname.escape_debug(), when.escape_debug())
}

const STATES: [&str; 4] = ["new", "changed", "unchanged", "skipped"];

impl HostOutcome {
    fn state(&self) -> &'static str {
        let [new, changed, unchanged, skipped] = STATES;
        match &self.result {
            Ok(RealityUpdate { before: None, .. }) => new,
            Ok(update) if update.is_change() => changed,
            Ok(_) => unchanged,
            Err(_) => skipped,
        }
    }

    fn detail(&self) -> String {
        match &self.result {
            Ok(RealityUpdate { path, replaced_certname: Some(old), .. }) => {
                format!("{path} (was from {})", quoted(old))
            }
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
