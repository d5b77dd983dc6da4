use std::{fmt, str::FromStr};

use super::Invalid;

/// A number in hundredths: a multiple of `STEP`, from `MIN` to `MAX`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Decimal<const STEP: u32, const MIN: u32, const MAX: u32>(u32);

/// A place in a rack. NetBox counts in half units.
pub type Position = Decimal<50, 100, 10_050>;

/// A device's height in rack units.
pub type Height = Decimal<50, 0, 99_950>;

pub type Vcpus = Decimal<1, 1, 999_999>;

impl<const STEP: u32, const MIN: u32, const MAX: u32> Decimal<STEP, MIN, MAX> {
    pub const ONE: Self = Self(100);

    /// `None` if it is out of range, or between two steps.
    pub fn from_hundredths(number: u32) -> Option<Self> {
        ((MIN..=MAX).contains(&number) && number.is_multiple_of(STEP)).then_some(Self(number))
    }

    pub fn hundredths(self) -> u32 {
        self.0
    }

    /// Whole where it can be.
    pub fn number(self) -> serde_json::Number {
        match serde_json::Number::from_f64(f64::from(self.0) / 100.0) {
            Some(fraction) if !self.0.is_multiple_of(100) => fraction,
            _ => (self.0 / 100).into(),
        }
    }
}

impl<const STEP: u32, const MIN: u32, const MAX: u32> FromStr for Decimal<STEP, MIN, MAX> {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
        let fraction = fraction.trim_end_matches('0');
        let digits = (fraction.len() <= 2 && !whole.is_empty()).then(|| format!("{whole}{fraction:0<2}"));
        let number = digits.and_then(|digits| digits.parse::<u32>().ok());
        number.and_then(Self::from_hundredths).ok_or_else(|| {
            Invalid::not(text, &format!("a number from {} to {}, in steps of {}", Self(MIN), Self(MAX), Self(STEP)))
        })
    }
}

impl<const STEP: u32, const MIN: u32, const MAX: u32> fmt::Display for Decimal<STEP, MIN, MAX> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.number().fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_position_is_a_whole_or_a_half_unit() {
        let shown = |text: &str| text.parse::<Position>().map(|it| it.to_string()).ok();
        assert_eq!(["10", "10.0", "010.50"].map(shown), ["10", "10", "10.5"].map(|it| Some(it.to_owned())));
        assert_eq!(["0", "10.25", "U10", "-1", "1e1", ".5", "1.-5", "101"].map(shown), [const { None }; 8]);
    }
}
