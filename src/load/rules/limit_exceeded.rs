use crate::{base::diagnostic::prelude::*, load::weight::Weight};

rule! {
    /// A file, or all that ranges and presets stand for, is far larger or deeper than any real one.
    ///
    /// | Limit, for each file | Value |
    /// |---|---|
    /// | size | 4 MiB |
    /// | nesting | 32 levels |
    /// | keys and values, with aliases expanded | 250,000 |
    /// | text, with aliases expanded | 8 MiB |
    /// | interfaces, with ranges expanded | 65,536 |
    /// | mistakes of shape or value listed | 1,000 |
    ///
    /// A `netbox-ips.yaml` may have 16 times the size, keys and text.
    ///
    /// | Limit for all hosts, each with its ranges and presets | Value |
    /// |---|---|
    /// | interfaces | 500,000, and 128 more for each host |
    /// | tags, networks, custom fields, items of `context`, and the interfaces' VLANs and addresses | 5,000,000, and 1,024 more for each host |
    ///
    /// Each is checked before anything is expanded, so a runaway alias or range costs no more than an ordinary file.
    Error in Shape "limit-exceeded"
}

pub const FILE_BYTES: usize = 4 << 20;
const DEPTH: usize = 32;
const NODES: usize = 250_000;
const EXPANDED_BYTES: usize = 8 << 20;
const FINDINGS: usize = 1_000;

/// How many times the usual size, keys and text a file may have. A pull records every address of a full subnet.
pub fn room_for(path: &str) -> usize {
    let is_pulled = path.rsplit(['/', '.']).nth(1) == Some(crate::load::PULLED);
    if is_pulled || path == crate::load::RELEASED { MOST_ROOM } else { 1 }
}

pub const MOST_ROOM: usize = 16;

pub fn file_size(file: Span, limit: usize) -> Diagnostic {
    RULE.at(file, format!("the file is larger than {} MiB", limit >> 20))
}

pub fn nesting(at: Span) -> Diagnostic {
    RULE.at(at, format!("the YAML nests more than {DEPTH} levels deep"))
}

pub fn check_tree(at: Span, depth: usize, nodes: usize, bytes: usize, room: usize) -> Result<(), Diagnostic> {
    let too_much =
        |what: String| Err(RULE.at(at, format!("with its aliases expanded, the file holds more than {what}")));
    if depth > DEPTH {
        Err(nesting(at))
    } else if nodes > NODES * room {
        too_much(format!("{} keys and values", NODES * room))
    } else if bytes > EXPANDED_BYTES * room {
        too_much(format!("{} MiB of text", (EXPANDED_BYTES * room) >> 20))
    } else {
        Ok(())
    }
}

pub fn cap_findings(of_one_file: &mut Vec<Diagnostic>) {
    if let Some(next) = of_one_file.get(FINDINGS).map(|next| next.span) {
        of_one_file.truncate(FINDINGS);
        of_one_file.push(RULE.at(next, format!("the file has more than {FINDINGS} mistakes; the rest are not listed")));
    }
}

pub fn check_interfaces(last: Span, count: usize) -> Result<(), Diagnostic> {
    const MOST: usize = 65_536;
    if count > MOST { Err(RULE.at(last, format!("the file declares more than {MOST} interfaces"))) } else { Ok(()) }
}

/// `shares` says what each file adds.
pub fn check_estate(shares: &[(Span, Weight)], hosts: usize) -> Result<(), Diagnostic> {
    let (interfaces, items) = (500_000 + 128 * hosts, 5_000_000 + 1_024 * hosts);
    let check = |most: usize, what: &str, count: fn(Weight) -> usize| {
        if shares.iter().map(|&(_, share)| count(share)).fold(0, usize::saturating_add) <= most {
            return Ok(());
        }
        let heaviest = shares.iter().max_by_key(|(_, share)| count(*share)).map(|(file, _)| *file).unwrap_or_default();
        let message = format!("with their ranges and presets, the hosts have more than {most} {what}");
        Err(RULE.at(heaviest, message).help("this file has the most"))
    };
    check(interfaces, "interfaces", |weight| weight.interfaces)?;
    check(items, "items in lists and mappings", |weight| weight.items)
}
