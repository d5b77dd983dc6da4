//! Reads Kea's client classification language far enough to know that Kea will.

use crate::base::value::{Invalid, quoted};

/// Whether `test` parses and gives true or false.
pub fn check_class_test(test: &str) -> Result<(), Invalid> {
    let mut parser = Parser { rest: test, depth: 0 };
    parser.condition()?;
    if parser.rest.trim().is_empty() { Ok(()) } else { Err(parser.expected("`and`, `or` or the end")) }
}

#[derive(Clone, Copy, PartialEq)]
enum Type {
    Condition,
    Bytes,
}

/// Paths into the packet, with `[]` for any index.
const FIELDS: &[&str] = &[
    "option[].text",
    "option[].hex",
    "option[].exists",
    "option[].option[].text",
    "option[].option[].hex",
    "option[].option[].exists",
    "relay4[].text",
    "relay4[].hex",
    "relay4[].exists",
    "pkt.iface",
    "pkt.src",
    "pkt.dst",
    "pkt.len",
    "pkt4.mac",
    "pkt4.hlen",
    "pkt4.htype",
    "pkt4.ciaddr",
    "pkt4.giaddr",
    "pkt4.yiaddr",
    "pkt4.siaddr",
    "pkt4.msgtype",
    "pkt4.transid",
    "vendor.enterprise",
    "vendor[].exists",
    "vendor[].option[].exists",
    "vendor[].option[].text",
    "vendor[].option[].hex",
    "vendor-class.enterprise",
    "vendor-class[].exists",
    "vendor-class[].data",
    "vendor-class[].data[]",
];

/// Each function's name, result and arguments: `b` for bytes, `c` for a condition, `n` for a number, `k` for a class.
#[rustfmt::skip]
const FUNCTIONS: &[(&str, Type, &str)] = &[
    ("member", Type::Condition, "k"), ("substring", Type::Bytes, "bnn"), ("split", Type::Bytes, "bbn"),
    ("concat", Type::Bytes, "bb"), ("ifelse", Type::Bytes, "cbb"), ("hexstring", Type::Bytes, "bb"),
    ("addrtotext", Type::Bytes, "b"), ("int8totext", Type::Bytes, "b"), ("int16totext", Type::Bytes, "b"),
    ("int32totext", Type::Bytes, "b"), ("uint8totext", Type::Bytes, "b"), ("uint16totext", Type::Bytes, "b"),
    ("uint32totext", Type::Bytes, "b"),
];

const DEEPEST: usize = 50;

struct Parser<'a> {
    rest: &'a str,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn condition(&mut self) -> Result<(), Invalid> {
        let found = self.expression()?;
        self.require(found, Type::Condition)
    }

    fn bytes(&mut self) -> Result<(), Invalid> {
        let found = self.sum()?;
        self.require(found, Type::Bytes)
    }

    fn require(&self, found: Type, wanted: Type) -> Result<(), Invalid> {
        match wanted {
            _ if found == wanted => Ok(()),
            Type::Condition => Err(self.expected("`==`")),
            Type::Bytes => Err(Invalid::new("the test uses a condition where Kea wants a value")),
        }
    }

    fn expression(&mut self) -> Result<Type, Invalid> {
        let mut found = self.comparison()?;
        while self.keyword("and") || self.keyword("or") {
            self.require(found, Type::Condition)?;
            found = self.comparison()?;
            self.require(found, Type::Condition)?;
        }
        Ok(found)
    }

    fn comparison(&mut self) -> Result<Type, Invalid> {
        let negations = std::iter::from_fn(|| self.keyword("not").then_some(())).count();
        let mut found = self.sum()?;
        if self.symbol("==") {
            self.require(found, Type::Bytes)?;
            self.bytes()?;
            found = Type::Condition;
        }
        if negations > 0 {
            self.require(found, Type::Condition)?;
        }
        Ok(found)
    }

    fn sum(&mut self) -> Result<Type, Invalid> {
        self.depth += 1;
        if self.depth > DEEPEST {
            return Err(Invalid::new(format!("the test nests more than {DEEPEST} deep")));
        }
        let mut found = self.term()?;
        while self.symbol("+") {
            self.require(found, Type::Bytes)?;
            found = self.term()?;
            self.require(found, Type::Bytes)?;
        }
        self.depth -= 1;
        Ok(found)
    }

    fn term(&mut self) -> Result<Type, Invalid> {
        if self.symbol("(") {
            let found = self.expression()?;
            return self.expect(")").map(|()| found);
        }
        if self.symbol("'") {
            self.rest = self.rest.split_once('\'').ok_or_else(|| self.expected("a closing `'`"))?.1;
            return Ok(Type::Bytes);
        }
        let unknown = self.expected("a value, a packet field or a function");
        let word = self.word();
        if let Some(&(_, result, arguments)) = FUNCTIONS.iter().find(|(name, ..)| *name == word) {
            return self.arguments(arguments).map(|()| result);
        }
        let is_hex = word
            .to_lowercase()
            .strip_prefix("0x")
            .is_some_and(|x| !x.is_empty() && x.bytes().all(|c| c.is_ascii_hexdigit()));
        if is_hex || word.parse::<u32>().is_ok() || word.parse::<std::net::IpAddr>().is_ok() {
            return Ok(Type::Bytes);
        }
        let mut path = word.to_owned();
        while self.symbol("[") {
            match path.as_str() {
                "option" => super::option::check_reference(self.word())?,
                "vendor" | "vendor-class" if self.symbol("*") => {}
                _ => {
                    let not_a_number = self.expected("a number");
                    self.word().parse::<u32>().map_err(|_| not_a_number)?;
                }
            }
            self.expect("]")?;
            path.push_str("[]");
            path.push_str(if self.rest.starts_with('.') { self.word() } else { "" });
        }
        match FIELDS.iter().find(|field| **field == path) {
            Some(field) if field.ends_with("exists") => Ok(Type::Condition),
            Some(_) => Ok(Type::Bytes),
            None => Err(unknown),
        }
    }

    fn arguments(&mut self, kinds: &str) -> Result<(), Invalid> {
        for (index, kind) in kinds.chars().enumerate() {
            self.expect(if index == 0 { "(" } else { "," })?;
            match kind {
                'b' => self.bytes()?,
                'c' => self.condition()?,
                'k' => self.built_in_class()?,
                _ if index == 2 && self.keyword("all") => {}
                _ => {
                    let not_a_number = self.expected("a number");
                    self.word().parse::<i32>().map_err(|_| not_a_number)?;
                }
            }
        }
        self.expect(")")
    }

    /// Kea wants any other class defined earlier, and nothing here decides the order of classes.
    fn built_in_class(&mut self) -> Result<(), Invalid> {
        let other = self.expected("a built-in class, such as 'KNOWN',");
        let (name, rest) =
            self.rest.trim_start().strip_prefix('\'').and_then(|rest| rest.split_once('\'')).unwrap_or_default();
        self.rest = rest;
        let is_built_in = ["ALL", "KNOWN", "UNKNOWN"].contains(&name)
            || ["VENDOR_CLASS_", "HA_"].iter().any(|start| name.starts_with(start));
        if is_built_in { Ok(()) } else { Err(other) }
    }

    fn word(&mut self) -> &'a str {
        let text = self.rest.trim_start();
        let end = text.find(|c: char| !c.is_ascii_alphanumeric() && !"-_.:".contains(c)).unwrap_or(text.len());
        self.rest = &text[end..];
        &text[..end]
    }

    fn keyword(&mut self, wanted: &str) -> bool {
        let before = self.rest;
        let found = self.word() == wanted;
        if !found {
            self.rest = before;
        }
        found
    }

    fn symbol(&mut self, wanted: &str) -> bool {
        self.rest.trim_start().strip_prefix(wanted).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, wanted: &str) -> Result<(), Invalid> {
        if self.symbol(wanted) { Ok(()) } else { Err(self.expected(&format!("`{wanted}`"))) }
    }

    fn expected(&self, wanted: &str) -> Invalid {
        let place = if self.rest.trim().is_empty() { "its end".into() } else { quoted(self.rest.trim()) };
        Invalid::new(format!("the test does not parse: expected {wanted} at {place}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_what_kea_reads() {
        for test in [
            "option[93].hex == 0x0007",
            "substring(option[vendor-class-identifier].text, 0, 9) == 'PXEClient' and not option[77].exists",
            "(member('KNOWN') or vendor[*].exists) and ('a' + pkt.iface) == ifelse(relay4[1].exists, 'x', 198.18.0.1)",
            "substring(hexstring(pkt4.mac, ':'), -2, all) == '14'",
        ] {
            assert_eq!(check_class_test(test), Ok(()), "{test}");
        }
    }

    #[test]
    fn refuses_what_kea_refuses() {
        for test in [
            "option[93].hex",
            "option[93].hex = 0x0007",
            "option[93].hex != 0x0007",
            "option[93] == 7",
            "option[60].text == \"PXE\"",
            "option[60].text == 'PXE",
            "(option[77].exists",
            "option[77].exists == 'a'",
            "substring(option[60].text, 0) == 'a'",
            "option[77].exists && option[60].exists",
        ] {
            assert!(check_class_test(test).is_err(), "{test}");
        }
    }
}
