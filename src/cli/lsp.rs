use super::prelude::*;

/// Serve an editor on standard input and output: findings as you type, completion, hover and jumps
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  infragen lsp   an editor starts it, and it finds the estate of each file that is opened"
)]
pub struct Args {
    /// Some editors pass this, and there is no other way to serve
    #[arg(long, hide = true)]
    stdio: bool,
}

impl Args {
    pub(super) fn run(self) -> Result<Outcome> {
        crate::commands::lsp::serve().map(|()| Outcome::Fine)
    }
}
