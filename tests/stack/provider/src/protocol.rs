//! Serves a contract and a backend over Terraform's plugin protocol.

use std::collections::HashMap;
use std::sync::Arc;

use async_trait::async_trait;
use serde_json::{Value, json};
use tf_provider::schema::Schema;
use tf_provider::value::ValueEmpty;
use tf_provider::{AttributePath, DataSource, Diagnostics, DynamicDataSource, DynamicResource, Provider, Resource};

use crate::backend::Backend;
use crate::contract::{Contract, Kind};
use crate::value::{Attribute, Object, Planned, items, known};
use crate::{plan, validate};

pub struct StandIn {
    contract: Contract,
    backend: Arc<dyn Backend>,
}

/// One resource type or data source.
struct Served {
    kind: Kind,
    backend: Arc<dyn Backend>,
}

/// `None` is an object that does not exist.
type State = Option<Planned>;

impl StandIn {
    pub fn new(contract: Contract, backend: impl Backend) -> Self {
        Self { contract, backend: Arc::new(backend) }
    }

    fn serve<T: From<Served>>(&self, kinds: &[Kind]) -> Option<HashMap<String, T>> {
        let served = |kind: &Kind| Served { kind: kind.clone(), backend: self.backend.clone() };
        Some(kinds.iter().map(|kind| (kind.name.clone(), served(kind).into())).collect())
    }
}

#[async_trait]
impl Provider for StandIn {
    type Config<'a> = Planned;
    type MetaState<'a> = ValueEmpty;

    fn schema(&self, _: &mut Diagnostics) -> Option<Schema> {
        Some(self.contract.provider.schema())
    }

    async fn validate<'a>(&self, diags: &mut Diagnostics, config: Planned) -> Option<()> {
        check(diags, &self.contract.provider, &config)
    }

    async fn configure<'a>(&self, diags: &mut Diagnostics, _: String, config: Planned) -> Option<()> {
        let kind = &self.contract.provider;
        let mut config = known(&config);
        for (name, _) in kind.attributes() {
            if config[name].is_null() {
                config[name] = kind.environment(name).map_or_else(|| kind.rule(name)["default"].clone(), Value::from);
            }
        }
        attempt(diags, || self.backend.configure(&config))
    }

    fn get_resources(&self, _: &mut Diagnostics) -> Option<HashMap<String, Box<dyn DynamicResource>>> {
        self.serve(&self.contract.resources)
    }

    fn get_data_sources(&self, _: &mut Diagnostics) -> Option<HashMap<String, Box<dyn DynamicDataSource>>> {
        self.serve(&self.contract.data_sources)
    }
}

#[async_trait]
impl Resource for Served {
    type State<'a> = State;
    type PrivateState<'a> = ();
    type ProviderMetaState<'a> = ValueEmpty;

    fn schema(&self, _: &mut Diagnostics) -> Option<Schema> {
        Some(self.kind.schema())
    }

    async fn validate<'a>(&self, diags: &mut Diagnostics, config: State) -> Option<()> {
        check(diags, &self.kind, &config?)
    }

    async fn read<'a>(&self, diags: &mut Diagnostics, state: State, _: (), _: ValueEmpty) -> Option<(State, ())> {
        let state = known(&state?);
        let stored = attempt(diags, || self.backend.read(&self.kind, &state))?;
        Some((stored.map(|stored| self.complete(&stored)), ()))
    }

    async fn plan_create<'a>(
        &self,
        _: &mut Diagnostics,
        _: State,
        config: State,
        _: ValueEmpty,
    ) -> Option<(State, ())> {
        Some((Some(plan::plan(&self.kind, None, &config?)), ()))
    }

    async fn plan_update<'a>(
        &self,
        _: &mut Diagnostics,
        prior: State,
        _: State,
        config: State,
        _: (),
        _: ValueEmpty,
    ) -> Option<(State, (), Vec<AttributePath>)> {
        let prior = prior?;
        let planned = plan::plan(&self.kind, Some(&prior), &config?);
        let replacing = plan::replacing(&self.kind, &prior, &planned);
        let paths = replacing.into_iter().cloned().map(AttributePath::new).collect();
        Some((Some(planned), (), paths))
    }

    async fn plan_destroy<'a>(&self, _: &mut Diagnostics, _: State, _: (), _: ValueEmpty) -> Option<()> {
        Some(())
    }

    async fn create<'a>(
        &self,
        diags: &mut Diagnostics,
        planned: State,
        _: State,
        _: (),
        _: ValueEmpty,
    ) -> Option<(State, ())> {
        Some((self.write(diags, None, planned?), ()))
    }

    async fn update<'a>(
        &self,
        diags: &mut Diagnostics,
        prior: State,
        planned: State,
        _: State,
        _: (),
        _: ValueEmpty,
    ) -> Option<(State, ())> {
        Some((self.write(diags, Some(&known(&prior?)), planned?), ()))
    }

    async fn destroy<'a>(&self, diags: &mut Diagnostics, prior: State, _: (), _: ValueEmpty) -> Option<()> {
        let prior = known(&prior?);
        attempt(diags, || self.backend.delete(&self.kind, &prior))
    }

    async fn import<'a>(&self, _: &mut Diagnostics, id: String) -> Option<(State, ())> {
        Some((Some(self.complete(&json!({ self.backend.identifier(): id }))), ()))
    }
}

#[async_trait]
impl DataSource for Served {
    type State<'a> = Planned;
    type ProviderMetaState<'a> = ValueEmpty;

    fn schema(&self, _: &mut Diagnostics) -> Option<Schema> {
        Some(self.kind.schema())
    }

    async fn validate<'a>(&self, diags: &mut Diagnostics, config: Planned) -> Option<()> {
        check(diags, &self.kind, &config)
    }

    async fn read<'a>(&self, diags: &mut Diagnostics, mut config: Planned, _: ValueEmpty) -> Option<Planned> {
        let found = attempt(diags, || self.backend.look_up(&self.kind, &known(&config)))?;
        for (name, value) in &mut config {
            if *value == Attribute::NULL && self.kind.is_computed(name) {
                *value = Attribute::Known(found[name].clone());
            }
        }
        Some(config)
    }
}

impl Served {
    fn write(&self, diags: &mut Diagnostics, prior: Option<&Object>, mut planned: Planned) -> State {
        let mut state = known(&planned);
        let written = attempt(diags, || self.backend.write(&self.kind, prior, &mut state));
        if !self.backend.is_legacy() {
            return written.map(|()| self.complete(&state));
        }
        // The older SDK saves the planned values even when the request failed, once the object has an ID.
        state.get(self.backend.identifier())?;
        for (name, value) in &mut planned {
            if value.known().is_none() {
                *value = Attribute::Known(state[name].clone());
            }
        }
        Some(planned)
    }

    fn complete(&self, object: &Object) -> Planned {
        let attribute = |name: &str| match self.kind.nested(name) {
            Some(_) => Attribute::typed(object[name].clone()),
            None => Attribute::Known(object[name].clone()),
        };
        let block = |name: &str| (name.to_owned(), Attribute::Known(items(&object[name]).cloned().collect()));
        let attributes = self.kind.attributes().map(|(name, _)| (name.to_owned(), attribute(name)));
        attributes.chain(self.kind.blocks().map(block)).collect()
    }
}

fn check(diags: &mut Diagnostics, kind: &Kind, config: &Planned) -> Option<()> {
    for fault in validate::faults(kind, config) {
        diags.root_error_short(fault);
    }
    Some(())
}

/// Runs blocking requests, and turns their error into a diagnostic.
fn attempt<T>(diags: &mut Diagnostics, requests: impl FnOnce() -> anyhow::Result<T>) -> Option<T> {
    tokio::task::block_in_place(requests).map_err(|error| diags.root_error_short(format!("{error:#}"))).ok()
}
