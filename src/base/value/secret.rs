//! What a password, a key or a token looks like, so that none is committed or printed.

/// How many bytes of a long text are looked at.
pub const REACH: usize = 500;

/// How the names of secrets end, in any backend or provider, without what parts their words.
const ENDINGS: [&str; 8] =
    ["password", "token", "secret", "secretkey", "secretaccesskey", "privatekey", "apikey", "authorization"];

/// Endings that name a secret in some backends only. That is enough not to print one.
#[rustfmt::skip]
const LIKELY_ENDINGS: [&str; 10] = [
    "passphrase", "privatekeypem", "accesskey", "secretid", "httpauth", "clientkey", "clientcertificate",
    "encryptionkey", "customerkey", "credentials",
];

/// Whether an argument or a header of this name holds one.
pub fn is_named(name: &str) -> bool {
    ends_in(name, &ENDINGS)
}

fn ends_in(name: &str, endings: &[&str]) -> bool {
    let name = name.to_ascii_lowercase().replace(['-', '_'], "");
    endings.iter().any(|ending| name.ends_with(ending))
}

/// In a URL, in a connection string, or as a private key, which Google's credentials hold too.
pub fn is_in_value(text: &str) -> bool {
    let has_login = |after_scheme: &str| {
        let authority = after_scheme.split(['/', ' ']).next().unwrap_or_default();
        authority.rsplit_once('@').is_some_and(|(user, _)| user.contains(':'))
    };
    let tight = text.replace(' ', "");
    text.split("://").skip(1).any(has_login)
        || ["password=", "token=", "PRIVATEKEY-"].iter().any(|sign| tight.contains(sign))
}

/// Whether a line of YAML, sound or not, gives one.
pub fn is_in_line(line: &str) -> bool {
    let before_values = line.rsplit([':', '=']).skip(1);
    let mut keys = before_values.map(|before| before.trim_end_matches([' ', '"', '\'']));
    // A URL with no scheme, or whose password has a `/`.
    let has_login = |word: &str| word.rsplit_once('@').is_some_and(|(user, _)| user.replace("://", "").contains(':'));
    let pasted = line.split_once("tokens:").and_then(|(_, value)| value.split_whitespace().next());
    keys.any(|key| is_named(key) || ends_in(key, &LIKELY_ENDINGS))
        || is_in_value(line)
        || line.split(' ').any(has_login)
        || pasted.is_some_and(is_as_long_as_a_token)
}

/// For a word under `tokens`, which says where tokens come from, and invites people to paste one.
pub fn is_as_long_as_a_token(word: &str) -> bool {
    word.len() >= 20
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_secret_by_a_key_or_by_its_value() {
        for line in [
            "  secret_key: abc",
            "state: {backend: s3, config: {\"access_key\" : abc, bucket: tf}}",
            "api_token:abc",
            "{a: https://example.net, conn_str: postgres://tf:abc@db.example.net/tf}",
            "conn_str: host=db password = abc",
        ] {
            assert!(is_in_line(line), "{line}");
        }
        for line in ["tokens: env", "netbox_field: netbox_token", "key: a.tfstate", "a: https://tf@example.net:8500"] {
            assert!(!is_in_line(line), "{line}");
        }
    }
}
