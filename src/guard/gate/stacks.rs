//! What NetBox holds against a stack: a position that is taken, a master that leaves, and a LAG across its members.

use std::time::Duration;

use super::Gate;
use crate::{
    Result,
    base::value::Version,
    guard::{
        permit::stack_position,
        plan::{Action, PlannedChange},
        protocol::Successor,
    },
    netbox::{DEVICE, INTERFACE, STACK},
};

const STACK_ID: &str = "virtual_chassis_id";
/// Each device that waits holds one of the ten turns that Terraform has.
const MOST_WAITING: usize = 4;

impl Gate<'_> {
    /// It gives the new members that must wait for the devices that they replace.
    pub(super) async fn stacks(&mut self) -> Result<Vec<Successor>> {
        self.leavers();
        self.lags_across_members().await?;
        self.positions().await?;
        // Earlier providers give up on any request after 30 s.
        let is_patient = self.module.estate.settings.netbox.version >= Version(5, 7, 0);
        let patience = Duration::from_secs(if is_patient { 300 } else { 20 });
        let mut successors = Vec::new();
        for (new, old) in &self.successions {
            if let (Some(name), Some(of)) = (new.after["name"].as_str(), old.object()) {
                successors.push(Successor { name: name.into(), of, patience });
            }
        }
        Ok(successors)
    }

    fn leavers(&mut self) {
        let plan = self.plan;
        for device in plan.written(&DEVICE).filter(|it| it.action == Action::Update && it.sets_any(&[STACK_ID])) {
            let Some(id) = device.old_value(STACK_ID).as_u64() else { continue };
            if !plan.has(&STACK, id) {
                let message = format!("NetBox has it in a stack (ID {id}) which is not in this state");
                let help = "If it is the same stack, `infragen adopt` takes it over. If not, take the device out of it in NetBox.";
                self.refuse("taken", device, message, help);
            } else if device.old_value("virtual_chassis_master") == true {
                let message = "it leaves its stack, and NetBox keeps a master there".into();
                self.refuse(
                    "order",
                    device,
                    message,
                    "Give the stack another `master` in one change, and take this out in the next.",
                );
            }
        }
    }

    async fn lags_across_members(&mut self) -> Result<()> {
        let plan = self.plan;
        for stack in plan.of_kind(&STACK).filter(|it| it.deletes()) {
            let ports =
                self.select(INTERFACE.api, &["name", "device", "lag"], STACK_ID, stack.old_id().as_u64()).await?;
            for port in ports.values() {
                let is_across = port.id_at("/lag/device/id").is_some_and(|id| port.id_in("device") != Some(id));
                let planned = plan.of_object(&INTERFACE, &port.id.into());
                if is_across && !planned.is_some_and(|it| it.deletes() || it.sets_any(&["lag_device_interface_id"])) {
                    let message =
                        format!("NetBox will not delete it while {} is in another member's LAG", port.full_title());
                    self.refuse(
                        "blocked",
                        stack,
                        message,
                        "Remove that port's `lag`, and take it out of the LAG in NetBox.",
                    );
                }
            }
        }
        Ok(())
    }

    async fn positions(&mut self) -> Result<()> {
        let plan = self.plan;
        let place = |device: &PlannedChange| (device.new_value(STACK_ID).as_u64(), stack_position(device));
        let takers =
            Vec::from_iter(plan.written(&DEVICE).filter(|it| it.sets_any(&[STACK_ID, "virtual_chassis_position"])));
        let stacks = Vec::from_iter(takers.iter().filter_map(|it| place(it).0));
        let members = self.select(DEVICE.api, &["name", "virtual_chassis", "vc_position"], STACK_ID, stacks).await?;
        for taker in takers {
            for holder in members.values().filter(|it| taker.creates() || taker.old_id() != it.id) {
                let held = (holder.id_in("virtual_chassis"), holder.id_at("/vc_position"));
                if held != place(taker) || held.0.is_none() {
                    continue;
                }
                if let Some(old) = plan.of_object(&DEVICE, &holder.id.into())
                    && self.can_wait(taker, old)
                {
                    self.successions.push((taker, old));
                }
                self.contend(taker, (&DEVICE, holder), "that position in the stack", |it| place(it) != held);
            }
        }
        Ok(())
    }

    /// Terraform deletes a device last, after the update of whatever referred to it. None of those may need the new one.
    fn can_wait(&self, new: &PlannedChange, old: &PlannedChange) -> bool {
        if new.action != Action::Create || old.action != Action::Delete || self.successions.len() >= MOST_WAITING {
            return false;
        }
        for change in self.plan.changes.iter().filter(|it| it.writes()) {
            let referred_to_old =
                self.plan.state.get(&change.address).is_some_and(|it| it.dependencies.contains(&old.address));
            if referred_to_old && self.module.prerequisites(&change.address).contains(&new.address) {
                return false;
            }
        }
        true
    }
}
