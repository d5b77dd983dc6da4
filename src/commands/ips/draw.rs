//! Bars, maps and tables, with ANSI styles for the caller to strip. Each kind has its own mark, so none needs colour.

use std::{collections::BTreeSet, fmt::Write};

use anstyle::{AnsiColor, Style};

use super::{AddressUse, Usage, select::path, usage::Counts};
use crate::base::value::is_unprintable;

const BAR: u128 = 24;
/// Addresses in a row of the map.
const ROW: u128 = 32;
/// More rows than this of one kind are folded into a line, so a /24 is always whole.
const FOLDED_ROWS: u128 = 8;
const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();

impl AddressUse {
    fn look(self) -> (char, Style, &'static str) {
        let plain = AnsiColor::on_default;
        match self {
            Self::Conflict => ('!', plain(AnsiColor::Red).bold(), "conflict"),
            Self::Gateway => ('G', plain(AnsiColor::Magenta).bold(), "gateway"),
            Self::Static => ('S', plain(AnsiColor::Green).bold(), "static"),
            Self::Managed => ('M', plain(AnsiColor::Magenta), "managed"),
            Self::Allocated => ('A', plain(AnsiColor::Cyan).bold(), "allocated"),
            Self::Reported => ('R', plain(AnsiColor::Yellow).bold(), "reported"),
            Self::Foreign => ('F', plain(AnsiColor::Yellow), "foreign"),
            Self::Named => ('N', plain(AnsiColor::Yellow), "named"),
            Self::Subnet => ('=', plain(AnsiColor::Magenta), "subnet"),
            Self::Range => ('r', plain(AnsiColor::Green), "range"),
            Self::ForeignRange => ('f', plain(AnsiColor::Yellow), "foreign range"),
            Self::Pool => ('~', plain(AnsiColor::Blue), "pool"),
            Self::LikelyAllocated => ('a', plain(AnsiColor::Cyan), "likely allocated"),
            Self::AllocateRange => ('-', plain(AnsiColor::Cyan), "allocate range"),
            Self::Free => ('.', DIM, "free"),
        }
    }

    fn paint(self, text: impl std::fmt::Display) -> String {
        let (_, style, _) = self.look();
        format!("{style}{text}{style:#}")
    }
}

/// A line for each subnet, under its dc.
pub fn overview(usages: &[Usage]) -> String {
    if usages.is_empty() {
        return "There are no subnets.\n".into();
    }
    let width = |cell: fn(&Usage) -> String| usages.iter().map(|usage| cell(usage).chars().count()).max().unwrap_or(0);
    let (names, places) = (width(|usage| usage.subnet.origin.name.to_string()), width(place));
    let mut out = String::new();
    for in_dc in usages.chunk_by(|a, b| a.subnet.origin.dc == b.subnet.origin.dc) {
        _ = writeln!(out, "{BOLD}{}{BOLD:#}", in_dc[0].subnet.origin.dc);
        let mut in_dc: Vec<_> = in_dc.iter().collect();
        in_dc.sort_by_key(|usage| (&usage.subnet.vrf, *usage.subnet.prefix));
        for usage in in_dc {
            let name = &usage.subnet.origin.name;
            _ = writeln!(out, "  {name:names$}  {:places$}  {}", place(usage), gauge(usage.counts()));
        }
    }
    out
}

/// One subnet's bar, map and holders.
pub fn detail(usage: &Usage) -> String {
    let subnet = usage.subnet;
    let about = subnet.plain.text("description").map(|text| format!("  {}", one_line(text))).unwrap_or_default();
    let title = format!("{BOLD}{}{BOLD:#}  {}{about}", path(subnet), place(usage));
    let kinds: BTreeSet<_> = usage.segments.iter().map(|segment| segment.kind).collect();
    let legend: Vec<_> = kinds.iter().map(|kind| format!("{} {}", kind.paint(kind.look().0), kind.look().2)).collect();
    format!("{title}\n{}\n\n{}\n{}\n{}", gauge(usage.counts()), map(usage), legend.join("  "), table(usage))
}

fn place(usage: &Usage) -> String {
    let prefix = *usage.subnet.prefix;
    usage.subnet.vrf.as_ref().map_or(prefix.to_string(), |vrf| format!("{prefix} in {vrf}"))
}

fn gauge(Counts { size, used, pool, in_subnets, free }: Counts) -> String {
    let parts = [
        (used, '█', AddressUse::Static, "used"),
        (in_subnets, '▓', AddressUse::Subnet, "in subnets"),
        (pool, '▒', AddressUse::Pool, "in pools"),
        (free, '·', AddressUse::Free, "free"),
    ];
    let parts: Vec<_> = parts
        .into_iter()
        .filter(|&(count, _, kind, _)| count > 0 || kind == AddressUse::Static || kind == AddressUse::Free)
        .collect();
    // Whatever is there gets a cell, and the largest part makes up the difference.
    let share = |count: u128| (count as f64 / size as f64 * BAR as f64).round() as u128;
    let mut cells: Vec<_> = parts.iter().map(|&(count, ..)| share(count).max(count.min(1))).collect();
    let drawn: u128 = cells.iter().sum();
    if let Some(largest) = cells.iter_mut().max() {
        *largest = *largest + BAR - drawn;
    }
    let bar: String =
        parts.iter().zip(cells).map(|(part, cells)| part.2.paint(part.1.to_string().repeat(cells as usize))).collect();
    let counts: Vec<_> = parts.iter().map(|&(count, .., word)| format!("{} {word}", number(count))).collect();
    format!("{bar}  {}", counts.join(", "))
}

fn number(count: u128) -> String {
    if count < 1 << 32 { count.to_string() } else { format!("{:.1e}", count as f64) }
}

fn map(usage: &Usage) -> String {
    let span = usage.subnet.prefix.span();
    let segment_at = |offset| {
        let ip = span.nth(offset)?;
        let segment = usage.segments.get(usage.segments.partition_point(|it| it.range.last < ip))?;
        segment.range.contains(ip).then_some(segment)
    };
    let (mut rows, mut offset) = (Vec::new(), 0);
    while let Some(first) = span.nth(offset) {
        let run = segment_at(offset).map(|it| (it.kind, (span.offset_of(it.range.last) - offset + 1) / ROW));
        if let Some((kind, whole)) = run
            && whole > FOLDED_ROWS
        {
            rows.push((first.to_string(), kind.paint(format_args!("({} {})", number(whole * ROW), kind.look().2))));
            offset += whole * ROW;
            continue;
        }
        let mut cells = String::new();
        for column in 0..ROW {
            cells.push_str(if column > 0 && column % 8 == 0 { " " } else { "" });
            cells.push_str(&segment_at(offset + column).map_or(" ".into(), |it| it.kind.paint(it.kind.look().0)));
        }
        rows.push((first.to_string(), cells.trim_end().into()));
        offset += ROW;
    }
    let width = rows.iter().map(|(label, _)| label.len()).max().unwrap_or(0);
    rows.iter().map(|(label, cells)| format!("{DIM}{label:width$}{DIM:#}  {cells}\n")).collect()
}

fn table(usage: &Usage) -> String {
    let subnet = usage.subnet;
    let claims = usage.claims.iter().map(|claim| {
        let address = claim.address.map_or("?".into(), |ip| ip.to_string());
        (claim.address, address, claim.kind, claim.holder.clone(), one_line(&claim.note))
    });
    let ranges = (subnet.pools().iter().map(|pool| (**pool, AddressUse::Pool, "DHCP")))
        .chain(subnet.allocate.map(|range| (*range, AddressUse::AllocateRange, "NetBox")))
        .map(|(range, kind, holder)| (Some(range.first), range.short(), kind, holder.into(), String::new()));
    let children = (usage.children.iter()).map(|child| {
        (Some(child.prefix.addr()), child.prefix.to_string(), AddressUse::Subnet, path(child), String::new())
    });
    let set_aside = usage.set_aside.iter().map(|it| {
        let holder = one_line(it.description.as_deref().unwrap_or("-"));
        (Some(it.range.first), it.range.short(), AddressUse::Range, holder, String::new())
    });
    let foreign = usage.foreign_ranges.iter().map(|it| {
        let holder = one_line(it.holder.as_deref().unwrap_or("-"));
        (Some(it.range.first), it.range.short(), AddressUse::ForeignRange, holder, "not ours, as pulled".into())
    });
    let mut rows: Vec<_> = ranges.chain(set_aside).chain(foreign).chain(children).chain(claims).collect();
    rows.sort_by_key(|row| (row.0.is_none(), row.0));

    let widths = rows.iter().map(|(_, address, kind, holder, _)| [address.len(), kind.look().2.len(), holder.len()]);
    let [addresses, kinds, holders] = widths.fold([0; 3], |most, row| std::array::from_fn(|at| most[at].max(row[at])));
    let mut out = String::from(if rows.is_empty() { "" } else { "\n" });
    for (_, address, kind, holder, note) in rows {
        let kind = kind.paint(format_args!("{:kinds$}", kind.look().2));
        _ = writeln!(out, "{}", format!("{address:addresses$}  {kind}  {holder:holders$}  {note}").trim_end());
    }
    out
}

fn one_line(text: &str) -> String {
    text.replace(is_unprintable, " ")
}
