use crate::{base::diagnostic::prelude::*, model::*};

rule! {
    /// A host is at another site than its rack, its cluster or the device that it runs on.
    ///
    /// NetBox refuses each of these. A cluster with `site: ""` may have hosts at any site.
    Error in Site "site-mismatch"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    for host in &model.hosts {
        let rack = host.mount.rack.given().and_then(|rack| match **rack {
            Place::Declared(id) => Some(("rack", rack.span, &model[id].site)),
            Place::LookedUp(_) => None,
        });
        let cluster = host.cluster.as_ref().and_then(|cluster| match **cluster {
            Place::Declared(id) => Some(("cluster", cluster.span, model[id].site.as_ref()?)),
            Place::LookedUp(_) => None,
        });
        let device = host.runs_on.given().and_then(|id| Some(("host", id.span, model[**id].site.as_ref()?)));
        // An empty slug stands for a mistake that is already reported.
        let differs = |site: &Slug| host.site.as_ref().is_none_or(|own| own != site && !own.is_empty());
        let mut others = [rack, cluster, device].into_iter().flatten();
        if let Some((noun, span, site)) = others.find(|(.., site)| !site.is_empty() && differs(site)) {
            let own = host.site.as_ref().map_or("no site".into(), |own| format!("`{own}`"));
            found.push(
                RULE.at(span, format!("the {noun} is at the site `{site}`, and the {} at {own}", host.kind.host.noun))
                    .of_host(host.origin.span),
            );
        }
    }
}
