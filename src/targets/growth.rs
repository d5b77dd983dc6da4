//! Lists that grow without end.
//!
//! minijinja takes no fuel for adding two lists, so a loop that doubles one would run until memory is gone. Only a
//! namespace carries a list from one turn to the next. So a target that assigns to one is first tried in a copy that
//! weighs the namespace before each assignment. The copy has the same lines, and its output is thrown away.

use minijinja::{Environment, Error, ErrorKind, Value, value::ValueKind};

use super::{engine::causes, library::Template};

/// Weighing costs fuel too, and the trial must get as far as the real run.
pub const MORE_FUEL: u64 = 2;
const WEIGH: &str = "_weigh_namespace";
const TOO_LONG: &str = "a list is too long";

/// A copy of `environment` for the trial, or `None` if no template assigns to a namespace.
pub fn trial(environment: &Environment<'static>, templates: &[Template]) -> Option<Environment<'static>> {
    let mut trial = None;
    for template in templates {
        let text = weighed(&template.text);
        if text.len() > template.text.len() {
            // A template that is not sound is reported by the real run.
            _ = trial.get_or_insert_with(|| environment.clone()).add_template_owned(template.name.clone(), text);
        }
    }
    trial
}

/// Runs a template in the trial. If a list comes to hold more items than there is fuel, gives the error at that place.
pub fn runaway(trial: &Environment<'static>, name: &str, context: &Value, fuel: u64) -> Option<Error> {
    let mut trial = trial.clone();
    trial.set_fuel(Some(fuel.saturating_mul(MORE_FUEL)));
    trial.add_function(WEIGH, move |namespace: Value| {
        let mut values = namespace.try_iter().into_iter().flatten().filter_map(|key| namespace.get_item(&key).ok());
        let is_list = |value: &Value| matches!(value.kind(), ValueKind::Seq | ValueKind::Iterable);
        if values.any(|value| is_list(&value) && value.len().is_some_and(|items| items as u64 > fuel)) {
            return Err(Error::new(ErrorKind::OutOfFuel, TOO_LONG));
        }
        Ok(())
    });
    let error = trial.get_template(name).ok()?.render(context.clone()).err()?;
    let is_runaway = causes(&error).last().is_some_and(|cause| cause.detail() == Some(TOO_LONG));
    is_runaway.then_some(error)
}

/// Puts a call before each `{% set name.attribute`.
fn weighed(text: &str) -> String {
    let weigh = |tag: &str| {
        let target = tag
            .trim_start_matches(['-', '+'])
            .trim_start()
            .strip_prefix("set")?
            .trim_start_matches([' ', '\t', '\n', '(']);
        let (name, _) = target.split_once('.')?;
        name.chars().all(|c| c.is_alphanumeric() || c == '_').then(|| format!(" do {WEIGH}({name}) %}}{{%{tag}"))
    };
    let mut pieces = text.split("{%");
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |copy, tag| copy + "{%" + weigh(tag).as_deref().unwrap_or(tag))
}
