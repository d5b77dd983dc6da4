//! Names that collide in NetBox, though their files' do not.

pub use crate::load::rules::duplicate_name::RULE;
use crate::{
    base::diagnostic::prelude::*,
    kinds::{SPECS, Spec, stack},
    load::Plain,
    model::*,
};

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    for spec in SPECS {
        check_instances(model, spec, found);
    }

    let copies =
        model.contexts.iter().flat_map(|it| model.copies(it).into_iter().map(|copy| ((), (copy.name, it.name.span))));
    let of_networks = model.networks.iter().filter(|it| !it.sites.is_empty() && !model.contexts.is_empty());
    let of_networks = of_networks.map(|Network { origin, .. }| ((), (origin.dc.qualify(&origin.name), origin.span)));
    report("config contexts", "the name", of_networks.chain(copies).collect(), found);
    report(
        "VRFs",
        "the name",
        model.vrfs.iter().map(|it| ((), (it.name.to_string(), it.origin.span))).collect(),
        found,
    );
    let distinguishers = model.vrfs.iter().filter_map(|vrf| vrf.plain.get("rd"));
    report("VRFs", "the `rd`", distinguishers.map(|rd| ((), (rd.value.to_string(), rd.span))).collect(), found);
    // Files' names are unique already, so only a `name` can collide.
    if model.hosts.iter().any(|host| host.name.is_some()) {
        let hosts = model.hosts.iter().filter(|host| !host.is_nameless()).map(|host| {
            let span = host.name.as_ref().map_or(host.origin.span, |name| name.span);
            // NetBox tells VMs apart by cluster, devices by site, and both by tenant.
            let cluster = if host.is_vm() { host.plain.text("cluster") } else { None };
            ((host.is_vm(), &host.site, cluster, host.plain.text("tenant")), (host.netbox_name().to_lowercase(), span))
        });
        report("hosts of one site", "the name", hosts.collect(), found);
    }
}

fn check_instances(model: &Model, spec: &Spec, found: &mut Vec<Diagnostic>) {
    let is_at_a_site = spec.row.attr("site_id").is_some();
    let nouns = format!("{}s{}", spec.noun(), if is_at_a_site { " of one site" } else { "" });
    let (mut slugs, mut names) = (Vec::new(), Vec::new());
    for instance in model.instances(spec).iter().filter(|it| it.site().is_some() || !is_at_a_site) {
        // NetBox wants a name to be unique among those that agree in the rest of its row's keys.
        // It takes any number of stacks of one name, but within a dc they could not be told apart.
        let mut scope = Vec::from_iter((*spec == stack::SPEC).then_some((None, Some(&instance.origin.dc))));
        for (key, value) in instance.plain.iter() {
            if !key.is_title && spec.row.keys.concat().contains(&key.attribute) {
                scope.push((value, matches!(value, Some(Plain::File(_))).then_some(&instance.origin.dc)));
            }
        }
        let (span, given) = (instance.origin.span, instance.plain.title());
        if spec.row.attr("slug").is_some() {
            slugs.push((scope.clone(), (instance.slug.to_string(), span)));
        }
        // A site that has no `name` is named by its slug, which is compared above.
        if given.is_some() || spec.folder.is_some() {
            names.push((scope, (instance.netbox_name().to_owned(), given.map_or(span, |name| name.span))));
        }
    }
    report(&nouns, "the slug", slugs, found);
    report(&nouns, if spec.title_key() == "id" { "the ID" } else { "the name" }, names, found);
}

/// Names, each with its place and with the scope that it must be unique in.
type Scoped<K> = Vec<(K, (String, Span))>;

fn report<K: Eq + std::hash::Hash>(nouns: &str, what: &str, named: Scoped<K>, found: &mut Vec<Diagnostic>) {
    for twins in repeats(named.into_iter().map(|(scope, (name, span))| ((scope, name.clone()), (name, span)))) {
        let message = format!("{} {nouns} have {what} {}", twins.len(), quoted(&twins[0].0));
        found.push(RULE.repeated(twins.iter().map(|(_, span)| *span), message));
    }
}
