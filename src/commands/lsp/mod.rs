//! A language server. Every answer comes from the compiler, which reads the editor's unsaved text in place of the files.

#![warn(clippy::disallowed_methods)]

mod completion;
mod findings;
mod fixes;
mod hover;
mod places;
mod workspace;

use std::{collections::BTreeMap, path::PathBuf};

use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value, json};

use self::workspace::{Document, Workspace};
// What this command's files share, by `use super::*`.
use crate::{
    Error, Result,
    base::{diagnostic::prelude::*, source::Source},
    editor::{self, Referent, Viewpoint},
    load::{Cursor, CursorRole, Schema},
};

/// Serves until the editor says to stop, or goes away.
pub fn serve() -> Result<()> {
    let (connection, threads) = Connection::stdio();
    let (id, client) = connection
        .initialize_start()
        .map_err(|why| Error::new(format!("no editor opened a session on standard input: {why}")))?;
    let about = json!({"name": "infragen", "version": env!("CARGO_PKG_VERSION")});
    connection
        .initialize_finish(id, json!({"capabilities": capabilities(), "serverInfo": about}))
        .map_err(Error::new)?;
    let server = Server { connection, workspaces: BTreeMap::new() };
    if client["capabilities"]["workspace"]["didChangeWatchedFiles"]["dynamicRegistration"] == true {
        server.watch_files();
    }
    server.run()?;
    threads.join().map_err(Error::io("talk to", "the editor"))
}

fn capabilities() -> Value {
    const WHOLE_TEXT: u8 = 1;
    json!({
        "textDocumentSync": {"openClose": true, "change": WHOLE_TEXT, "save": true},
        "completionProvider": {"triggerCharacters": ["/"]},
        "hoverProvider": true,
        "definitionProvider": true,
        "codeActionProvider": {"codeActionKinds": ["quickfix"]},
    })
}

struct Server {
    connection: Connection,
    /// By the estate's root.
    workspaces: BTreeMap<PathBuf, Workspace>,
}

impl Server {
    fn run(mut self) -> Result<()> {
        // Keystrokes that came during one compilation are all taken in before the next starts.
        while let Some(message) = self.connection.receiver.try_recv().ok().or_else(|| self.when_idle()) {
            match message {
                Message::Request(request) if self.connection.handle_shutdown(&request).map_err(Error::new)? => break,
                Message::Request(request) => self.answer(request),
                Message::Notification(notification) => self.take_in(&notification.method, &notification.params),
                Message::Response(_) => {}
            }
        }
        Ok(())
    }

    fn when_idle(&mut self) -> Option<Message> {
        self.refresh();
        self.connection.receiver.recv().ok()
    }

    fn refresh(&mut self) {
        let news = Vec::from_iter(self.workspaces.values_mut().flat_map(Workspace::refresh));
        for notification in news {
            self.send(notification);
        }
    }

    /// If the editor has gone, so has its side of the channel, and that ends the loop.
    fn send(&self, message: impl Into<Message>) {
        _ = self.connection.sender.send(message.into());
    }

    fn watch_files(&self) {
        let watchers =
            ["**/config/**", "**/templates/targets/**", "**/infragen.lock"].map(|it| json!({"globPattern": it}));
        let method = "workspace/didChangeWatchedFiles";
        let registration = json!({"id": "files", "method": method, "registerOptions": {"watchers": watchers}});
        self.send(Request::new(0.into(), "client/registerCapability".into(), json!({"registrations": [registration]})));
    }

    fn take_in(&mut self, method: &str, params: &Value) {
        let text = match method {
            "textDocument/didOpen" => params["textDocument"]["text"].as_str(),
            "textDocument/didChange" => {
                params["contentChanges"].as_array().and_then(|all| all.last()?["text"].as_str())
            }
            "textDocument/didClose" => None,
            "textDocument/didSave" | "workspace/didChangeWatchedFiles" => {
                for workspace in self.workspaces.values_mut() {
                    workspace.is_stale = true;
                }
                return;
            }
            _ => return,
        };
        let uri = params["textDocument"]["uri"].as_str().unwrap_or_default();
        if let Some((root, path)) = places::estate_of(uri) {
            self.workspaces.entry(root.clone()).or_insert_with(|| Workspace::new(root)).set_text(path, uri, text);
        }
    }

    fn answer(&mut self, Request { id, method, params }: Request) {
        let answer: fn(&Document, &Value) -> Option<Value> = match &*method {
            "textDocument/completion" => completion::complete,
            "textDocument/hover" => hover::hover,
            "textDocument/definition" => hover::definition,
            "textDocument/codeAction" => fixes::quick_fixes,
            _ => {
                return self.send(Response::new_err(
                    id,
                    ErrorCode::MethodNotFound as i32,
                    format!("no method {method}"),
                ));
            }
        };
        self.refresh();
        let place = params["textDocument"]["uri"].as_str().and_then(places::estate_of);
        let document = place.as_ref().and_then(|(root, path)| self.workspaces.get(root)?.document(path));
        self.send(Response::new_ok(id, document.and_then(|document| answer(&document, &params))));
    }
}
