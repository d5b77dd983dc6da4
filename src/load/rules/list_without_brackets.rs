use crate::base::diagnostic::prelude::*;

rule! {
    /// A key that takes a list has one value, with a comma or a semicolon in it.
    ///
    /// `tags: one, two` is a single tag named `one, two`. Write `tags: [one, two]`. If one name is meant, write
    /// `["Dell, Inc."]`.
    Warning in Shape "list-without-brackets"
}

pub fn check(at: Span, key: &str, text: &str) -> Option<Diagnostic> {
    let items: Vec<_> = text.split([',', ';']).map(trim).filter(|item| !item.is_empty()).collect();
    text.contains([',', ';']).then(|| {
        let list = quoted(&format!("[{}]", items.join(", ")));
        RULE.at(at, format!("{} is one item of {}", quoted(text), quoted(key)))
            .help(format!("write {list}; if one item is meant, put it in quotes and brackets"))
    })
}
