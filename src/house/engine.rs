//! minijinja, set up for house rules.

use std::{collections::BTreeMap, sync::Arc};

use minijinja::{
    AutoEscape, Environment, Error, ErrorKind, State, UndefinedBehavior,
    machinery::{self, Instructions},
};

use super::{patterns::Patterns, *};
use crate::targets::filters;

pub struct Engine {
    environment: Environment<'static>,
    pub patterns: Arc<Patterns>,
}

/// A compiled expression or message.
pub struct Code<'f> {
    pub text: &'f Spanned<RuleText>,
    pub instructions: Instructions<'f>,
    /// The variables that it reads.
    pub names: BTreeSet<&'f str>,
}

/// What running some code gave, and the fuel that it took.
pub struct Output {
    /// An expression's.
    pub value: Value,
    /// A message's.
    pub text: String,
    pub fuel: u64,
}

impl Engine {
    pub fn new() -> Self {
        let (mut environment, patterns) = (Environment::new(), Arc::new(Patterns::default()));
        // Without it an error does not say which name is undefined.
        environment.set_debug(true);
        environment.set_undefined_behavior(UndefinedBehavior::Strict);
        environment.set_fuel(Some(runaway_rule::FUEL_FOR_ONE));
        filters::add_for_lists(&mut environment);
        environment.remove_global("debug");
        environment.remove_global("namespace");
        let shared = patterns.clone();
        environment.add_test("matching", move |state: &State, value: &Value, pattern: &str| {
            shared.test(state, value, pattern)
        });
        Self { environment, patterns }
    }

    /// `kind` is `filter` or `test`.
    pub fn has(&self, kind: &str, name: &str) -> bool {
        self.environment.empty_state().perform_test(kind, &[name.into()]).unwrap_or_default()
    }

    pub fn has_function(&self, name: &str) -> bool {
        self.environment.globals().any(|(known, _)| known == name)
    }

    pub fn run(&self, code: &Code, scope: &Value) -> Result<Output, Error> {
        let (mut text, blocks) = (String::new(), BTreeMap::new());
        let (value, state) = machinery::eval(
            &self.environment,
            &code.instructions,
            scope.clone(),
            &blocks,
            &mut machinery::make_string_output(&mut text),
            AutoEscape::None,
        )?;
        Ok(Output { value: value.unwrap_or_default(), text, fuel: state.fuel_levels().map_or(0, |(used, _)| used) })
    }
}

/// An error of minijinja's in our terms.
pub fn fault(error: &Error) -> Fault {
    let mut why = Invalid::new(error.detail().map_or_else(|| error.kind().to_string(), one_line));
    if error.kind() == ErrorKind::UndefinedError {
        why = why.help("test for it first: with `when`, `and`, `selectattr` or `is defined`");
    }
    Fault { bytes: error.range().unwrap_or_default(), why }
}
