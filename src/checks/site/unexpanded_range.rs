use crate::{base::diagnostic::prelude::*, model::*};

rule! {
    /// An interface's name looks like a range, and is taken as one name.
    ///
    /// A range stands in square brackets, in a key under `interfaces`. It lists numbers, words, or spans of numbers
    /// or of single letters in one case: `Ethernet[1,5-8]`, `[ge,xe]-0/0/0`, `e0[a-d]`. An address's `interface` is
    /// always one name. A name that the host reports, or has in its model file, passes.
    Warning in Site "unexpanded-range"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    for host in &model.hosts {
        let declared = host.declared.iter().map(|(name, _)| name.span.holding(&*name.value));
        let mut names: Vec<_> = declared.chain(host.ports().map(|port| port.span.holding(&*port.name))).collect();
        names.retain(|name| has_odd_brackets(name) || has_bare_range(host, name));
        names.retain(|name| !model.is_known_port(host, name));
        names.dedup_by_key(|name| name.span);
        for name in names {
            let message = format!("{} is taken as the name of one interface", quoted(&name));
            found.push(RULE.at(name.span, message).help("under `interfaces`, write a range as `[1-4]` or `[a,b]`"));
        }
    }
}

/// Whether a square bracket is unpaired, or brackets of any sort hold a list, half a range, or the two ends of one.
fn has_odd_brackets(name: &str) -> bool {
    let lists_several = |inside: &str| {
        let words: Vec<_> = inside.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let is_end = |word: &str| word.chars().count() <= 2 || word.chars().all(char::is_numeric);
        let is_one_port = inside.chars().all(|c| c.is_alphanumeric() || c == '/');
        words.iter().filter(|word| is_end(word)).count() > 1 && !is_one_port
            || inside.contains([',', ';', '|'])
            || inside.trim_matches('-') != inside
    };
    let mut insides =
        name.split(['[', '{', '(', '［']).skip(1).filter_map(|rest| rest.split([']', '}', ')', '］']).next());
    insides.any(lists_several) || name.matches('[').count() != name.matches(']').count()
}

/// `eth*`, `eno1,eno2`, `eno1..4`, or a switch's own `Gi1/0/1-24`.
fn has_bare_range(host: &Host, name: &str) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    if name.ends_with('*') || name.split_once(',').is_some_and(|(first, _)| first.ends_with(is_digit)) {
        return true;
    }
    let stem = name.trim_end_matches(is_digit);
    let Some(start) = ["..", "-", "–", "—"].iter().find_map(|joint| stem.strip_suffix(joint)) else { return false };
    let (first, last) = (&start[start.trim_end_matches(is_digit).len()..], &name[stem.len()..]);
    let counts_up = matches!((first.parse::<u16>(), last.parse::<u16>()), (Ok(from), Ok(to)) if from < to);
    // Ports that are really named so, as `eth1-2` is beside `eth1-1`, come in a series. The names are in order.
    let after = host.declared.partition_point(|(other, _)| &*other.value < stem);
    let is_of_a_series = host.declared.get(after + 1).is_some_and(|(other, _)| other.starts_with(stem));
    counts_up && !last.starts_with('0') && !is_of_a_series
}
