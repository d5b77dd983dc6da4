//! A scratch estate, and the programs that run in it.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;
use walkdir::WalkDir;

use crate::services::variable;
use crate::{Run, RunExt};

/// The subnet of [`Estate::lan`].
pub const LAN: &str = "prefix: 198.18.15.0/24\nrouter: 254\ndhcp: {start: 200, stop: 220}\ndns: [198.18.200.7]\n";

/// Removed when dropped, but kept for inspection when the test fails.
pub struct Estate {
    scratch: TempDir,
    environment: BTreeMap<String, String>,
    pub(crate) is_meant_to_fail: bool,
}

impl Default for Estate {
    fn default() -> Self {
        Self::new()
    }
}

impl Estate {
    /// An empty folder. Its programs see none of the caller's environment, and download no provider.
    pub fn new() -> Self {
        let scratch = tempfile::Builder::new().prefix("infragen-scenario-").tempdir().unwrap();
        let home = scratch.path().join("home");
        let cli_config = home.join("cli.tfrc");
        let mirror = variable("INFRAGEN_STACK_PROVIDERS");
        write(
            &cli_config,
            &format!("provider_installation {{\n  filesystem_mirror {{\n    path = {mirror:?}\n  }}\n}}\n"),
        );
        let infragen = PathBuf::from(variable("INFRAGEN"));
        let mut estate = Self { scratch, environment: BTreeMap::new(), is_meant_to_fail: false };
        fs::create_dir(estate.root()).unwrap();
        for (name, value) in [
            ("PATH", format!("{}:{}", infragen.parent().unwrap().display(), variable("PATH")).as_str()),
            ("HOME", home.to_str().unwrap()),
            ("TF_CLI_CONFIG_FILE", cli_config.to_str().unwrap()),
            ("CHECKPOINT_DISABLE", "1"),
            ("NO_COLOR", "1"),
            ("TG_NO_AUTO_PROVIDER_CACHE_DIR", "true"),
            ("GIT_AUTHOR_NAME", "test"),
            ("GIT_AUTHOR_EMAIL", "test@example.net"),
            ("GIT_COMMITTER_NAME", "test"),
            ("GIT_COMMITTER_EMAIL", "test@example.net"),
        ] {
            estate.set_variable(name, value);
        }
        estate
    }

    pub fn root(&self) -> PathBuf {
        self.scratch.path().join("estate")
    }

    /// Sets an environment variable for every later command.
    pub fn set_variable(&mut self, name: &str, value: &str) {
        self.environment.insert(name.to_owned(), value.to_owned());
    }

    /// Any program, in the estate's root. The conda tools and `infragen` are on its `PATH`.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.root()).env_clear().envs(&self.environment);
        command
    }

    pub fn infragen(&self, arguments: &[&str]) -> Run {
        self.command(variable("INFRAGEN")).args(arguments).run()
    }

    /// The codes of the dangers that `diff` finds since the last commit.
    #[track_caller]
    pub fn dangers(&self) -> Vec<String> {
        let report = self.infragen(&["diff", "--format", "json"]).succeeds().stdout;
        let report: serde_json::Value = serde_json::from_str(&report).unwrap();
        report["dangers"].as_array().unwrap().iter().map(|danger| danger["code"].as_str().unwrap().to_owned()).collect()
    }

    /// A line of bash, which stops at the first failure.
    pub fn shell(&self, script: &str) -> Run {
        self.command("bash").args(["-e", "-o", "pipefail", "-c", script]).run()
    }

    /// Commits everything, in a repository that it makes if there is none.
    #[track_caller]
    pub fn commit(&self) {
        write(&self.root().join(".git/info/exclude"), ".terragrunt-cache\n.terraform.lock.hcl\n");
        for arguments in [&["init"][..], &["add", "--all"], &["commit", "--allow-empty", "--message", "Step"]] {
            self.command("git").args(arguments).run().succeeds();
        }
    }

    /// Paths are relative to the root.
    pub fn write(&self, path: &str, content: &str) {
        write(&self.root().join(path), content);
    }

    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root().join(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    pub fn exists(&self, path: &str) -> bool {
        self.root().join(path).exists()
    }

    /// Replaces text that must be there.
    #[track_caller]
    pub fn edit(&self, path: &str, old: &str, new: &str) {
        let content = self.read(path);
        assert!(content.contains(old), "{path} has no {old:?}:\n{content}");
        self.write(path, &content.replace(old, new));
    }

    /// A file or a folder.
    #[track_caller]
    pub fn remove(&self, path: &str) {
        self.command("rm").args(["-r", "--", path]).run().succeeds();
    }

    /// Copies a file or a folder into the root.
    #[track_caller]
    pub fn copy_in(&self, source: &Path) {
        self.command("cp").arg("-r").arg(source).arg(".").run().succeeds();
    }

    /// The files under a folder, sorted, without what Terragrunt caches.
    pub fn files(&self, folder: &str) -> Vec<String> {
        let root = self.root();
        let entries = WalkDir::new(root.join(folder)).sort_by_file_name().into_iter();
        let entries = entries.filter_entry(|entry| entry.file_name() != ".terragrunt-cache").map(Result::unwrap);
        let files = entries.filter(|entry| entry.file_type().is_file());
        files.map(|file| file.path().strip_prefix(&root).unwrap().display().to_string()).collect()
    }

    pub fn settings(&self, yaml: &str) {
        self.write("config/infragen.yaml", yaml);
    }

    /// The path of an object's file. A name is `lan`, in au/syd1, or `au/mel1/lan`.
    pub fn path(folder: &str, name: &str) -> String {
        let (dc, name) = name.rsplit_once('/').unwrap_or(("au/syd1", name));
        format!("config/{dc}/{folder}/{name}.yaml")
    }

    pub fn subnet(&self, name: &str, yaml: &str) {
        self.write(&Self::path("subnets", name), yaml);
    }

    pub fn network(&self, name: &str, yaml: &str) {
        self.write(&Self::path("networks", name), yaml);
    }

    /// Adds a `role` and a `model_hint` unless the YAML has its own.
    pub fn device(&self, name: &str, yaml: &str) {
        let is_given = |key: &str| yaml.lines().any(|line| line.starts_with(key));
        let defaults = [("role:", "roles::base"), ("model_hint:", "optiplex-3070")];
        let missing = defaults.iter().filter(|(key, _)| !is_given(key)).map(|(key, value)| format!("{key} {value}\n"));
        self.write(&Self::path("devices", name), &(missing.collect::<String>() + yaml));
    }

    /// Writes a host's reality with these interfaces, each the inside of a YAML flow map. Adds the `certname`.
    pub fn reality(&self, name: &str, interfaces: &[&str]) {
        let host = name.rsplit('/').next().unwrap();
        let interfaces: Vec<_> = interfaces.iter().map(|interface| format!("{{{interface}}}")).collect();
        let yaml = format!("certname: {host}.example.net\ninterfaces: [{}]\n", interfaces.join(", "));
        self.write(&Self::path("reality", name), &yaml);
    }

    /// The usual start: subnet `lan` ([`LAN`]) in au/syd1, and network `mgmt` on it.
    pub fn lan(&self) {
        self.subnet("lan", LAN);
        self.network("mgmt", "subnet: lan\ngateway: 198.18.15.254\ndns: [198.18.19.16]\nsearch: example.net\n");
    }
}

impl Drop for Estate {
    fn drop(&mut self) {
        if std::thread::panicking() && !self.is_meant_to_fail {
            self.scratch.disable_cleanup(true);
            eprintln!("the estate is kept in {}", self.root().display());
        }
    }
}

fn write(path: &Path, content: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, content).unwrap();
}
