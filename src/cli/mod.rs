//! The command line. Each command's flags and its work share a file.

mod accept;
mod adopt;
mod backfill;
mod cables;
mod changed;
mod check;
mod completions;
mod dangers;
mod diff;
mod drift;
mod editing;
mod estate;
mod explain;
mod guard;
mod hook;
mod import;
mod init;
mod ips;
mod lsp;
mod man;
mod netbox;
mod new;
mod next;
mod pin;
mod prelude;
mod pull;
mod release;
mod rename;
mod render;
mod schema;
mod show;
mod terminal;

use std::{path::PathBuf, process::ExitCode};

use clap::{Parser, Subcommand};

const EXAMPLES: &str = "\
Examples:
  infragen init                   start an estate in this folder
  infragen render                 validate config/, then write generated/ and environments/
  infragen diff                   say what the uncommitted changes mean
  infragen explain duplicate-ip   read why a rule exists

Exit status: 0 fine, 1 findings, 2 could not run.";

/// Compiles subnets, networks and machines described in YAML into plain HCL for NetBox and Kea.
#[derive(Parser)]
#[command(name = "infragen", version, max_term_width = 110, after_help = EXAMPLES)]
struct Cli {
    /// The estate's root [default: the nearest folder upward that holds config/]
    #[arg(short = 'C', value_name = "DIR", global = true, display_order = 100)]
    root: Option<PathBuf>,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Render(render::Args),
    Check(check::Args),
    Diff(diff::Args),
    Accept(accept::Args),
    Changed(changed::Args),
    Show(show::Args),
    Cables(cables::Args),
    Ips(ips::Args),
    Next(next::Args),
    Backfill(backfill::Args),
    New(new::Args),
    Rename(rename::Args),
    Pin(pin::Args),
    Import(import::Args),
    Adopt(adopt::Args),
    Release(release::Args),
    Drift(drift::Args),
    Pull(pull::Args),
    Init(init::Args),
    Explain(explain::Args),
    Schema(schema::Args),
    Lsp(lsp::Args),
    Completions(completions::Args),
    Man(man::Args),
    #[command(subcommand, hide = true)]
    Guard(guard::GuardCommand),
}

/// How a command that ran came out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Outcome {
    Fine,
    /// Invalid input, stale output, or whatever else the command was asked to look for.
    Findings,
}

impl Outcome {
    fn findings_if(found: bool) -> Self {
        if found { Self::Findings } else { Self::Fine }
    }
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    let Cli { root, command } = Cli::parse();
    let estate = || estate::find(root.clone());
    let outcome = match command {
        Command::Render(args) => estate().and_then(|disk| args.run(&disk)),
        Command::Check(args) => estate().and_then(|disk| args.run(&disk)),
        Command::Backfill(args) => estate().and_then(|disk| args.run(&disk)),
        Command::Diff(args) => estate().and_then(|disk| args.run(&disk)),
        Command::Accept(args) => estate().and_then(|disk| args.run(&disk)),
        Command::Guard(command) => command.run(estate),
        Command::Changed(args) => estate().and_then(|disk| args.run(&disk)),
        Command::Show(args) => estate().and_then(|disk| args.run(&disk)),
        Command::Cables(args) => estate().and_then(|disk| args.run(&disk)),
        Command::Ips(args) => estate().and_then(|disk| args.run(&disk)),
        Command::Next(args) => estate().and_then(|disk| args.run(&disk)),
        Command::New(args) => estate().and_then(|disk| args.run(&disk)),
        Command::Rename(args) => estate().and_then(|disk| args.run(&disk)),
        Command::Pin(args) => estate().and_then(|disk| args.run(&disk)),
        Command::Adopt(args) => estate().and_then(|disk| args.run(&disk)),
        Command::Release(args) => estate().and_then(|disk| args.run(&disk)),
        Command::Drift(args) => estate().and_then(|disk| args.run(&disk)),
        Command::Pull(args) => estate().and_then(|disk| args.run(&disk)),
        Command::Import(args) => args.run(root),
        Command::Init(args) => args.run(root),
        Command::Explain(args) => args.run(estate),
        Command::Schema(args) => args.run(estate),
        Command::Lsp(args) => args.run(),
        Command::Completions(args) => args.run(),
        Command::Man(args) => args.run(),
    };
    match outcome {
        Ok(Outcome::Fine) => ExitCode::SUCCESS,
        Ok(Outcome::Findings) => ExitCode::from(1),
        Err(error) => {
            terminal::error(error);
            ExitCode::from(2)
        }
    }
}
