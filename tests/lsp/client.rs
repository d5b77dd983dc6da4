//! A client of the language server, as small as the tests allow.

use std::{
    collections::BTreeMap,
    io::BufReader,
    process::{Child, ChildStdin, ChildStdout, Stdio},
};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use crate::support::sandbox::Sandbox;

pub struct Editor {
    pub estate: Sandbox,
    server: Child,
    to_server: ChildStdin,
    from_server: BufReader<ChildStdout>,
    /// The last that were published for each file, by its path from the root.
    findings: BTreeMap<String, Vec<Value>>,
    pub messages: Vec<String>,
}

impl Editor {
    pub fn new(estate: Sandbox) -> Self {
        let mut server = estate.command(&["lsp"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (to_server, from_server) = (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()));
        let mut editor =
            Self { estate, server, to_server, from_server, findings: BTreeMap::new(), messages: Vec::new() };
        editor.ask("initialize", json!({"capabilities": {}})).unwrap();
        editor.notify("initialized", json!({}));
        editor
    }

    pub fn uri(&self, path: &str) -> String {
        format!("file://{}", self.estate.path(path).display()).replace(' ', "%20")
    }

    pub fn path_of(&self, uri: &Value) -> String {
        uri.as_str().unwrap().strip_prefix(&self.uri("")).unwrap().replace("%20", " ")
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        Message::from(Notification::new(method.into(), params)).write(&mut self.to_server).unwrap();
    }

    /// Gives the result, or the error's code.
    pub fn ask(&mut self, method: &str, params: Value) -> Result<Value, i32> {
        Message::from(Request::new(1.into(), method.into(), params)).write(&mut self.to_server).unwrap();
        loop {
            match Message::read(&mut self.from_server).unwrap().expect("the server has stopped") {
                Message::Response(response) => return response.response_result.map_err(|error| error.code),
                Message::Notification(Notification { params, .. }) => match params["diagnostics"].as_array() {
                    Some(found) => _ = self.findings.insert(self.path_of(&params["uri"]), found.clone()),
                    None => self.messages.push(params["message"].to_string()),
                },
                Message::Request(_) => {}
            }
        }
    }

    /// Gives a file text that is not saved.
    pub fn type_in(&mut self, path: &str, text: &str) {
        let document = json!({"uri": self.uri(path)});
        self.notify("textDocument/didChange", json!({"textDocument": document, "contentChanges": [{"text": text}]}));
    }

    /// Types `text`, and asks at its `|`.
    pub fn ask_at(&mut self, method: &str, path: &str, text: &str) -> Value {
        let (before, after) = text.split_once('|').unwrap();
        self.type_in(path, &[before, after].concat());
        let character = before.rsplit('\n').next().unwrap().encode_utf16().count();
        let position = json!({"line": before.matches('\n').count(), "character": character});
        let params = json!({"textDocument": {"uri": self.uri(path)}, "position": position, "range": {"start": position, "end": position}});
        self.ask(&format!("textDocument/{method}"), params).unwrap()
    }

    /// By file, once all that was typed has been judged.
    pub fn findings(&mut self) -> BTreeMap<String, Vec<Value>> {
        self.ask("textDocument/hover", json!({})).unwrap();
        self.findings.clone().into_iter().filter(|(_, found)| !found.is_empty()).collect()
    }

    pub fn quit(mut self) -> Option<i32> {
        self.ask("shutdown", Value::Null).unwrap();
        self.notify("exit", Value::Null);
        self.server.wait().unwrap().code()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}
