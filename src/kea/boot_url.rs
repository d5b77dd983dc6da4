//! DHCPv6's option 59. Kea takes any text for it, so a mistake would show only when a client fails to boot.

use std::net::IpAddr;

use reqwest::Url;

use crate::base::value::Invalid;

pub fn check(text: &str) -> Result<(), Invalid> {
    let help = "write it in full, with an IPv6 address in brackets: `http://[2001:db8::19]/ipxe.efi`";
    let url = Url::parse(text);
    // The text is not repeated, since it may hold a password.
    if !url.is_ok_and(|url| url.has_host() || url.scheme() == "iscsi") {
        return Err(Invalid::new("`boot_url` is not a URL that names a server").help(help));
    }
    match text.chars().find(|c| !c.is_ascii_graphic()) {
        Some(c) => {
            Err(Invalid::new(format!("a URL cannot hold {c:?}")).help("percent-encode it, as `%20` for a space"))
        }
        None => Ok(()),
    }
}

/// The server that it names, if by its address.
pub fn server(text: &str) -> Option<IpAddr> {
    Url::parse(text).ok()?.host_str()?.trim_matches(['[', ']']).parse().ok()
}

/// As an option's `data`, in which a bare comma would end the value.
pub fn as_data(text: &str) -> String {
    text.replace('\\', "\\\\").replace(',', "\\,")
}
