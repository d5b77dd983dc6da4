//! The settings' `state`, with what its backend needs and nobody should have to know.

use super::*;
use crate::{
    load::boolean,
    model::state::{Argument, LOCAL, State},
};

/// `None` for the default, which is Consul.
pub fn resolve(file: &SettingsFile, found: &mut Vec<Diagnostic>) -> Option<State> {
    let given = file.state.get()?;
    let mut state = State { backend: given.backend.spanned()?, arguments: Vec::new() };
    for (name, value) in given.config.entries() {
        if let Some(value) = value.given().filter(|value| !value.0.is_null()) {
            state.arguments.push(Argument { name: name.value.clone(), value: value.0.clone(), span: value.span });
        }
    }
    if given.config.is_broken() || &**state.backend == "consul" && state.arguments.is_empty() {
        return None;
    }
    if let Some(path) = file.consul.get().and_then(|consul| consul.path.given()) {
        found.push(conflicting_keys::state(path.span, "consul.path", state.backend.span));
    }
    if let Some(endpoint) = file.endpoints.get().and_then(|endpoints| endpoints.consul.given()) {
        found.push(conflicting_keys::state(endpoint.span, "endpoints.consul", state.backend.span));
    }
    if state.known().is_some() {
        for argument in state.arguments.iter_mut().filter(|argument| argument.is_switch()) {
            if let Ok(is_on) = boolean(&argument.text()) {
                argument.value = is_on.into();
            }
        }
    }
    if **state.backend == *LOCAL.name {
        default(&mut state, "path", LOCAL.example);
    }
    if &**state.backend == "http" && state.argument("lock_address").is_some_and(|it| is_on_a_forge(&it.text())) {
        default(&mut state, "lock_method", "POST");
        default(&mut state, "unlock_method", "DELETE");
    }
    Some(state)
}

/// Whether it is GitLab's or Gitea's. They refuse Terraform's own methods, `LOCK` and `UNLOCK`.
fn is_on_a_forge(address: &str) -> bool {
    address.contains("/terraform/state/")
        && (address.contains("/api/v4/projects/") || address.contains("/api/packages/"))
}

fn default(state: &mut State, name: &str, value: &str) {
    if let Err(at) = state.arguments.binary_search_by(|argument| argument.name.as_str().cmp(name)) {
        state.arguments.insert(at, Argument { name: name.into(), value: value.into(), span: state.backend.span });
    }
}
