use super::{Outcome, terminal};
use crate::{
    Error, Result,
    base::value::{nearest, quoted},
    commands::rules,
};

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
            Some(name) => rules::pages().into_iter().find(|(known, _)| known == name).ok_or_else(|| unknown(name))?.1,
            None => rules::manual(),
        };
        terminal::print(&page).map(|()| Outcome::Fine)
    }
}

fn unknown(name: &str) -> Error {
    let hint = match nearest(name, rules::pages().into_iter().map(|(known, _)| known)) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => "`infragen explain` lists them all".into(),
    };
    Error::new(format!("there is no rule {}; {hint}", quoted(name)))
}
