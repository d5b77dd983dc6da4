use clap::CommandFactory;
use clap_mangen::Man;

use super::{Cli, prelude::*};

/// Print the man page
#[derive(clap::Args)]
#[command(after_help = "Example:\n  infragen man > ~/.local/share/man/man1/infragen.1")]
pub struct Args {}

impl Args {
    pub(super) fn run(self) -> Result<Outcome> {
        let mut command = Cli::command().disable_help_subcommand(true);
        command.build();
        let mut pages = Vec::new();
        render(&command, &mut pages).map_err(Error::new)?;
        terminal::print(&String::from_utf8_lossy(&pages)).map(|()| Outcome::Fine)
    }
}

/// A command's page, then those of its subcommands.
fn render(command: &clap::Command, pages: &mut Vec<u8>) -> std::io::Result<()> {
    Man::new(command.clone()).date("-").manual("infragen manual").render(pages)?;
    for subcommand in command.get_subcommands().filter(|subcommand| !subcommand.is_hide_set()) {
        render(subcommand, pages)?;
    }
    Ok(())
}
