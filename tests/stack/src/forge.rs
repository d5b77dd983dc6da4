//! A stand-in for the few calls that the pipeline makes to GitHub and to GitLab, written from their manuals.

use std::sync::{Arc, Mutex, MutexGuard};

use serde_json::{Value, json};

use crate::server::{ANY_PORT, Answer, Request, Server};

/// It has one pull request, number 7.
pub struct Forge {
    server: Server,
    state: Arc<Mutex<ForgeState>>,
}

#[derive(Default)]
pub struct ForgeState {
    /// Each one's author and body. Its ID is its position.
    pub comments: Vec<(String, String)>,
    /// The commit that the pull request was merged as.
    pub merged_as: String,
    /// The commit of the last apply that succeeded.
    pub applied: Option<String>,
}

impl Forge {
    pub const TOKEN: &str = "token-of-the-forge";
    /// Whom that token stands for.
    pub const USER: &str = "github-actions[bot]";

    pub fn start() -> Self {
        let state = Arc::new(Mutex::default());
        let shared = Arc::clone(&state);
        Self { server: Server::start(ANY_PORT, move |request| answer(&mut shared.lock().unwrap(), request)), state }
    }

    pub fn url(&self) -> String {
        self.server.url()
    }

    pub fn state(&self) -> MutexGuard<'_, ForgeState> {
        self.state.lock().unwrap()
    }
}

fn answer(state: &mut ForgeState, request: &Request) -> Answer {
    if request.authorization != format!("Bearer {}", Forge::TOKEN) {
        return (401, String::new());
    }
    let (path, query) = request.path.split_once('?').unwrap_or((&request.path, ""));
    let path = path.trim_start_matches("/repos/team/estate").trim_start_matches("/projects/1");
    let body = || serde_json::from_str::<Value>(&request.body).unwrap()["body"].as_str().unwrap().to_owned();
    let result = match (&*request.method, &Vec::from_iter(path.split('/').skip(1))[..]) {
        ("GET", ["user"]) => json!({"username": Forge::USER}),
        ("GET", [list @ "issues", "7", "comments"] | [list @ "merge_requests", "7", "notes"]) => {
            let page: usize = query.rsplit_once("&page=").unwrap().1.parse().unwrap();
            let (person, name) = if *list == "issues" { ("user", "login") } else { ("author", "username") };
            let all = state.comments.iter().enumerate().skip((page - 1) * 100).take(100);
            all.map(|(id, (author, body))| json!({"id": id, person: {name: author}, "body": body})).collect()
        }
        ("POST", ["issues", "7", "comments"] | ["merge_requests", "7", "notes"]) => {
            state.comments.push((Forge::USER.into(), body()));
            json!({})
        }
        ("PATCH", ["issues", "comments", id]) | ("PUT", ["merge_requests", "7", "notes", id]) => {
            state.comments[id.parse::<usize>().unwrap()].1 = body();
            json!({})
        }
        ("GET", ["commits", commit, "pulls"]) => {
            Value::from_iter((*commit == state.merged_as).then(|| json!({"number": 7, "merged_at": "2026-01-01"})))
        }
        ("GET", ["repository", "commits", commit, "merge_requests"]) => {
            Value::from_iter((*commit == state.merged_as).then(|| json!({"iid": 7, "state": "merged"})))
        }
        ("GET", ["actions", "workflows", "infragen.yml", "runs"]) => {
            json!({"workflow_runs": Value::from_iter(state.applied.iter().map(|it| json!({"run_number": 1, "head_sha": it})))})
        }
        ("GET", ["deployments"]) => state.applied.iter().map(|commit| json!({"sha": commit})).collect(),
        _ => return (404, String::new()),
    };
    (200, result.to_string())
}
