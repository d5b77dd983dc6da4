use super::{Outcome, terminal};
use crate::{
    Error, Result,
    rules::{self, Rule},
    value::{nearest, quoted},
};

/// Print what a rule finds, why it matters and how to mend it
#[derive(clap::Args)]
#[command(after_help = "Example:\n  infragen explain duplicate-ip")]
pub struct Args {
    /// The name in a diagnostic's brackets [default: every rule]
    rule: Option<String>,
}

impl Args {
    pub(super) fn run(self) -> Result<Outcome> {
        let page = match &self.rule {
            Some(name) => Rule::named(name).ok_or_else(|| unknown(name))?.page(),
            None => rules::manual(),
        };
        terminal::print(&page).map(|()| Outcome::Fine)
    }
}

fn unknown(name: &str) -> Error {
    let hint = match nearest(name, Rule::all().map(|rule| rule.name)) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => "`infragen explain` lists them all".into(),
    };
    Error::new(format!("there is no rule {}; {hint}", quoted(name)))
}
