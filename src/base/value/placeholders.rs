//! What firmware says where its maker filled in nothing. Case, spaces and punctuation vary, so they do not count.

#[rustfmt::skip]
const PHRASES: &[&str] = &[
    "none", "na", "unknown", "undefined", "unspecified", "invalid", "empty", "tbd", "oem", "default",
    "defaultstring", "notspecified", "notapplicable", "notavailable", "notdefined", "notpresent", "notprovided",
    "notset", "notsettable", "systemname", "systemproductname", "systemmanufacturer", "systemmanufacter",
    "type1productconfigid", "0123456789", "123456789", "1234567890",
];

#[rustfmt::skip]
const IDENTIFIERS: &[&str] = &[
    "sn", "sernum0", "sernum00", "sys1234567890", "mb1234567890", "bsn12345678901234567",
    "03000200040005000006000700080009", "00020003000400050006000700080009",
    "123456781234567890abcddeefaabbcc", "4c4c454400002010802080c04f202020",
];

/// Counting, as people do it on a keyboard.
const COUNTS: [&str; 2] = ["01234567890123456789012345678901234567890", "0123456789abcdefghijklmnopqrstuvwxyz"];

pub fn fills_any_field(text: &str) -> bool {
    let letters = folded(text);
    let is_blanked_out = letters.is_empty() && text.chars().all(|c| ".-_*?#/ ".contains(c));
    is_blanked_out
        || is_zeros(text)
        || text == "NULL"
        || PHRASES.contains(&&*letters)
        || letters.starts_with("tobefilled")
        || letters.contains("serialnum")
}

pub fn fills_an_identifier(text: &str) -> bool {
    let text = folded(text);
    // A short one may well be real: `111`, `12345`. A field of DMI has up to 64 characters.
    let is_one_character = (4..=64).contains(&text.len()) && text.chars().all(|c| text.starts_with(c));
    let is_count =
        text.len() >= 6 && COUNTS.iter().any(|count| count.starts_with(&text) || count[1..].starts_with(&text));
    is_one_character || is_count || text.ends_with("serial") || IDENTIFIERS.contains(&&*text)
}

/// Whether an identifier is empty or all zeros, however its digits are grouped.
pub fn is_zeros(text: &str) -> bool {
    text.trim_start_matches("0x").chars().all(|c| matches!(c, '0' | '-' | ':' | ' '))
}

fn folded(text: &str) -> String {
    text.to_lowercase().chars().filter(|c| c.is_alphanumeric()).collect()
}
