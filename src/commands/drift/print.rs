//! A report in words.

use std::fmt::Write;

use super::{DriftEntry, DriftReport};
use crate::base::{diagnostic::counted, markdown::escape_for_comment, value::printable};

/// Foreign objects that are shown. A shared NetBox may have thousands.
const FOREIGN_SHOWN: usize = 20;
const COMMANDS_SHOWN: usize = 20;
/// GitHub refuses a comment of more than 65,536 characters.
const COMMENT_BYTES: usize = 60_000;

impl DriftReport {
    /// The entries to show, by unit, and the worst first within each.
    pub fn shown(&self) -> Vec<&DriftEntry> {
        let foreign = self.foreign.iter().take(FOREIGN_SHOWN);
        let mut entries: Vec<_> = self.findings.iter().chain(&self.warnings).chain(foreign).collect();
        entries.sort_by_key(|entry| (&entry.unit, entry.code));
        entries
    }

    /// The commands that take people's edits in, under a heading. Empty if there is none.
    pub fn commands(&self) -> String {
        let mut commands: Vec<_> =
            self.findings.iter().chain(&self.warnings).filter_map(|it| it.command.as_deref()).collect();
        commands.sort();
        commands.dedup();
        let mut out = String::new();
        if !commands.is_empty() {
            out.push_str("An apply puts the estate's values back. To keep one of NetBox's instead:\n");
        }
        for command in commands.iter().take(COMMANDS_SHOWN) {
            _ = writeln!(out, "  {}", printable(command));
        }
        if commands.len() > COMMANDS_SHOWN {
            _ = writeln!(out, "  and {} more, which --format json lists", commands.len() - COMMANDS_SHOWN);
        }
        out
    }

    pub fn summary(&self) -> String {
        let Self { findings, warnings, foreign, compared, .. } = self;
        let found = if findings.is_empty() { "No drift".into() } else { counted(findings.len(), "finding") };
        let mut summary = format!("{found} in {}", counted(compared, "resource"));
        if !warnings.is_empty() {
            _ = write!(summary, ", and {}", counted(warnings.len(), "warning"));
        }
        if !foreign.is_empty() {
            let shown = if foreign.len() > FOREIGN_SHOWN { ", all of which --format json lists" } else { "" };
            _ = write!(summary, ". Not ours: {}{shown}", counted(foreign.len(), "object"));
        }
        summary + "."
    }

    /// For a comment or a job's summary.
    pub fn markdown(&self) -> String {
        let mut out = format!("### infragen drift\n\n{}\n", escape_for_comment(&self.summary()));
        let mut entries = self.shown();
        entries.sort_by_key(|entry| entry.code);
        if !entries.is_empty() {
            out.push_str("\n| | Unit | Object | |\n|---|---|---|---|\n");
        }
        for (index, entry) in entries.iter().enumerate() {
            let unit = escape_for_comment(entry.unit.as_deref().unwrap_or_default());
            let subject = escape_for_comment(&entry.subject);
            let message = escape_for_comment(&entry.message_with_author().replace('`', "\""));
            let row = format!("| {} | {unit} | {subject} | {message} |\n", entry.code.word());
            if out.len() + row.len() > COMMENT_BYTES {
                let rest = entries.len() - index;
                _ = writeln!(out, "\nCut short to fit a comment. `infragen drift` prints the other {rest}.");
                break;
            }
            out.push_str(&row);
        }
        // Lines that are indented by four spaces are code, whatever they hold.
        if let Some((heading, commands)) = self.commands().split_once('\n')
            && out.len() + commands.len() < COMMENT_BYTES
        {
            _ = writeln!(out, "\n{heading}\n");
            out.extend(commands.lines().map(|line| format!("  {line}\n")));
        }
        out
    }
}

impl DriftEntry {
    pub fn message_with_author(&self) -> String {
        let (Some(user), Some(time)) = (&self.changed_by, &self.changed_at) else { return self.message.clone() };
        let minute = time.get(..16).unwrap_or(time).replace('T', " ");
        format!("{} (set by {user}, {minute})", self.message)
    }
}
