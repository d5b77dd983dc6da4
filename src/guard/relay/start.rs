//! The relay's process, which lives as long as the Terragrunt that asked for it.

use std::{
    io::{BufRead, BufReader, Write},
    os::unix::process::{CommandExt, parent_id},
    process::{Command, Stdio},
    sync::Arc,
};

use serde_json::Value;
use tokio::sync::SetOnce;
use waitpid_any::WaitHandle;

use super::serve;
use crate::{Error, Result, base::http};

/// Starts a relay for this process's parent. It gives the JSON that `root.hcl` reads: the URLs, and our own path.
pub fn start() -> Result<Value> {
    let program = std::env::current_exe().map_err(Error::io("find", "infragen's own file"))?;
    let mut command = Command::new(&program);
    command.args(["guard", "relay", &parent_id().to_string()]);
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    // Ctrl-C must not reach it, since Terraform then finishes the requests that it has begun.
    let mut relay = command.process_group(0).spawn().map_err(Error::io("start", "the relay"))?;

    let mut line = String::new();
    if let Some(output) = relay.stdout.take() {
        BufReader::new(output).read_line(&mut line).map_err(Error::io("hear from", "the relay"))?;
    }
    let Ok(mut urls @ Value::Object(_)) = line.parse() else {
        let said = relay.wait_with_output().map_err(Error::io("hear from", "the relay"))?.stderr;
        return Err(Error::new(format!("the relay did not start: {}", String::from_utf8_lossy(&said).trim())));
    };
    urls["program"] = program.to_string_lossy().into();
    Ok(urls)
}

/// Prints the URLs on one line, and serves until the process `terragrunt` has ended, however it ends.
pub fn run(terragrunt: i32) -> Result<()> {
    let mut watched = WaitHandle::open(terragrunt).map_err(Error::io("watch", "Terragrunt's process"))?;
    let ended = Arc::new(SetOnce::new());
    let stop = ended.clone();
    std::thread::spawn(move || {
        _ = watched.wait();
        _ = ended.set(());
    });
    let announce = |urls| {
        let line = serde_json::to_string(&urls).map_err(Error::new)?;
        writeln!(std::io::stdout(), "{line}").map_err(Error::io("write to", "standard output"))
    };
    http::block_on(serve(announce, stop))
}
