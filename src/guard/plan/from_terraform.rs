//! Terraform's own plan, with the values that it leaves unknown filled in from the estate and from NetBox.

use std::collections::HashMap;

use serde_json::Value;

use super::{Action, Plan, PlannedChange, Recorded};
use crate::{
    Result,
    guard::{
        module::Module,
        terraform::{ResourceChange, State},
    },
    hcl::{Expr, TfAddress},
    netbox::{
        Kind, Shape, UNLISTED,
        api::{NetBox, Query},
        cable_end_value,
    },
};

impl Plan {
    /// `netbox` is needed only where the plan changes something there.
    pub async fn from_terraform(
        planned: Vec<ResourceChange>,
        state: &State,
        module: &Module<'_>,
        mut netbox: Option<&mut NetBox>,
    ) -> Result<Self> {
        let mut plan = Self::default();
        for stored in state.objects() {
            let recorded = Recorded {
                kind: kind_of(stored.resource_type),
                attributes: stored.instance.attributes.clone(),
                dependencies: stored.instance.dependencies.clone(),
                is_destroyed_last: stored.instance.create_before_destroy,
            };
            plan.state.insert(module.moves.follow(&stored.address).into(), recorded);
        }
        let (mut resources, lookups): (Vec<_>, Vec<_>) = planned.into_iter().partition(|it| it.mode == "managed");
        resources.sort_by_key(|resource| resource.deposed.is_some());
        let mut unknown = Vec::new();
        for ResourceChange { address, resource_type, action_reason, deposed, change, .. } in resources {
            unknown.push(change.after_unknown);
            plan.changes.push(PlannedChange {
                kind: kind_of(&resource_type),
                action: action(&change.actions),
                is_generated: module.declared.contains_key(&address) && deposed.is_none(),
                is_imported: change.importing.is_some(),
                reason: action_reason,
                before: change.before,
                after: change.after,
                address,
            });
        }
        plan.index();

        let mut ids = HashMap::new();
        if let Some(netbox) = &mut netbox {
            ids = plan.look_up(&lookups, module, netbox).await?;
        }
        ids.extend(plan.by_address.iter().map(|(address, &at)| (address.clone(), plan.changes[at].new_id())));
        plan.fill_in(&unknown, module, &ids);
        if let Some(netbox) = netbox {
            ids.extend(plan.shared_objects(netbox).await?);
            plan.fill_in(&unknown, module, &ids);
        }
        Ok(plan)
    }

    /// `unknown` has the marks of each change.
    fn fill_in(&mut self, unknown: &[Value], module: &Module, ids: &HashMap<String, Value>) {
        for (change, unknown) in self.changes.iter_mut().zip(unknown) {
            fill_in(change, unknown, module, ids);
        }
    }

    /// The IDs of the objects that new resources of the shared kinds will take over, by their addresses.
    async fn shared_objects(&self, netbox: &mut NetBox) -> Result<HashMap<String, Value>> {
        let mut ids = HashMap::new();
        for new in self.changes.iter().filter(|it| it.kind.is_shared && it.is_generated && it.creates()) {
            let (Some(list), Some(name)) = (new.kind.api, new.after["name"].as_str()) else { continue };
            let query = Query::of(list).fields(["name", "site"]).with("name", name);
            for record in netbox.read(vec![query]).await?.into_values().flatten() {
                if record.fields["name"] == name && record.fields["site"]["id"] == new.new_value("site_id") {
                    ids.insert(new.address.clone(), record.id.into());
                }
            }
        }
        Ok(ids)
    }

    /// The IDs that the lookups which are put off until the apply would find now, by their addresses.
    async fn look_up(
        &mut self,
        lookups: &[ResourceChange],
        module: &Module<'_>,
        netbox: &mut NetBox,
    ) -> Result<HashMap<String, Value>> {
        let mut wanted = HashMap::<_, Vec<_>>::new();
        for lookup in lookups {
            if let Some(declared) = module.declared.get(&lookup.address)
                && let (Some(list), Some(key)) = (declared.kind.api, declared.kind.looked_up_by)
                && let Some(Expr::Text(text)) = declared.block.attribute(key)
            {
                wanted.entry((list, key)).or_default().push((&lookup.address, text));
            }
        }
        let mut queries = Vec::new();
        for (&(list, key), lookups) in &wanted {
            queries.extend(Query::of(list).fields([key]).any_of(key, lookups.iter().map(|(_, text)| text)));
        }
        let (found, mut ids) = (netbox.read(queries).await?, HashMap::new());
        for ((list, key), lookups) in wanted {
            for (address, text) in lookups {
                let matches = found.get(list).into_iter().flatten().filter(|record| record.fields[key] == *text);
                match Vec::from_iter(matches)[..] {
                    [only] => _ = ids.insert(address.clone(), only.id.into()),
                    _ => self.failing_lookups.push(address.clone()),
                }
            }
        }
        self.failing_lookups.sort();
        Ok(ids)
    }
}

fn kind_of(resource_type: &str) -> &'static Kind {
    Kind::named(resource_type).unwrap_or(&UNLISTED)
}

fn action(words: &[String]) -> Action {
    let has = |word| words.iter().any(|it| it == word);
    match (has("create"), has("delete")) {
        (true, true) => Action::Replace,
        (true, false) => Action::Create,
        (false, true) => Action::Delete,
        (false, false) if has("update") => Action::Update,
        (false, false) if has("forget") => Action::Forget,
        (false, false) => Action::Keep,
    }
}

fn fill_in(change: &mut PlannedChange, unknown: &Value, module: &Module, ids: &HashMap<String, Value>) {
    let (Some(declared), Value::Object(after)) = (module.declared.get(&change.address), &mut change.after) else {
        return;
    };
    let id_of = |at: &TfAddress| {
        let address = at.to_string();
        ids.get(&address).cloned().unwrap_or(address.into())
    };
    if has_unknown(&unknown["tags_all"]) {
        after.remove("tags_all");
    }
    for attr in change.kind.attrs.iter().filter(|attr| has_unknown(&unknown[attr.name])) {
        let value = match declared.block.argument(attr.name) {
            Some(port) if attr.shape == Shape::CableEnd => cable_end_value(port, module.evaluate(port, &id_of)),
            Some(expr) => module.evaluate(expr, &id_of),
            // The provider computes it, so the estate asks for no change.
            None => change.before[attr.name].clone(),
        };
        after.insert(attr.name.into(), value);
    }
}

fn has_unknown(marks: &Value) -> bool {
    match marks {
        Value::Array(items) => items.iter().any(has_unknown),
        Value::Object(entries) => entries.values().any(has_unknown),
        mark => mark == true,
    }
}
