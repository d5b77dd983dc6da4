//! Parses a class's test, in Kea's client classification language.

use std::ops::Range;

use super::{
    Objection,
    data::{Datum, Syntax},
    definitions::{STANDARD, STANDARD_SPACE},
    matching,
    option::unknown_name,
    tokens::{self, Token},
};
use crate::base::value::{Invalid, quoted};

/// A test that parses, and gives true or false.
pub struct ClassTest {
    pub(super) expression: Expression,
    /// Each class that it names and that is not built in, with the place of the whole `member(...)`.
    pub members: Vec<(String, Range<usize>)>,
    /// Whether it reads where a request came from: its relay, or the server's interface.
    pub is_local: bool,
    /// What may not work as written. None of it is a refusal.
    pub objections: Vec<Objection>,
}

impl std::str::FromStr for ClassTest {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let test = Self { expression: All(Vec::new()), members: Vec::new(), is_local: false, objections: Vec::new() };
        let mut parser = Parser { text, tokens: tokens::split(text)?, next: 0, depth: 0, test };
        let expression = parser.condition()?;
        match parser.peek() {
            None => Ok(Self { expression, ..parser.test }),
            Some(_) => Err(parser.expected("`and`, `or` or the end")),
        }
    }
}

#[derive(Debug, PartialEq)]
pub(super) enum Expression {
    Bytes(Vec<u8>),
    /// A function's argument. `all` is the largest.
    Number(i32),
    /// A part of the packet, such as `option[82].option[1]`. Each part has one spelling.
    Packet(String),
    Call(&'static str, Vec<Expression>),
    Exists(String),
    Member(String),
    Matches(Vec<Expression>),
    Equal(Box<[Expression; 2]>),
    Not(Box<Expression>),
    All(Vec<Expression>),
    Any(Vec<Expression>),
}
use Expression::*;

impl Expression {
    fn is_condition(&self) -> bool {
        !matches!(self, Bytes(_) | Number(_) | Packet(_) | Call(..))
    }
}

/// Paths into the packet, with `[]` for any index.
#[rustfmt::skip]
const PATHS: &[&str] = &[
    "option[].text", "option[].hex", "option[].exists",
    "option[].option[].text", "option[].option[].hex", "option[].option[].exists",
    "relay4[].text", "relay4[].hex", "relay4[].exists",
    "pkt.iface", "pkt.src", "pkt.dst", "pkt.len",
    "pkt4.mac", "pkt4.hlen", "pkt4.htype", "pkt4.msgtype", "pkt4.transid",
    "pkt4.ciaddr", "pkt4.giaddr", "pkt4.yiaddr", "pkt4.siaddr",
    "vendor.enterprise", "vendor[].exists",
    "vendor[].option[].text", "vendor[].option[].hex", "vendor[].option[].exists",
    "vendor-class.enterprise", "vendor-class[].exists", "vendor-class[].data", "vendor-class[].data[]",
];
const LOCAL_PATHS: [&str; 5] = ["pkt4.giaddr", "pkt.iface", "pkt.src", "pkt.dst", "option[82]."];

#[derive(Clone, Copy, PartialEq)]
enum Parameter {
    Value,
    Condition,
    Integer,
    /// An integer, or `all`.
    Length,
    Quoted,
}
use Parameter::*;

#[rustfmt::skip]
const FUNCTIONS: &[(&str, &[Parameter])] = &[
    ("substring", &[Value, Integer, Length]), ("split", &[Value, Value, Integer]), ("concat", &[Value, Value]),
    ("ifelse", &[Condition, Value, Value]), ("hexstring", &[Value, Value]), ("addrtotext", &[Value]),
    ("int8totext", &[Value]), ("int16totext", &[Value]), ("int32totext", &[Value]),
    ("uint8totext", &[Value]), ("uint16totext", &[Value]), ("uint32totext", &[Value]),
    ("lcase", &[Value]), ("ucase", &[Value]), ("sifelse", &[Condition, Value, Value]), ("match", &[Quoted, Value]),
];
/// What the language has gained since Kea 2.2, up to 3.0.
const NEWER_WORDS: [&str; 6] = ["lcase", "ucase", "sifelse", "match", "sand", "sor"];

const DEEPEST: usize = 50;

type Parsed = Result<Expression, Invalid>;

struct Parser<'a> {
    text: &'a str,
    tokens: Vec<(Token<'a>, Range<usize>)>,
    next: usize,
    depth: usize,
    /// All but its expression is filled in on the way.
    test: ClassTest,
}

impl<'a> Parser<'a> {
    fn condition(&mut self) -> Parsed {
        let found = self.disjunction()?;
        self.as_condition(found)
    }

    fn as_condition(&self, found: Expression) -> Parsed {
        if found.is_condition() { Ok(found) } else { Err(self.expected("`==`")) }
    }

    fn as_value(&self, found: Expression) -> Parsed {
        if found.is_condition() {
            Err(Invalid::new("the test uses a condition where Kea wants a value"))
        } else {
            Ok(found)
        }
    }

    fn disjunction(&mut self) -> Parsed {
        self.chain(&["or", "sor"], Self::conjunction, Self::as_condition, Any)
    }

    fn conjunction(&mut self) -> Parsed {
        self.chain(&["and", "sand"], Self::comparison, Self::as_condition, All)
    }

    fn sum(&mut self) -> Parsed {
        self.depth += 1;
        if self.depth > DEEPEST {
            return Err(Invalid::new(format!("the test nests more than {DEEPEST} deep")));
        }
        let sum = self.chain(&["+"], Self::term, Self::as_value, |terms| Call("concat", terms));
        self.depth -= 1;
        sum
    }

    /// One operand of any type, or several of the type that `typed` requires.
    fn chain(
        &mut self,
        operators: &[&str],
        operand: fn(&mut Self) -> Parsed,
        typed: fn(&Self, Expression) -> Parsed,
        join: fn(Vec<Expression>) -> Expression,
    ) -> Parsed {
        let (mut earlier, mut last) = (Vec::new(), operand(self)?);
        while let Some(operator) = operators.iter().find(|operator| self.peek() == Some(&Token::Word(operator))) {
            earlier.push(typed(self, last)?);
            self.take(operator);
            last = operand(self)?;
        }
        if earlier.is_empty() {
            return Ok(last);
        }
        earlier.push(typed(self, last)?);
        Ok(join(earlier))
    }

    fn comparison(&mut self) -> Parsed {
        let negations = std::iter::from_fn(|| self.take("not").then_some(())).count();
        let first = self.next;
        let mut found = self.sum()?;
        if self.take("==") {
            let other = self.sum()?;
            found = Equal(Box::new([self.as_value(found)?, self.as_value(other)?]));
            if let Some(why) = matching::why_never(&found) {
                let never = Invalid::new(format!("{} is never true", quoted(&self.text[self.since(first)])));
                self.test.objections.push(Objection::Ignored(never.help(why)));
            }
        }
        if negations > 0 {
            found = self.as_condition(found)?;
        }
        Ok(if negations % 2 == 1 { Not(Box::new(found)) } else { found })
    }

    fn term(&mut self) -> Parsed {
        if self.take("(") {
            let found = self.disjunction()?;
            return self.expect(")").map(|()| found);
        }
        if self.take("member") {
            return self.member();
        }
        if let Some(&(name, kinds)) = FUNCTIONS.iter().find(|(name, _)| self.take(name)) {
            let arguments = self.arguments(kinds)?;
            return Ok(if name == "match" { Matches(arguments) } else { Call(name, arguments) });
        }
        match self.peek().cloned() {
            Some(Token::Text(_)) => self.text().map(|text| Bytes(text.into())),
            Some(Token::Bytes(bytes)) => Ok(self.past(Bytes(bytes))),
            Some(Token::Integer(_)) => {
                self.integer(u32::MIN, u32::MAX).map(|number| Bytes(number.to_be_bytes().into()))
            }
            _ => self.path(),
        }
    }

    fn arguments(&mut self, kinds: &[Parameter]) -> Result<Vec<Expression>, Invalid> {
        let mut arguments = Vec::new();
        for kind in kinds {
            self.expect(if arguments.is_empty() { "(" } else { "," })?;
            arguments.push(match kind {
                Value => self.sum().and_then(|found| self.as_value(found))?,
                Condition => self.condition()?,
                Quoted => Bytes(self.text()?.into()),
                Length if self.take("all") => Number(i32::MAX),
                Length | Integer => Number(self.integer(i32::MIN, i32::MAX)?),
            });
        }
        self.expect(")").map(|()| arguments)
    }

    fn member(&mut self) -> Parsed {
        let first = self.next - 1;
        self.expect("(")?;
        let name = self.text()?;
        self.expect(")")?;
        if !super::KeaName::is_built_in(name) {
            self.test.members.push((name.into(), self.since(first)));
        }
        Ok(match (name, name.strip_prefix("VENDOR_CLASS_")) {
            ("ALL", _) => All(Vec::new()),
            ("UNKNOWN", _) => Not(Box::new(Member("KNOWN".into()))),
            (_, Some(vendor)) => Equal(Box::new([Packet("option[60]".into()), Bytes(vendor.into())])),
            _ => Member(name.into()),
        })
    }

    fn path(&mut self) -> Parsed {
        let (first, unknown) = (self.next, self.expected("a value, a packet field or a function"));
        let (mut shape, mut path) = (String::new(), String::new());
        while let Some(&Token::Word(word)) = self.peek() {
            self.next += 1;
            shape += word;
            path += if word == "relay4" { "option[82].option" } else { word };
            if self.take("[") {
                path += &format!("[{}]", self.index(&shape)?);
                shape += "[]";
                self.expect("]")?;
            }
            if !self.take(".") {
                break;
            }
            shape += ".";
            path += ".";
        }
        if !PATHS.contains(&&*shape) {
            return Err(unknown);
        }
        let is_text = |part: &str| {
            STANDARD.iter().any(|it| it.2 == Syntax::One(Datum::Text) && part == format!("option[{}]", it.0))
        };
        self.test.is_local |= LOCAL_PATHS.iter().any(|local| path.starts_with(local));
        Ok(match path.rsplit_once('.') {
            Some((part, "exists")) => Exists(part.into()),
            Some((part, "hex")) => Packet(part.into()),
            Some((part, "text")) if is_text(part) => Packet(part.into()),
            Some((_, "text")) => {
                let written = quoted(&self.text[self.since(first)]);
                let dump = Invalid::new(format!("{written} is Kea's description of the option, not its content"));
                let help = "Kea 2.2 does not define it as text; use `.hex`, which can be compared with text too";
                self.test.objections.push(Objection::Ignored(dump.help(help)));
                Packet(path)
            }
            _ => Packet(path),
        })
    }

    /// What stands in the brackets after `shape`.
    fn index(&mut self, shape: &str) -> Result<String, Invalid> {
        let is_name = |word: &str| word.starts_with(|c: char| c.is_ascii_alphabetic()) && !word.ends_with(['-', '_']);
        match (shape, self.peek()) {
            ("option", Some(&Token::Word(name))) if is_name(name) => {
                let code = STANDARD.iter().find(|known| known.1 == name).map(|known| known.0.to_string());
                if code.is_none() {
                    self.test.objections.push(Objection::Unknown(unknown_name(name, STANDARD_SPACE)));
                }
                Ok(self.past(code.unwrap_or(name.into())))
            }
            ("vendor" | "vendor-class", Some(Token::Word("*"))) => Ok(self.past("0".into())),
            ("vendor" | "vendor-class", _) => self.integer(u32::MIN, u32::MAX).map(|number| number.to_string()),
            _ => self.integer(u8::MIN, u8::MAX).map(|number| number.to_string()),
        }
    }

    fn integer<T: TryFrom<i64> + std::fmt::Display>(&mut self, least: T, most: T) -> Result<T, Invalid> {
        let number = if let Some(&Token::Integer(number)) = self.peek() { T::try_from(number).ok() } else { None };
        let number = number.ok_or_else(|| self.expected(&format!("a number from {least} to {most}")))?;
        Ok(self.past(number))
    }

    fn text(&mut self) -> Result<&'a str, Invalid> {
        match self.peek() {
            Some(&Token::Text(text)) => Ok(self.past(text)),
            _ => Err(self.expected("text in single quotes")),
        }
    }

    fn peek(&self) -> Option<&Token<'a>> {
        self.tokens.get(self.next).map(|(token, _)| token)
    }

    /// Steps past the token that gave `value`.
    fn past<T>(&mut self, value: T) -> T {
        self.next += 1;
        value
    }

    fn take(&mut self, word: &str) -> bool {
        let found = self.peek() == Some(&Token::Word(word));
        if found && NEWER_WORDS.contains(&word) {
            let newer = Invalid::new(format!("Kea 2.2 has no `{word}`")).help("Kea 3.0 has it");
            self.test.objections.push(Objection::Unknown(newer));
        }
        self.next += usize::from(found);
        found
    }

    fn expect(&mut self, word: &str) -> Result<(), Invalid> {
        if self.take(word) { Ok(()) } else { Err(self.expected(&format!("`{word}`"))) }
    }

    /// The place of the tokens taken, from the one numbered `first`.
    fn since(&self, first: usize) -> Range<usize> {
        self.tokens[first].1.start..self.tokens[self.next - 1].1.end
    }

    fn expected(&self, wanted: &str) -> Invalid {
        let place = self.tokens.get(self.next).map_or("its end".into(), |(_, place)| quoted(&self.text[place.start..]));
        Invalid::new(format!("the test does not parse: expected {wanted} at {place}"))
    }
}
