use super::{Outcome, terminal};
use crate::{
    Error, Result,
    base::value::{nearest, quoted},
    commands::rules,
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
            Some(name) => rules::all().into_iter().find(|rule| rule.name == name).ok_or_else(|| unknown(name))?.page(),
            None => rules::manual(),
        };
        terminal::print(&page).map(|()| Outcome::Fine)
    }
}

fn unknown(name: &str) -> Error {
    let hint = match nearest(name, rules::all().iter().map(|rule| rule.name)) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => "`infragen explain` lists them all".into(),
    };
    Error::new(format!("there is no rule {}; {hint}", quoted(name)))
}
