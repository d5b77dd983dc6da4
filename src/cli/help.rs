//! Examples that fit the terminal. Left to clap, the rest of a long one starts a line, where it reads as a command.

use clap::Command;

const USUAL_WIDTH: usize = 100;
const WIDEST: usize = 110;
/// Stands between an example and what it does.
const GAP: &str = "   ";
const INDENT: &str = "      ";

pub fn fit_to_terminal(command: Command) -> Command {
    let measured = terminal_size::terminal_size().map(|(width, _)| usize::from(width.0));
    let width = measured.or_else(|| std::env::var("COLUMNS").ok()?.parse().ok());
    fit(command, width.filter(|&width| width > 0).unwrap_or(USUAL_WIDTH).min(WIDEST))
}

fn fit(command: Command, width: usize) -> Command {
    let text = command.get_after_help().map(|text| fit_examples(&text.to_string(), width));
    let command = command.term_width(width).mut_subcommands(|inner| fit(inner, width));
    text.into_iter().fold(command, Command::after_help)
}

/// An example is an indented line. If one is too long, what each does goes under it.
fn fit_examples(text: &str, width: usize) -> String {
    let is_example = |line: &str| line.starts_with(' ');
    if text.lines().all(|line| !is_example(line) || line.len() <= width) {
        return text.into();
    }
    let mut lines = Vec::new();
    for line in text.replace(" \\\n      ", " ").lines() {
        if !is_example(line) {
            lines.push(line.to_owned());
            continue;
        }
        let (command, meaning) = line.trim().split_once(GAP).unwrap_or((line, ""));
        lines.push(format!("  {}", wrap(command, width).join(&format!(" \\\n{INDENT}"))));
        lines.extend(wrap(meaning, width).iter().map(|part| format!("{INDENT}{part}")));
    }
    lines.join("\n")
}

/// Leaves room for the indentation, and for a backslash.
fn wrap(text: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(line) if INDENT.len() + line.len() + word.len() + 3 <= width => *line += &format!(" {word}"),
            _ => lines.push(word.into()),
        }
    }
    lines
}
