//! Runs the Terraform or OpenTofu that Terragrunt is about to run, in the hook's folder. Nothing here changes a state.

mod arguments;
mod json;
mod saved;

use std::{
    ffi::OsString,
    path::Path,
    process::{Command, Stdio},
};

use serde::de::DeserializeOwned;

pub use self::{
    arguments::Arguments,
    json::{PlanJson, ResourceChange, State},
    saved::state_if_idle,
};
use crate::{Error, Result};

pub struct Terraform {
    program: OsString,
}

impl Terraform {
    pub fn of_terragrunt() -> Result<Self> {
        let program = std::env::var_os("TG_CTX_TF_PATH");
        program.map(|program| Self { program }).ok_or_else(|| Error::new("only a hook of Terragrunt's can run this"))
    }

    pub fn state(&self) -> Result<State> {
        let printed = self.run(&["state", "pull"], &[])?;
        // A unit that has never been applied has none.
        if printed.trim_ascii().is_empty() { Ok(State::default()) } else { parse(&printed, "the state") }
    }

    pub fn show(&self, saved_plan: &Path) -> Result<PlanJson> {
        parse(&self.run(&["show", "-json"], &[saved_plan.into()])?, "the plan")
    }

    /// Makes the plan that an apply with these options is about to make.
    pub fn plan(&self, options: &[String]) -> Result<PlanJson> {
        let saved = tempfile::NamedTempFile::new().map_err(Error::io("create", "a temporary file"))?;
        let mut arguments: Vec<OsString> = options.iter().map(OsString::from).collect();
        arguments.extend(["-out".into(), saved.path().into()]);
        self.run(PLAN, &arguments)?;
        self.show(saved.path())
    }

    /// Has the provider start and call the relay, by planning as little as will do. `resource` is one of NetBox's.
    pub fn wake_provider(&self, plan: &PlanJson, resource: &str) -> Result<()> {
        let variables = tempfile::Builder::new().suffix(".tfvars.json").tempfile();
        let variables = variables.map_err(Error::io("create", "a temporary file"))?;
        serde_json::to_writer(&variables, &plan.variable_values()).map_err(Error::new)?;
        let mut arguments = vec!["-refresh=false".into(), "-var-file".into(), variables.path().into()];
        // Terraform refuses a target that leaves out a resource that has moved.
        if plan.resource_changes.iter().all(|change| change.previous_address.is_none()) {
            arguments.push(format!("-target={resource}").into());
        }
        self.run(PLAN, &arguments).map(drop)
    }

    fn run(&self, command: &[&str], arguments: &[OsString]) -> Result<Vec<u8>> {
        let mut process = Command::new(&self.program);
        process.args(command).args(arguments).stdin(Stdio::null());
        // These are meant for the user's own command, and `Arguments` has read them. The check makes the provider call.
        for variable in ["TF_CLI_ARGS", "TF_CLI_ARGS_plan", "TF_CLI_ARGS_show", "NETBOX_SKIP_VERSION_CHECK"] {
            process.env_remove(variable);
        }
        let output = process.output().map_err(Error::io("run", self.program.display()))?;
        if !output.status.success() {
            let said = String::from_utf8_lossy(&output.stderr);
            return Err(Error::new(format!(
                "`{} {}` failed:\n{}",
                self.program.display(),
                command[0],
                said.trim_end()
            )));
        }
        Ok(output.stdout)
    }
}

/// It takes no lock, so a hook that is killed leaves none. The relay refuses what another apply may add meanwhile.
const PLAN: &[&str] = &["plan", "-input=false", "-lock=false", "-no-color"];

fn parse<T: DeserializeOwned>(json: &[u8], what: &str) -> Result<T> {
    // serde's own words may quote a value, and a state may hold secrets.
    serde_json::from_slice(json)
        .map_err(|error| Error::new(format!("cannot understand {what}, at line {} of its JSON", error.line())))
}
