//! A host's address on a network, as a command line gives it.

use std::{fmt, str::FromStr};

use crate::{
    base::value::{Address, Invalid, Name, trim},
    load::rewrite::{Entangled, Rewrite},
};

/// A network, and what a device asks of it.
#[derive(Clone, Debug)]
pub struct Join {
    pub network: Name,
    pub request: AddressRequest,
}

/// An address, a host number, or `next`. It prints as a device's file has it.
#[derive(Clone, Copy, Debug)]
pub enum AddressRequest {
    Static(Address),
    Number(u128),
    Next,
}

impl FromStr for Join {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        match text.split_once('=') {
            Some((network, request)) if !trim(request).is_empty() => {
                Ok(Self { network: trim(network).parse()?, request: trim(request).parse()? })
            }
            // An unset shell variable must not allocate.
            _ => Err(Invalid::new("the address is missing")
                .help("write `NAME=ADDRESS`, or `NAME=next` for the next available one")),
        }
    }
}

impl FromStr for AddressRequest {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        if text.eq_ignore_ascii_case("next") {
            return Ok(Self::Next);
        }
        if let Ok(number) = text.parse() {
            return Ok(Self::Number(number));
        }
        text.parse().map(Self::Static).map_err(|why: Invalid| match why.help {
            Some(_) => why,
            None => why.help("write an address, or `next` for the next available one"),
        })
    }
}

impl fmt::Display for AddressRequest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Static(Address { ip, mask: Some(mask) }) => write!(f, "{ip}/{mask}"),
            Self::Static(Address { ip, mask: None }) => write!(f, "{ip}"),
            Self::Number(number) => write!(f, "{number}"),
            Self::Next => Ok(()),
        }
    }
}

/// Sets a device's address on a network that it joins, in the short or the long form. A preset may have joined it.
pub fn set_address(file: &mut Rewrite, network: &Name, address: &str) -> Result<(), Entangled> {
    let path = ["networks", network, "address"];
    file.set(if file.keys(&path[..2]).is_some() { &path } else { &path[..2] }, address)
}
