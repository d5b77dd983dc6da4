//! The command line. Each command's flags and its work share a file.

mod adopt;
mod backfill;
mod check;
mod completions;
mod diff;
mod editing;
mod explain;
mod hook;
mod init;
mod ips;
mod new;
mod pin;
mod rename;
mod render;
mod schema;
mod terminal;

use std::{path::PathBuf, process::ExitCode};

use clap::{Parser, Subcommand};

use crate::{Error, Result, base::tree::Disk};

const EXAMPLES: &str = "\
Examples:
  infragen init                   start an estate in this folder
  infragen render                 validate config/, then write generated/ and environments/
  infragen diff                   say what the uncommitted changes mean
  infragen explain duplicate-ip   read why a rule exists

Exit status: 0 fine, 1 findings, 2 could not run.";

/// Compiles subnets, networks and machines described in YAML into plain HCL for NetBox and Kea.
#[derive(Parser)]
#[command(name = "infragen", version, after_help = EXAMPLES, max_term_width = 110)]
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
    Ips(ips::Args),
    Backfill(backfill::Args),
    New(new::Args),
    Rename(rename::Args),
    Pin(pin::Args),
    Adopt(adopt::Args),
    Init(init::Args),
    Explain(explain::Args),
    Schema(schema::Args),
    Completions(completions::Args),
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
    let estate = || find_estate(root.clone());
    let outcome = match command {
        Command::Render(args) => estate().and_then(|disk| args.run(&disk)),
        Command::Check(args) => estate().and_then(|disk| args.run(&disk)),
        Command::Backfill(args) => estate().and_then(|disk| args.run(&disk)),
        Command::Diff(args) => estate().and_then(|disk| args.run(&disk)),
        Command::Ips(args) => estate().and_then(|disk| args.run(&disk)),
        Command::New(args) => estate().and_then(|disk| args.run(&disk)),
        Command::Rename(args) => estate().and_then(|disk| args.run(&disk)),
        Command::Pin(args) => estate().and_then(|disk| args.run(&disk)),
        Command::Adopt(args) => estate().and_then(|disk| args.run(&disk)),
        Command::Init(args) => args.run(root),
        Command::Explain(args) => args.run(),
        Command::Schema(args) => args.run(estate),
        Command::Completions(args) => args.run(),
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

fn find_estate(named: Option<PathBuf>) -> Result<Disk> {
    let start =
        std::path::absolute(named.as_deref().unwrap_or(".".as_ref())).map_err(Error::io("find", "the estate"))?;
    let mut candidates = start.ancestors().take(if named.is_some() { 1 } else { usize::MAX });
    candidates.find(|folder| folder.join("config").is_dir()).map(Disk::new).ok_or_else(|| {
        let upward = if named.is_some() { "" } else { " or above it" };
        Error::new(format!(
            "there is no config/ folder in {}{upward}; `infragen init` starts an estate",
            start.display()
        ))
    })
}
