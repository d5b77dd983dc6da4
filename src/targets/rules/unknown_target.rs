use crate::base::diagnostic::prelude::*;

rule! {
    /// A dc turns on a target that has no templates.
    ///
    /// A target is a folder, `templates/targets/<name>/`, with at least one `.j2` file whose name does not start
    /// with `_`.
    Error in Targets "unknown-target"
}

pub fn missing<'a>(at: Span, name: &str, folder: &str, known: impl Iterator<Item = &'a str>) -> Diagnostic {
    RULE.at(at, format!("there is no target `{name}`"))
        .help(format!("put its templates in {folder}/"))
        .suggest(name, known)
}

pub fn empty(at: Span, folder: &str) -> Diagnostic {
    RULE.at(at, format!("{folder}/ has no template to render")).help("add one, such as `main.tf.j2`")
}
