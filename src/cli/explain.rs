use std::fmt::Write;

use super::prelude::*;
use crate::{base::source::Sources, commands::diff::Hazard, compile::rules, house::RuleBook};

/// Print what a rule or a danger finds, why it matters and how to mend it
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  infragen explain duplicate-ip\n  infragen explain readdressed")]
pub struct Args {
    /// The name in the brackets of an error, a warning or a danger [default: all of them]
    rule: Option<String>,
}

impl Args {
    /// Outside an estate it knows the built-in rules alone.
    pub(super) fn run(self, estate: impl FnOnce() -> Result<Disk>) -> Result<Outcome> {
        let own = match estate() {
            Ok(disk) => RuleBook::read(&disk, &mut Sources::default(), rules::all())?.pages(),
            Err(_) => Vec::new(),
        };
        let Some(name) = &self.rule else {
            let heading = if own.is_empty() { "" } else { "\n## This estate's own rules\n" };
            let own: String = own.iter().map(|(_, page)| format!("\n{page}")).collect();
            return terminal::print(&(manual() + heading + &own)).map(|()| Outcome::Fine);
        };
        let pages = [built_in_pages(), own].concat();
        // A house rule may have a danger's name.
        let named: Vec<_> = pages.iter().filter(|(known, _)| known == name).map(|(_, page)| page.as_str()).collect();
        if named.is_empty() {
            return Err(unknown(name, pages.iter().map(|(known, _)| *known)));
        }
        terminal::print(&named.join("\n")).map(|()| Outcome::Fine)
    }
}

fn unknown<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> Error {
    let hint = match nearest(name, known) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => "`infragen explain` lists them all".into(),
    };
    Error::new(format!("there is no rule {}; {hint}", quoted(name)))
}

/// The name and the page of every rule and every danger.
fn built_in_pages() -> Vec<(&'static str, String)> {
    let dangers = Hazard::ALL.iter().map(|hazard| (hazard.code(), hazard.page()));
    rules::all().into_iter().map(|rule| (rule.name, rule.page())).chain(dangers).collect()
}

/// Every page, as `docs/rules.md` has them.
fn manual() -> String {
    let mut manual = String::from(
        "# Rules\n\n`infragen explain` prints this page, and `infragen explain RULE` one entry of it. An error stops a render.\n\
         A warning does not, and `silence: [name]` in `config/infragen.yaml` turns it off.\n\n\
         An example's files lie in a dc whose network `mgmt` is on the subnet `net-198-18-15`, where .14 is taken and .200 to .220\n\
         are a DHCP pool.\n",
    );
    for rules in rules::all().chunk_by(|a, b| a.topic == b.topic) {
        _ = write!(manual, "\n## {}\n", rules[0].topic.heading());
        manual.extend(rules.iter().map(|rule| format!("\n{}", rule.page())));
    }
    manual.push_str(
        "\n## Dangers\n\n`infragen diff` lists these first, in this order. A danger stops no render, and fails `--fail-on-danger`.\n",
    );
    manual.extend(Hazard::ALL.iter().map(|hazard| format!("\n{}", hazard.page())));
    manual
}
