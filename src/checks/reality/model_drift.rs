use crate::{base::diagnostic::prelude::*, model::*};

rule! {
    /// A host reports another model than its `model_hint`.
    ///
    /// The hint stays the device type. Case and punctuation are ignored, and either name may add words at its start
    /// or end, so `dell-optiplex-3070` matches `OptiPlex 3070`.
    Warning in Reality "model-drift"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    for (host, report) in model.reported_hosts() {
        let Some((hint, reported)) = host.model.as_ref().zip(report.model.as_ref()) else { continue };
        let fits = |name: &str| holds(name, reported) || holds(reported, name);
        if !fits(hint) && !model.settings.models.get(hint).is_some_and(|file| fits(&file.model)) {
            let message =
                format!("{} is hinted as {}, but reports {}", host.origin.name, quoted(hint), quoted(reported));
            found.push(RULE.at(hint.span, message).also(reported.span, "reported here"));
        }
    }
}

/// Whether some run of `whole`'s words spells `part`. Whole words only, so an R640 is not an R6400.
fn holds(whole: &str, part: &str) -> bool {
    let words = |text: &str| text.split(|c: char| !c.is_alphanumeric()).map(str::to_lowercase).collect::<Vec<_>>();
    let (whole, part) = (words(whole), words(part).concat());
    (0..whole.len()).any(|start| {
        let mut rest = Some(part.as_str());
        whole[start..].iter().any(|word| {
            rest = rest.and_then(|rest| rest.strip_prefix(word.as_str()));
            rest == Some("")
        })
    })
}
