use crate::base::diagnostic::prelude::*;

rule! {
    /// `extends` names a preset that does not exist.
    ///
    /// A preset is a file in `config/global/catalog/presets/` or in a dc's own `presets/`, and is named by it. Only that
    /// dc's files can extend one that the catalogue lacks.
    Error in References "unknown-preset"
}

pub fn found(name: &Spanned<Name>) -> Diagnostic {
    RULE.at(name.span, format!("there is no preset `{}`", name.value))
        .help(format!("add config/global/catalog/presets/{}.yaml", name.value))
}

pub fn of_another_dc(name: &Spanned<Name>, owner: &DcId, dc: &DcId) -> Diagnostic {
    RULE.at(name.span, format!("the preset `{}` is {owner}'s own", name.value))
        .help(format!("add config/{dc}/presets/{}.yaml", name.value))
}
