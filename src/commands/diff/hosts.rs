//! Hosts: those that come, go or change their name, and each one's record.

use super::{
    attachments::{self, fixed_ip, is_allocation},
    connectors, interfaces,
    pairs::{Unpaired, changes_dc, looks_renamed},
    places::after_renames,
    prelude::*,
    reality,
};

pub fn review(review: &Review, notes: &mut Notes) {
    unpaired_dangers(review, notes);
    for old in review.removed(&review.hosts) {
        notes.explain_file(&old.origin);
        notes.object(Mark::Removed, old, portrait(&review.old, old));
    }
    for &new in &review.hosts.added {
        notes.object(Mark::Added, new, portrait(&review.new, new));
    }
    for &(old, new) in &review.hosts.kept {
        let mut fields = FieldDiff::default();
        fields.names((&old.origin, &old.renamed_from), (&new.origin, &new.renamed_from));
        attachments::review(review, old, new, &mut fields, notes);
        in_service_dangers(review, old, new, notes);
        own_keys(review, old, new, &mut fields);
        placing(review, old, new, &mut fields);
        reality::report(old, new, &mut fields);
        interfaces::review(review, old, new, &mut fields, notes);
        connectors::of_host(review, old, new, &mut fields, notes);
        services_and_disks(old, new, &mut fields);
        custom_fields_of_addresses(review, old, new, &mut fields);
        reality::addresses(old, new, &mut fields);
        notes.object(Mark::Changed, new, fields.0);
    }
}

/// The dangers of the hosts that come and go.
fn unpaired_dangers(review: &Review, notes: &mut Notes) {
    let is_destroyed = |old: &Host| !review.is_in_removed_dc(old) && review.was_in_netbox(&old.origin.dc);
    let Unpaired { lookalikes, removed, added } = find_lookalikes(review);
    for (old, new, shared) in lookalikes.into_iter().filter(|(old, ..)| is_destroyed(old)) {
        let ending = if old.attachments.iter().any(is_allocation) { ", with another address" } else { "" };
        notes.dangers.push(if old.origin.dc == new.origin.dc {
            looks_renamed(old, new, &new.renamed_from, shared, &format!("it is destroyed and created anew{ending}"))
        } else {
            changes_dc(review, old, new, ending)
        });
        notes.handovers.insert((old.origin.path.clone(), new.origin.path.clone()));
    }
    for old in removed.into_iter().filter(|old| is_destroyed(old)) {
        let addresses = old.attachments.iter().map(|it| match *it.address {
            Assignment::Static(address) => format!("its address {}", address.addr()),
            Assignment::Gateway(address) => format!("its hold on the router's {}", address.addr()),
            Assignment::NextAvailable => format!("its allocation on {}", review.old[it.network].origin.name),
        });
        let with = if old.attachments.is_empty() { "" } else { ", with " };
        let help = "To retire it but keep its record, keep the file with `status: decommissioning`, or use `infragen release`.";
        notes.dangers.push(Hazard::Destroyed.about(old, format!("destroyed{with}{}", joined(addresses))).help(help));
    }
    // A lookalike is not among these: its own danger says what becomes of its address.
    for new in added {
        for attachment in &new.attachments {
            attachments::unclaimed(review, new, attachment, notes);
        }
    }
}

/// Tries the surest signs of being one machine first.
fn find_lookalikes<'e>(review: &'e Review) -> Unpaired<'e, Host> {
    let Review { old, new, .. } = review;
    let names = |host: &Host| [&host.origin.name].into_iter().chain(&host.renamed_from).map(Name::folded).collect();
    let macs = |host: &Host| host.declared_macs().map(|mac| mac.value).collect::<Vec<_>>();
    let serial = |host: &Host| host.serial().map(String::from).into_iter().collect();
    let addresses = |model: &Model, host: &Host| {
        let key = |it: &Attachment| Some((host.origin.dc.clone(), model.subnet_of(it).vrf.clone(), fixed_ip(it)?));
        host.attachments.iter().filter_map(key).collect()
    };
    let likeness = |model: &Model, host: &Host| {
        vec![(host.origin.dc.clone(), host.model.as_deref().cloned(), summary(model, host), macs(host))]
    };
    let mut hosts = review.hosts.unpaired();
    hosts.pair_by("name", |host| vec![host.origin.name.folded()], names);
    hosts.pair_by("MAC", macs, macs);
    hosts.pair_by("serial", serial, serial);
    hosts.pair_by("address", |host| addresses(old, host), |host| addresses(new, host));
    hosts.pair_by("role, model and networks", |host| likeness(old, host), |host| likeness(new, host));
    hosts
}

fn summary(model: &Model, host: &Host) -> Vec<String> {
    let mut parts = if host.is_vm() { vec![host.kind.host.noun.to_owned()] } else { Vec::new() };
    parts.extend(host.role.as_ref().map(Title::to_string));
    parts.extend(host.attachments.iter().map(|it| attachments::describe(model, it)));
    parts
}

/// All that a reviewer checks of a host that comes or goes.
fn portrait(model: &Model, host: &Host) -> Vec<String> {
    let mut parts = summary(model, host);
    parts.extend(host.model.as_ref().map(|name| format!("model {}", name.value)));
    parts.extend(host.plain.text("status").into_iter().filter(|status| *status != "active").map(String::from));
    if let Some(rack) = host.plain.text("rack") {
        let units = model.footprint(host).map(|it| format!(", {}", it.units())).unwrap_or_default();
        let is_rear = host.mount.face().get() == Some(&Face::Rear);
        parts.push(format!("rack {rack}{units}{}", if is_rear { ", rear" } else { "" }));
    }
    parts.extend(host.plain.text("cluster").map(|cluster| format!("cluster {cluster}")));
    parts.extend(host.runs_on.get().map(|&id| format!("on {}", model[id].origin.name)));
    let cables = Vec::from_iter(host.cables.iter().map(|it| format!("{} to {}", it.port, model.spell(&it.far))));
    let macs = Vec::from_iter(host.declared_macs().map(|mac| mac.value.to_string()));
    for (noun, items) in [("cable", cables), ("MAC", macs)] {
        if !items.is_empty() {
            parts.push(format!("{noun}{} {}", if items.len() > 1 { "s" } else { "" }, some(&items)));
        }
    }
    parts.extend(host.pxe.then(|| "pxe on".into()));
    parts
}

/// The edits that are safe only before a host is racked and installed.
fn in_service_dangers(review: &Review, old: &Host, new: &Host, notes: &mut Notes) {
    let dc = &new.origin.dc;
    if old.kind.host != new.kind.host && review.was_in_netbox(dc) {
        let (was, is) = (old.kind.host.noun, new.kind.host.noun);
        let message =
            format!("was a {was} and is now a {is}; NetBox will not hand a primary address from one to the other");
        let help =
            "Remove it in one change and add it in the next. To keep an allocated address, write that in its new file.";
        notes.dangers.push(Hazard::Destroyed.about(new, message).help(help));
        notes.explain_file(&old.origin);
    }
    if let (Some(from), Some(to)) = (&old.site, &new.site)
        && from != to
        && review.was_in_netbox(dc)
    {
        let message = format!("moves from site {from} to {to}, and gets that site's config contexts");
        let help = "NetBox refuses this while it has a rack or a location in the old site: clear those there first.";
        notes.dangers.push(Hazard::SiteChanged.about(new, message).help(help));
    }
    let unused = [DeviceStatus::Planned, DeviceStatus::Staged, DeviceStatus::Inventory].map(|it| Some(it.as_str()));
    let is_running = old.report.is_some() || new.report.is_some() || !unused.contains(&old.plain.text("status"));
    if *new.pxe && !*old.pxe && is_running && review.hosts_take_effect(dc) {
        let message = "pxe is turned on for a host in service, so its next boot may reinstall it";
        let help = "Unless it is to be reinstalled, leave `pxe: false` as it is.";
        notes.dangers.push(Hazard::PxeOn.about(new, message).help(help));
    }
}

fn services_and_disks(old: &Host, new: &Host, fields: &mut FieldDiff) {
    let [from, to] = [old, new].map(|host| host.services.iter().map(|(name, listener)| (name, listener)));
    fields.entries(("service", ""), from, to);
    let [from, to] = [old, new].map(|host| host.disks.iter().map(|(name, size)| (name, format!("{size} MB"))));
    fields.entries(("disk", ""), from, to);
}

fn custom_fields_of_addresses(review: &Review, old: &Host, new: &Host, fields: &mut FieldDiff) {
    let none = CustomValues::default();
    for to in new.first_on_each_network() {
        let network = &review.new[to.network].origin.name;
        let from = old.attachments.iter().find(|from| review.old[from.network].origin.name == *network);
        fields.custom_fields(network, from.map_or(&none, |from| &from.custom_fields), &to.custom_fields);
    }
}

/// Where it stands, or what it runs on.
fn placing(review: &Review, old: &Host, new: &Host, fields: &mut FieldDiff) {
    // What it stood in or ran on goes by its new name, so that its rename is not listed for each host in it.
    let old_plain = after_renames(review, &old.origin, &old.plain);
    fields.plain(new.kind.host, &old_plain, &new.plain, |key| key.is_reference() && key.name != "cluster");
    fields.if_set("position", &old.mount.position, &new.mount.position);
    let [from, to] = [old, new].map(|host| host.mount.face().get().copied());
    if let Some(to) = to
        && to != from.unwrap_or(Face::Front)
    {
        fields.optional("face", from.map(Face::as_str), Some(to.as_str()));
    }
    fields.plain(new.kind.host, &old_plain, &new.plain, |key| key.name == "cluster");
    let device = old.runs_on.map(|&id| &review.host_afterwards(id).origin.name);
    fields.if_set("host", &device, &new.runs_on.map(|&id| &review.new.estate[id].origin.name));
}

/// The keys that describe the host itself.
fn own_keys(review: &Review, old: &Host, new: &Host, fields: &mut FieldDiff) {
    fields.attribute("role", (new.kind.host, "role_id"), old.role.as_ref(), new.role.as_ref());
    fields.optional("model", old.model.as_ref().map(|it| review.new.settings.models.entry(it)), new.model.as_deref());
    fields.optional("site", old.site.as_ref(), new.site.as_ref());
    fields.plain(new.kind.host, &old.plain, &new.plain, |key| key.name == "status");
    fields.optional("profile", old.profile.as_ref(), new.profile.as_ref());
    fields.attribute("platform", (new.kind.host, "platform_id"), old.platform.as_ref(), new.platform.as_ref());
    fields.plain(new.kind.host, &old.plain, &new.plain, |key| {
        !key.is_reference() && !["status", "description", "tenant"].contains(&key.name)
    });
    if *old.pxe != *new.pxe {
        fields.say(if *new.pxe { "pxe turned on" } else { "pxe turned off" });
    }
    fields.optional("bootstrap_mac", old.bootstrap_mac.get(), new.bootstrap_mac.get());
    let [from, to] =
        [old, new].map(|host| host.mirrors.as_ref().map(|it| it.lag_name("{port}").unwrap_or("no LAGs".into())));
    match (from, to) {
        (None, Some(_)) => fields.say("mirror_ports turned on"),
        (Some(_), None) => fields.say("mirror_ports turned off"),
        (from, to) => fields.optional("mirror_ports", from, to),
    }
    fields.optional("duid", old.duid.as_deref(), new.duid.as_deref());
    fields.plain(new.kind.host, &old.plain, &new.plain, |key| key.name == "description");
    fields.list("primary_address", &old.primary_addresses, &new.primary_addresses);
    fields.optional("name", old.name.as_deref(), new.name.as_deref());
    fields.if_set("serial", &old.serial, &new.serial);
    fields.plain(new.kind.host, &old.plain, &new.plain, |key| key.name == "tenant");
    fields.custom_fields("", &old.custom_fields, &new.custom_fields);
    if old.context != new.context {
        fields.json_keys("context", old.context.as_ref(), new.context.as_ref());
    }
    if old.tags != new.tags {
        let own_tags = |model: &Model, host: &Host| {
            &host.tags - &host.attachments.iter().map(|it| model[it.network].tag.clone()).collect()
        };
        fields.set("tag", own_tags(&review.old, old), own_tags(&review.new, new));
    }
}
