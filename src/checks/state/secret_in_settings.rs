use crate::{base::diagnostic::prelude::*, model::Model};

rule! {
    /// An argument of `state.config` holds a password, a key or a token.
    ///
    /// It would be committed twice, and Terraform copies a backend's arguments into each saved plan. The backends read
    /// their secrets from the environment too. If it has been pushed, change the secret.
    Error in State "secret-in-settings"
}

/// How the names of secrets end, in any backend.
const ENDINGS: [&str; 7] = ["password", "token", "secret", "secret_key", "private_key", "api_key", "authorization"];

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    let Some(state) = &model.settings.state else { return };
    let variable = |name: &str| state.known()?.secrets.iter().find(|(known, _)| *known == name).map(|it| it.1);
    for argument in &state.arguments {
        let names = [&*argument.name].into_iter().chain(argument.texts().into_iter().map(|(name, _)| name));
        let mut names = names.map(|name| name.to_ascii_lowercase().replace('-', "_"));
        let named = names.find(|name| variable(name).is_some() || ENDINGS.iter().any(|end| name.ends_with(end)));
        let inside = argument.texts().into_iter().any(|(_, text)| holds_password(text));
        let Some(name) = named.or(inside.then(|| "password".into())) else { continue };
        let help = match variable(&name) {
            Some(variable) => format!("take it out, and set `{variable}` where Terraform runs"),
            None => "take it out, and give it in the environment variable that the backend's manual names".into(),
        };
        found.push(RULE.at(argument.span, format!("{} holds a secret", quoted(&argument.name))).help(help));
    }
}

/// In a URL, in a connection string, or as a private key, which Google's credentials hold too.
fn holds_password(text: &str) -> bool {
    let authority = text.split_once("://").and_then(|(_, rest)| rest.split('/').next());
    authority.and_then(|it| it.rsplit_once('@')).is_some_and(|(user, _)| user.contains(':'))
        || ["password=", "token=", "PRIVATEKEY-"].iter().any(|sign| text.replace(' ', "").contains(sign))
}
