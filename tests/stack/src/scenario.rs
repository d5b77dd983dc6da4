//! An estate with a stack to apply it to.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::ops::{Deref, DerefMut};
use std::os::unix::process::CommandExt;
use std::process::{Command, Output, Stdio};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use crate::proxy::{Client, Proxy};
use crate::server::{ANY_PORT, Request, Server};
use crate::services::Slot;
use crate::terragrunt::actions;
use crate::{Applied, Estate, Fault, KeaApi, NetBox, Run, RunExt, Safeguard, Trigger};

const CATALOGUE: &str = "global/catalog";

/// Has every method of [`Estate`]. NetBox starts with the sites `syd1` and `mel1` and nothing else.
pub struct Scenario {
    estate: Estate,
    pub netbox: NetBox,
    pub kea: KeaApi,
    removed_safeguard: Option<Safeguard>,
    /// The catalogue's module as it was last applied.
    applied_catalogue: RefCell<String>,
    slot: Slot,
}

impl Default for Scenario {
    fn default() -> Self {
        Self::new()
    }
}

impl Scenario {
    /// Default settings but for `tokens: env`, because starting Vault's provider is a large part of a run.
    pub fn new() -> Self {
        Self::with_settings("")
    }

    /// Like [`Self::new`], with more settings.
    pub fn with_settings(yaml: &str) -> Self {
        let mut scenario = Self::with_vault();
        scenario.settings(&format!("tokens: env\n{yaml}"));
        scenario.estate.set_variable("NETBOX_API_TOKEN", scenario.slot.get("netbox_token"));
        scenario.estate.set_variable("KEA_API_TOKEN", scenario.slot.get("kea_token"));
        scenario
    }

    /// Like [`Self::new`], with this version of the NetBox provider: 4.3.0 or 5.7.0.
    pub fn with_provider(version: &str) -> Self {
        Self::with_settings(&format!("providers:\n  netbox:\n    version: {version}\n"))
    }

    /// No settings at all. The tokens are in Vault and nowhere else.
    pub fn with_vault() -> Self {
        let slot = Slot::lease();
        let netbox = NetBox { url: slot.get("netbox_url").to_owned(), token: slot.get("netbox_token").to_owned() };
        netbox.post("dcim/sites/", &json!([{"name": "syd1", "slug": "syd1"}, {"name": "mel1", "slug": "mel1"}]));
        let kea = KeaApi::start_at(ANY_PORT, slot.get("kea_token"));
        let mut estate = Estate::new();
        for (name, value) in [
            ("NETBOX_SERVER_URL", netbox.url.as_str()),
            ("NETBOX_REQUEST_TIMEOUT", "120"),
            ("TF_VAR_kea_endpoint", &kea.url()),
            ("CONSUL_HTTP_ADDR", slot.get("consul_address")),
            ("VAULT_ADDR", slot.get("vault_url")),
            ("VAULT_TOKEN", slot.get("vault_token")),
        ] {
            estate.set_variable(name, value);
        }
        Self { estate, netbox, kea, removed_safeguard: None, applied_catalogue: RefCell::default(), slot }
    }

    /// Gives NetBox the database in a gzipped SQL dump, in place of all that it holds.
    pub fn load_database(&self, dump: &str) {
        crate::services::script(&["load", self.slot.get("number"), dump]);
    }

    /// Takes a safeguard out after every render. The gate would refuse that output as stale, so the guard goes too.
    pub fn without(mut self, safeguard: Safeguard) -> Self {
        self.removed_safeguard = Some(safeguard);
        self.estate.is_meant_to_fail = true;
        self.set_guard(false);
        self
    }

    /// Turns the guard on or off in the settings.
    pub fn set_guard(&self, is_on: bool) {
        let settings = self.read("config/infragen.yaml").replace("guard: false\n", "");
        self.settings(&(settings + if is_on { "" } else { "guard: false\n" }));
    }

    #[track_caller]
    pub fn render(&self) -> Run {
        let run = self.infragen(&["render"]).succeeds();
        if let Some(safeguard) = self.removed_safeguard {
            safeguard.take_out(self);
        }
        run
    }

    /// Renders and applies. The gate must refuse for this reason, and NetBox must be left as it was.
    #[track_caller]
    pub fn refused(&self, code: &str) -> Run {
        self.try_apply().expect_err("the gate let it through").says(&format!("refused[{code}]"))
    }

    /// Like [`Self::apply`], but the gate may refuse, if it does so before any write but the catalogue's additions.
    #[track_caller]
    pub fn try_apply(&self) -> Result<(), Run> {
        self.render();
        let (catalogue, dcs): (Vec<_>, Vec<_>) = self.units_to_apply().into_iter().partition(|unit| unit == CATALOGUE);
        for units in [catalogue, dcs].iter().filter(|units| !units.is_empty()) {
            let before = (self.netbox.last_change(), self.kea.subnets());
            let run = self.terragrunt_in(units, &["apply"]).run();
            if run.code != Some(0) {
                let run = run.says("The gate refuses this apply");
                assert_eq!((self.netbox.last_change(), self.kea.subnets()), before, "{}", run.output());
                return Err(run);
            }
            self.applied_catalogue.replace(self.catalogue());
        }
        self.assert_settled();
        Ok(())
    }

    /// Runs the `infragen accept` commands that a refusal prints, as a person would paste them.
    #[track_caller]
    pub fn accept(&self, refusal: &Run) {
        let output = refusal.output();
        let commands = output.lines().filter_map(|line| Some(&line[line.find("    infragen accept --unit")?..]));
        let script = BTreeSet::from_iter(commands).into_iter().collect::<Vec<_>>().join("\n");
        self.shell(&script).succeeds().says("added to config/accepted.yaml");
    }

    /// Renders and runs a command of Terragrunt's. It gives every request that NetBox got, with its body.
    #[track_caller]
    pub fn requests_of(&self, arguments: &[&str]) -> (Run, Vec<String>) {
        self.render();
        let (netbox, requests) = (self.netbox.url.clone(), Arc::new(Mutex::new(Vec::new())));
        let log = requests.clone();
        // Under a path, as behind many a reverse proxy.
        let proxy = Server::start(ANY_PORT, move |request| {
            let path = request.path.strip_prefix("/netbox").unwrap().to_owned();
            log.lock().unwrap().push(format!("{} {path} {}", request.method, request.body.trim()));
            Request { path, ..request.clone() }.send(&netbox)
        });
        let run = self.terragrunt(arguments).env("NETBOX_SERVER_URL", proxy.url() + "/netbox").run();
        (run, std::mem::take(&mut requests.lock().unwrap()))
    }

    /// Each line of a plan that shows a change, sorted.
    #[track_caller]
    pub fn planned_actions(&self) -> Vec<String> {
        self.render();
        actions(&self.terragrunt(&["plan"]).run().succeeds())
    }

    /// Renders, applies in one run, and requires that Kea accepts the result and the next plan is empty.
    /// To save time, the catalogue is left out while its files are as they were last applied.
    #[track_caller]
    pub fn apply(&self) -> Applied {
        self.render();
        self.apply_as_rendered()
    }

    /// Like [`Self::apply`], for the output as it stands.
    #[track_caller]
    pub fn apply_as_rendered(&self) -> Applied {
        let units = self.units_to_apply();
        let run = self.terragrunt_in(&units, &["apply"]).run().succeeds();
        self.assert_settled_in(&units);
        self.applied_catalogue.replace(self.catalogue());
        Applied::new(&run)
    }

    /// Renders, applies with `make plan-changed` against the last commit, and commits. That plan must show what a full
    /// one does, and a full plan afterwards must be empty. It returns what `make plan-changed` printed.
    #[track_caller]
    pub fn apply_changed(&self) -> Run {
        self.render();
        let full = self.terragrunt(&["plan"]).run().succeeds();
        let plain = [("TF_CLI_ARGS", "-no-color"), ("TG_NO_COLOR", "true")];
        let make = |target| self.command("make").arg(target).envs(plain).run().succeeds();
        self.write("Makefile", include_str!("../../../templates/init/Makefile"));
        let changed = make("plan-changed");
        assert_eq!(actions(&changed), actions(&full), "{}", changed.output());
        make("apply");
        self.assert_settled();
        self.commit();
        changed
    }

    /// Renders and applies through a proxy that spoils some requests, at least one. The apply may fail.
    #[track_caller]
    pub fn apply_with_fault(&self, trigger: Trigger, fault: Fault) -> Run {
        self.render();
        let proxy = Proxy::start(&self.netbox.url, trigger, fault);
        let mut apply = self.terragrunt_in(&self.units_to_apply(), &["apply"]);
        apply.env("NETBOX_SERVER_URL", proxy.url()).process_group(0);
        let log = tempfile::NamedTempFile::new().unwrap();
        let stream = || log.as_file().try_clone().unwrap();
        let mut child = apply.stdin(Stdio::null()).stdout(stream()).stderr(stream()).spawn().unwrap();
        proxy.serve(Client { process_group: child.id(), log: log.path().to_owned() });
        let status = child.wait().unwrap();
        let run = Run::new(&apply, &Output { status, stdout: std::fs::read(&log).unwrap(), stderr: Vec::new() });
        assert!(proxy.has_fired(), "no request matched {trigger:?}:\n{}", run.output());
        run
    }

    /// Kea accepts its configuration, and no unit has a change to make, not even to an output.
    #[track_caller]
    pub fn assert_settled(&self) {
        self.assert_settled_in(&self.units());
    }

    /// `terragrunt run --all -- ARGUMENTS`, ready to run.
    pub fn terragrunt(&self, arguments: &[&str]) -> Command {
        self.terragrunt_in(&[], arguments)
    }

    /// NetBox's, Kea's and Vault's.
    pub fn tokens(&self) -> [&str; 3] {
        ["netbox_token", "kea_token", "vault_token"].map(|name| self.slot.get(name))
    }

    /// Every key in Consul.
    pub fn consul_keys(&self) -> Vec<String> {
        let url = format!("http://{}", self.slot.get("consul_address"));
        serde_json::from_str(&Request::new("GET", "/v1/kv/?keys", &Value::Null).expect(&url)).unwrap()
    }

    #[track_caller]
    fn assert_settled_in(&self, units: &[String]) {
        self.kea.assert_kea_accepts_it();
        let plan = self.terragrunt_in(units, &["plan", "-detailed-exitcode"]).run();
        let is_empty = plan.code == Some(0) && plan.output().matches("No changes.").count() == units.len();
        assert!(is_empty, "the second plan is not empty:\n{}", plan.output());
    }

    /// With no units, in all of them.
    fn terragrunt_in(&self, units: &[String], arguments: &[&str]) -> Command {
        let mut command = self.command("terragrunt");
        command.current_dir(self.root().join("environments"));
        command.args(["run", "--all", "--non-interactive", "--no-color"]);
        command.args(units.iter().map(|unit| format!("--filter=./{unit}")));
        command.arg("--").args(arguments).arg("-no-color");
        command
    }

    fn units(&self) -> Vec<String> {
        let unit =
            |file: &String| Some(file.strip_prefix("environments/")?.strip_suffix("/terragrunt.hcl")?.to_owned());
        self.files("environments").iter().filter_map(unit).collect()
    }

    fn units_to_apply(&self) -> Vec<String> {
        let is_applied = *self.applied_catalogue.borrow() == self.catalogue();
        self.units().into_iter().filter(|unit| !(is_applied && unit == CATALOGUE)).collect()
    }

    fn catalogue(&self) -> String {
        let folder = format!("generated/{CATALOGUE}/");
        self.files("generated").iter().filter(|file| file.starts_with(&folder)).map(|file| self.read(file)).collect()
    }
}

impl Deref for Scenario {
    type Target = Estate;

    fn deref(&self) -> &Estate {
        &self.estate
    }
}

impl DerefMut for Scenario {
    fn deref_mut(&mut self) -> &mut Estate {
        &mut self.estate
    }
}
