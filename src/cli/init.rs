use std::path::PathBuf;

use super::prelude::*;
use crate::{
    commands::init::{
        self, Starter,
        choices::{self, Choices},
        pipeline::{self, CiHost},
    },
    edit::SETTINGS,
    git::top_of,
    kea::KeaMode,
    load::kea_mode,
    model::state::Backend,
    output::text_at,
};

const EXAMPLES: &str = "\
Examples:
  infragen init                                         start an estate here, or add its tooling
  infragen -C infra init --netbox-version 4.4           start one in infra/, for that NetBox
  infragen init --state local --kea file --tokens env   start one that needs nothing but NetBox
  infragen init --ci github                             add a pipeline

Exit status is 1 if settings that exist lack what the flags ask for.";

/// Write a starter estate, with its Makefile, pre-commit hook and editor schemas. Nothing is overwritten
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    choices: ChoiceFlags,
    /// Also write a pipeline: a comment on each pull request, the apply after its merge, and drift each night
    #[arg(long, value_name = "HOST", value_enum)]
    ci: Option<CiFlag>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum CiFlag {
    Github,
    Gitlab,
}

#[derive(clap::Args)]
pub struct ChoiceFlags {
    /// Terraform's backend, such as local, s3, pg or http [default: consul]
    #[arg(long, value_name = "BACKEND", value_parser = choices::backend)]
    state: Option<&'static Backend>,
    /// How DHCP reaches Kea: file, true for the Kea provider, or false [default: true]
    #[arg(long, value_name = "MODE", value_parser = kea_mode)]
    kea: Option<KeaMode>,
    /// Where tokens come from: env or vault [default: vault]
    #[arg(long, value_name = "SOURCE")]
    tokens: Option<TokenSource>,
    /// Your NetBox's version, which picks the provider [default: 4.2; `import` asks NetBox]
    #[arg(long, value_name = "VERSION", value_parser = choices::provider)]
    netbox_version: Option<Version>,
}

impl ChoiceFlags {
    pub fn choices(&self) -> Choices {
        Choices { state: self.state, kea: self.kea, tokens: self.tokens, provider: self.netbox_version }
    }
}

/// What to say where the settings lack what the flags ask for, or have a gap to fill. Only the first is a finding.
pub fn judge_settings(choices: &Choices, settings: &str) -> (Option<String>, Outcome) {
    let unmet = choices.unmet_by(settings).join("\n");
    if !unmet.is_empty() {
        return (
            Some(format!("the settings were kept. For the flags to hold, they need:\n{unmet}")),
            Outcome::Findings,
        );
    }
    (
        settings.contains("CHANGE-ME").then(|| format!("{SETTINGS} has CHANGE-ME where it needs the state's place.")),
        Outcome::Fine,
    )
}

impl Args {
    pub(super) fn run(self, root: Option<PathBuf>) -> Result<Outcome> {
        let disk = Disk::new(root.unwrap_or(".".into()));
        std::fs::create_dir_all(disk.root()).map_err(Error::io("create", disk.root().display()))?;
        let writer = super::estate::lock(&disk)?;
        let choices = self.choices.choices();
        let Starter { mut missing, mut kept, has_sample } = init::plan(&disk, &choices, false)?;
        let mut at_top = None;
        if let Some(flag) = self.ci {
            if choices.has_local_state() || pipeline::has_local_state(compile(&disk)?.model()) {
                return Err(Error::new(
                    "a pipeline would lose `local` states with each checkout; choose another backend",
                ));
            }
            let host = match flag {
                CiFlag::Github => CiHost::GitHub,
                CiFlag::Gitlab => CiHost::GitLab,
            };
            let folder = super::estate::from_top(disk.root()).unwrap_or_default();
            let workflow = pipeline::workflow(host, &folder)?;
            let mut files = Vec::from(pipeline::scripts(host));
            match top_of(disk.root()) {
                Some(top) if !folder.is_empty() => at_top = Some((Disk::new(top), workflow)),
                _ => files.push(workflow),
            }
            for file in files {
                init::sort_into(&disk, file, &mut missing, &mut kept);
            }
        }
        let mut changes: Vec<_> = missing.into_iter().map(FileChange::Create).collect();
        writer.apply(&changes)?;
        if let Some((top, workflow)) = at_top {
            let mut missing = Vec::new();
            init::sort_into(&top, workflow, &mut missing, &mut kept);
            let outside = Vec::from_iter(missing.into_iter().map(FileChange::Create));
            super::estate::lock(&top)?.apply(&outside)?;
            changes.extend(outside);
        }
        let kept = kept.iter().filter(|path| *path != SETTINGS);
        terminal::notes(
            kept.map(|path| format!("{path} was kept, and differs from what `init` writes in an empty folder.")),
        );
        let (note, outcome) = judge_settings(&choices, &text_at(&disk, SETTINGS)?.unwrap_or_default());
        if let Some(note) = note {
            terminal::note(format_args!("note: {note}"));
        }
        let next = if changes.is_empty() {
            "Nothing to add.\n"
        } else if has_sample {
            "Next: make config/au/lab1 your own region and dc, then run `infragen render` and `pre-commit install`.\n"
        } else {
            "Next: run `infragen render` and `pre-commit install`.\n"
        };
        let pipeline = if self.ci.is_some() { "The top of ci/pipeline.sh says what the pipeline needs.\n" } else { "" };
        terminal::print(&(terminal::list_changes(&changes, usize::MAX) + next + pipeline)).map(|()| outcome)
    }
}
