//! What Terragrunt runs before and after Terraform, in the unit's working folder.

use std::path::Path;

use super::{
    control::Control,
    gate::{self, Moment, Refusal},
    module::Module,
    permit::permit,
    plan::Plan,
    protocol::{Briefing, Permit},
    terraform::{Arguments, PlanJson, State, Terraform, state_if_idle},
};
use crate::{
    Error, Result,
    base::{
        diagnostic::counted,
        http::block_on,
        tree::Disk,
        value::{DcId, Endpoint, printable},
    },
    compile::{HouseRules, render},
    model::Estate,
    netbox,
    output::Comparison,
};

/// With targets, most plans read only a few objects, for which bulk reads of the whole unit would be a waste.
const SINGLE_READS_WITH_TARGETS: usize = 40;
/// Holds NetBox's URL where the settings do not.
const URL_VARIABLE: &str = "netbox_server_url";

/// One command of Terraform's in one unit.
pub struct Run<'r> {
    disk: &'r Disk,
    unit: DcId,
    arguments: Arguments,
    terraform: Terraform,
    control: Control,
}

impl<'r> Run<'r> {
    pub fn new(disk: &'r Disk, unit: DcId, command: &str, words: &[String]) -> Result<Self> {
        let (terraform, control) = (Terraform::of_terragrunt()?, Control::connect(&unit)?);
        Ok(Self { disk, unit, arguments: Arguments::with_environment(command, words), terraform, control })
    }

    /// Tells the relay of the unit. Before an apply, it gives the reasons why that must not go ahead.
    pub fn before(&self) -> Result<Vec<Refusal>> {
        if let ("plan", Some(file)) = (&*self.arguments.command, &self.arguments.plan_file)
            && file.is_file()
        {
            // If this plan fails, an earlier one must not be taken for it.
            _ = std::fs::remove_file(file);
        }
        self.with_module(None, |module, state, stale| {
            if self.arguments.applies() && !stale.is_empty() {
                return Ok(stale);
            }
            if module.uses_netbox {
                block_on(self.control.begin(&self.briefing(module, state)))?;
            }
            if !self.arguments.applies() {
                return Ok(Vec::new());
            }
            let (planned, moment) = match &self.arguments.plan_file {
                Some(saved) => (self.terraform.show(saved)?, Moment::BeforeSavedApply),
                None if self.arguments.refreshes() => {
                    (self.terraform.plan(&self.arguments.planning)?, Moment::BeforeApply)
                }
                None => (self.terraform.plan(&self.arguments.planning)?, Moment::BeforeSavedApply),
            };
            let (refusals, permit) = self.judge(planned, module, state, moment)?;
            if refusals.is_empty() && module.uses_netbox {
                block_on(self.control.permit(&permit))?;
            }
            Ok(refusals)
        })
    }

    /// Lets the relay forget the unit. After a plan, it gives what the gate would refuse.
    pub fn after(&self) -> Result<Vec<Refusal>> {
        let mut refusals = Vec::new();
        if let ("plan", Some(file)) = (&*self.arguments.command, &self.arguments.plan_file)
            && file.is_file()
        {
            refusals = self.findings(file)?;
        }
        block_on(self.control.end())?;
        Ok(refusals)
    }

    fn findings(&self, saved_plan: &Path) -> Result<Vec<Refusal>> {
        let idle = state_if_idle(saved_plan);
        let planned = match &idle {
            Some(state) => PlanJson::idle(state),
            None => self.terraform.show(saved_plan)?,
        };
        if planned.errored {
            return Ok(Vec::new());
        }
        self.with_module(idle, |module, state, mut refusals| {
            refusals.extend(self.judge(planned, module, state, Moment::AfterPlan)?.0);
            Ok(refusals)
        })
    }

    /// It reads the state unless that is `known`. `then` also gets the refusal of stale output, if it is stale.
    fn with_module<T>(
        &self,
        known: Option<State>,
        then: impl FnOnce(&Module, &State, Vec<Refusal>) -> Result<T>,
    ) -> Result<T> {
        std::thread::scope(|threads| {
            let state = threads.spawn(|| known.map_or_else(|| self.terraform.state(), Ok));
            let (compilation, comparison) = render::plan_with(self.disk, false, HouseRules::Ignored)?;
            let (Some(estate), Some(comparison)) = (&compilation.estate, comparison) else {
                return Err(Error::new(
                    "the estate is not valid, so its output may be stale; `infragen check` says why",
                ));
            };
            let module = Module::of(estate, self.disk, &self.unit)?;
            let state = state.join().map_err(|_| Error::new("cannot read the state"))??;
            then(&module, &state, Vec::from_iter(stale(&comparison)))
        })
    }

    fn briefing(&self, module: &Module, state: &State) -> Briefing {
        let (ours, others) = module.objects(state);
        let single_reads = if self.arguments.has_targets() { SINGLE_READS_WITH_TARGETS } else { 0 };
        Briefing {
            netbox: self.netbox_url(module.estate),
            ours: ours.into_iter().collect(),
            others,
            single_reads: self.arguments.refreshes().then_some(single_reads),
        }
    }

    fn netbox_url(&self, estate: &Estate) -> Option<String> {
        let from_variable = || std::env::var(format!("TF_VAR_{URL_VARIABLE}")).ok().filter(|url| !url.is_empty());
        estate.settings.dc(&self.unit).netbox_endpoint.as_deref().map(String::from).or_else(from_variable)
    }

    fn judge(
        &self,
        planned: PlanJson,
        module: &Module,
        state: &State,
        moment: Moment,
    ) -> Result<(Vec<Refusal>, Permit)> {
        let in_netbox = planned
            .resource_changes
            .iter()
            .find(|it| netbox::is_of_provider(&it.resource_type) && it.changes_something());
        let mut netbox = None;
        if let Some(change) = in_netbox.filter(|_| module.uses_netbox) {
            self.require_relay(&planned, &change.address, module.estate)?;
            netbox = Some(self.control.netbox()?);
        }
        let judged = block_on(async {
            let plan = Plan::from_terraform(planned.resource_changes, state, module, netbox.as_mut()).await?;
            let (refusals, learnt) = gate::judge(&plan, module, netbox.as_mut(), moment).await?;
            Ok((refusals, permit(&plan, module, &module.objects(state).0, learnt)))
        });
        judged.map_err(|error| self.control.reworded(error))
    }

    /// Makes sure that the provider talks to the relay, and the relay to the NetBox that the plan is for.
    fn require_relay(&self, planned: &PlanJson, resource: &str, estate: &Estate) -> Result<()> {
        let endpoint = |url: &str| url.parse::<Endpoint>().ok();
        if let Some(url) = planned.variable_values().get(URL_VARIABLE).and_then(|url| url.as_str())
            && self.netbox_url(estate).as_deref().and_then(endpoint) != endpoint(url)
        {
            return Err(Error::new(format!(
                "the relay cannot see a `{URL_VARIABLE}` that comes from -var or a file; \
                 set `endpoints.netbox` in the settings, or NETBOX_SERVER_URL, in its place"
            )));
        }
        if !block_on(self.control.has_been_called())? {
            self.terraform.wake_provider(planned, resource)?;
        }
        if !block_on(self.control.has_been_called())? {
            return Err(Error::new(
                "NetBox's provider does not go through the relay; remove the override that sets its `server_url`",
            ));
        }
        Ok(())
    }
}

fn stale(comparison: &Comparison) -> Option<Refusal> {
    let first = printable(comparison.changes.first()?.path());
    let message = format!("config/ no longer gives it ({})", counted(comparison.changes.len(), "stale file"));
    Some(Refusal::new("stale-output", first, message, "Run `infragen render`, review the result, and plan again."))
}
