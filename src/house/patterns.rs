//! The `matching` test.

use std::sync::{PoisonError, RwLock};

use minijinja::{Error, ErrorKind, State};
use regex_automata::meta::Regex;
use rustc_hash::FxHashMap;

use super::*;

/// A rule may build a pattern for each object, so only this many bytes of them are kept.
const KEPT_BYTES: usize = 16 << 20;
/// About what a pattern gathers as it is used.
const SEARCH_BYTES: usize = 16 << 10;

/// Compiled patterns, by their text.
#[derive(Default)]
pub struct Patterns(RwLock<Kept>);

#[derive(Default)]
struct Kept {
    by_text: FxHashMap<String, Regex>,
    bytes: usize,
}

impl Patterns {
    /// Whether `pattern` is found anywhere in `value`. None matches nothing.
    pub fn test(&self, state: &State, value: &Value, pattern: &str) -> Result<bool, Error> {
        let refuse = |why: String| Error::new(ErrorKind::InvalidOperation, why);
        let number;
        let text = match value.as_str() {
            Some(text) => text,
            None if value.is_none() => return Ok(false),
            None if value.is_undefined() => return Err(ErrorKind::UndefinedError.into()),
            None if value.is_number() => {
                number = value.to_string();
                &number
            }
            None => return Err(refuse(format!("`matching` takes text, and was given: {}", value.kind()))),
        };
        let search = |regex: &Regex| {
            state.consume_fuel((text.len() as u64).saturating_mul(1 + (regex.memory_usage() as u64 >> 16)))?;
            Ok(regex.is_match(text))
        };
        if let Some(regex) = self.0.read().unwrap_or_else(PoisonError::into_inner).by_text.get(pattern) {
            return search(regex);
        }
        state.consume_fuel(pattern.len() as u64 * 16)?;
        let regex = self.compile(pattern).map_err(|why| refuse(why.message))?;
        state.consume_fuel(regex.memory_usage() as u64 / 32)?;
        search(&regex)
    }

    pub fn compile(&self, pattern: &str) -> Result<Regex, Invalid> {
        let invalid = |why: &str| Invalid::new(format!("{} is not a valid pattern: {why}", quoted(pattern)));
        if pattern.contains(|c: char| c.is_control() && !c.is_whitespace()) {
            return Err(invalid("it holds a control character").help(r"in quotes, write `\\b` for `\b`"));
        }
        let regex = Regex::new(pattern).map_err(|error| match error.syntax_error().map(ToString::to_string) {
            // The lines before the last draw the pattern.
            Some(drawn) => invalid(drawn.lines().last().unwrap_or_default().trim_start_matches("error: "))
                .help("a pattern is a regular expression, such as `^web-[0-9]+$`"),
            None => invalid("it is too large"),
        })?;
        let mut kept = self.0.write().unwrap_or_else(PoisonError::into_inner);
        if kept.bytes > KEPT_BYTES {
            *kept = Kept::default();
        }
        kept.bytes += regex.memory_usage() + SEARCH_BYTES;
        kept.by_text.insert(pattern.into(), regex.clone());
        Ok(regex)
    }
}
