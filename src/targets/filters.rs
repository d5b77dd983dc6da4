//! The filters and functions that templates have beside minijinja's own.

use minijinja::{
    Environment, Error, ErrorKind, State, Value, filters,
    value::{Rest, ValueKind, ValueOrKwargs},
};

use super::marks::{self, Marker, refuse};
use crate::{
    base::value::{nearest, quoted},
    hcl::Label,
};

pub fn add_to(environment: &mut Environment) {
    environment.add_filter("label", label);
    environment.add_filter("named", named);

    environment.add_filter("safe", |code: &Value| Ok(Value::from_safe_string(marks::strip(&text(code, "safe")?))));
    environment.add_function("fail", |why: String| Err::<Value, _>(refuse(why)));
    insist_on_attributes(environment);
}

/// Left alone, these filters take a misspelt attribute for an empty one, and so could drop every item in silence.
pub fn insist_on_attributes(environment: &mut Environment) {
    for (name, filter) in [
        ("groupby", Value::from_function(filters::groupby)),
        ("join", Value::from_function(filters::join)),
        ("map", Value::from_function(filters::map)),
        ("max", Value::from_function(filters::max)),
        ("min", Value::from_function(filters::min)),
        ("rejectattr", Value::from_function(filters::rejectattr)),
        ("selectattr", Value::from_function(filters::selectattr)),
        ("sort", Value::from_function(filters::sort)),
        ("sum", Value::from_function(filters::sum)),
        ("unique", Value::from_function(filters::unique)),
    ] {
        environment.add_filter(name, move |state: &mut State, arguments: Rest<ValueOrKwargs>| {
            let arguments: Vec<_> = arguments.0.into_iter().map(Value::from).collect();
            require_attribute(name, &arguments, state)?;
            filter.call(state, &arguments)
        });
    }
}

fn label(parts: Rest<Value>) -> Result<Value, Error> {
    let mut label: Option<Label> = None;
    for part in parts.iter() {
        let part = text(part, "label")?;
        if part.is_empty() || marks::holds_reference(&part) {
            return Err(refuse("a label cannot be made from empty text, nor from an address that NetBox allocates"));
        }
        let part = marks::strip(&part);
        label = Some(label.map_or_else(|| Label::of(&part), |label| label.and(&part)));
    }
    Ok(Marker::Word.value(label.as_deref().unwrap_or_default()))
}

fn text(value: &Value, filter: &str) -> Result<String, Error> {
    match value.kind() {
        ValueKind::String | ValueKind::Number => Ok(value.to_string()),
        ValueKind::Undefined => Err(value.get_attr("").err().unwrap_or_else(|| Error::from(ErrorKind::UndefinedError))),
        kind => Err(refuse(format!("`{filter}` takes text or a number, and was given: {kind}"))),
    }
}

pub fn named(list: &Value, name: String) -> Result<Value, Error> {
    let name_of = |item: &Value| item.get_attr("name").unwrap_or_default();
    if let Some(item) = list.try_iter()?.find(|item| name_of(item).as_str() == Some(&name)) {
        return Ok(item);
    }
    let names: Vec<_> = list.try_iter()?.map(|item| name_of(&item)).collect();
    let meant = nearest(&name, names.iter().filter_map(Value::as_str));
    let hint = meant.map(|meant| format!("; did you mean `{meant}`?")).unwrap_or_default();
    Err(refuse(format!("nothing in this list is named {}{hint}", quoted(&name))))
}

/// Fails if an item lacks the attribute that a filter is to read, unless the call provides for that.
fn require_attribute(filter: &str, arguments: &[Value], state: &State) -> Result<(), Error> {
    let keywords = arguments.last().filter(|last| last.is_kwargs());
    let keyword = |name| keywords?.get_attr(name).ok().filter(|value| !value.is_undefined());
    let position = match filter {
        "groupby" | "rejectattr" | "selectattr" | "sum" => Some(1),
        "join" => Some(2),
        _ => None,
    };
    let attribute = keyword("attribute").or_else(|| arguments.get(position?).cloned());
    let asks_if_defined = matches!(arguments.get(2).and_then(Value::as_str), Some("defined" | "undefined"));
    let is_provided_for = asks_if_defined || keyword("default").is_some();
    let paths = if is_provided_for { None } else { attribute.as_ref().and_then(Value::as_str) };
    for path in paths.into_iter().flat_map(|paths| paths.split(',')).map(str::trim) {
        let step = |value: Value, key: &str| {
            key.parse().map_or_else(|_| value.get_attr(key), |index| value.get_item_by_index(index)).ok()
        };
        for item in arguments.first().into_iter().flat_map(Value::try_iter).flatten() {
            state.consume_fuel(1)?;
            if path.split('.').try_fold(item, step).is_none_or(|value| value.is_undefined()) {
                let why = format!("`{path}` is undefined in an item of this list");
                return Err(Error::new(ErrorKind::UndefinedError, why));
            }
        }
    }
    Ok(())
}
