//! The parts that the guard reads of a state, and of `show -json` for a plan.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Map, Value};

#[derive(Debug, Default, Deserialize)]
pub struct State {
    #[serde(default)]
    resources: Vec<StateResource>,
}

#[derive(Debug, Deserialize)]
struct StateResource {
    module: Option<String>,
    mode: String,
    #[serde(rename = "type")]
    resource_type: String,
    name: String,
    instances: Vec<Instance>,
}

#[derive(Debug, Deserialize)]
pub struct Instance {
    index_key: Option<Value>,
    #[serde(default)]
    pub attributes: Value,
    /// Every resource that it depended on when it was last applied, however indirectly.
    #[serde(default)]
    pub dependencies: Vec<String>,
    #[serde(default)]
    pub create_before_destroy: bool,
}

/// One object in a state.
pub struct Stored<'s> {
    pub address: String,
    pub resource_type: &'s str,
    pub instance: &'s Instance,
}

impl State {
    /// Without the data sources.
    pub fn objects(&self) -> Vec<Stored<'_>> {
        let mut objects = Vec::new();
        for resource in self.resources.iter().filter(|resource| resource.mode == "managed") {
            let StateResource { module, resource_type, name, .. } = resource;
            let module = module.as_ref().map(|module| format!("{module}.")).unwrap_or_default();
            for instance in &resource.instances {
                let index = instance.index_key.as_ref().map(|key| format!("[{key}]")).unwrap_or_default();
                objects.push(Stored {
                    address: format!("{module}{resource_type}.{name}{index}"),
                    resource_type,
                    instance,
                });
            }
        }
        objects
    }
}

#[derive(Debug, Default, Deserialize)]
pub struct PlanJson {
    #[serde(default)]
    pub resource_changes: Vec<ResourceChange>,
    #[serde(default)]
    variables: BTreeMap<String, Value>,
    #[serde(default)]
    pub errored: bool,
}

impl PlanJson {
    /// The plan that leaves every resource of a state as it is.
    pub fn idle(state: &State) -> Self {
        let keep = |Stored { address, resource_type, instance }| {
            let (before, after) = (instance.attributes.clone(), instance.attributes.clone());
            let change = Sides { before, after, ..Sides::default() };
            let (resource_type, mode) = (resource_type.into(), "managed".into());
            ResourceChange { address, resource_type, mode, change, ..ResourceChange::default() }
        };
        Self { resource_changes: state.objects().into_iter().map(keep).collect(), ..Self::default() }
    }

    /// Those that have a value.
    pub fn variable_values(&self) -> Map<String, Value> {
        let values = self.variables.iter().map(|(name, variable)| (name.clone(), variable["value"].clone()));
        values.filter(|(_, value)| !value.is_null()).collect()
    }
}

#[derive(Debug, Default, Deserialize)]
pub struct ResourceChange {
    pub address: String,
    pub previous_address: Option<String>,
    #[serde(rename = "type")]
    pub resource_type: String,
    pub mode: String,
    #[serde(default)]
    pub action_reason: String,
    /// Set for the old object that a failed replacement has left behind.
    pub deposed: Option<String>,
    pub change: Sides,
}

impl ResourceChange {
    pub fn changes_something(&self) -> bool {
        self.mode == "managed"
            && self.change.actions.iter().any(|action| ["create", "update", "delete"].contains(&&**action))
    }
}

#[derive(Debug, Default, Deserialize)]
pub struct Sides {
    pub actions: Vec<String>,
    #[serde(default)]
    pub before: Value,
    #[serde(default)]
    pub after: Value,
    #[serde(default)]
    pub after_unknown: Value,
    pub importing: Option<Value>,
}
