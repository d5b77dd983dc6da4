use rustc_hash::FxHashMap;

use crate::{base::diagnostic::prelude::*, model::*, netbox::choices::interface_types};

rule! {
    /// An interface's type is not one that NetBox has.
    ///
    /// A type is NetBox's value, such as `25gbase-x-sfp28`, `1000base-t`, `lag`, `virtual` or `other`. The list is that of
    /// NetBox 4.7.3, or with provider 4.3 that of NetBox 4.2.
    Error in Site "unknown-interface-type"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    let (newer, mut guesses) = (Version(5, 0, 0), Guesses::default());
    for (name, since) in given_types(model) {
        match since {
            Some(since) if since >= Version(4, 3, 0) && model.settings.intact && !model.settings.supports(newer) => {
                let mistake =
                    RULE.at(name.span, format!("the interface type {} is newer than NetBox 4.2", quoted(name)));
                found.push(mistake.help(format!("it needs NetBox {since}, and provider {newer} or later")));
            }
            Some(_) => {}
            None => {
                let mistake = RULE
                    .at(name.span, format!("{} is not an interface type", quoted(name)))
                    .help("write NetBox's value, such as `1000base-t`, `25gbase-x-sfp28` or `other`");
                found.push(guesses.suggest(mistake, name, interface_types().map(|(known, _)| known)));
            }
        }
    }
}

/// Each place that gives an interface its type, in order, with the first NetBox that has the type.
pub fn given_types(model: &Model) -> Vec<(&Spanned<Line<50>>, Option<Version>)> {
    let known: FxHashMap<_, _> = interface_types().collect();
    let given = model.hosts.iter().flat_map(|host| &host.interfaces).filter(|it| it.owns_type);
    let given: FxHashMap<_, _> = given.filter_map(|it| it.given_type.as_ref()).map(|it| (it.span, it)).collect();
    let mut given: Vec<_> = given.into_values().map(|name| (name, known.get(&***name).copied())).collect();
    given.sort_by_key(|(name, _)| name.span);
    given
}
