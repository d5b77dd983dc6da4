//! Data whose keys are the user's, so that no field gives it a type.

use serde_json::{Number, Value};

use super::*;

/// The NetBox provider holds a context's numbers as 64-bit floats, which have every whole number up to this one.
const LARGEST: u64 = 1 << 53;
/// It writes smaller ones with an exponent and Terraform does not, so the two would never agree.
const SMALLEST: f64 = 1e-6;
/// A 64-bit float keeps this many digits, whatever they are.
const DIGITS: usize = 15;

/// How a scalar without quotes is read. `true` and `false` are booleans in either, and `no` and `007` are text.
pub enum Reading<'f> {
    /// A number is one only if it reads back the same, so `1.10` stays text. Templates print these as written.
    AsWritten,
    /// Decimal numbers are numbers. Whatever its writer may have meant otherwise gets a warning.
    Context(&'f mut Vec<Diagnostic>),
}

impl Reading<'_> {
    /// Mappings have their keys sorted.
    pub fn read(&mut self, node: &Node) -> Value {
        match &node.kind {
            Yaml::Null => Value::Null,
            Yaml::Scalar { text, quoted: true } => text.as_ref().into(),
            Yaml::Scalar { text, quoted: false } => self.scalar(text, node),
            Yaml::List(items) => items.iter().map(|item| self.read(item)).collect(),
            Yaml::Map(pairs) => {
                let mut object: serde_json::Map<_, _> =
                    pairs.iter().map(|pair| (pair.key.to_string(), self.read(&pair.value))).collect();
                object.sort_keys();
                object.into()
            }
        }
    }

    fn scalar(&mut self, text: &str, node: &Node) -> Value {
        match (text, self) {
            ("true" | "True" | "TRUE", _) => true.into(),
            ("false" | "False" | "FALSE", _) => false.into(),
            (_, Self::AsWritten) => match text.parse::<Number>() {
                Ok(number) if number.to_string() == text => number.into(),
                _ => text.into(),
            },
            (_, Self::Context(found)) => {
                let Some(number) = decimal(text) else {
                    found.extend(ambiguous_value::check_text(node.span, text));
                    return text.into();
                };
                if !survives(text, number) {
                    found.push(ambiguous_value::too_precise(node.span, text));
                    return text.into();
                }
                found.extend(ambiguous_value::check_number(node.span, text, number));
                text.parse::<i64>().map_or(number.into(), Value::from)
            }
        }
    }
}

/// `12`, `-0.50`, `.5` or `2.5e3`. Leading zeros, a `+` and `1e3` are likelier a code, a phone number and a hash.
fn decimal(text: &str) -> Option<f64> {
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let is_decimal = match unsigned.as_bytes() {
        [b'0', b'0'..=b'9', ..] | [.., b'.'] => false,
        [b'0'..=b'9' | b'.', ..] => !unsigned.contains(['e', 'E']) || unsigned.contains(['.', '-', '+']),
        _ => false,
    };
    if is_decimal { text.parse().ok() } else { None }
}

/// Whether NetBox gets the number that was written, and the next plan is empty.
fn survives(text: &str, number: f64) -> bool {
    if let Ok(whole) = text.parse::<i64>() {
        return whole.unsigned_abs() <= LARGEST;
    }
    let mantissa = text.split(['e', 'E']).next().unwrap_or_default().replace(['-', '.'], "");
    let digits = mantissa.trim_matches('0').len();
    let is_exact = digits <= DIGITS || number.to_string() == text;
    digits == 0 || is_exact && (SMALLEST..=LARGEST as f64).contains(&number.abs())
}
