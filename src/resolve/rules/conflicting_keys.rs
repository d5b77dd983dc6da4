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
    /// A cable that both its ends declare has its label, its type and its other keys at one of them, or alike at both.
    ///
    /// NetBox adds a VM's `disks` up, so `disk_mb` beside them must be their sum. A preset's gives way to them.
    ///
    /// A gateway is a `router_group`'s or one host's, and a device is in one stack.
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
    RULE.at(one_end, "the cable's two ends describe it differently")
        .also(other_end, "the other end")
        .help("keep its keys at one end")
}

pub fn disks(file: &HostFile, host: Span) -> Option<Diagnostic> {
    let (total, disks) = (file.disk_mb.given()?, file.disks.given()?);
    let mut sum = 0;
    for (_, size) in &disks.entries {
        sum += size.get()?.0;
    }
    let gives_way = total.span.file != host.file && total.span.file != disks.span.file;
    if gives_way || !disks.complete || total.whole() == Some(sum) {
        return None;
    }
    let mistake = RULE.at(total.span, format!("the VM's `disks` add up to {sum}")).also(disks.span, "its disks");
    Some(mistake.help("remove `disk_mb`, and give each disk its size"))
}

pub fn gateway(group: Span, of_host: Span) -> Diagnostic {
    RULE.at(of_host, "this is the address that the subnet's `router_group` shares")
        .also(group, "the group")
        .help("give the host an address of its own, and list it under the group's `members`")
}

pub fn stacks(member: Span, earlier: Span) -> Diagnostic {
    RULE.at(member, "the device is in two stacks").also(earlier, "the other")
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
