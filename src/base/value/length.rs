use std::{fmt, str::FromStr};

use super::{Decimal, Invalid, trim};

/// A cable's length, such as `2m` or `6 ft`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Length {
    pub number: Decimal<1, 1, 99_999_999>,
    pub unit: &'static str,
}

impl Length {
    /// From a number and a unit, as NetBox has it.
    pub fn of(number: &serde_json::Value, unit: &str) -> Option<Self> {
        format!("{number}{unit}").parse().ok()
    }
}

impl FromStr for Length {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        const UNITS: [&str; 6] = ["km", "m", "cm", "mi", "ft", "in"];
        let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
        match (trim(number).parse(), UNITS.into_iter().find(|known| known.eq_ignore_ascii_case(unit))) {
            (Ok(number), Some(unit)) => Ok(Self { number, unit }),
            _ => {
                Err(Invalid::not(text, "a length")
                    .help(format!("write a number and one of {}: `1.5m`", UNITS.join(", "))))
            }
        }
    }
}

impl fmt::Display for Length {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.number, self.unit)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_length_has_a_unit() {
        let shown = |text: &str| text.parse::<Length>().map(|it| it.to_string()).ok();
        assert_eq!(["2m", "2.50 M", "6 ft"].map(shown), ["2m", "2.5m", "6ft"].map(|it| Some(it.to_owned())));
        assert_eq!(["2", "m", "0m", "2 yards", "1,5m"].map(shown), [const { None }; 5]);
    }
}
