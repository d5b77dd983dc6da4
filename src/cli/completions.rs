use clap::CommandFactory;

use super::{Cli, prelude::*};

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(after_help = "Example:\n  infragen completions bash > ~/.local/share/bash-completion/completions/infragen")]
pub struct Args {
    shell: clap_complete::Shell,
}

impl Args {
    pub(super) fn run(self) -> Result<Outcome> {
        // Written to memory first, since the generator panics on a closed pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "infragen", &mut script);
        terminal::print(&String::from_utf8_lossy(&script)).map(|()| Outcome::Fine)
    }
}
