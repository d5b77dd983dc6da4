//! Options that the estate defines itself.

use super::{
    OptionId,
    data::{Datum, Syntax},
    definitions::{self, STANDARD_SPACE},
    option::is_word,
};
use crate::base::value::{Invalid, Line, OptionType, quoted};

/// One entry of Kea's `option-def`.
#[derive(Debug, PartialEq, Eq)]
pub struct OptionDefinition {
    pub name: Line<100>,
    pub code: u64,
    pub space: Line<100>,
    /// Several make a record.
    pub types: Vec<OptionType>,
    /// Whether the value repeats, or a record's last part.
    pub array: bool,
    /// The space whose options travel inside it.
    pub encapsulate: Option<Line<100>>,
}

impl OptionDefinition {
    pub fn id(&self) -> OptionId<'_> {
        OptionId { space: &self.space, code: self.code }
    }

    /// Whether it is of option 43, which each vendor fills in another way. Kea lets a class have its own.
    pub fn is_vendor_specific(&self) -> bool {
        self.id() == OptionId::standard(43)
    }

    pub(super) fn fields(&self) -> Vec<Datum> {
        let field = |kind: &OptionType| match kind {
            OptionType::Empty => None,
            OptionType::Binary => Some(Datum::Hex),
            OptionType::Text => Some(Datum::Text),
            OptionType::Boolean => Some(Datum::Boolean),
            OptionType::Domain => Some(Datum::Domain),
            OptionType::Address => Some(Datum::Address),
            OptionType::Address6 => Some(Datum::Address6),
            OptionType::Int8 => Some(Datum::Signed(8)),
            OptionType::Int16 => Some(Datum::Signed(16)),
            OptionType::Int32 => Some(Datum::Signed(32)),
            OptionType::Uint8 => Some(Datum::Unsigned(8)),
            OptionType::Uint16 => Some(Datum::Unsigned(16)),
            OptionType::Uint32 => Some(Datum::Unsigned(32)),
        };
        self.types.iter().filter_map(field).collect()
    }

    /// `fields` are its own.
    pub(super) fn format<'f>(&self, fields: &'f [Datum]) -> Syntax<'f> {
        match (fields, self.array) {
            ([], _) => Syntax::Container,
            (_, false) if fields.len() > 1 => Syntax::Record(fields),
            (&[field], false) => Syntax::One(field),
            // Kea takes an empty list only for the standard options.
            _ => Syntax::OpenRecord(fields),
        }
    }

    /// What Kea refuses of a definition, whatever the data.
    pub(super) fn check(&self) -> Result<(), Invalid> {
        if !is_word(&self.name) {
            return Err(Invalid::not(&self.name, "a name for an option").help("use letters, digits, `-` and `_`"));
        }
        let known = definitions::of_space(&self.space).unwrap_or_default().iter();
        let mut fixed = known.filter(|known| !(self.is_vendor_specific() && known.0 == self.code));
        if let Some((code, name, _)) = fixed.find(|known| known.0 == self.code || known.1 == &*self.name) {
            let help = "leave out `type`, or take another name and a code from 224 to 254";
            return Err(Invalid::new(format!("Kea defines `{name}` itself, as option {code}")).help(help));
        }
        let has_no_end = |kind: &&OptionType| matches!(kind, OptionType::Text | OptionType::Binary);
        let followed = &self.types[..self.types.len().saturating_sub(usize::from(!self.array))];
        if let Some(kind) = followed.iter().find(has_no_end) {
            let message = format!("a `{}` fills the rest of the option, so nothing can follow it", kind.as_str());
            return Err(Invalid::new(message).help("make it the last part, and leave out `array`"));
        }
        if self.types.contains(&OptionType::Empty) && (self.array || self.types.len() > 1) {
            return Err(Invalid::new("`empty` cannot repeat, or be one of several parts"));
        }
        match self.encapsulate.as_deref() {
            Some(_) if self.array => Err(Invalid::new("an `array` cannot hold other options")),
            Some(space) if !is_word(space) || [&self.space, STANDARD_SPACE, "dhcp6"].contains(&space) => {
                Err(Invalid::new(format!("an option cannot hold the space {}", quoted(space)))
                    .help("give the sub-options a space of their own, named with letters, digits, `-` and `_`"))
            }
            _ => Ok(()),
        }
    }
}

/// Such as `array of uint8`.
impl std::fmt::Display for OptionDefinition {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let types: Vec<_> = self.types.iter().map(|kind| kind.as_str()).collect();
        write!(f, "{}{}", if self.array { "array of " } else { "" }, types.join(", "))?;
        self.encapsulate.iter().try_for_each(|space| write!(f, " that holds {space}"))
    }
}
