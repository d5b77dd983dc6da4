use crate::base::diagnostic::prelude::*;

rule! {
    /// `extends` names a preset that does not exist.
    ///
    /// A preset is a file in `config/global/catalog/presets/`, and is named by it.
    Error in References "unknown-preset"
}

pub fn found(name: &Spanned<Name>) -> Diagnostic {
    RULE.at(name.span, format!("there is no preset `{}`", name.value))
        .help(format!("add config/global/catalog/presets/{}.yaml", name.value))
}
