use rustc_hash::FxHashMap;

use super::served;
use crate::{base::diagnostic::prelude::*, kea::OptionDefinition, model::*};

rule! {
    /// Two options of one dc define the same name or code in different ways.
    ///
    /// Kea has one definition of each. Give `type` once; the dc's other options then need only the name. Option 43 is
    /// the exception: a class that defines it does so for its own clients.
    Error in Dhcp "conflicting-definitions"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    let (mut by_code, mut by_name) = (FxHashMap::default(), FxHashMap::default());
    for (origin, is_class, option) in served::options(model) {
        let Some(own) = option.own.as_deref().filter(|own| !(is_class && own.is_vendor_specific())) else { continue };
        let firsts = [
            *by_code.entry((&origin.dc, own.id())).or_insert(option),
            *by_name.entry((&origin.dc, &own.space, &own.name)).or_insert(option),
        ];
        if let Some((first, theirs)) =
            firsts.iter().find_map(|it| Some((it, it.own.as_deref().filter(|it| *it != own)?)))
        {
            let described = |own: &OptionDefinition| format!("{} as {}, of type {own}", own.id(), quoted(&own.name));
            let conflict = RULE.at(option.span, format!("this defines {}", described(own)));
            found.push(conflict.also(first.span, format!("and this {}", described(theirs))).help("make them alike"));
        }
    }
}
