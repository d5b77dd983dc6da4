use std::sync::Arc;

use super::{
    Objection, OptionDefinition,
    data::{Datum, Fit, Syntax, raw_bytes},
    definitions::{self, CARRIED_SPACES, Definition, NEWER, STANDARD, STANDARD_SPACE},
};
use crate::base::value::{Invalid, Line, Text, nearest, quoted};

/// One entry of a subnet's or class's `option_data`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct DhcpOption {
    pub name: Option<Line<100>>,
    pub code: Option<u64>,
    pub space: Option<Line<100>>,
    pub data: Text<1024>,
    /// Whether clients get it without asking for it.
    pub always_send: bool,
    /// The estate's definition of it, from this entry or from another of its dc.
    pub own: Option<Arc<OptionDefinition>>,
    /// The estate's definition of the option that it travels in.
    pub own_carrier: Option<Arc<OptionDefinition>>,
}

/// Which option an entry sets, whether it gives a name or a code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct OptionId<'a> {
    pub space: &'a str,
    pub code: u64,
}

impl OptionId<'_> {
    pub fn standard(code: u64) -> Self {
        Self { space: STANDARD_SPACE, code }
    }

    pub fn is_standard(self) -> bool {
        self.space == STANDARD_SPACE
    }

    /// The code and name of the standard option that this one travels in.
    pub fn carrier(self) -> Option<(u64, &'static str)> {
        CARRIED_SPACES.iter().find(|carried| carried.0 == self.space).map(|&(_, code, name)| (code, name))
    }
}

impl std::fmt::Display for OptionId<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "option {}", self.code)?;
        if self.is_standard() { Ok(()) } else { write!(f, " of {}", quoted(self.space)) }
    }
}

impl DhcpOption {
    /// `None` for a name that no Kea known here defines.
    pub fn id(&self) -> Option<OptionId<'_>> {
        let newer = NEWER.iter().find(|newer| self.space() == STANDARD_SPACE && Some(newer.1) == self.name.as_deref());
        let given = self.code.or(self.own.as_ref().map(|own| own.code));
        let code = given.or(self.named().map(|known| known.0)).or(newer.map(|newer| newer.0))?;
        Some(OptionId { space: self.space(), code })
    }

    /// Whether it only holds other options, and so needs no `data`.
    pub fn is_container(&self) -> bool {
        match &self.own {
            Some(own) => own.fields().is_empty(),
            None => self.definition().is_some_and(|known| known.2 == Syntax::Container),
        }
    }

    /// The option that it travels in, and that one's name.
    pub fn carrier(&self) -> Option<(OptionId<'_>, &str)> {
        let standard = || self.id()?.carrier().map(|(code, name)| (OptionId::standard(code), name));
        self.own_carrier.as_ref().map(|own| (own.id(), &*own.name)).or_else(standard)
    }

    /// Judges the option by itself, as Kea 2.2 would with no definitions but its own and the estate's.
    pub fn check(&self) -> Result<(), Objection> {
        self.check_spelling().map_err(Objection::Refused)?;
        let is_lost = definitions::of_space(self.space()).is_none() && self.own_carrier.is_none();
        if let Some(own) = &self.own {
            own.check().map_err(Objection::Refused)?;
            let fields = own.fields();
            self.check_data(own.id(), own.format(&fields))?;
            let lost =
                Invalid::new(format!("no option holds the space {}, so no client gets this", quoted(&own.space)));
            let help = format!("add one with `type: empty` and `encapsulate: {}`", own.space);
            return if is_lost { Err(Objection::Ignored(lost.help(help))) } else { Ok(()) };
        }
        match (self.definition(), self.id()) {
            (Some(&(code, _, format)), _) => self.check_data(OptionId { space: self.space(), code }, format),
            _ if is_lost => Err(Objection::Unknown(unknown_space(self.space()))),
            _ if self.code.is_some() && raw_bytes(&self.data).is_some() => Ok(()),
            (_, Some(id)) if self.name.is_none() => {
                let message = format!("Kea 2.2 has no definition of {id}, so it takes hex, not {}", quoted(&self.data));
                let why = Invalid::new(message)
                    .help("write hex, or text in single quotes inside YAML's double ones: `\"'text'\"`");
                let may_be_defined = !id.is_standard() || NEWER.iter().any(|newer| newer.0 == id.code);
                Err(if may_be_defined { Objection::Unknown(why) } else { Objection::Refused(why) })
            }
            _ => Err(Objection::Unknown(unknown_name(self.name.as_deref().unwrap_or_default(), self.space()))),
        }
    }

    /// Kea's name for an option of the standard space.
    pub fn standard_name(code: u64) -> Option<&'static str> {
        STANDARD.iter().find(|known| known.0 == code).map(|known| known.1)
    }

    pub fn space(&self) -> &str {
        self.space.as_deref().unwrap_or(STANDARD_SPACE)
    }

    fn named(&self) -> Option<&'static Definition> {
        definitions::of_space(self.space())?.iter().find(|known| Some(known.1) == self.name.as_deref())
    }

    fn definition(&self) -> Option<&'static Definition> {
        let code = self.id()?.code;
        definitions::of_space(self.space())?.iter().find(|known| known.0 == code)
    }

    /// What no definition on the server could mend.
    fn check_spelling(&self) -> Result<(), Invalid> {
        let space = self.space();
        if !is_word(space) || space == "dhcp6" {
            return Err(Invalid::not(space, "an option space of DHCPv4").help("the standard one is `dhcp4`"));
        }
        if let Some(c) = self.data.chars().find(|c| c.is_control()) {
            return Err(Invalid::new(format!("{} holds the control character {c:?}", quoted(&self.data))));
        }
        let disagree = |message: String| Err(Invalid::new(message).help("give only one of them"));
        let brief = |known: &'static Definition| (known.0, known.1);
        let (named, numbered) = match &self.own {
            Some(own) => {
                let own = Some((own.code, &*own.name));
                (own.filter(|own| Some(own.1) == self.name.as_deref()), own)
            }
            None => (self.named().map(brief), self.definition().map(brief)),
        };
        match (self.name.as_deref(), self.code, named, numbered) {
            (None, None, ..) => Err(Invalid::new("the option has neither `name` nor `code`")),
            (_, Some(255), ..) if space == STANDARD_SPACE => {
                Err(Invalid::new("code 255 marks the end of a packet's options"))
            }
            (Some(name), ..) if name.contains(' ') => Err(Invalid {
                message: format!("the name {} holds a space", quoted(name)),
                ..unknown_name(name, space)
            }),
            (_, Some(given), Some((code, name)), _) if given != code => {
                disagree(format!("`{name}` is option {code}, not {given}"))
            }
            (Some(given), _, None, Some((code, name))) => {
                disagree(format!("option {code} is `{name}`, not {}", quoted(given)))
            }
            _ => Ok(()),
        }
    }

    fn check_data(&self, id: OptionId, format: Syntax) -> Result<(), Objection> {
        let given = if self.data.is_empty() { "empty data".into() } else { quoted(&self.data) };
        let wrong = Invalid::new(format!("{id} takes {}, not {given}", format.describe()));
        // These two kinds of surplus stand in estates that are applied, so they cannot be errors.
        let is_tolerated =
            self.own.is_none() && (format == Syntax::One(Datum::Domain) || !self.data.replace("\\,", "").contains(','));
        match format.fit(&self.data) {
            Fit::Whole => match definitions::filled_in(id.code) {
                Some(instead) if id.is_standard() => {
                    Err(Objection::Ignored(Invalid::new(format!("{id} is not sent as written: {instead}"))))
                }
                _ => Ok(()),
            },
            Fit::Surplus if is_tolerated => Err(Objection::Ignored(wrong.help("Kea drops what follows the comma"))),
            Fit::Surplus => Err(Objection::Refused(wrong.help("Kea would drop the values that are left over"))),
            Fit::Wrong => match CARRIED_SPACES.iter().find(|carried| carried.1 == id.code) {
                Some((space, ..)) if self.own.is_none() => {
                    let example = format!("`{{space: {space}, code: 1, data: C6121305}}`");
                    let help = format!("leave out `data`, and list each sub-option beside it: {example}");
                    Err(Objection::Refused(wrong.help(help)))
                }
                _ => Err(Objection::Refused(wrong)),
            },
        }
    }
}

/// Whether Kea takes it as the name of an option or a space.
pub(super) fn is_word(text: &str) -> bool {
    let edges = ['-', '_'];
    text.chars().all(|c| c.is_ascii_alphanumeric() || edges.contains(&c)) && text.trim_matches(edges) == text
}

pub(super) fn unknown_name(name: &str, space: &str) -> Invalid {
    let unknown = Invalid::not(name, "a DHCP option that Kea 2.2 knows");
    let known = definitions::of_space(space).unwrap_or(STANDARD).iter().map(|known| known.1);
    let newer = if space == STANDARD_SPACE { NEWER } else { &[] }.iter();
    match (newer.clone().find(|newer| newer.1 == name), nearest(name, known.chain(newer.map(|newer| newer.1)))) {
        (Some((code, _)), _) => unknown
            .help(format!("Kea 2.6 or 3.0 knows it; with `kea: file`, any takes its code, {code}, with data in hex")),
        (None, Some(meant)) => unknown.help(format!("did you mean `{meant}`?")),
        (None, None) => unknown.help("unless the server defines it, give its code, with data in hex"),
    }
}

fn unknown_space(space: &str) -> Invalid {
    let unknown = Invalid::not(space, "an option space that Kea 2.2 knows");
    match nearest(space, CARRIED_SPACES.iter().map(|carried| carried.0).chain([STANDARD_SPACE])) {
        Some(meant) => unknown.help(format!("did you mean `{meant}`?")),
        None => unknown.help("the option reaches a client only if the server defines the space"),
    }
}
