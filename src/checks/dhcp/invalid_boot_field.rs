use super::served;
use crate::{base::diagnostic::prelude::*, kea::boot_url, model::*};

rule! {
    /// A `boot_file` or `server_hostname` does not fit in a DHCP packet, a class's `next_server` is the broadcast
    /// address, or a `boot_url` is no URL.
    ///
    /// Kea would refuse its whole configuration, after the apply has succeeded. It counts bytes, not characters.
    /// It takes any `boot_url`, and clients then fail to boot.
    Error in Dhcp "invalid-boot-field"
}

/// The most that Kea takes.
const BOOT_FILE_BYTES: usize = 128;
const SERVER_HOSTNAME_BYTES: usize = 63;

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    for (_, dhcp) in served::scopes(model) {
        found.extend(too_long(dhcp.boot_file.as_deref(), dhcp.boot_file_span, BOOT_FILE_BYTES));
    }
    for url in served::scopes6(model).filter_map(|(_, dhcp)| dhcp.boot_url.as_ref()) {
        if let Err(why) = boot_url::check(url) {
            found.push(RULE.invalid(url.span, why));
        }
    }
    for class in served::classes(model) {
        found.extend(too_long(class.boot_file.as_deref(), class.boot_file_span, BOOT_FILE_BYTES));
        found.extend(too_long(class.server_hostname.as_deref(), class.server_hostname_span, SERVER_HOSTNAME_BYTES));
        if class.next_server.is_some_and(|server| server.is_broadcast()) {
            found.push(RULE.at(class.next_server_span, "a class's `next_server` cannot be the broadcast address"));
        }
    }
}

fn too_long(text: Option<&str>, span: Span, room: usize) -> Option<Diagnostic> {
    let text = text.filter(|text| text.len() > room)?;
    let message = format!("{} takes {} bytes, and a DHCP packet has room for {room}", quoted(text), text.len());
    Some(RULE.at(span, message).help("a character outside ASCII takes two to four"))
}
