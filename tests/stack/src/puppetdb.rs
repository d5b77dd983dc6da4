//! The real PuppetDB. It is shared and never emptied, so give each scenario's hosts names of their own.

use std::process::Command;

use serde_json::{Value, json};

use crate::RunExt;
use crate::server::Request;
use crate::services::script;

pub struct PuppetDb {
    pub url: String,
}

impl PuppetDb {
    /// Starts it if this is the first scenario to ask.
    pub fn start() -> Self {
        Self { url: script(&["puppetdb"]).trim().to_owned() }
    }

    /// Stores a host's facts, as a Puppet run does.
    #[track_caller]
    pub fn submit(&self, certname: &str, facts: &Value) {
        let now = Command::new("date").args(["--utc", "+%FT%T.%3NZ"]).run().succeeds().stdout;
        let command = json!({
            "certname": certname,
            "environment": "production",
            "producer": "puppet.example.net",
            "producer_timestamp": now.trim(),
            "values": facts,
        });
        let path =
            format!("/pdb/cmd/v1?command=replace_facts&version=5&certname={certname}&secondsToWaitForCompletion=120");
        Request::new("POST", &path, &command).expect(&self.url);
    }
}
