use crate::{base::diagnostic::prelude::*, load::documents::HostFile};

rule! {
    /// Two keys say the same thing in different ways.
    ///
    /// `dhcp` takes either `start` and `stop`, or `pools`. With both, it is unclear which pools should exist.
    /// Move `start` and `stop` into the list, as its first entry, and the pool keeps its place in NetBox.
    ///
    /// A host's `context` cannot have the keys that infragen writes there itself: `pxe`, `provision` and `hardware`. With
    /// `annotate: false` it can, unless the host has `pxe` or a `provision.profile` too.
    ///
    /// A cable that both its ends declare has one set of `custom_fields`.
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

pub fn cable(one_end: Span, other_end: Span) -> Diagnostic {
    RULE.at(one_end, "the cable's two ends give it different `custom_fields`")
        .also(other_end, "the other end")
        .help("keep them at one end")
}

pub fn context(file: &HostFile, annotates: bool) -> Option<Diagnostic> {
    let given = file.context.given()?;
    let has_profile = file.provision.get().is_some_and(|provision| !provision.profile.is_absent());
    let keys = [("pxe", !file.pxe.is_absent()), ("provision", has_profile), ("hardware", false)];
    let (ours, _) = keys.into_iter().find(|(key, is_said)| (annotates || *is_said) && given.0.get(key).is_some())?;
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
