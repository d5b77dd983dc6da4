//! minijinja, set up for house rules.

use std::{collections::BTreeMap, sync::Arc};

use minijinja::{
    AutoEscape, Environment, Error, ErrorKind, State, UndefinedBehavior,
    machinery::{self, CodeGenerator, Instruction, Instructions},
};

use super::{patterns::Patterns, *};
use crate::targets::filters;

/// Stands for `*`, under a name that no expression can spell.
const MULTIPLY: &str = "*";
pub const REPEATED_LIST: &str = "a list cannot be multiplied";

pub struct Engine {
    environment: Environment<'static>,
    pub patterns: Arc<Patterns>,
}

/// A compiled expression or message.
pub struct Code<'f> {
    pub text: &'f Spanned<RuleText>,
    instructions: Instructions<'f>,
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

impl<'f> Code<'f> {
    /// minijinja repeats a list for no fuel, and may then walk all of it in one step. So `*` becomes a function that refuses lists.
    pub fn new(text: &'f Spanned<RuleText>, generator: CodeGenerator<'f>, names: BTreeSet<&'f str>) -> Self {
        let (mut instructions, _) = generator.finish();
        for at in 0.. {
            match instructions.get_mut(at) {
                Some(instruction @ Instruction::Mul) => *instruction = Instruction::CallFunction(MULTIPLY, Some(2)),
                Some(_) => {}
                None => break,
            }
        }
        Self { text, instructions, names }
    }
}

impl Engine {
    pub fn new() -> Self {
        let (mut environment, patterns) = (Environment::new(), Arc::new(Patterns::default()));
        // Without it an error does not say which name is undefined.
        environment.set_debug(true);
        environment.set_undefined_behavior(UndefinedBehavior::Strict);
        environment.set_fuel(Some(runaway_rule::FUEL_FOR_ONE));
        filters::insist_on_attributes(&mut environment);
        environment.add_filter("named", |state: &State, list: &Value, name: String| {
            state.consume_fuel(list.len().unwrap_or_default() as u64 / 2)?;
            filters::named(list, name)
        });
        environment.add_function(MULTIPLY, multiply);
        // It fills with copies that cost no fuel, as `*` does.
        environment.remove_filter("batch");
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

fn multiply(state: &State, left: Value, right: Value) -> Result<Value, Error> {
    if left.as_object().is_some() || right.as_object().is_some() {
        return Err(Error::new(ErrorKind::InvalidOperation, REPEATED_LIST));
    }
    let product = state.env().compile_expression("left * right")?.eval(minijinja::context! { left, right })?;
    state.consume_fuel(product.as_str().map_or(0, str::len) as u64 / 64)?;
    Ok(product)
}

/// An error of minijinja's in our terms.
pub fn fault(error: &Error) -> Fault {
    let mut why = Invalid::new(error.detail().map_or_else(|| error.kind().to_string(), one_line));
    if error.kind() == ErrorKind::UndefinedError || why.message.ends_with("none") {
        why = why.help("test for it first: with `when`, `and`, `selectattr` or `is defined`");
    }
    Fault { bytes: error.range().unwrap_or_default(), why }
}
