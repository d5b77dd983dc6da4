//! A report for a terminal, and as a comment or a job's summary.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};

use super::{Entry, Report, Sort};
use crate::base::{diagnostic::counted, markdown::escape_for_comment, value::printable};

/// Foreign objects that are shown. A shared NetBox may have thousands.
const FOREIGN_SHOWN: usize = 20;
/// GitHub refuses a comment of more than 65,536 characters.
const COMMENT_BYTES: usize = 60_000;

/// With ANSI styles, for the caller to strip.
pub fn human(report: &Report) -> String {
    let (bold, dim) = (Style::new().bold(), Style::new().dimmed());
    let mut out = String::new();
    for entries in by_unit(report).chunk_by(|a, b| a.unit == b.unit) {
        _ = writeln!(out, "{bold}{}{bold:#}", entries[0].unit.as_deref().unwrap_or("every unit"));
        for entry in entries {
            let style = match entry.code {
                Sort::Foreign => dim,
                code if code <= Sort::Lost => AnsiColor::Red.on_default(),
                _ => AnsiColor::Yellow.on_default(),
            };
            _ = writeln!(
                out,
                "  {style}{:9}{style:#}  {}: {}",
                entry.code.word(),
                printable(&entry.subject),
                printable(&account(entry))
            );
        }
        out.push('\n');
    }
    out + &verdict(report) + "\n"
}

pub fn markdown(report: &Report) -> String {
    let mut out = format!("### infragen drift\n\n{}\n", escape_for_comment(&verdict(report)));
    let mut entries = by_unit(report);
    entries.sort_by_key(|entry| entry.code);
    if !entries.is_empty() {
        out.push_str("\n| | Unit | Object | |\n|---|---|---|---|\n");
    }
    for (index, entry) in entries.iter().enumerate() {
        let (unit, account) = (
            escape_for_comment(entry.unit.as_deref().unwrap_or_default()),
            escape_for_comment(&account(entry).replace('`', "\"")),
        );
        let row = format!("| {} | {unit} | {} | {account} |\n", entry.code.word(), escape_for_comment(&entry.subject));
        if out.len() + row.len() > COMMENT_BYTES {
            _ = writeln!(
                out,
                "\nCut short to fit a comment. `infragen drift` prints the other {}.",
                entries.len() - index
            );
            break;
        }
        out.push_str(&row);
    }
    out
}

/// The worst first within each unit.
fn by_unit(report: &Report) -> Vec<&Entry> {
    let mut entries: Vec<_> =
        report.findings.iter().chain(&report.warnings).chain(report.foreign.iter().take(FOREIGN_SHOWN)).collect();
    entries.sort_by_key(|entry| (&entry.unit, entry.code));
    entries
}

fn account(entry: &Entry) -> String {
    let minute = |time: &String| time.get(..16).unwrap_or(time).replace('T', " ");
    match entry.changed_by.as_ref().zip(entry.changed_at.as_ref().map(minute)) {
        Some((user, time)) => format!("{} (set by {user}, {time})", entry.message),
        None => entry.message.clone(),
    }
}

fn verdict(Report { findings, warnings, foreign, compared, .. }: &Report) -> String {
    let found = if findings.is_empty() { "No drift".into() } else { counted(findings.len(), "finding") };
    let mut verdict = format!("{found} in {}", counted(compared, "resource"));
    if !warnings.is_empty() {
        _ = write!(verdict, ", and {}", counted(warnings.len(), "warning"));
    }
    if !foreign.is_empty() {
        let shown = if foreign.len() > FOREIGN_SHOWN { ", all of which --format json lists" } else { "" };
        _ = write!(verdict, ". Not ours: {}{shown}", counted(foreign.len(), "object"));
    }
    verdict + "."
}
