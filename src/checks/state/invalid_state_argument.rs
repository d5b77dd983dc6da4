use super::secret_in_settings::secret_in;
use crate::{
    base::diagnostic::prelude::*,
    model::{Model, state::*},
};

rule! {
    /// An argument of `state.config` holds something that nothing will fill in, or that its backend refuses.
    ///
    /// `{unit}` and `{unit_slug}` are the only placeholders. All else stays text: `${...}` is no Terragrunt expression
    /// there, and `~` no home folder. Quote a value that starts with a placeholder, or YAML reads it as a mapping.
    ///
    /// Every unit's `init` would fail on a misspelt argument, on a switch that is neither on nor off, or on a `key`
    /// that starts or ends with `/`.
    Error in State "invalid-state-argument"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    let Some(state) = &model.settings.state else { return };
    for argument in state.arguments.iter().filter(|argument| secret_in(state, argument).is_none()) {
        let why = why_invalid(argument).or_else(|| why_refused(state, argument));
        found.extend(why.map(|why| RULE.invalid(argument.span, why)));
    }
}

fn why_refused(state: &State, argument: &Argument) -> Option<Invalid> {
    let (backend, name, text) = (state.known()?, &*argument.name, argument.text());
    let known = || [backend.own, backend.store, backend.usual, backend.locks].into_iter().flatten().copied();
    let is_meant = |meant: &&str| strsim::osa_distance(name, meant) == 1 && state.argument(meant).is_none();
    if known().all(|known| known != name)
        && let Some(meant) = known().find(is_meant)
    {
        let unknown = Invalid::not(name, &format!("an argument of the backend `{}`", backend.name));
        return Some(unknown.help(format!("did you mean `{meant}`?")));
    }
    if argument.is_switch() && !argument.value.is_boolean() && !matches!(argument.value.as_str(), Some("0" | "1")) {
        return Some(Invalid::not(&text, "`true` or `false`"));
    }
    let has_stray_slash = match (backend.name, name) {
        ("s3", "key" | "workspace_key_prefix") => text.starts_with('/') || text.ends_with('/') || text.contains("//"),
        ("cos" | "oss", "key") => text.starts_with('/') || text.ends_with('/'),
        ("cos" | "oss", "prefix") | ("consul", "path") => text.starts_with('/'),
        _ => false,
    };
    if has_stray_slash {
        let parts: Vec<_> = text.split('/').filter(|part| !part.is_empty()).collect();
        let stray = Invalid::new(format!("the backend refuses this `{name}`, which has a `/` too many"));
        return Some(stray.help(format!("write `{}`", parts.join("/"))));
    }
    match (backend.name, name) {
        (_, "bucket") if text.contains("://") => {
            Some(Invalid::not(&text, "a bucket's name").help("write the name alone, without the scheme or a path"))
        }
        ("kubernetes", "secret_suffix") if text.contains(UNIT) || text.contains('/') => {
            Some(Invalid::new("the name of a secret cannot hold a `/`").help("write `{unit_slug}` for `au-syd1`"))
        }
        ("http", "address" | "lock_address" | "unlock_address") if !text.to_lowercase().starts_with("http") => {
            Some(Invalid::not(&text, "a URL").help("start it with `https://`"))
        }
        _ => None,
    }
}

pub(super) fn why_invalid(argument: &Argument) -> Option<Invalid> {
    let mut entries = argument.value.as_object().into_iter().flatten();
    if let Some((key, _)) = entries.find(|(key, value)| key.starts_with("unit") && value.is_null()) {
        let message = format!("YAML reads {} as a mapping", quoted(&format!("{{{key}}}")));
        return Some(Invalid::new(message).help("put it in quotes"));
    }
    if argument.name == "path" && argument.text().starts_with('~') {
        let help = "write an absolute path, or one from the estate's root";
        return Some(Invalid::new("Terraform does not take `~` for the home folder").help(help));
    }
    let is_word = |c: char| c.is_ascii_alphanumeric() || "_-. ".contains(c);
    let stray = |text: &str| {
        text.match_indices('{').find_map(|(at, _)| {
            let (inside, _) = text[at + 1..].split_once('}')?;
            let is_marked = text[..at].ends_with(['$', '%']);
            let written = &text[at - usize::from(is_marked)..at + inside.len() + 2];
            let is_stray = is_marked || inside.chars().all(is_word) && ![UNIT, UNIT_SLUG].contains(&written);
            is_stray.then(|| Invalid::not(written, "a placeholder"))
        })
    };
    let why = argument.texts().into_iter().find_map(|(_, text)| stray(text))?;
    Some(why.help("write `{unit}` for `au/syd1`, or `{unit_slug}` for `au-syd1`"))
}
