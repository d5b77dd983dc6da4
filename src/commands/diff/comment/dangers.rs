//! The dangers in a comment. Where room is short they lose words, but no hazard goes unmentioned.

use std::fmt::Write;

use rustc_hash::FxHashMap;

use super::*;

/// The part of a comment that the dangers may fill.
const DANGER_BYTES: usize = 48_000;
/// Where room is short, a danger keeps commands of up to this size.
const SHORT_COMMANDS: usize = 500;

/// Each hazard gets an equal share of the room, and whatever the shorter ones do not use. So a thousand dangers of one
/// hazard are shortened, and never push out the only one of another.
pub fn markdown(all: &[Danger]) -> String {
    let groups = all.chunk_by(|a, b| a.code == b.code);
    let mut groups: Vec<_> = groups.map(|group| (group, in_full(&said_once(group), usize::MAX))).collect();
    let mut smallest_first: Vec<_> = groups.iter_mut().collect();
    smallest_first.sort_by_key(|(_, shown)| shown.len());
    let (mut room, count) = (DANGER_BYTES, smallest_first.len());
    for (done, (group, shown)) in smallest_first.into_iter().enumerate() {
        let share = room / (count - done);
        if shown.len() > share {
            let once = said_once(group);
            let shorter = [in_full(&once, SHORT_COMMANDS), headlines(&once)].into_iter().find(|it| it.len() <= share);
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

/// Dangers that differ only in their subjects become one. The rarest come first.
fn said_once(group: &[Danger]) -> Vec<Danger> {
    let (mut alike, mut positions) = (Vec::<Vec<&Danger>>::new(), FxHashMap::default());
    for danger in group {
        let at =
            *positions.entry((&danger.unit, &danger.message, &danger.help, &danger.commands)).or_insert(alike.len());
        match alike.get_mut(at) {
            Some(others) => others.push(danger),
            None => alike.push(vec![danger]),
        }
    }
    alike.sort_by_key(Vec::len);
    let as_one = |all: Vec<&Danger>| {
        let subject = short_names(all.iter().map(|it| &*it.subject), NAMES_BYTES) + &total(all.len());
        Danger { subject, ..all[0].clone() }
    };
    alike.into_iter().map(as_one).collect()
}
