//! How long an editor waits for the language server.

use std::{
    io::BufReader,
    path::Path,
    process::{Command, Stdio},
    time::Instant,
};

use lsp_server::{Message, Notification, Request};
use serde_json::json;

const EDITS: usize = 11;

/// The median time from an edit of a device's file to its findings, in milliseconds.
pub fn time_to_findings(program: &str, root: &Path) -> f64 {
    let mut server = Command::new(program).arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut output) = (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()));
    let mut send = |message: Message| message.write(&mut input).unwrap();
    send(Request::new(1.into(), "initialize".into(), json!({"capabilities": {}})).into());
    send(Notification::new("initialized".into(), json!({})).into());

    let file = root.join("config/au/syd1/devices").read_dir().unwrap().next().unwrap().unwrap().path();
    let (uri, text) = (format!("file://{}", file.display()), std::fs::read_to_string(&file).unwrap());
    let mut times = Vec::new();
    for edit in 0..EDITS {
        let changes = json!([{"text": format!("{text}description: edit {edit}\n")}]);
        let params = json!({"textDocument": {"uri": uri}, "contentChanges": changes});
        let started = Instant::now();
        send(Notification::new("textDocument/didChange".into(), params).into());
        loop {
            if let Message::Notification(Notification { params, .. }) = Message::read(&mut output).unwrap().unwrap()
                && params["uri"] == uri
            {
                // An estate with an error is judged sooner.
                assert!(params["diagnostics"].as_array().unwrap().iter().all(|found| found["severity"] != 1));
                break;
            }
        }
        times.push(started.elapsed().as_secs_f64() * 1000.0);
    }
    drop(input);
    server.wait().unwrap();
    times.sort_by(f64::total_cmp);
    times[EDITS / 2]
}
