use clap::CommandFactory;
use clap_mangen::Man;

use super::{Cli, Outcome, terminal};
use crate::{Error, Result};

/// Print the man page
#[derive(clap::Args)]
#[command(after_help = "Example:\n  infragen man > ~/.local/share/man/man1/infragen.1")]
pub struct Args {}

impl Args {
    pub(super) fn run(self) -> Result<Outcome> {
        let mut command = Cli::command().disable_help_subcommand(true);
        command.build();
        let mut page = Vec::new();
        let whole = Man::new(command.clone()).title("INFRAGEN").date("-").manual("infragen manual");
        [Man::render_title, Man::render_name_section, Man::render_synopsis_section, Man::render_options_section]
            .iter()
            .try_for_each(|section| section(&whole, &mut page))
            .and_then(|()| whole.render_extra_section(&mut page))
            .map_err(Error::new)?;
        let mut page = String::from_utf8_lossy(&page).replace(".SH EXTRA\n", ".SH NOTES\n.nf\n") + ".fi\n";
        for inner in command.get_subcommands() {
            describe(inner, &mut page)?;
        }
        terminal::print(&page).map(|()| Outcome::Fine)
    }
}

/// Each command is a section of the one page, where the generator would give it a page of its own.
fn describe(command: &clap::Command, page: &mut String) -> Result<()> {
    let (man, mut own) = (Man::new(command.clone()), Vec::new());
    [Man::render_description_section, Man::render_synopsis_section, Man::render_options_section]
        .iter()
        .try_for_each(|section| section(&man, &mut own))
        .and_then(|()| command.get_after_help().map_or(Ok(()), |_| man.render_extra_section(&mut own)))
        .map_err(Error::new)?;
    let title = command.get_bin_name().unwrap_or_default().to_uppercase();
    *page += &String::from_utf8_lossy(&own)
        .replace(".SH DESCRIPTION\n", &format!(".SH \"{title}\"\n"))
        .replace(".SH SYNOPSIS\n", ".PP\n")
        .replace(".SH OPTIONS\n", "")
        .replace(".SH EXTRA\n", ".PP\n.nf\n");
    *page += ".fi\n";
    command.get_subcommands().try_for_each(|inner| describe(inner, page))
}
