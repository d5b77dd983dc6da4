use crate::base::diagnostic::prelude::*;

rule! {
    /// A value in `context` has no quotes, and may not reach NetBox as its writer means it.
    ///
    /// | Written | NetBox gets | For the other reading, write |
    /// |---|---|---|
    /// | `no`, `yes`, `off`, `on` | text, which Ansible and Jinja take for true | `false` or `true` |
    /// | `3.10` | the number 3.1 | `"3.10"` |
    /// | `0x1f`, `0o17`, `1_000`, `1e3`, `+5`, `1.` | text | the number in plain digits |
    /// | a number above 9007199254740992 or below 0.000001, or with more digits than a float keeps | text, since the provider would change it | |
    ///
    /// A value in quotes is text, and gets no warning.
    Warning in Values "ambiguous-value"
}

/// For a value that stays text.
pub fn check_text(at: Span, text: &str) -> Option<Diagnostic> {
    let is_digits = |digits: &str, radix| !digits.is_empty() && digits.chars().all(|c| c.is_digit(radix));
    let is_number = text.strip_prefix("0x").is_some_and(|digits| is_digits(digits, 16))
        || text.strip_prefix("0o").is_some_and(|digits| is_digits(digits, 8))
        || text.contains('_') && text.split('_').all(|group| is_digits(group, 10))
        || text.split_once(['e', 'E']).is_some_and(|(whole, power)| is_digits(whole, 10) && is_digits(power, 10))
        // A longer one is a phone number.
        || text.starts_with('+') && text.len() < 8 && text.parse::<f64>().is_ok()
        || text.strip_suffix('.').is_some_and(|whole| is_digits(whole, 10));
    let other = match text.to_ascii_lowercase().as_str() {
        "yes" | "on" => "`true`",
        "no" | "off" => "`false`",
        _ if is_number => "the number in plain digits",
        _ => return None,
    };
    let warning = RULE.at(at, format!("{} reaches NetBox as text", quoted(text)));
    Some(warning.help(format!("write {other}; if text is meant, put it in quotes")))
}

/// A version such as `3.10` is another once it is a number. Nobody means one by `0.50` or `2.0`.
pub fn check_number(at: Span, text: &str, number: f64) -> Option<Diagnostic> {
    if !text.ends_with('0') || text.contains(['e', 'E']) || number < 1.0 || number.fract() == 0.0 {
        return None;
    }
    let warning = RULE.at(at, format!("{} reaches NetBox as the number {number}", quoted(text)));
    Some(warning.help(format!("write `{number}`; if it is a version, put it in quotes")))
}

pub fn too_precise(at: Span, text: &str) -> Diagnostic {
    RULE.at(at, format!("{} reaches NetBox as text, since the provider would change it as a number", quoted(text)))
        .help("put it in quotes")
}
