use rustc_hash::FxHashSet;

use crate::{base::diagnostic::prelude::*, kinds::Holds, model::*};

rule! {
    /// An object is at another site than one that it names, such as its rack, or the device that it runs on.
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
    for KeyedObject { row, origin, site, plain } in model.dcs.iter().flat_map(|dc| model.declarations(dc)) {
        for (key, given) in plain.given() {
            // A subnet that names no site is at that of its scope.
            if let Holds::Reference(spec) = key.holds
                && (site.is_some() || !row.is_scope(key.attribute))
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
