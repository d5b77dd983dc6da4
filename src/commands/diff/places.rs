//! Sites, racks, clusters and model files.

use std::collections::{BTreeMap, BTreeSet};

use super::{Hazard, Mark, Notes, Review, fields::Fields, pairs::Pairs};
use crate::{
    base::value::DcId,
    hcl::{Label, TfAddress},
    model::{Cluster, Declared, DeviceModel, Origin, Place, Rack, Site, in_dc, netbox_name},
    netbox::{CLUSTER, Kind, RACK, SITE},
};

pub fn review(review: &Review, notes: &mut Notes) {
    let Review { old, new, .. } = review;
    let hosts = |dc: &DcId| in_dc(&old.hosts, dc).iter();

    let was_looked_up = |Site { origin, slug, .. }: &Site| {
        let subnets = in_dc(&old.subnets, &origin.dc).iter().map(|it| &it.site);
        hosts(&origin.dc).map(|it| &it.site).chain(subnets).flatten().any(|site| site == slug)
    };
    let sites = Pairs::of(&old.sites, &new.sites, |_| &[]);
    each(review, &SITE, &sites, was_looked_up, notes, |from, to, fields| {
        fields.plain(&SITE, &from.plain, &to.plain, |_| true);
        fields.if_set("tenant", &from.tenant, &to.tenant);
    });

    let was_looked_up = |Rack { origin, plain, .. }: &Rack| {
        let mut named = hosts(&origin.dc).filter_map(|host| host.mount.rack.get());
        named.any(|rack| matches!(rack, Place::LookedUp(name) if **name == *netbox_name(origin, plain)))
    };
    each(review, &RACK, &review.racks, was_looked_up, notes, |from, to, fields| {
        fields.names((&from.origin, &from.renamed_from), (&to.origin, &to.renamed_from));
        fields.value("site", &from.site, &to.site);
        fields.plain(&RACK, &from.plain, &to.plain, |_| true);
        fields.if_set("tenant", &from.tenant, &to.tenant);
    });

    let was_looked_up = |Cluster { origin, plain, .. }: &Cluster| {
        let mut named = hosts(&origin.dc).filter_map(|host| host.cluster.as_deref());
        named.any(|cluster| matches!(cluster, Place::LookedUp(name) if **name == *netbox_name(origin, plain)))
    };
    each(review, &CLUSTER, &review.clusters, was_looked_up, notes, |from, to, fields| {
        fields.names((&from.origin, &from.renamed_from), (&to.origin, &to.renamed_from));
        fields.value("type", &*from.kind, &*to.kind);
        fields.optional("site", from.site.as_ref(), to.site.as_ref());
        fields.plain(&CLUSTER, &from.plain, &to.plain, |_| true);
    });
    models(review, notes);
}

/// What comes, goes and changes of one kind that is created with a file, and looked up without.
fn each<T: Declared>(
    review: &Review,
    kind: &Kind,
    pairs: &Pairs<T>,
    was_looked_up: impl Fn(&T) -> bool,
    notes: &mut Notes,
    differences: impl Fn(&T, &T, &mut Fields),
) {
    let subject = |origin: &Origin| format!("{} {}", kind.noun, origin.name);
    let resource = |origin: &Origin| -> (DcId, TfAddress) { (origin.dc.clone(), kind.at(Label::of(&origin.name))) };
    for origin in pairs.removed.iter().map(|it| it.origin()).filter(|it| !review.removed_dcs.contains(&it.dc)) {
        let is_kept = review.plan.forgotten.contains(&resource(origin));
        let details = is_kept.then(|| "looked up from now on: forgotten by Terraform, and kept in NetBox".to_owned());
        notes.change(Mark::Removed, Some(&origin.dc), subject(origin), details.into_iter().collect());
    }
    for &new in &pairs.added {
        let origin = new.origin();
        notes.change(Mark::Added, Some(&origin.dc), subject(origin), Vec::new());
        if review.was_in_netbox(&origin.dc) && was_looked_up(new) && !review.plan.imported.contains(&resource(origin)) {
            let message = "was looked up, so NetBox has it; with a file, it is created again";
            let danger = Hazard::AlreadyExists.at(Some(&origin.dc), subject(origin), message);
            notes.dangers.push(danger.help("Run `infragen adopt` to import it, or delete the file."));
        }
    }
    for &(old, new) in &pairs.kept {
        let mut fields = Fields::default();
        differences(old, new, &mut fields);
        notes.change(Mark::Changed, Some(&new.origin().dc), subject(new.origin()), fields.0);
    }
}

fn models(review: &Review, notes: &mut Notes) {
    let [old, new] = [review.old.estate, review.new.estate]
        .map(|side| side.settings.models.all().iter().map(|file| (&file.entry, file)).collect::<BTreeMap<_, _>>());
    let mut note =
        |mark, slug, details| notes.change(mark, Some(&DcId::catalog()), format!("model file {slug}"), details);
    for slug in old.keys().chain(new.keys()).collect::<BTreeSet<_>>() {
        match (old.get(slug), new.get(slug)) {
            (Some(from), Some(to)) => note(Mark::Changed, slug, model(from, to).0),
            (Some(_), None) => note(Mark::Removed, slug, Vec::new()),
            (None, _) => note(Mark::Added, slug, Vec::new()),
        }
    }
}

fn model(old: &DeviceModel, new: &DeviceModel) -> Fields {
    let mut fields = Fields::default();
    fields.value("manufacturer", &*old.manufacturer, &*new.manufacturer);
    fields.value("model", &old.model, &new.model);
    fields.text("part_number", old.part_number.as_deref(), new.part_number.as_deref());
    fields.value("u_height", old.height, new.height);
    fields.value("is_full_depth", old.is_full_depth, new.is_full_depth);
    let [from, to] = [old, new]
        .map(|file| file.ports.iter().map(|(name, kind)| format!("{} ({})", name.escape_debug(), kind.value)));
    fields.set("port", from, to);
    fields
}
