use std::collections::BTreeMap;

use crate::{base::diagnostic::prelude::*, model::*, resolve::rules::unknown_interface::may_mean};

rule! {
    /// A host declares a power, console or panel port that its model file lacks, though that lists others of its kind.
    ///
    /// The port is created, so a typo would make a false one. If it is real, give it a `type`.
    Warning in Site "unlisted-port"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    let (mut alike, mut guesses) = (BTreeMap::<_, Vec<_>>::new(), Guesses::default());
    for host in &model.hosts {
        for port in host.connectors.iter().filter(|port| port.modelled.is_none()) {
            let (Some(spec), Some(file)) = (&port.spec, model.model_file(host)) else { continue };
            let mut listed =
                file.connectors.keys().filter(|(kind, _)| *kind == port.kind).map(|(_, name)| &**name).peekable();
            if spec.r#type.is_absent() && listed.peek().is_some() {
                let message =
                    format!("the model {} has no {} {}", quoted(&file.model), port.kind.noun(), quoted(&port.name));
                let warning = RULE.at(port.span, message).help("if this one has, give it a `type`");
                alike.entry((&file.entry, &port.name)).or_default().push(guesses.suggest(
                    warning,
                    &port.name,
                    listed.filter(|it| may_mean(&port.name, it)),
                ));
            }
        }
    }
    fold_each(alike, found);
}
