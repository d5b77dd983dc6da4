use crate::{
    base::diagnostic::prelude::*,
    model::{Model, state::BACKENDS},
};

rule! {
    /// `state.backend` is not one that infragen knows.
    ///
    /// It is handed on as it is, and `terragrunt init` fails unless your Terraform has it. infragen cannot tell which of
    /// its arguments names the state, so see to it that this one holds `{unit}`. `remote` and `cloud` do not work: they
    /// take a block, and Terragrunt writes only arguments.
    Warning in State "unknown-backend"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    if let Some(state) = model.settings.state.as_ref().filter(|state| state.known().is_none()) {
        let known: Vec<_> = BACKENDS.iter().map(|known| known.name).collect();
        let unknown = RULE.at(state.backend.span, format!("the backend {} is not known here", quoted(&state.backend)));
        found.push(unknown.help(format!("those known are {}", known.join(", "))).suggest(&state.backend, known));
    }
}
