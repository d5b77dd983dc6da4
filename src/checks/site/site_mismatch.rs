use rustc_hash::FxHashSet;

use crate::{base::diagnostic::prelude::*, kinds::Holds, model::*};

rule! {
    /// A host is at another site than its rack, its cluster or the device that it runs on.
    ///
    /// NetBox refuses each of these. A cluster with `site: ""` may have hosts at any site.
    Error in Site "site-mismatch"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    // A host is told of its first mismatch only, since one wrong `site` causes them all.
    let mut told = FxHashSet::default();
    let mut compare = |noun: &str, origin: &Origin, own: Option<&Slug>, (key, span, site): (&str, Span, &Slug)| {
        // An empty slug stands for a mistake that is already reported.
        if !site.is_empty() && own.is_none_or(|own| own != site && !own.is_empty()) && told.insert(origin.span) {
            let own = own.map_or("no site".into(), |own| format!("`{own}`"));
            let message = format!("the {key} is at the site `{site}`, and the {noun} at {own}");
            found.push(RULE.at(span, message).of_host(origin.span));
        }
    };
    for Declaration { row, origin, site, plain } in model.dcs.iter().flat_map(|dc| model.declarations(dc)) {
        for (key, given) in plain.given() {
            if let Holds::Reference(spec) = key.holds
                && let Some(other) = model.referent(spec, &origin.dc, given).and_then(Instance::site)
            {
                compare(row.noun, origin, site, (key.name, given.span, other));
            }
        }
    }
    for vm in &model.hosts {
        if let Some(device) = vm.runs_on.given()
            && let Some(other) = &model[**device].site
        {
            compare(vm.kind.host.noun, &vm.origin, vm.site.as_ref(), ("host", device.span, other));
        }
    }
}
