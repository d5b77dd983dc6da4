//! Cables as a Mermaid flowchart.

use std::{collections::BTreeMap, fmt::Write};

use super::*;

/// With its default settings, Mermaid draws no diagram that has more edges than this, or more bytes.
pub const MERMAID_EDGES: usize = 500;
pub const MERMAID_BYTES: usize = 50_000;

/// A node for each device, and an edge for all the cables between two. Those to pull are red and dotted, and those to
/// plug green and thick.
pub fn mermaid(links: &[Link]) -> String {
    let (mut text, mut nodes) = (String::from("flowchart LR\n"), BTreeMap::new());
    let mut edges = BTreeMap::<_, Vec<String>>::new();
    let has_several_dcs = links.iter().any(|link| link.dc != links[0].dc);
    for Link { dc, ends, work, .. } in links {
        let [near, far] = ends.each_ref().map(|end| {
            let next = nodes.len();
            *nodes.entry((dc, &end.owner)).or_insert_with(|| {
                // A host's name is unique in the estate, and that of a feed or a circuit only in its dc.
                let place = if has_several_dcs && end.port.is_empty() { format!("{dc}/") } else { String::new() };
                _ = writeln!(text, "  n{next}[\"{}\"]", escape(&(place + &end.owner)));
                next
            })
        });
        let ports = Vec::from_iter(ends.iter().filter(|end| !end.port.is_empty()).map(|end| escape(&end.port)));
        let verb = work.map(|work| format!("{} ", work.word())).unwrap_or_default();
        edges.entry((*work, near, far)).or_default().push(verb + &ports.join(" – "));
    }
    let mut coloured = BTreeMap::<_, Vec<String>>::new();
    for (index, ((work, near, far), labels)) in edges.into_iter().enumerate() {
        let (line, colour) = match work {
            Some(Work::Pull) => ("-.-", Some("#cf222e")),
            Some(Work::Plug) => ("===", Some("#1a7f37")),
            None => ("---", None),
        };
        _ = writeln!(text, "  n{near} {line}|\"{}\"| n{far}", labels.join("<br>"));
        if let Some(colour) = colour {
            coloured.entry(colour).or_default().push(index.to_string());
        }
    }
    for (colour, indexes) in coloured {
        _ = writeln!(text, "  linkStyle {} stroke:{colour}", indexes.join(","));
    }
    text
}

/// A label may hold Markdown, HTML, icons and maths, so all punctuation that could start one is written as a code.
fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for (at, c) in text.chars().enumerate() {
        match c {
            '-' | '/' | ' ' if at > 0 => escaped.push(c),
            _ if c.is_alphanumeric() => escaped.push(c),
            _ if is_unprintable(c) => escaped.push(' '),
            _ => _ = write!(escaped, "#{};", u32::from(c)),
        }
    }
    escaped
}
