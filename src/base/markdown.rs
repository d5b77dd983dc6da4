//! Users' text in Markdown.

use super::value::is_unprintable;

/// Makes text safe for one line or table cell of Markdown.
pub fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' | '#' => escaped.extend(['\\', c]),
            _ if is_unprintable(c) => escaped.push(' '),
            _ => escaped.push(c),
        }
    }
    escaped
}

/// The same for a comment on a pull request, where an `@` would notify whoever has the name after it.
pub fn escape_for_comment(text: &str) -> String {
    escape(text).replace('@', "@&#8203;")
}
