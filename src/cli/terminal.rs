//! Results go to stdout; diagnostics and progress to stderr. Colour follows the terminal and `NO_COLOR`.

use std::{
    fmt::{Display, Write as _},
    io::{self, Write},
};

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use rayon::prelude::*;

use super::prelude::*;
use crate::base::diagnostic;

pub const RED: Style = AnsiColor::Red.on_default();
pub const GREEN: Style = AnsiColor::Green.on_default();
pub const YELLOW: Style = AnsiColor::Yellow.on_default();

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Human,
    Json,
}

/// For a report that may become a comment.
#[derive(Clone, Copy, clap::ValueEnum)]
pub enum ReportFormat {
    Human,
    Markdown,
    Json,
}

/// Prints a result as it is. A reader that has gone away, such as `head`, is no error.
pub fn print(text: &str) -> Result<()> {
    let mut out = anstream::stdout().lock();
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(Error::io("write to", "standard output")(error)),
        _ => Ok(()),
    }
}

pub fn print_json(value: &impl serde::Serialize) -> Result<()> {
    print(&(json(value)? + "\n"))
}

/// With an escape for each character that could drive a terminal. JSON itself asks that only for some of them.
pub fn json(value: &impl serde::Serialize) -> Result<String> {
    let mut text = String::new();
    for c in serde_json::to_string_pretty(value).map_err(Error::new)?.chars() {
        if c != '\n' && is_unprintable(c) { _ = write!(text, "\\u{:04x}", u32::from(c)) } else { text.push(c) }
    }
    Ok(text)
}

/// Prints a line to stderr. If that fails there is nowhere left to say so.
pub fn note(line: impl Display) {
    _ = anstream::stderr().write_all(format!("{line}\n").as_bytes());
}

/// Prints each as a line that starts with `note:`.
pub fn notes(notes: impl IntoIterator<Item = impl Display>) {
    for text in notes {
        note(format_args!("note: {text}"));
    }
}

pub fn error(message: impl Display) {
    let style = RED.bold();
    note(format_args!("{style}error{style:#}: {message}"));
}

pub fn warning(message: impl Display) {
    let style = YELLOW.bold();
    note(format_args!("{style}warning{style:#}: {message}"));
}

/// Prints every diagnostic, then how many there were.
pub fn diagnostics(compilation: &Compilation) {
    let Compilation { diagnostics, sources, .. } = compilation;
    let styled = AutoStream::choice(&io::stderr()) != ColorChoice::Never;
    for batch in diagnostics.chunks(1024) {
        let drawn: Vec<_> = batch.par_iter().map(|found| diagnostic::human(found, sources, styled) + "\n").collect();
        note(drawn.join("\n"));
    }
    let errors = diagnostics.iter().filter(|found| found.is_error()).count();
    if let Some(example) = diagnostics.iter().min_by_key(|found| found.rule.severity) {
        let counts = [(errors, "error"), (diagnostics.len() - errors, "warning")];
        let counts: Vec<_> =
            counts.into_iter().filter(|(count, _)| *count > 0).map(|(count, noun)| counted(count, noun)).collect();
        let (counts, rule) = (counts.join(" and "), example.rule.name);
        note(format_args!("{counts}. For more on a rule, run `infragen explain {rule}`."));
    }
}

/// For a command that only reads, and can do without the broken files.
pub fn despite_errors(compilation: &Compilation) {
    if let errors @ 1.. = compilation.diagnostics.iter().filter(|found| found.is_error()).count() {
        note(format_args!("Going on despite {}, which `infragen check` shows.", counted(errors, "error")));
    }
}

/// One marked line for each of the first `most` changes.
pub fn list_changes(changes: &[FileChange], most: usize) -> String {
    let mut list = String::new();
    for change in changes.iter().take(most) {
        let (style, mark) = match change {
            FileChange::Create(_) => (GREEN, '+'),
            FileChange::Replace(_) => (YELLOW, '~'),
            FileChange::Remove(_) => (RED, '-'),
        };
        _ = writeln!(list, "{style}{mark}{style:#} {}", printable(change.path()));
    }
    if changes.len() > most {
        _ = writeln!(list, "  and {} more", changes.len() - most);
    }
    list
}

/// Drawn only on a terminal, and wiped when it is dropped.
pub fn progress_bar(doing: &str, unit: &str) -> Result<ProgressBar> {
    let template = ["{spinner}", doing, "{bar:40} {pos}/{len}", unit].join(" ");
    let style = ProgressStyle::with_template(&template).map_err(Error::new)?;
    Ok(ProgressBar::new(0).with_style(style).with_finish(ProgressFinish::AndClear))
}
