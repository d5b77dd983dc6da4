//! Values on their way through a template.
//!
//! How a value must be escaped depends on where it lands, and a macro does not know where its output will go. So a
//! value is printed between two noncharacters, which Unicode keeps for such use, and escaped once the text is whole.

use std::fmt::Write;

use minijinja::{Error, ErrorKind, State, Value, value::ValueKind};

use crate::hcl::Expr;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Marker {
    Text,
    /// A label, number or boolean, spelt alike in code and in text.
    Word,
    /// An expression that Terraform evaluates.
    Reference,
    /// Holds nothing. What follows is a list, a map or `null`, which text cannot hold.
    Code,
}

const OPENERS: [(char, Marker); 4] = [
    ('\u{fdd0}', Marker::Text),
    ('\u{fdd1}', Marker::Word),
    ('\u{fdd2}', Marker::Reference),
    ('\u{fdd3}', Marker::Code),
];
const END: char = '\u{fdd4}';
/// Stands for a value's own line break, so that `indent` leaves it alone.
const NEWLINE: &str = "\u{fdd5}";

const DEEPEST: usize = 32;
/// A list that is longer than this has one item a line.
const LIST_WIDTH: usize = 90;

pub fn is_mark(c: char) -> bool {
    ('\u{fdd0}'..='\u{fdd5}').contains(&c)
}

impl Marker {
    fn around(self, text: &str) -> String {
        format!("{}{}{END}", OPENERS[self as usize].0, text.replace('\n', NEWLINE))
    }

    pub fn value(self, text: &str) -> Value {
        Value::from_safe_string(self.around(text))
    }

    /// The value that `text` opens with, and what follows it.
    pub fn split(text: &str) -> Option<(Self, String, &str)> {
        let (rest, mark) = OPENERS.iter().find_map(|&(opener, mark)| Some((text.strip_prefix(opener)?, mark)))?;
        let (inside, rest) = rest.split_once(END)?;
        let inside = inside.replace(NEWLINE, "\n");
        (!inside.contains(is_mark)).then_some((mark, inside, rest))
    }
}

pub fn holds_reference(text: &str) -> bool {
    text.contains(OPENERS[Marker::Reference as usize].0)
}

pub fn strip(text: &str) -> String {
    text.replace(NEWLINE, "\n").replace(is_mark, "")
}

pub fn refuse(why: impl Into<String>) -> Error {
    Error::new(ErrorKind::InvalidOperation, why.into())
}

/// What `{{ value }}` prints.
pub fn print(value: &Value, state: &State) -> Result<String, Error> {
    match value.kind() {
        // Only an `if` without an `else` gets this far undefined.
        ValueKind::Undefined => Ok(String::new()),
        ValueKind::String | ValueKind::Bool | ValueKind::Number => code(value, state, 0),
        _ => Ok(Marker::Code.around("") + &code(value, state, 0)?),
    }
}

/// Lines are left for `layout` to indent and align.
fn code(value: &Value, state: &State, depth: usize) -> Result<String, Error> {
    if depth > DEEPEST {
        return Err(refuse(format!("the value nests more than {DEEPEST} levels deep")));
    }
    let printed = match (value.kind(), value.as_str()) {
        (_, Some(text)) if value.is_safe() => text.to_owned(),
        (_, Some(text)) if text.contains(is_mark) => {
            return Err(refuse("this text holds a Unicode noncharacter, or a filter took a label or reference apart"));
        }
        (_, Some(text)) => Marker::Text.around(text),
        (ValueKind::None, _) => "null".into(),
        (ValueKind::Bool, _) => Marker::Word.around(&value.is_true().to_string()),
        (ValueKind::Number, _) if f64::try_from(value.clone()).ok().is_none_or(f64::is_finite) => {
            Marker::Word.around(&value.to_string())
        }
        (ValueKind::Seq | ValueKind::Iterable, _) => list(value, state, depth)?,
        (ValueKind::Map, _) => map(value, state, depth)?,
        (ValueKind::Undefined, _) => {
            return Err(Error::new(ErrorKind::UndefinedError, "an item of this list or map is undefined"));
        }
        _ => return Err(refuse(format!("HCL has no way to write `{value}`"))),
    };
    // One list may hold another many times over, so the work is not bounded by what it took to build.
    state.consume_fuel(1 + printed.len() as u64 / 64)?;
    Ok(printed)
}

fn list(list: &Value, state: &State, depth: usize) -> Result<String, Error> {
    let items: Vec<_> = list.try_iter()?.map(|item| code(&item, state, depth + 1)).collect::<Result<_, _>>()?;
    let line = items.join(", ");
    let fits = !line.contains('\n') && (items.len() < 2 || line.chars().count() <= LIST_WIDTH);
    Ok(if fits { format!("[{line}]") } else { format!("[\n{},\n]", items.join(",\n")) })
}

fn map(map: &Value, state: &State, depth: usize) -> Result<String, Error> {
    let mut lines = String::new();
    for key in map.try_iter()? {
        let value = code(&map.get_item(&key)?, state, depth + 1)?;
        let key = match key.as_str() {
            Some(text) if holds_reference(text) => format!("({text})"),
            Some(text) if is_bare_key(&strip(text)) => strip(text),
            _ => code(&key, state, depth + 1)?,
        };
        _ = write!(lines, "\n{key} = {value}");
    }
    Ok(if lines.is_empty() { "{}".into() } else { format!("{{{lines}\n}}") })
}

/// Asks the printer, so that a target's maps are spelt like ours.
fn is_bare_key(key: &str) -> bool {
    !Expr::Object(vec![(key.into(), Expr::Bool(true))]).to_string().contains('"')
}
