use std::path::PathBuf;

use super::{
    editing::{self, Done},
    estate,
    init::{ChoiceFlags, judge_settings},
    netbox::NetBoxUrl,
    prelude::*,
};
use crate::{
    commands::{
        adopt::{self, Status},
        import::{Fetched, Selection, import},
        init::{self, choices::Choices},
        rename,
        update::{self, Update},
    },
    edit::{Attempt, Edit, Qualified, SETTINGS},
    load::place_of,
    model::EstateObject,
    netbox::provider_for,
};

const EXAMPLES: &str = "\
Examples:
  infragen import --state local --kea false --tokens env   from an empty folder to `make plan`
  infragen import                                in an estate: add all that it lacks
  infragen import --site syd1                    one site
  infragen import web7                           one object, or take back one that was released
  infragen import --update web1 --field status   keep an edit that someone made in NetBox
  infragen import --dry-run --format json        what would be passed over, and why

Exit status is 1 if a difference cannot be taken in, or an object cannot be told from another.";

/// A first import writes thousands of files.
const FILES_LISTED: usize = 20;

/// Write YAML for what NetBox holds, with its imports and its output. No written value changes without --update
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Only these objects. Where a name is shared, write kind/name or region/dc/kind/name
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    /// Write NetBox's values over the estate's for the named objects, and follow their renames
    #[arg(long, requires = "names", conflicts_with_all = ["sites", "dc", "ChoiceFlags"])]
    update: bool,
    /// With --update, only this field, as `drift` or the file names it. Repeat for more
    #[arg(long = "field", value_name = "FIELD", requires = "update")]
    fields: Vec<String>,
    #[command(flatten)]
    netbox: NetBoxUrl,
    /// Only what is at this site. Repeat for more [default: all of NetBox]
    #[arg(long = "site", value_name = "SLUG")]
    sites: Vec<Slug>,
    /// The dc for what has no site
    #[arg(long, value_name = "REGION/DC", default_value = "global/shared")]
    dc: DcId,
    /// Report, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// JSON names every object that is passed over, or with --update every value
    #[arg(long, value_enum, default_value = "human")]
    format: Format,
    #[command(flatten, next_help_heading = "For a new estate")]
    choices: ChoiceFlags,
}

impl Args {
    pub(super) fn run(self, root: Option<PathBuf>) -> Result<Outcome> {
        // A URL that is not valid leaves no folder behind.
        self.netbox.servers()?;
        let disk = estate::find(root.clone()).or_else(|error| match Disk::new(root.unwrap_or(".".into())) {
            empty if !empty.root().join("config").exists() && !self.update => Ok(empty),
            _ => Err(error),
        })?;
        std::fs::create_dir_all(disk.root()).map_err(Error::io("create", disk.root().display()))?;
        editing::run(&disk, |estate, edit| {
            edit.is_dry_run = self.dry_run;
            let mut done = if self.update { self.take_edits_in(edit)? } else { self.add(estate, edit)? };
            if !self.dry_run && !edit.changes().is_empty() {
                self.hand_over(estate, edit, &mut done)?;
            } else if self.dry_run && !done.is_json {
                done.summary += "\nThis was a dry run: no file was changed.";
            }
            Ok(Done { most_listed: FILES_LISTED, renders: true, ..done })
        })
    }

    fn add(&self, estate: &Estate, edit: &mut Edit) -> Attempt<Done> {
        let mut servers = self.netbox.servers()?;
        let fetched = edit.wait_for(Fetched::read(servers.of(&estate.settings, &DcId::catalog())?, &self.sites))?;
        drop(servers);
        let is_new = estate.dcs.is_empty() && estate.lock.0.is_empty();
        if is_new {
            start_estate(edit, self.choices.choices(), fetched.version)?;
        }
        let (note, outcome) = judge_settings(&self.choices.choices(), &edit.text(SETTINGS)?);
        edit.notes.extend(note);
        let report = import(edit, &fetched, &Selection { names: self.names.clone(), shared: self.dc.clone() })?;
        if is_new && estate.settings.state.is_none() && self.choices.choices().state.is_none() {
            edit.notes.push(
                "State goes to Consul. Set aside any old state at that path: the gate refuses to destroy it.".into(),
            );
        }
        self.done(&report, report.human(), outcome)
    }

    fn take_edits_in(&self, edit: &mut Edit) -> Attempt<Done> {
        let mut update = Update::new(self.netbox.servers()?, &self.fields);
        let estate = edit.estate()?;
        let mut renamed = Vec::new();
        for (object, new_name) in update.select(&estate, edit, &self.names)? {
            let (origin, new) = (object.origin(), Qualified { dc: None, name: new_name });
            renamed.push((object.kind(), Qualified { dc: Some(origin.dc.clone()), name: origin.name.clone() }, new));
        }
        for (kind, old, new) in &renamed {
            let estate = edit.estate()?;
            match EstateObject::spec_of(kind) {
                Some(spec) => rename::instance(&estate, edit, spec, old, new)?,
                None => rename::host(&estate, edit, kind, [old, new], &[])?,
            }
            edit.follow_in_own_hcl()?;
        }
        let report = update::values(update, edit)?;
        self.done(&report, report.human(), Outcome::findings_if(!report.left.is_empty()))
    }

    fn done(&self, report: &impl serde::Serialize, in_words: String, outcome: Outcome) -> Attempt<Done> {
        if self.format == Format::Json {
            return Ok(Done::json(terminal::json(report)?, outcome));
        }
        Ok(Done { outcome, ..Done::new(in_words, "run `make plan`, read it, commit, and `make apply`.") })
    }

    /// Has Terraform import the resources that the edit adds, and forget those that it takes out.
    fn hand_over(&self, before: &Estate, edit: &mut Edit, done: &mut Done) -> Attempt {
        for mut unit in adopt::hand_over(before, edit, self.netbox.servers()?)? {
            unit.resources.retain(|it| !matches!(it.status, Status::Matched { .. }) || !it.overwrites.is_empty());
            if unit.resources.iter().any(|it| matches!(it.status, Status::Ambiguous { .. })) {
                (done.outcome, done.next) = (Outcome::Findings, "settle what is ambiguous, and run `infragen adopt`.");
            }
            if !unit.resources.is_empty() {
                terminal::note(format_args!("In {}:\n{}", unit.unit, super::adopt::lines(&unit).trim_end()));
            }
        }
        Ok(())
    }
}

/// Writes the tooling, and settings that suit this NetBox and add nothing to it.
fn start_estate(edit: &mut Edit, mut choices: Choices, server: Option<Version>) -> Attempt {
    if let (None, Some(server)) = (choices.provider, server) {
        let too_old = || Error::new(format!("NetBox {server} is older than any provider that infragen knows"));
        choices.provider = Some(provider_for(server).ok_or_else(too_old)?);
    }
    for file in init::plan(edit.disk(), &choices, true)?.missing {
        edit.create(file.path, file.text)?;
    }
    edit.rewrite_settings(|settings| {
        let provider =
            choices.provider.map(|version| (&["providers", "netbox", "version"][..], version.to_string().into()));
        for (path, value) in provider.into_iter().chain([(&["annotate"][..], false.into())]) {
            let written = place_of(settings, path);
            if written.is_null() {
                *written = value;
            }
        }
    })
}
