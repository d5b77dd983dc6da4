use crate::{
    base::diagnostic::prelude::*,
    model::{Model, state::*},
};

rule! {
    /// An argument of `state.config` holds a password, a key or a token.
    ///
    /// It would be committed twice, and Terraform copies a backend's arguments into each saved plan. The backends read
    /// their secrets from the environment too. If it has been pushed, change the secret.
    Error in State "secret-in-settings"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    let Some(state) = &model.settings.state else { return };
    for argument in &state.arguments {
        let Some(name) = secret_in(state, argument) else { continue };
        let help = match state.variable_for(&name) {
            Some(variable) => format!("take it out, and set `{variable}` where Terraform runs"),
            None => "take it out, and give it in the environment variable that the backend's manual names".into(),
        };
        let mistake = RULE.at(argument.span, format!("{} holds a secret", quoted(&argument.name))).help(help);
        found.push(Diagnostic { is_secret: true, ..mistake });
    }
}

/// The name of the secret that an argument holds, at any depth.
pub(super) fn secret_in(state: &State, argument: &Argument) -> Option<String> {
    let texts = argument.texts();
    let names = [&*argument.name].into_iter().chain(texts.iter().map(|(name, _)| *name));
    let mut names = names.map(|name| name.to_ascii_lowercase().replace('-', "_"));
    let named = names.find(|name| state.variable_for(name).is_some() || secret::is_named(name));
    named.or_else(|| texts.iter().any(|(_, text)| secret::is_in_value(text)).then(|| "password".into()))
}
