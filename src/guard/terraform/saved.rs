//! Sees from a saved plan's file that it changes nothing. `show -json` would take a third as long as the plan did.
//!
//! The format is Terraform's own, so this only ever saves time after a plan. An apply is judged by `show -json`.

use std::{fs::File, io::Read, path::Path};

use prost::Message;
use zip::ZipArchive;

use super::State;

/// The version of the format that the messages below follow.
const VERSION: u64 = 3;

#[derive(Message)]
struct SavedPlan {
    #[prost(uint64, tag = "1")]
    version: u64,
    #[prost(message, repeated, tag = "3")]
    resources: Vec<Resource>,
}

#[derive(Message)]
struct Resource {
    #[prost(message, tag = "9")]
    change: Option<SavedChange>,
}

#[derive(Message)]
struct SavedChange {
    /// 0 for none.
    #[prost(int32, tag = "1")]
    action: i32,
}

/// The state as the plan has read it, if the plan is known to leave every resource as it is.
pub fn state_if_idle(saved_plan: &Path) -> Option<State> {
    let mut archive = ZipArchive::new(File::open(saved_plan).ok()?).ok()?;
    let mut read = |name| {
        let mut bytes = Vec::new();
        archive.by_name(name).ok()?.read_to_end(&mut bytes).ok()?;
        Some(bytes)
    };
    let plan = SavedPlan::decode(&*read("tfplan")?).ok()?;
    let is_idle = |resource: &Resource| resource.change.as_ref().is_some_and(|change| change.action == 0);
    if plan.version != VERSION || !plan.resources.iter().all(is_idle) {
        return None;
    }
    serde_json::from_slice(&read("tfstate")?).ok()
}
