use crate::{
    Result,
    base::{
        diagnostic::prelude::*,
        source::{Source, Sources},
        tree::Tree,
    },
    hcl,
    output::text_at,
};

rule! {
    /// `environments/root.local.hcl` has a `remote_state`, which has no effect.
    ///
    /// Only `inputs` and `generate` are read from that file, so the state is still where the settings say. Remove the
    /// block. To move the state, set `state` in `config/infragen.yaml`, and follow what `infragen diff` then says.
    Warning in State "ignored-remote-state"
}

const PATH: &str = "environments/root.local.hcl";

pub fn check(tree: &dyn Tree, sources: &mut Sources) -> Result<Option<Diagnostic>> {
    // Whatever else stands at `environments` is `file-in-the-way`.
    let is_there = tree.list("")?.iter().any(|entry| entry.name == "environments" && entry.is_folder)
        && tree.list("environments")?.iter().any(|entry| entry.name == "root.local.hcl" && !entry.is_folder);
    let text = if is_there { text_at(tree, PATH)?.unwrap_or_default() } else { String::new() };
    Ok(hcl::find(&text, "remote_state").map(|at| {
        let span = Span::new(sources.add(Source::new(PATH.into(), text)), at);
        RULE.at(span, "this `remote_state` is ignored").help("remove it, and set `state` in `config/infragen.yaml`")
    }))
}
