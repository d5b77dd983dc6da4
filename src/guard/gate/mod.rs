//! Judges a plan before its first write. It only ever reads NetBox.

mod custom_values;
mod dangers;
mod devices;
mod edited_since;
mod ports;
mod refusal;
mod removals;
mod space;
mod stacks;
mod taken;

use std::{collections::BTreeMap, rc::Rc};

use serde_json::Value;

pub use self::refusal::{Refusal, describe};
use super::{
    module::Module,
    plan::{Action, Plan, PlannedChange},
    protocol::Permit,
};
use crate::{
    Result,
    base::{
        tree::Tree,
        value::{DcId, printable},
    },
    model::Estate,
    netbox::{
        Kind,
        api::{NetBox, Query, Record},
    },
};

/// When a plan is judged.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Moment {
    /// The catalogue's unit may not have been applied yet.
    AfterPlan,
    /// The plan has just read NetBox.
    BeforeApply,
    BeforeSavedApply,
}

/// The dangers of going from `old`, which is taken as applied, to `new`, which nobody has accepted.
pub fn foresee(old: (&Estate, &dyn Tree), new: (&Estate, &dyn Tree), unit: &DcId) -> Result<Vec<Refusal>> {
    let (old, new) = (Module::of(old.0, old.1, unit)?, Module::of(new.0, new.1, unit)?);
    Ok(unaccepted(dangers::find(&Plan::foreseen(&old, &new), &new), new.estate))
}

fn unaccepted(mut refusals: Vec<Refusal>, estate: &Estate) -> Vec<Refusal> {
    refusals.retain(|refusal| refusal.acceptance.as_ref().is_none_or(|it| !estate.accepted.contains(it)));
    refusals
}

/// Why a plan must not be applied, if it must not, and what the relay needs to know of NetBox to apply it.
pub async fn judge(
    plan: &Plan,
    module: &Module<'_>,
    netbox: Option<&mut NetBox>,
    moment: Moment,
) -> Result<(Vec<Refusal>, Permit)> {
    let mut refusals = dangers::find(plan, module);
    let mut permit = Permit::default();
    if let Some(netbox) = netbox {
        let mut gate = Gate { plan, module, netbox, refusals, successions: Vec::new() };
        gate.imported_and_destroyed();
        if moment != Moment::AfterPlan {
            gate.failing_lookups();
        }
        if moment == Moment::BeforeSavedApply {
            gate.edited_since().await?;
        }
        permit.successors = gate.stacks().await?;
        gate.taken_keys().await?;
        gate.taken_space().await?;
        gate.ports().await?;
        gate.devices().await?;
        permit.custom_values = gate.custom_values().await?;
        permit.kept = gate.ports_to_keep().await?;
        permit.kept.extend(gate.shared_to_keep());
        gate.removals(&permit.kept).await?;
        refusals = gate.refusals;
    }
    Ok((unaccepted(refusals, module.estate), permit))
}

/// A plan held against NetBox. Each of the modules beside this one adds the checks for one concern.
struct Gate<'g> {
    plan: &'g Plan,
    module: &'g Module<'g>,
    netbox: &'g mut NetBox,
    refusals: Vec<Refusal>,
    /// Each new device that the relay holds back, with the device whose delete it waits for.
    successions: Vec<(&'g PlannedChange, &'g PlannedChange)>,
}

/// By ID.
type Found = BTreeMap<u64, Rc<Record>>;

impl Gate<'_> {
    fn imported_and_destroyed(&mut self) {
        let imported: BTreeMap<_, _> =
            self.plan.changes.iter().filter(|it| it.is_imported).filter_map(|it| Some((it.object()?, it))).collect();
        for doomed in self.plan.changes.iter().filter(|change| change.deletes()) {
            if let Some(heir) = doomed.object().and_then(|object| imported.get(&object)) {
                let message =
                    format!("{} imports the object that the plan destroys as {}", heir.address, doomed.address);
                let help = "If it was renamed, give its new file `renamed_from`.";
                self.refusals.push(Refusal::new("imported-and-destroyed", self.plan.subject(doomed), message, help));
            }
        }
    }

    fn failing_lookups(&mut self) {
        for address in &self.plan.failing_lookups {
            let message = "NetBox has none under this name, or several";
            let help = "Apply the catalogue's unit first. `infragen drift` says if someone has renamed it.";
            self.refusals.push(Refusal::new("not-found", address, message, help));
        }
    }

    fn refuse(&mut self, code: &'static str, change: &PlannedChange, message: String, help: &str) {
        self.refusals.push(Refusal::new(code, self.plan.subject(change), printable(&message), help));
    }

    /// `taker` needs something that `holder` has now. `gives_up` says whether an update of the holder frees it.
    fn contend(
        &mut self,
        taker: &PlannedChange,
        holder: (&Kind, &Record),
        what: &str,
        gives_up: impl Fn(&PlannedChange) -> bool,
    ) {
        let (kind, record) = holder;
        let change = self.plan.of_object(kind, &record.id.into());
        let on = record.holder().map(|holder| format!(" on {holder}")).unwrap_or_default();
        let named = format!("{} {}{on} (ID {})", kind.noun, record.full_title(), record.id);
        match change.filter(|it| it.deletes() || it.action == Action::Update && gives_up(it)) {
            Some(leaving) if self.comes_first(leaving, taker) => {}
            Some(_) => {
                let message = format!("it takes {what} from {named}, and Terraform may try that before it is free");
                let help = "Make it two changes. First free it: remove the holder, or give it a free value for now \
                            (`position: \"\"` takes a device out of its unit). Apply that, then take it. \
                            If the two are one object, give the new file `renamed_from`.";
                self.refuse("order", taker, message, help);
            }
            None if self.plan.has(kind, record.id) => {
                let help = "Choose a free one. After `infragen pull`, `infragen check` knows the allocated addresses.";
                self.refuse("taken", taker, format!("NetBox has {what} for {named}, which is ours and keeps it"), help);
            }
            None => {
                let help = "If it is the same object, `infragen adopt` takes it over. If not, change one of the two.";
                self.refuse("taken", taker, format!("NetBox has {what} for {named}, which is not in this state"), help);
            }
        }
    }

    /// Whether Terraform, or else the relay, is sure to finish with `leaving` before it writes `taker`.
    ///
    /// An update waits for what it refers to. A delete comes before the update or the create of whatever the deleted
    /// resource depended on or that depended on it, unless `create_before_destroy` has put it last.
    fn comes_first(&self, leaving: &PlannedChange, taker: &PlannedChange) -> bool {
        let earlier = self.module.prerequisites(&taker.address);
        if !leaving.deletes() {
            return earlier.contains(&leaving.address);
        }
        for (new, old) in &self.successions {
            let is_part_of_old =
                self.plan.state.get(&leaving.address).is_some_and(|it| it.dependencies.contains(&old.address));
            if earlier.contains(&new.address) && (leaving.address == old.address || is_part_of_old) {
                return true;
            }
        }
        let Some(recorded) = self.plan.state.get(&leaving.address).filter(|it| !it.is_destroyed_last) else {
            return false;
        };
        let is_written_earlier =
            |address: &String| earlier.contains(address) && self.plan.at(address).is_some_and(PlannedChange::writes);
        let depended_on_it = |address: &&String| {
            self.plan.state.get(*address).is_some_and(|it| it.dependencies.contains(&leaving.address))
        };
        let mut after_the_delete =
            earlier.iter().filter(depended_on_it).chain(&recorded.dependencies).chain([&leaving.address]);
        after_the_delete.any(is_written_earlier)
    }

    /// The objects of a list whose `filter` is one of `values`. With no `fields`, they have all.
    async fn select(
        &mut self,
        list: Option<&'static str>,
        fields: &[&str],
        filter: &'static str,
        values: impl IntoIterator<Item = impl ToString>,
    ) -> Result<Found> {
        let Some(mut query) = list.map(Query::of) else { return Ok(Found::new()) };
        if !fields.is_empty() {
            query = query.fields(fields.iter().copied());
        }
        let records = self.netbox.read(query.any_of(filter, values)).await?.into_values().flatten();
        Ok(records.map(|record| (record.id, record)).collect())
    }

    /// Values that are no IDs, since their objects are still to be made, find nothing.
    async fn by_id(&mut self, kind: &Kind, fields: &[&str], ids: impl IntoIterator<Item = Value>) -> Result<Found> {
        self.select(kind.api, fields, "id", ids.into_iter().filter_map(|id| id.as_u64())).await
    }
}

fn get<'f>(found: &'f Found, id: &Value) -> Option<&'f Rc<Record>> {
    found.get(&id.as_u64()?)
}
