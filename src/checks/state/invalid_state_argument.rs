use crate::{
    base::diagnostic::prelude::*,
    model::{Model, state::*},
};

rule! {
    /// An argument of `state.config` holds something that nothing will fill in.
    ///
    /// `{unit}` and `{unit_slug}` are the only placeholders. All else stays text: `${...}` is no Terragrunt expression
    /// there, and `~` no home folder. Quote a value that starts with a placeholder, or YAML reads it as a mapping.
    Error in State "invalid-state-argument"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    for argument in model.settings.state.iter().flat_map(|state| &state.arguments) {
        found.extend(why_invalid(argument).map(|why| RULE.invalid(argument.span, why)));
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
