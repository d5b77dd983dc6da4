//! Names that collide in NetBox, though their files' do not.

pub use crate::load::rules::duplicate_name::RULE;
use crate::{base::diagnostic::prelude::*, load::PlainValues, model::*};

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    let named = |origin, plain: &PlainValues| {
        (netbox_name(origin, plain).to_owned(), plain.get("name").map_or(origin.span, |name| name.span))
    };
    let sites = || model.sites.iter();
    report("sites", "the slug", sites().map(|it| ((), (it.slug.to_string(), it.origin.span))), found);
    let given = sites().filter(|it| it.plain.get("name").is_some());
    report("sites", "the name", given.map(|it| ((), named(&it.origin, &it.plain))), found);
    report(
        "racks of one site",
        "the name",
        model.racks.iter().map(|it| (&it.site, named(&it.origin, &it.plain))),
        found,
    );
    let clusters = model.clusters.iter().filter(|it| it.site.is_some());
    report("clusters of one site", "the name", clusters.map(|it| (&it.site, named(&it.origin, &it.plain))), found);

    // Files' names are unique already, so only a `name` can collide.
    if model.hosts.iter().any(|host| host.name.is_some()) {
        let hosts = model.hosts.iter().map(|host| {
            let span = host.name.as_ref().map_or(host.origin.span, |name| name.span);
            // NetBox tells VMs apart by cluster, devices by site, and both by tenant.
            let cluster = host.cluster.as_ref().filter(|_| host.is_vm()).map(|it| model.cluster_name(it));
            ((host.is_vm(), &host.site, cluster, host.tenant.get()), (host.netbox_name().to_lowercase(), span))
        });
        report("hosts of one site", "the name", hosts, found);
    }
}

fn report<K: Eq + std::hash::Hash>(
    nouns: &str,
    what: &str,
    named: impl Iterator<Item = (K, (String, Span))>,
    found: &mut Vec<Diagnostic>,
) {
    for twins in repeats(named.map(|(scope, (name, span))| ((scope, name.clone()), (name, span)))) {
        let message = format!("{} {nouns} have {what} {}", twins.len(), quoted(&twins[0].0));
        found.push(RULE.repeated(twins.iter().map(|(_, span)| *span), message));
    }
}
