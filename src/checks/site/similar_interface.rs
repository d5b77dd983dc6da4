use rustc_hash::FxHashSet;

use crate::{base::diagnostic::prelude::*, model::*};

rule! {
    /// An interface's name is a slip or an abbreviation away from one that its host declares, reports or has in its model.
    ///
    /// Any name makes an interface, so the address or the cable would sit on a new one, and not on the bond or the port
    /// that was meant. A host's own keys are compared with its presets' too. Names that differ only in their numbers pass,
    /// but for bonds. If both are real, declare both in one file's `interfaces`.
    Warning in Site "similar-interface"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    // A preset's key is compared with one model's ports once, however many hosts take it.
    let mut compared = FxHashSet::default();
    for host in model.hosts.iter().filter(|host| host.all_declared) {
        let file = model.model_file(host);
        let of_model = file.into_iter().flat_map(|file| file.ports.keys().map(String::as_str));
        let real = of_model.chain(host.report.iter().flat_map(|report| &report.interfaces).map(|nic| &*nic.name));
        let declared = host.declared.iter().map(|(name, _)| name);
        let is_own = |name: &Spanned<InterfaceName>| name.span.file == host.origin.span.file;
        let mut guesses = Guesses::default();
        let mut warn = |span, typed: &str, meant: Option<&str>| {
            if let Some(meant) = meant {
                let message = format!("{} makes a new interface, beside {}", quoted(typed), quoted(meant));
                found.push(RULE.at(span, message).of_host(host.origin.span).help(format!("did you mean `{meant}`?")));
            }
        };
        let is_new = |name: &str| host.spec(name).is_none() && !model.is_known_port(host, name);
        for port in host.ports() {
            // Of `bnod0.15`, it is the parent that is misspelt.
            let (typed, vlan) = port.name.split_at(port.name.rfind('.').unwrap_or(port.name.len()));
            if is_new(&port.name) && is_new(typed) && guesses.take() {
                let known = declared.clone().map(|name| &*name.value).chain(real.clone());
                let meant = known.clone().filter(|name| is_slip(&port.name, name)).min().map(String::from);
                let parent = known.filter(|name| is_slip(typed, name) || is_other_bond(typed, name)).min();
                warn(port.span, &port.name, meant.or(parent.map(|name| format!("{name}{vlan}"))).as_deref());
            }
        }
        let mut of_presets = declared.clone().filter(|name| !is_own(name)).map(|name| &*name.value).peekable();
        if file.is_none() && host.report.is_none() && of_presets.peek().is_none() {
            continue;
        }
        for name in declared.clone().filter(|name| !model.is_known_port(host, name)) {
            let is_first = host.report.is_some() || compared.insert((name.span, &name.value, file.map(|it| &it.entry)));
            if is_first && guesses.take() {
                let undeclared = real.clone().filter(|other| host.spec(other).is_none());
                let others = undeclared.chain(is_own(name).then(|| of_presets.clone()).into_iter().flatten());
                warn(name.span, name, others.filter(|other| is_slip(name, other)).min());
            }
        }
    }
}

/// A bond that is not declared has no members, so `bond1` or `bond` is likely meant for the `bond0` that is.
fn is_other_bond(typed: &str, meant: &str) -> bool {
    [typed, meant].iter().all(|name| name.trim_end_matches(|c: char| c.is_ascii_digit()) == "bond")
}

/// `bnod0` or `Bond0` for `bond0`, or `Gi1/0/1` for `GigabitEthernet1/0/1`.
fn is_slip(typed: &str, meant: &str) -> bool {
    let letters = |name: &str| name.to_lowercase().replace(|c: char| !c.is_alphabetic(), "");
    fn split(name: &str) -> (&str, &str) {
        name.split_at(name.find(|c: char| c.is_ascii_digit()).unwrap_or(name.len()))
    }
    let ((word, number), (full_word, meant_number)) = (split(typed), split(meant));
    if number == meant_number {
        let (word, full_word) = (letters(word), letters(full_word));
        if word.len() > 1 && full_word.starts_with(&word) || full_word.len() > 1 && word.starts_with(&full_word) {
            return true;
        }
    }
    // In `e0a` and `e0b`, the last letter counts as a number does.
    let is_of_a_series = typed.len() == meant.len()
        && !number.is_empty()
        && typed.trim_end_matches(char::is_alphabetic) == meant.trim_end_matches(char::is_alphabetic);
    typed.len() > 3
        && typed.len().abs_diff(meant.len()) <= 1
        && !is_of_a_series
        && strsim::osa_distance(typed, meant) == 1
        && letters(typed) != letters(meant)
}
