use crate::{base::diagnostic::prelude::*, load::documents::Context};

rule! {
    /// Two keys say the same thing in different ways.
    ///
    /// `dhcp` takes either `start` and `stop`, or `pools`. With both, it is unclear which pools should exist.
    /// Move `start` and `stop` into the list, as its first entry, and the pool keeps its place in NetBox.
    ///
    /// A host's `context` cannot have the keys that infragen writes there itself: `pxe`, `provision` and `hardware`.
    ///
    /// A device is in its rack's `location`, and can have no other.
    ///
    /// `consul.path` and `endpoints.consul` are for the default state. With `state`, its `config` says all.
    Error in Shape "conflicting-keys"
}

pub fn pools(short_form: Span, pools: Span) -> Diagnostic {
    RULE.at(short_form, "`start` and `stop` cannot stand beside `pools`")
        .also(pools, "the pools are listed here")
        .help("make them the list's first entry")
}

pub fn context(given: &Spanned<Context>) -> Option<Diagnostic> {
    let ours = ["pxe", "provision", "hardware"].into_iter().find(|key| given.0.get(key).is_some())?;
    let message = format!("`context` cannot have `{ours}`, which infragen writes there");
    Some(RULE.at(given.span, message).help("use another key"))
}

pub fn location(of_device: Span, of_rack: Span) -> Diagnostic {
    RULE.at(of_device, "the device's `location` is not its rack's")
        .also(of_rack, "the rack's")
        .help("remove it: a device follows its rack")
}

pub fn state(consul: Span, key: &str, backend: Span) -> Diagnostic {
    RULE.at(consul, format!("`{key}` has no effect beside `state`"))
        .also(backend, "the state is kept here")
        .help("remove it")
}
