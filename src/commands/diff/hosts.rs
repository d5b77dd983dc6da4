//! Hosts: those that come, go or change their name, and each one's record.

use super::{
    Hazard, Mark, Notes, Review,
    attachments::{self, membership},
    fields::{Fields, joined},
    interfaces,
    pairs::{Unpaired, changes_dc, looks_renamed},
    reality,
};
use crate::{
    base::value::{DeviceStatus, Face, Name, Title},
    model::{Assignment, Attachment, Host, IfSet, Model, Place},
};

pub fn review(review: &Review, notes: &mut Notes) {
    let is_told = |host: &Host| !review.gone.contains(&host.origin.dc);
    let is_lost = |host: &Host| is_told(host) && review.was_in_netbox(&host.origin.dc);
    let Unpaired { alike, removed, added } = unpaired(review);
    for (old, new, shared) in alike.into_iter().filter(|(old, ..)| is_lost(old)) {
        let allocates = old.attachments.iter().any(|it| *it.address == Assignment::NextAvailable);
        let loss = if allocates { ", with another address" } else { "" };
        notes.dangers.push(match old.origin.dc == new.origin.dc {
            true => looks_renamed(
                "",
                &old.origin,
                (&new.origin, &new.renamed_from),
                shared,
                &format!("it is destroyed and created anew{loss}"),
            ),
            false => changes_dc(review, "", &old.origin, &new.origin, loss),
        });
        notes.handovers.insert((old.origin.path.clone(), new.origin.path.clone()));
    }
    for old in removed.into_iter().filter(|old| is_lost(old)) {
        let addresses = if old.attachments.is_empty() {
            String::new()
        } else {
            format!(", with {}", addresses_in_words(&review.old, old))
        };
        let help = "To retire it but keep its record, keep the file with `status: decommissioning`.";
        let danger = Hazard::Destroyed.at(Some(&old.origin.dc), &old.origin.name, format!("destroyed{addresses}"));
        notes.dangers.push(danger.help(help));
    }
    for old in review.hosts.removed.iter().filter(|old| is_told(old)) {
        notes.explain_file(&old.origin);
        notes.change(Mark::Removed, Some(&old.origin.dc), &old.origin.name, summary(&review.old, old));
    }
    // A host that only seems new has a danger already, which says what becomes of its address.
    for new in added {
        new.attachments.iter().for_each(|attachment| attachments::unclaimed(review, new, attachment, notes));
    }
    for new in &review.hosts.added {
        notes.change(Mark::Added, Some(&new.origin.dc), &new.origin.name, summary(&review.new, new));
    }
    for &(old, new) in &review.hosts.kept {
        let mut fields = Fields::default();
        fields.names((&old.origin, &old.renamed_from), (&new.origin, &new.renamed_from));
        attachments::review(review, old, new, &mut fields, notes);
        in_service(review, old, new, notes);
        record(review, old, new, &mut fields);
        placing(review, old, new, &mut fields);
        reality::report(old, new, &mut fields);
        interfaces::review(review, old, new, &mut fields, notes);
        reality::addresses(old, new, &mut fields);
        notes.change(Mark::Changed, Some(&new.origin.dc), &new.origin.name, fields.0);
    }
}

/// The surest signs come first.
fn unpaired<'e>(review: &'e Review) -> Unpaired<'e, Host> {
    let (old, new) = (&review.old, &review.new);
    let names = |host: &Host| [&host.origin.name].into_iter().chain(&host.renamed_from).map(Name::folded).collect();
    let macs = |host: &Host| host.declared_macs().map(|mac| mac.value).collect();
    let serial = |host: &Host| host.serial().map(String::from).into_iter().collect();
    let addresses = |model: &Model, host: &Host| {
        let fixed = |it: &Attachment| {
            Some((host.origin.dc.clone(), model.subnet_of(it).vrf.clone(), it.address.fixed()?.addr()))
        };
        host.attachments.iter().filter_map(fixed).collect()
    };
    let outline = |model: &Model, host: &Host| {
        let macs: Vec<_> = macs(host);
        vec![(host.origin.dc.clone(), host.model.as_deref().cloned(), summary(model, host), macs)]
    };
    (review.hosts.unpaired())
        .sharing("name", |host| vec![host.origin.name.folded()], names)
        .sharing("MAC", macs, macs)
        .sharing("serial", serial, serial)
        .sharing("address", |host| addresses(old, host), |host| addresses(new, host))
        .sharing("role, model and networks", |host| outline(old, host), |host| outline(new, host))
}

fn summary(model: &Model, host: &Host) -> Vec<String> {
    let kind = host.is_vm().then(|| host.kind.host.noun.to_owned());
    kind.into_iter()
        .chain(host.role.iter().map(Title::to_string))
        .chain(host.attachments.iter().map(|it| membership(model, it)))
        .collect()
}

fn addresses_in_words(model: &Model, host: &Host) -> String {
    let own = host.attachments.iter().map(|it| match *it.address {
        Assignment::Static(address) => format!("its address {}", address.addr()),
        Assignment::Gateway(address) => format!("its hold on the router's {}", address.addr()),
        Assignment::NextAvailable => format!("its allocation on {}", model[it.network].origin.name),
    });
    joined(own)
}

/// The edits that are safe only before a host is racked and installed.
fn in_service(review: &Review, old: &Host, new: &Host, notes: &mut Notes) {
    let (dc, name) = (&new.origin.dc, &new.origin.name);
    if old.is_vm() != new.is_vm() && review.was_in_netbox(dc) {
        let (was, is) = (old.kind.host.noun, new.kind.host.noun);
        let message =
            format!("was a {was} and is now a {is}; NetBox will not hand a primary address from one to the other");
        let help =
            "Remove it in one change and add it in the next. To keep an allocated address, write that in its new file.";
        notes.dangers.push(Hazard::Destroyed.at(Some(dc), name, message).help(help));
        notes.explain_file(&old.origin);
    }
    let sites = old.site.as_ref().zip(new.site.as_ref());
    if let Some((from, to)) = sites.filter(|(from, to)| from != to && review.was_in_netbox(dc)) {
        let message = format!("moves from site {from} to {to}, and gets that site's config contexts");
        let help = "NetBox refuses this while it has a rack or a location in the old site: clear those there first.";
        notes.dangers.push(Hazard::SiteChanged.at(Some(dc), name, message).help(help));
    }
    let unused = [DeviceStatus::Planned, DeviceStatus::Staged, DeviceStatus::Inventory].map(|it| Some(it.as_str()));
    let is_running = old.report.is_some() || new.report.is_some() || !unused.contains(&old.plain.text("status"));
    if *new.pxe && !*old.pxe && is_running && review.applies_hosts(dc) {
        let message = "pxe is turned on for a host in service, so its next boot may reinstall it";
        let help = "Unless it is to be reinstalled, leave `pxe: false` as it is.";
        notes.dangers.push(Hazard::PxeOn.at(Some(dc), name, message).help(help));
    }
}

/// Where it stands, or what it runs on.
fn placing(review: &Review, old: &Host, new: &Host, fields: &mut Fields) {
    // Each by the name that it has afterwards, so that a rename is told only once.
    let Review { old: before, new: after, .. } = review;
    let rack = old.mount.rack.map(|rack| match rack {
        Place::Declared(id) => {
            review.racks.successor(id.0).map_or(before.rack_name(rack), |at| &after.racks[at].origin.name)
        }
        Place::LookedUp(name) => name,
    });
    fields.if_set("rack", &rack, &new.mount.rack.map(|rack| after.rack_name(rack)));
    fields.if_set("position", &old.mount.position, &new.mount.position);
    let [from, to] = [old, new].map(|host| host.mount.face().get().copied());
    if let Some(to) = to.filter(|&to| to != from.unwrap_or(Face::Front)) {
        fields.optional("face", from.map(Face::as_str), Some(to.as_str()));
    }
    let [from, to] = [old, new].map(|host| IfSet::from(host.cluster.clone()));
    let cluster = from.map(|cluster| match cluster {
        Place::Declared(id) => {
            review.clusters.successor(id.0).map_or(before.cluster_name(cluster), |at| &after.clusters[at].origin.name)
        }
        Place::LookedUp(name) => name,
    });
    fields.if_set("cluster", &cluster, &to.map(|cluster| after.cluster_name(cluster)));
    let device =
        old.runs_on.map(|&id| &review.hosts.successor(id.0).map_or(&before[id], |at| &after.hosts[at]).origin.name);
    fields.if_set("host", &device, &new.runs_on.map(|&id| &after[id].origin.name));
}

fn record(review: &Review, old: &Host, new: &Host, fields: &mut Fields) {
    fields.attribute("role", (new.kind.host, "role_id"), old.role.as_ref(), new.role.as_ref());
    fields.optional("model", old.model.as_ref().map(|it| review.new.settings.models.entry(it)), new.model.as_deref());
    fields.optional("site", old.site.as_ref(), new.site.as_ref());
    fields.plain(new.kind.host, &old.plain, &new.plain, |key| key == "status");
    fields.optional("profile", old.profile.as_ref(), new.profile.as_ref());
    fields.attribute("platform", (new.kind.host, "platform_id"), old.platform.as_ref(), new.platform.as_ref());
    fields.plain(new.kind.host, &old.plain, &new.plain, |key| !["status", "description"].contains(&key));
    fields.0.extend((*old.pxe != *new.pxe).then(|| format!("pxe turned {}", if *new.pxe { "on" } else { "off" })));
    fields.optional("bootstrap_mac", old.bootstrap_mac.get(), new.bootstrap_mac.get());
    fields.plain(new.kind.host, &old.plain, &new.plain, |key| key == "description");
    fields.optional("name", old.name.as_deref(), new.name.as_deref());
    fields.if_set("serial", &old.serial, &new.serial);
    fields.if_set("tenant", &old.tenant, &new.tenant);
    fields.custom_fields(&old.custom_fields, &new.custom_fields);
    if old.context != new.context {
        let keys =
            [old, new].into_iter().filter_map(|host| host.context.as_ref()?.as_object()).flat_map(|it| it.keys());
        for key in keys.collect::<std::collections::BTreeSet<_>>() {
            let [from, to] = [old, new].map(|host| host.context.as_ref()?.get(key));
            fields.optional(&format!("context {}", key.escape_debug()), from, to);
        }
    }
    if old.tags != new.tags {
        let own = |model: &Model, host: &Host| {
            let mut tags = host.tags.clone();
            host.attachments.iter().for_each(|it| _ = tags.remove(&model[it.network].tag));
            tags
        };
        fields.set("tag", own(&review.old, old), own(&review.new, new));
    }
}
