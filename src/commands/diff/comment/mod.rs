//! A diff as a pull request's comment, cut to what GitHub takes.

mod dangers;

use std::fmt::Write;

use rustc_hash::FxHashSet;

use super::{
    Diff, Pictures,
    alike::{self, ChangeLine, Scope, short_names, total, within},
    prelude::*,
    print::{counts, verdict},
};
use crate::{
    base::markdown::escape_for_comment,
    picture::{Work, mermaid},
};

/// GitHub refuses a comment of more than 65,536 characters. This leaves room for the closing line, and a pipeline's own.
const COMMENT_BYTES: usize = 64_000;
/// The room for one line's names, and for its details.
const NAMES_BYTES: usize = 2_000;
const DETAILS_BYTES: usize = 3_000;
/// More changes of one sort than this are listed after all the others.
const MANY: usize = 10;
/// A diagram of more cables than this is too small to read.
const DRAWN_CABLES: usize = 60;

/// What gets the room first. It has no bearing on the order in which things are printed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Priority {
    /// With its commonness.
    Change(usize),
    Plan,
    Picture,
    OneOfMany(usize),
    Resources,
}

/// A part of the comment, which is printed whole or not at all.
struct Entry {
    /// It is printed once, before the first entry that has it.
    heading: String,
    text: String,
    priority: Priority,
}

pub fn markdown(diff: &Diff, base: &str) -> String {
    let mut out = format!("### infragen diff\n\n{}\n", escape_for_comment(&verdict(diff, base)));
    if !diff.dangers.is_empty() {
        out.push_str("\n#### Dangers\n\n");
        out.push_str(&dangers::markdown(&diff.dangers));
    }
    let mut entries = Vec::new();
    for plan in &diff.units {
        let text = format!("| {} | {} |\n", escape_for_comment(&plan.unit), counts(&[plan]));
        entries.push(Entry { heading: "\n| Unit | Plan |\n|---|---|\n".into(), text, priority: Priority::Plan });
    }
    entries.extend(changes(diff));
    entries.extend(pictures(&diff.pictures));
    for plan in diff.units.iter().filter(|plan| !plan.destroy.is_empty()) {
        let summary = format!("Destroys {} in {}", counted(plan.destroy.len(), "resource"), plan.unit);
        let list = plan.destroy.join("\n");
        let text = format!("\n<details><summary>{summary}</summary>\n\n```\n{list}\n```\n\n</details>\n");
        entries.push(Entry { heading: String::new(), text, priority: Priority::Resources });
    }
    let room = COMMENT_BYTES.saturating_sub(out.len());
    out + &fitted(&entries, room)
}

fn changes(diff: &Diff) -> Vec<Entry> {
    let (mut entries, mut of_many) = (Vec::new(), Vec::new());
    for (scope, lines) in alike::lines(&diff.changes) {
        let title = match scope {
            Scope::EveryUnit => "Every unit".into(),
            Scope::Unit(unit) => escape_for_comment(unit),
            Scope::SeveralUnits => "Several units".into(),
        };
        for line in lines {
            let (text, commonness) = (item(&line), line.commonness);
            if commonness > MANY && line.objects.len() < commonness {
                let heading = format!("\n#### {title}: many of a sort\n\n");
                of_many.push(Entry { heading, text, priority: Priority::OneOfMany(commonness) });
            } else {
                entries.push(Entry {
                    heading: format!("\n#### {title}\n\n"),
                    text,
                    priority: Priority::Change(commonness),
                });
            }
        }
    }
    entries.extend(of_many);
    entries
}

fn item(line: &ChangeLine) -> String {
    let verb = match line.mark {
        Mark::Added => "Added ",
        Mark::Changed => "",
        Mark::Removed => "Removed ",
    };
    let (details, is_whole) = within(&line.details, "; ", DETAILS_BYTES);
    let (colon, rest) = (if details.is_empty() { "" } else { ": " }, if is_whole { "" } else { "; and more" });
    format!(
        "- {verb}**{}**{colon}{}{rest}\n",
        escape_for_comment(&line.subjects(NAMES_BYTES)),
        escape_for_comment(&details)
    )
}

fn pictures(Pictures { racks, undrawn_racks, cables }: &Pictures) -> Vec<Entry> {
    let mut entries = Vec::new();
    let mut add = |title: &str, text: String| {
        entries.push(Entry { heading: format!("\n#### {title}\n"), text, priority: Priority::Picture });
    };
    for (title, elevation) in racks {
        add("Racks", format!("\n{}\n\n```diff\n{elevation}```\n", escape_for_comment(&format!("Rack {title}:"))));
    }
    if *undrawn_racks > 0 {
        add("Racks", format!("\nNot drawn: {}. `infragen show` draws a rack.\n", counted(undrawn_racks, "other")));
    }
    if !cables.is_empty() {
        let mut amounts = Vec::new();
        for work in [Work::Pull, Work::Plug] {
            let count = cables.iter().filter(|link| link.work == Some(work)).count();
            amounts.extend((count > 0).then(|| format!("{count} to {}", work.word())));
        }
        add("Cables", format!("\n{}. `infragen cables --base` lists them.\n", amounts.join(" and ")));
        if cables.len() <= DRAWN_CABLES {
            add("Cables", format!("\n```mermaid\n{}```\n", mermaid(cables)));
        }
    }
    entries
}

/// The entries that fit in `room`, in their own order.
fn fitted(entries: &[Entry], mut room: usize) -> String {
    let mut by_priority = Vec::from_iter(0..entries.len());
    by_priority.sort_by_key(|&at| entries[at].priority);
    let (mut chosen, mut headings) = (Vec::new(), FxHashSet::default());
    for at in by_priority {
        let Entry { heading, text, .. } = &entries[at];
        let size = text.len() + if headings.contains(heading) { 0 } else { heading.len() };
        if size <= room {
            room -= size;
            headings.insert(heading);
            chosen.push(at);
        }
    }
    chosen.sort();
    let mut out = String::new();
    for &at in &chosen {
        let Entry { heading, text, .. } = &entries[at];
        out.extend([if headings.remove(heading) { heading.as_str() } else { "" }, text]);
    }
    if let left_out @ 1.. = entries.len() - chosen.len() {
        _ = writeln!(out, "\nCut short to fit a comment. `infragen diff` prints the rest: {left_out} more.");
    }
    out
}
