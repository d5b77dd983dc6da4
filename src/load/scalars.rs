//! Which rule a bad scalar breaks, and what an editor should accept for it.

use std::{
    net::{IpAddr, Ipv4Addr},
    sync::Arc,
};

use serde_json::{Value, json};

use super::*;
use crate::kea::KeaMode;

/// Implements `Decode` for a type that is parsed from one scalar.
macro_rules! scalar {
    ($([$($generics:tt)+])? $type:path, $wanted:literal, $rule:ident, $parse:expr, $schema:tt) => {
        impl $(<$($generics)+>)? Decode for $type {
            fn decode(node: &Node, key: &str, found: &mut Vec<Diagnostic>) -> Option<Self> {
                let parsed: Result<Self, Invalid> = $parse(text(node, key, $wanted, found)?);
                parsed.map_err(|invalid| found.push($rule::RULE.invalid(node.span, invalid))).ok()
            }

            fn schema() -> Value {
                json!($schema)
            }
        }
    };
}

/// An editor's YAML reader gives `0012345` and `true` types that ours does not.
const ANY_SCALAR: [&str; 3] = ["string", "number", "boolean"];
const ADDRESS: &str = r"^\s*[0-9A-Fa-f.:]*[.:][0-9A-Fa-f.:]*\s*(/\s*[0-9.]+)?\s*$";

scalar!(Name, "a name", invalid_name, str::parse, {"type": ANY_SCALAR, "pattern": r"^\s*[A-Za-z0-9][-\w.]{0,63}\s*$"});
scalar!(Slug, "a slug", invalid_name, str::parse, {"type": ANY_SCALAR, "pattern": r"^\s*[-\w]{1,100}\s*$"});
scalar!(DcId, "a dc", invalid_name, str::parse, {"type": "string", "pattern": r"^[-\w.]+/[-\w.]+$"});
scalar!(SubnetPath, "a subnet's name", invalid_name, str::parse, {
    "type": ANY_SCALAR, "pattern": r"^\s*([-\w.]+/[-\w.]+/)?[-\w.]+\s*$"
});
scalar!(Address, "an address", invalid_address, str::parse, {"type": "string", "pattern": ADDRESS});
scalar!(IpAddr, "an address", invalid_address, bare_ip, {"type": "string", "pattern": ADDRESS});
scalar!(Ipv4Addr, "an IPv4 address", invalid_address, bare_ipv4, {"type": "string", "pattern": r"^\s*[0-9]+(\.[0-9]+){3}\s*$"});
scalar!(Prefix, "a prefix", invalid_prefix, str::parse, {"type": "string", "pattern": r"^\s*[0-9A-Fa-f.:]+\s*/\s*[0-9.]+\s*$"});
scalar!(HostNumber, "a host number or an address", invalid_address, str::parse, {
    "type": ["integer", "string"], "minimum": 0, "pattern": r"^\s*[0-9A-Fa-f.:]+\s*(/\s*[0-9.]+)?\s*$"
});
scalar!(Domain, "a domain name", invalid_domain, str::parse, {"type": "string", "pattern": r"^\s*[-\w]+(\.[-\w]+)*\.?\s*$"});
scalar!(DnsName, "a domain name", invalid_domain, |text| Domain::parse_wildcard(text).map(DnsName), {
    "type": "string", "pattern": r"^\s*(\*\.)?[-\w]+(\.[-\w]+)*\.?\s*$"
});
scalar!([const MAX: usize, const ONE_LINE: bool] Text<MAX, ONE_LINE>, "text", invalid_text, str::parse, {
    "type": ANY_SCALAR, "minLength": usize::from(ONE_LINE), "maxLength": MAX
});
scalar!(String, "text", invalid_text, |text: &str| Ok(text.to_owned()), {"type": ANY_SCALAR});
scalar!(bool, "`true` or `false`", invalid_value, boolean, {
    "type": ["boolean", "string"], "pattern": r"^\s*([Tt]rue|TRUE|[Ff]alse|FALSE|[Yy](es)?|YES|[Nn]o?|NO|[Oo](n|ff)|ON|OFF)\s*$"
});
scalar!([const MIN: u64, const MAX: u64] Number<MIN, MAX>, "a whole number", invalid_value, |text| number_within(text, MIN, MAX).map(Number), {
    "type": ["integer", "string"], "minimum": MIN, "maximum": MAX, "pattern": r"^\s*[0-9]+\s*$"
});
scalar!(Architecture, "a client architecture", invalid_value, architecture, {
    "type": ["integer", "string"], "pattern": r"^\s*(0[xX]|00:)?[0-9A-Fa-f]{1,4}\s*$"
});
scalar!(Duid, "a DUID", invalid_value, str::parse, {"type": ANY_SCALAR, "pattern": r"^[\s0-9A-Fa-f:-]+$"});
scalar!(Length, "a length", invalid_value, str::parse, {"type": "string", "pattern": r"^\s*[0-9.]+\s*[A-Za-z]+\s*$"});
scalar!(Listener, "a protocol and its ports", invalid_value, str::parse, {"type": "string", "pattern": "/"});
scalar!(Glob, "a pattern", invalid_value, str::parse, {"type": ANY_SCALAR});
scalar!(Endpoint, "a URL", invalid_value, str::parse, {"type": "string", "pattern": r"^\s*https?://"});
scalar!(ProviderSource, "a provider source", invalid_value, str::parse, {
    "type": "string", "pattern": r"^\s*([-\w.:]+/){1,2}[-\w.:]+\s*$"
});
scalar!(Version, "a version", invalid_value, str::parse, {"type": "string", "pattern": r"^\s*v?[0-9]+\.[0-9]+\.[0-9]+\s*$"});
scalar!(PrefixStatus, "a status", invalid_value, str::parse, {"enum": Self::WORDS});
scalar!(Face, "`front` or `rear`", invalid_value, str::parse, {"enum": Self::WORDS});
scalar!(CableEnd, "a device and its port", invalid_name, str::parse, {"type": "string", "pattern": r"^\s*[-\w.]+\s*/.+$"});
scalar!(InterfacePattern, "an interface's name", invalid_name, str::parse, {"type": ANY_SCALAR});
scalar!([const STEP: u32, const MIN: u32, const MAX: u32] Decimal<STEP, MIN, MAX>, "a number", invalid_value, str::parse, {
    "type": ["number", "string"], "minimum": f64::from(MIN) / 100.0, "maximum": f64::from(MAX) / 100.0,
    "pattern": r"^\s*[0-9]+(\.[0-9]*)?\s*$"
});
scalar!(AddressStatus, "a status", invalid_value, str::parse, {"enum": Self::WORDS});
scalar!(AddressRole, "a role", invalid_value, str::parse, {"enum": Self::WORDS});
scalar!(RouterProtocol, "a protocol", invalid_value, str::parse, {"enum": Self::WORDS});
scalar!(OptionType, "an option's type", invalid_value, str::parse, {"enum": Self::WORDS});
scalar!(KeaMode, "`true`, `file` or `false`", invalid_value, kea_mode, {"anyOf": [bool::schema(), {"enum": ["file"]}]});
scalar!(Acceptable, "a danger", invalid_value, str::parse, {"enum": Self::WORDS});
scalar!(Subject, "a kind of file", invalid_value, str::parse, {"enum": Self::nouns()});
scalar!(Severity, "`error` or `warning`", invalid_value, severity, {"enum": ["error", "warning"]});
scalar!(TokenSource, "`vault` or `env`", invalid_value, token_source, {"enum": Self::WORDS});

impl Decode for Mac {
    fn decode(node: &Node, key: &str, found: &mut Vec<Diagnostic>) -> Option<Self> {
        let text = text(node, key, "a MAC address", found)?;
        let rule = if Self::is_redacted(text) { &redacted_mac::RULE } else { &invalid_mac::RULE };
        let explain = |invalid| if Self::is_redacted(text) { redacted_mac::explain(text) } else { invalid };
        text.parse().map_err(|invalid| found.push(rule.invalid(node.span, explain(invalid)))).ok()
    }

    fn schema() -> Value {
        let pattern = r"^\s*(H{1,2}([-:. ]H{1,2}){5}|(H{2}[-:. ]?){6})\s*$".replace('H', "[0-9A-Fa-fxX]");
        json!({"type": ["string", "number"], "pattern": pattern})
    }
}

/// A whole number from `MIN` to `MAX`.
#[derive(Clone, Copy, Debug)]
pub struct Number<const MIN: u64, const MAX: u64>(pub u64);

/// A domain name that may start with `*.`.
#[derive(Clone, Debug)]
pub struct DnsName(pub Domain);

/// A PXE client's architecture type, as DHCP option 93 numbers them.
#[derive(Clone, Copy, Debug)]
pub struct Architecture(pub u16);

pub const TIME_ZONE: &str = r"^\s*[A-Z][-+\w]*(/[A-Z][-+\w]*)*\s*$";

/// A name in the IANA database. Only its form is checked, since NetBox's list follows its own host's.
pub fn time_zone(text: &str) -> Result<Arc<str>, Invalid> {
    let is_part = |part: &str| {
        part.starts_with(|c: char| c.is_ascii_uppercase())
            && part.bytes().all(|c| c.is_ascii_alphanumeric() || b"-+_".contains(&c))
    };
    if !text.split('/').all(is_part) {
        return Err(Invalid::not(text, "a time zone").help("write its IANA name, such as `Australia/Sydney`"));
    }
    checked_text(text, 63, true)
}

fn bare_ip(text: &str) -> Result<IpAddr, Invalid> {
    match text.parse() {
        Ok(Address { ip, mask: None }) => Ok(ip),
        Ok(Address { ip, .. }) => Err(Invalid::not(text, "a bare address").help(format!("drop the mask: `{ip}`"))),
        Err(invalid) if text.contains([',', ' ']) => {
            Err(invalid.help("where several are allowed, write a list: `[a, b]`"))
        }
        Err(invalid) => Err(invalid),
    }
}

fn token_source(text: &str) -> Result<TokenSource, Invalid> {
    if secret::is_as_long_as_a_token(text) {
        let help = "write `env`, and set `NETBOX_API_TOKEN` where Terraform runs";
        return Err(Invalid::new("`tokens` says where tokens come from, and never holds one").help(help));
    }
    text.parse()
}

fn severity(text: &str) -> Result<Severity, Invalid> {
    match text {
        "error" => Ok(Severity::Error),
        "warning" => Ok(Severity::Warning),
        _ => Err(none_of(text, &["error", "warning"])),
    }
}

fn bare_ipv4(text: &str) -> Result<Ipv4Addr, Invalid> {
    match bare_ip(text)? {
        IpAddr::V4(ip) => Ok(ip),
        IpAddr::V6(_) => Err(Invalid::not(text, "an IPv4 address").help("this goes into a DHCPv4 packet")),
    }
}

pub fn boolean(text: &str) -> Result<bool, Invalid> {
    match text.to_ascii_lowercase().as_str() {
        "true" | "yes" | "y" | "on" => Ok(true),
        "false" | "no" | "n" | "off" => Ok(false),
        _ => Err(Invalid::not(text, "`true` or `false`")),
    }
}

pub fn kea_mode(text: &str) -> Result<KeaMode, Invalid> {
    match boolean(text) {
        Ok(true) => Ok(KeaMode::Provider),
        Ok(false) => Ok(KeaMode::Off),
        Err(_) if text.eq_ignore_ascii_case("file") => Ok(KeaMode::File),
        Err(_) => Err(Invalid::not(text, "`true`, `file` or `false`").help("`true` is the Kea provider")),
    }
}

pub fn number_within(text: &str, min: u64, max: u64) -> Result<u64, Invalid> {
    match text.parse() {
        Ok(number) if (min..=max).contains(&number) => Ok(number),
        _ => Err(Invalid::not(text, &format!("a whole number from {min} to {max}"))),
    }
}

fn architecture(text: &str) -> Result<Architecture, Invalid> {
    let digits = ["0x", "0X", "00:"].iter().find_map(|prefix| text.strip_prefix(prefix)).unwrap_or(text);
    u16::from_str_radix(digits, 16).map(Architecture).map_err(|_| {
        Invalid::not(text, "an architecture type in hex").help("BIOS is `0x0000`; x86-64 UEFI is `0x0007`")
    })
}
