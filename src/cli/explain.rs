use std::fmt::Write;

use super::prelude::*;
use crate::{commands::diff::Hazard, compile::rules};

/// Print what a rule or a danger finds, why it matters and how to mend it
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  infragen explain duplicate-ip\n  infragen explain readdressed")]
pub struct Args {
    /// The name in the brackets of an error, a warning or a danger [default: all of them]
    rule: Option<String>,
}

impl Args {
    pub(super) fn run(self) -> Result<Outcome> {
        let page = match &self.rule {
            Some(name) => pages().into_iter().find(|(known, _)| known == name).ok_or_else(|| unknown(name))?.1,
            None => manual(),
        };
        terminal::print(&page).map(|()| Outcome::Fine)
    }
}

fn unknown(name: &str) -> Error {
    let hint = match nearest(name, pages().into_iter().map(|(known, _)| known)) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => "`infragen explain` lists them all".into(),
    };
    Error::new(format!("there is no rule {}; {hint}", quoted(name)))
}

/// The name and the page of every rule and every danger.
fn pages() -> Vec<(&'static str, String)> {
    let dangers = Hazard::ALL.iter().map(|hazard| (hazard.code(), hazard.page()));
    rules::all().into_iter().map(|rule| (rule.name, rule.page())).chain(dangers).collect()
}

/// Every page, as `docs/rules.md` has them.
fn manual() -> String {
    let mut manual = String::from(
        "# Rules\n\n`infragen explain` prints this page, and `infragen explain RULE` one entry of it. An error stops a render.\n\
         A warning does not, and `silence: [name]` in `config/infragen.yaml` turns it off.\n",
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
