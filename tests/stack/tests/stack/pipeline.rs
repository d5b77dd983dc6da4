//! The commands of the pipelines that `init --ci` writes, with a real NetBox and a stand-in for GitHub and GitLab.

use infragen_stack::{Forge, Run, Scenario, pipeline_tools};
use serde_json::json;

#[test]
fn only_what_was_reviewed_is_applied_on_github() {
    let pipeline = Pipeline::new("github", ".github/workflows/infragen.yml");
    pipeline.s.shell(&format!("git init -q && {}/actionlint", pipeline.tools)).succeeds();
    only_what_was_reviewed_is_applied(&pipeline);
}

#[test]
fn only_what_was_reviewed_is_applied_on_gitlab() {
    only_what_was_reviewed_is_applied(&Pipeline::new("gitlab", ".gitlab-ci.yml"));
}

fn only_what_was_reviewed_is_applied(p: &Pipeline) {
    let (s, devices) = (&p.s, || p.s.netbox.texts("dcim/devices/", "name"));
    let comment = || p.forge.state().comments[101..].iter().map(|(_, body)| body.clone()).collect::<Vec<_>>();
    p.change("web1", "networks: {mgmt: 11}\n");
    p.apply(Trigger::Push).exits(1).says("start it by hand once");
    p.apply(Trigger::ByHand).succeeds();
    let first = p.head();

    // Ours comes on the second page of comments, and each push rewrites it.
    p.forge.state().comments = vec![("someone".into(), "Looks fine.".into()); 101];
    p.change("web1", "networks: {mgmt: 12}\n");
    p.run("review", Trigger::PullRequest { is_labelled: false }).exits(1).says("danger-accepted");
    assert!(matches!(&comment()[..], [only] if only.contains("reviewed: none") && only.contains("readdressed")));
    p.run("review", Trigger::PullRequest { is_labelled: true }).succeeds();
    assert!(!comment()[0].contains("reviewed: none"));
    s.shell("git reset -q --hard HEAD^").succeeds();
    p.change("web2", "");
    p.run("review", Trigger::PullRequest { is_labelled: false }).succeeds();
    assert!(matches!(&comment()[..], [only] if only.contains("Added **web2**")));

    // Something that no review saw comes along. Only our own comment could vouch for it.
    let reviewed = p.head();
    p.change("web3", "");
    p.forge.state().merged_as = p.head();
    p.apply(Trigger::Push).exits(1).says("is not one that was reviewed").says("+ web2, web3");
    s.shell(&format!("git reset -q --hard {reviewed}")).succeeds();
    p.forge.state().merged_as = reviewed;
    p.forge.state().comments[101].0 = "someone".into();
    p.apply(Trigger::Push).exits(1).says("is not one that was reviewed");
    assert_eq!(devices(), ["web1"]);

    p.forge.state().comments[101].0 = Forge::USER.into();
    assert!(!p.apply(Trigger::Push).succeeds().output().contains(Forge::TOKEN));
    assert_eq!(devices(), ["web1", "web2"]);
    p.run("drift", Trigger::Push).succeeds();
    s.netbox.patch(&format!("dcim/devices/{}/", s.netbox.device("web2")["id"]), &json!({"status": "offline"}));
    p.run("drift", Trigger::Push).exits(1).says("status is `offline`");

    s.write("notes.md", "No output changes.\n");
    s.commit();
    p.apply(Trigger::Push).succeeds().says("nothing to apply");
    s.shell(&format!("git checkout -q {first}")).succeeds();
    p.apply(Trigger::ByHand).exits(1).says("a later commit");
    assert_eq!(devices(), ["web1", "web2"]);
}

#[derive(Clone, Copy)]
enum Trigger {
    PullRequest { is_labelled: bool },
    Push,
    ByHand,
}

struct Pipeline {
    s: Scenario,
    forge: Forge,
    workflow: &'static str,
    tools: String,
}

impl Pipeline {
    fn new(host: &str, workflow: &'static str) -> Self {
        let s = Scenario::new();
        s.lan();
        s.infragen(&["init", "--ci", host]).succeeds();
        Self { s, forge: Forge::start(), workflow, tools: pipeline_tools() }
    }

    fn change(&self, device: &str, yaml: &str) {
        self.s.device(device, yaml);
        self.s.render();
        self.s.commit();
    }

    fn head(&self) -> String {
        self.s.shell("git rev-parse HEAD").succeeds().stdout.trim().into()
    }

    /// The host remembers a job that succeeds.
    fn apply(&self, trigger: Trigger) -> Run {
        let run = self.run("apply", trigger);
        if run.code == Some(0) {
            self.forge.state().applied = Some(self.head());
        }
        run
    }

    /// Runs the job's line of the workflow, with the variables of both hosts.
    fn run(&self, job: &str, trigger: Trigger) -> Run {
        let workflow = self.s.read(self.workflow);
        let line = workflow.lines().find(|line| line.contains("bash ./ci/") && line.ends_with(job)).unwrap();
        let (event, source, label) = match trigger {
            Trigger::PullRequest { is_labelled: true } => ("pull_request", "merge_request_event", "danger-accepted"),
            Trigger::PullRequest { is_labelled: false } => ("pull_request", "merge_request_event", "other"),
            Trigger::Push => ("push", "push", ""),
            Trigger::ByHand => ("workflow_dispatch", "web", ""),
        };
        let pull_request = json!({"labels": [{"name": label}], "head": {"repo": {"full_name": "team/estate"}}});
        self.s.write("../event.json", &json!({"number": 7, "pull_request": pull_request}).to_string());
        let (url, token, tools) = (self.forge.url(), Forge::TOKEN, &self.tools);
        self.s.shell(&format!(
            "export INFRAGEN_SETUP='PATH=$PATH:{tools}' TF_VAR_unset= \
             GITHUB_API_URL={url} GITHUB_TOKEN={token} GITHUB_REPOSITORY=team/estate GITHUB_REF_NAME=main \
             GITHUB_EVENT_NAME={event} GITHUB_EVENT_PATH=$PWD/../event.json \
             GITHUB_WORKFLOW_REF=team/estate/.github/workflows/infragen.yml@refs/heads/main \
             CI_API_V4_URL={url} GITLAB_TOKEN={token} CI_PROJECT_ID=1 CI_PIPELINE_SOURCE={source} \
             CI_MERGE_REQUEST_IID=7 CI_MERGE_REQUEST_DIFF_BASE_SHA=HEAD^ CI_MERGE_REQUEST_LABELS={label} \
             CI_ENVIRONMENT_NAME=netbox; {}",
            &line[line.find("bash").unwrap()..]
        ))
    }
}
