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
        let Some(reported) = report.model.as_ref().filter(|_| !host.model.is_empty()) else { continue };
        if !holds(&host.model, reported) && !holds(reported, &host.model) {
            let message =
                format!("{} is hinted as {}, but reports {}", host.origin.name, quoted(&host.model), quoted(reported));
            found.push(RULE.at(host.model.span, message).also(reported.span, "reported here"));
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
