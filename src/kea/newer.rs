//! Standard options that Kea 2.2 leaves undefined, and that 2.6 and 3.0 define.
//!
//! Those read such an option's data by their definition, and refuse another definition. All three take its bytes.

use std::net::Ipv4Addr;

use ipnet::Ipv4Net;

use super::{
    DhcpOption,
    data::{raw_bytes, values},
    definitions::NEWER,
};
use crate::base::value::Invalid;

const ROUTES: u64 = 121;
const VENDOR_CLASSES: u64 = 124;

impl DhcpOption {
    /// The code and the bytes of such an option, unless its data is text that only a newer Kea can read.
    pub fn as_bytes(&self) -> Option<(u64, Vec<u8>)> {
        let code = self.newer_code()?;
        let bytes = match &self.own {
            Some(own) if own.encapsulate.is_some() => return None,
            Some(own) => own.format(&own.fields()).encode(&self.data)?,
            None if code == ROUTES => raw_bytes(&self.data).or_else(|| routes(&self.data))?,
            // Under its name alone it is meant for a newer Kea, and `1234` is then a number.
            None if self.code.is_none() => return None,
            None => raw_bytes(&self.data)?,
        };
        Some((code, bytes))
    }

    /// Why Kea 2.6 and 3.0 refuse an option that 2.2 takes. Only a file can give them an option's bytes.
    pub fn why_newer_refuses(&self, is_in_file: bool) -> Option<Invalid> {
        let id = self.id().filter(|id| id.is_standard())?;
        let refusal = |why: &str| Invalid::new(format!("Kea 2.6 and later refuse {id} {why}"));
        if let Some((code, bytes)) = self.as_bytes() {
            if !is_in_file {
                let help = "the provider cannot mark it as hex; set `kea: file`, which can";
                return raw_bytes(&self.data).map(|_| refusal("in hex").help(help));
            }
            return wanted(code, &bytes).map(|form| refusal("with this data").help(format!("it takes {form}")));
        }
        if let Some(own) = &self.own
            && let Some((code, name)) = NEWER.iter().find(|newer| newer.0 == own.code || newer.1 == &*own.name)
        {
            let help = format!("they define `{name}` as option {code}; take another name, or give the data in hex");
            return Some(refusal("as it is defined here").help(help));
        }
        (id.code == VENDOR_CLASSES && has_two_vendors(&self.data))
            .then(|| refusal("with the classes of two vendors").help("keep one enterprise number"))
    }

    fn newer_code(&self) -> Option<u64> {
        let id = self.id().filter(|id| id.is_standard())?;
        NEWER.iter().map(|newer| newer.0).find(|&code| code == id.code)
    }
}

/// The bytes of `198.18.16.0/24 - 198.18.15.254, 0.0.0.0/0 - 198.18.15.1`, which is how a newer Kea spells routes.
fn routes(data: &str) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    for route in values(data) {
        let (network, router) = route.split_once('-')?;
        let (network, router): (Ipv4Net, Ipv4Addr) = (network.trim().parse().ok()?, router.trim().parse().ok()?);
        if network != network.trunc() {
            return None;
        }
        bytes.push(network.prefix_len());
        bytes.extend(&network.addr().octets()[..usize::from(network.prefix_len()).div_ceil(8)]);
        bytes.extend(router.octets());
    }
    if bytes.is_empty() { None } else { Some(bytes) }
}

/// The form that an option's bytes must have, if they have another.
fn wanted(code: u64, bytes: &[u8]) -> Option<&'static str> {
    let route = |first: &[u8]| (first[0] <= 32).then(|| 5 + usize::from(first[0]).div_ceil(8));
    let after_length = |first: &[u8]| Some(2 + usize::from(u16::from_be_bytes(*first.first_chunk()?)));
    // After its length, a resolver has a priority of two bytes, the length of its name, and the name.
    let resolver = |first: &[u8]| {
        let (length, name) = (after_length(first)?, usize::from(*first.get(4)?));
        (name > 0 && 5 + name <= length).then_some(length)
    };
    let (fits, form) = match code {
        ROUTES => (is_series(bytes, route), "routes, such as `198.18.16.0/24 - 198.18.15.254`"),
        143 | 162 if bytes.is_empty() => return None,
        143 => (is_series(bytes, after_length), "URIs, each after its length in two bytes"),
        162 => (is_series(bytes, resolver), "resolvers, each with its length, its priority and its name"),
        152..=155 => (bytes.len() >= 4, "a number of four bytes"),
        151 | 156 | 157 => (!bytes.is_empty(), "one byte at least"),
        _ => return None,
    };
    if fits { None } else { Some(form) }
}

/// Whether the bytes are one or more whole items. `length` gives the length of the item that some bytes start with.
fn is_series(mut bytes: &[u8], length: impl Fn(&[u8]) -> Option<usize>) -> bool {
    while !bytes.is_empty() {
        match length(bytes).and_then(|length| bytes.get(length..)) {
            Some([]) => return true,
            Some(rest) => bytes = rest,
            None => break,
        }
    }
    false
}

/// The data is an enterprise number and hex. That has a length and a class, and a number again before each further class.
fn has_two_vendors(data: &str) -> bool {
    let [first, classes] = values(data)[..] else { return false };
    let (first, bytes) = (first.trim().parse::<u32>().ok(), raw_bytes(&classes.replace(' ', "")).unwrap_or_default());
    let mut rest = &bytes[..];
    while let Some((&length, class)) = rest.split_first()
        && let Some((number, after)) = class.get(length.into()..).and_then(<[u8]>::split_first_chunk)
    {
        if first.is_some_and(|first| first != u32::from_be_bytes(*number)) {
            return true;
        }
        rest = after;
    }
    false
}
