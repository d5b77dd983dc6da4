//! The words of Kea's client classification language.

use std::{net::IpAddr, ops::Range};

use super::data::hex;
use crate::base::value::{Invalid, quoted};

#[derive(Clone, Debug, PartialEq)]
pub enum Token<'a> {
    /// What stands between single quotes.
    Text(&'a str),
    /// Hex digits or an address.
    Bytes(Vec<u8>),
    Integer(i64),
    /// A name, or punctuation. A character that the language lacks is one too, which the parser never asks for.
    Word(&'a str),
}

/// Each token, with its place in `test`.
pub fn split(test: &str) -> Result<Vec<(Token<'_>, Range<usize>)>, Invalid> {
    let (mut tokens, mut rest) = (Vec::new(), test.trim_start_matches(' '));
    while !rest.is_empty() {
        let (token, length) = first(rest)?;
        let start = test.len() - rest.len();
        tokens.push((token, start..start + length));
        rest = rest[length..].trim_start_matches(' ');
    }
    Ok(tokens)
}

/// The token that `text` starts with, and its length.
fn first(text: &str) -> Result<(Token<'_>, usize), Invalid> {
    let run =
        |from: usize, fits: fn(char) -> bool| text[from..].find(|c| !fits(c)).map_or(text, |end| &text[..from + end]);
    if let Some(rest) = text.strip_prefix('\'') {
        let unclosed = || Invalid::new(format!("the test does not parse: {} has no closing `'`", quoted(text)));
        let (inside, _) = rest.split_once('\'').ok_or_else(unclosed)?;
        return Ok((Token::Text(inside), inside.len() + 2));
    }
    if text.starts_with("0x") || text.starts_with("0X") {
        let digits = &run(2, |c| c.is_ascii_hexdigit())[2..];
        if let Some(bytes) = hex(&("0".repeat(digits.len() % 2) + digits)).filter(|bytes| !bytes.is_empty()) {
            return Ok((Token::Bytes(bytes), digits.len() + 2));
        }
    }
    let address = run(0, |c| c.is_ascii_hexdigit() || c == ':' || c == '.');
    match address.parse() {
        Ok(IpAddr::V4(ip)) => return Ok((Token::Bytes(ip.octets().into()), address.len())),
        Ok(IpAddr::V6(ip)) => return Ok((Token::Bytes(ip.octets().into()), address.len())),
        Err(_) if address.contains(':') => {
            return Err(Invalid::not(address, "a value that Kea reads").help("write a MAC as hex: `0x02005e100001`"));
        }
        Err(_) => {}
    }
    let digits = run(text.starts_with('-').into(), |c| c.is_ascii_digit());
    if let Ok(number) = digits.parse() {
        return Ok((Token::Integer(number), digits.len()));
    }
    let word = match run(0, |c| c.is_ascii_alphanumeric() || c == '-' || c == '_') {
        "" if text.starts_with("==") => "==",
        "" => &text[..text.chars().next().map_or(0, char::len_utf8)],
        word => word,
    };
    Ok((Token::Word(word), word.len()))
}
