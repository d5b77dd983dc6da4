//! A diff as a pull request's comment, cut to what GitHub takes.

use std::fmt::Write;

use super::{
    Diff, ObjectChange,
    prelude::*,
    print::{Section, counts, sections, tail, verdict},
};
use crate::{base::markdown::escape_for_comment, plan::UnitPlan};

/// GitHub refuses a comment of more than 65,536 characters. This leaves room for the closing line.
const COMMENT_BYTES: usize = 64_000;
/// The part of that which the dangers may fill.
const DANGER_BYTES: usize = 56_000;
/// Where room is short, a danger keeps commands of up to this size.
const SHORT_COMMANDS: usize = 500;

pub fn markdown(diff: &Diff, base: &str) -> String {
    let mut out = format!("### infragen diff\n\n{}\n", escape_for_comment(&verdict(diff, base)));
    if !diff.dangers.is_empty() {
        out.push_str("\n#### Dangers\n\n");
        out.push_str(&dangers(&diff.dangers));
    }
    let mut left_out = 0;
    let mut add = |part: String| {
        if left_out == 0 && out.len() + part.len() <= COMMENT_BYTES {
            out.push_str(&part);
        } else {
            left_out += 1;
        }
    };
    if !diff.units.is_empty() {
        add("\n| Unit | Plan |\n|---|---|\n".into());
    }
    for plan in &diff.units {
        add(format!("| {} | {} |\n", escape_for_comment(&plan.unit), counts(&[plan])));
    }
    for (unit, Section { changes, plan }) in sections(diff) {
        add(format!("\n#### {}\n\n", escape_for_comment(unit.unwrap_or("Every unit"))));
        for ObjectChange { mark, subject, details, .. } in changes {
            let verb = match mark {
                Mark::Added => "Added ",
                Mark::Changed => "",
                Mark::Removed => "Removed ",
            };
            add(format!("- {verb}**{}**{}\n", escape_for_comment(subject), escape_for_comment(&tail(details))));
        }
        if let Some(UnitPlan { destroy, .. }) = plan
            && !destroy.is_empty()
        {
            let (summary, list) = (counted(destroy.len(), "resource"), destroy.join("\n"));
            add(format!("\n<details><summary>Destroys {summary}</summary>\n\n```\n{list}\n```\n\n</details>\n"));
        }
    }
    if left_out > 0 {
        _ = writeln!(out, "\nCut short to fit a comment. `infragen diff` prints the other {left_out} entries.");
    }
    out
}

/// Each hazard gets an equal share of the room, and whatever the shorter ones do not use. So a thousand dangers of one
/// hazard are shortened, and never push out the only one of another.
fn dangers(all: &[Danger]) -> String {
    let groups = all.chunk_by(|a, b| a.code == b.code);
    let mut groups: Vec<_> = groups.map(|group| (group, in_full(group, usize::MAX))).collect();
    let mut smallest_first: Vec<_> = groups.iter_mut().collect();
    smallest_first.sort_by_key(|(_, shown)| shown.len());
    let (mut room, count) = (DANGER_BYTES, smallest_first.len());
    for (done, (group, shown)) in smallest_first.into_iter().enumerate() {
        let share = room / (count - done);
        if shown.len() > share {
            let shorter = [in_full(group, SHORT_COMMANDS), headlines(group)].into_iter().find(|it| it.len() <= share);
            *shown = shorter.unwrap_or_else(|| subjects(group, share));
        }
        room = room.saturating_sub(shown.len());
    }
    groups.into_iter().map(|(_, shown)| shown).collect()
}

/// Each danger with its way out, and its commands if they have at most `longest` bytes.
fn in_full(group: &[Danger], longest: usize) -> String {
    let mut out = String::new();
    for danger in group {
        _ = writeln!(out, "{}\n  {}", headline(danger), danger.help);
        let commands = danger.commands.join("\n").replace('\n', "\n  ");
        if commands.len() > longest {
            out.push_str("\n  The commands are too long for a comment. `infragen diff` prints them.\n");
        } else if !commands.is_empty() {
            _ = writeln!(out, "  ```sh\n  {commands}\n  ```");
        }
    }
    out
}

fn headline(Danger { code, unit, subject, message, .. }: &Danger) -> String {
    let place = unit.as_deref().map(|unit| format!("{}, ", escape_for_comment(unit))).unwrap_or_default();
    let (subject, message) = (escape_for_comment(subject), escape_for_comment(message));
    format!("- :warning: **{subject}**: {message} ({place}`{}`)\n", code.code())
}

fn headlines(group: &[Danger]) -> String {
    group.iter().map(headline).collect::<String>() + "\n  Cut short: `infragen diff` prints the way out of each.\n"
}

/// One item for all the dangers of a hazard, which names as many as fit in `room`.
fn subjects(group: &[Danger], room: usize) -> String {
    const ENDING_BYTES: usize = 100;
    let mut out = format!("- :warning: **{}** (`{}`):", counted(group.len(), "danger"), group[0].code.code());
    for (shown, danger) in group.iter().enumerate() {
        let subject = escape_for_comment(&danger.subject);
        if out.len() + subject.len() + ENDING_BYTES > room {
            _ = write!(out, " and {} more", group.len() - shown);
            break;
        }
        _ = write!(out, "{} {subject}", if shown == 0 { "" } else { "," });
    }
    out + "\n\n  Cut short: `infragen diff` prints each in full.\n"
}
