use rustc_hash::FxHashMap;

use crate::{base::diagnostic::prelude::*, model::*, netbox::choices::interface_types};

rule! {
    /// An interface's type is not one that NetBox has.
    ///
    /// A type is NetBox's value, such as `25gbase-x-sfp28`, `1000base-t`, `lag`, `virtual` or `other`. The list is that of the
    /// newest NetBox that the provider supports.
    Error in Site "unknown-interface-type"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    let given = model.hosts.iter().flat_map(|host| &host.interfaces).filter(|it| it.owns_type);
    let given: FxHashMap<_, _> = given.filter_map(|it| it.given_type.as_ref()).map(|it| (it.span, &it.value)).collect();
    let known = || interface_types(model.settings.netbox.version);
    for (span, name) in given.into_iter().filter(|(_, name)| known().all(|known| *known != ***name)) {
        let newer = Version(5, 0, 0);
        found.push(match interface_types(newer).any(|known| *known == **name) {
            true if !model.settings.intact => continue,
            true => RULE
                .at(span, format!("the interface type {} is newer than NetBox 4.2", quoted(name)))
                .help(format!("it needs provider {newer} or later")),
            false => RULE
                .at(span, format!("{} is not an interface type", quoted(name)))
                .help("write NetBox's value, such as `1000base-t`, `25gbase-x-sfp28` or `other`")
                .suggest(name, known()),
        });
    }
}
