//! A diff for a terminal.

use std::{collections::BTreeMap, fmt::Write};

use anstyle::{AnsiColor, Style};

use super::{
    Diff,
    alike::{self, Scope},
    prelude::*,
};
use crate::plan::UnitPlan;

/// Destroyed resources that a terminal is shown for one unit.
const LISTED: usize = 10;

/// With ANSI styles, for the caller to strip.
pub fn dangers(dangers: &[Danger]) -> String {
    let (bold, dim, red) = (Style::new().bold(), Style::new().dimmed(), AnsiColor::Red.on_default().bold());
    let mut out = String::new();
    for Danger { code, unit, subject, message, help, commands } in dangers {
        let place = unit.as_ref().map(|unit| format!(" {dim}({unit}){dim:#}")).unwrap_or_default();
        _ = writeln!(out, "{red}danger[{}]{red:#} {bold}{subject}:{bold:#} {message}{place}\n  {help}", code.code());
        for line in commands.iter().flat_map(|command| command.lines()) {
            _ = writeln!(out, "    {line}");
        }
        out.push('\n');
    }
    out
}

/// With ANSI styles too. `base` names the old estate.
pub fn human(diff: &Diff, base: &str) -> String {
    let (bold, dim) = (Style::new().bold(), Style::new().dimmed());
    let mut out = dangers(&diff.dangers);
    let mut sections = alike::lines(&diff.changes);
    let plans = BTreeMap::from_iter(diff.units.iter().map(|plan| (Scope::Unit(&plan.unit), plan)));
    for &scope in plans.keys() {
        sections.entry(scope).or_default();
    }
    for (scope, lines) in sections {
        let plan = plans.get(&scope).copied();
        match scope {
            Scope::EveryUnit => _ = writeln!(out, "{bold}every unit{bold:#}"),
            Scope::Unit(unit) => _ = writeln!(out, "{bold}{unit}{bold:#}: {}", counts(plan.as_slice())),
            Scope::SeveralUnits => _ = writeln!(out, "{bold}several units{bold:#}"),
        }
        for line in lines {
            let (sign, style) = match line.mark {
                Mark::Added => ('+', AnsiColor::Green.on_default()),
                Mark::Changed => ('~', AnsiColor::Yellow.on_default()),
                Mark::Removed => ('-', AnsiColor::Red.on_default()),
            };
            let (subjects, colon) = (line.subjects(usize::MAX), if line.details.is_empty() { "" } else { ": " });
            _ = writeln!(out, "  {style}{sign}{style:#} {subjects}{colon}{}", line.details.join("; "));
        }
        let destroyed = plan.map_or(&[][..], |plan| &plan.destroy);
        for address in destroyed.iter().take(LISTED) {
            _ = writeln!(out, "  {dim}destroys {address}{dim:#}");
        }
        if destroyed.len() > LISTED {
            _ = writeln!(out, "  {dim}and {} more, which --format json lists{dim:#}", destroyed.len() - LISTED);
        }
        out.push('\n');
    }
    out + &verdict(diff, base) + "\n"
}

pub fn counts(plans: &[&UnitPlan]) -> String {
    let sum = |list: fn(&UnitPlan) -> &Vec<String>| plans.iter().map(|plan| list(plan).len()).sum::<usize>();
    let counts = [
        (sum(|plan| &plan.add), "add"),
        (sum(|plan| &plan.change), "change"),
        (sum(|plan| &plan.destroy), "destroy"),
        (sum(|plan| &plan.moved), "move"),
        (sum(|plan| &plan.import), "import"),
        (sum(|plan| &plan.forget), "forget"),
    ];
    let counts: Vec<_> =
        counts.iter().filter(|(count, _)| *count > 0).map(|(count, verb)| format!("{count} to {verb}")).collect();
    if counts.is_empty() { "no resource changes".into() } else { counts.join(", ") }
}

pub fn verdict(Diff { dangers, changes, units, .. }: &Diff, base: &str) -> String {
    if dangers.is_empty() && changes.is_empty() && units.is_empty() {
        return format!("No changes against {base}.");
    }
    let dangers = if dangers.is_empty() { "No dangers".into() } else { counted(dangers.len(), "danger") };
    format!("{dangers} against {base}: {}.", counts(&units.iter().collect::<Vec<_>>()))
}
