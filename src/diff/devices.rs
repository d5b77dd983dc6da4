//! Hosts: those that come, go or change their name, and each one's addresses.

use super::{
    Found, Hazard, Mark, Review,
    fields::{Fields, from_to, joined},
    pairs::{Strangers, changes_dc, looks_renamed},
    reality,
};
use crate::{
    estate::{Assignment, Attachment, Device, Model, Rank},
    lower::names,
    value::Name,
};

pub fn review(review: &Review, found: &mut Found) {
    let is_told = |device: &Device| !review.gone.contains(&device.origin.dc);
    let Strangers { alike, removed, .. } = strangers(review);
    for (old, new, shared) in alike.into_iter().filter(|(old, ..)| is_told(old)) {
        let allocates = old.attachments.iter().any(|it| *it.address == Assignment::NextAvailable);
        let loss = if allocates { ", with another address" } else { "" };
        found.dangers.push(match old.origin.dc == new.origin.dc {
            true => {
                looks_renamed("", &old.origin, &new.origin, shared, &format!("it is destroyed and created anew{loss}"))
            }
            false => changes_dc("", &old.origin, &new.origin, loss),
        });
        found.handovers.insert((old.origin.path.clone(), new.origin.path.clone()));
    }
    for old in removed.into_iter().filter(|old| is_told(old)) {
        let addresses =
            if old.attachments.is_empty() { String::new() } else { format!(", with {}", seats(&review.old, old)) };
        let help = "To retire it but keep its record, keep the file with `status: decommissioning`.";
        let danger = Hazard::Destroyed.at(Some(&old.origin.dc), &old.origin.name, format!("destroyed{addresses}"));
        found.dangers.push(danger.help(help));
    }
    for old in review.devices.removed.iter().filter(|old| is_told(old)) {
        found.explain_file(&old.origin);
        found.change(Mark::Removed, Some(&old.origin.dc), &old.origin.name, summary(&review.old, old));
    }
    for new in &review.devices.added {
        found.change(Mark::Added, Some(&new.origin.dc), &new.origin.name, summary(&review.new, new));
    }
    for &(old, new) in &review.devices.kept {
        let mut fields = Fields::default();
        fields.0.extend((old.origin.name != new.origin.name).then(|| format!("renamed from {}", old.origin.name)));
        attachments(review, old, new, &mut fields, found);
        record(review, old, new, &mut fields);
        reality::review(old, new, &mut fields, found);
        found.change(Mark::Changed, Some(&new.origin.dc), &new.origin.name, fields.0);
    }
}

/// The surest signs come first.
fn strangers<'e>(review: &'e Review) -> Strangers<'e, Device> {
    let (old, new) = (&review.old, &review.new);
    let names =
        |device: &Device| [&device.origin.name].into_iter().chain(&device.renamed_from).map(Name::folded).collect();
    let macs = |device: &Device| device.declared_macs().map(|mac| mac.value).collect();
    let serial = |device: &Device| device.report.iter().filter_map(|report| report.serial.clone()).collect();
    let addresses = |model: &Model, device: &Device| {
        let fixed = |it: &Attachment| {
            Some((device.origin.dc.clone(), model.subnet_of(it).vrf.clone(), it.address.fixed()?.addr()))
        };
        device.attachments.iter().filter_map(fixed).collect()
    };
    let outline = |model: &Model, device: &Device| {
        let macs: Vec<_> = macs(device);
        vec![(device.origin.dc.clone(), device.model.value.clone(), summary(model, device), macs)]
    };
    (review.devices.strangers())
        .sharing("name", |device| vec![device.origin.name.folded()], names)
        .sharing("MAC", macs, macs)
        .sharing("serial", serial, serial)
        .sharing("address", |device| addresses(old, device), |device| addresses(new, device))
        .sharing("role, model and networks", |device| outline(old, device), |device| outline(new, device))
}

fn summary(model: &Model, device: &Device) -> Vec<String> {
    [device.role.to_string()].into_iter().chain(device.attachments.iter().map(|it| seat(model, it))).collect()
}

fn seats(model: &Model, device: &Device) -> String {
    let own = device.attachments.iter().map(|it| match *it.address {
        Assignment::Static(address) => format!("its address {}", address.addr()),
        Assignment::Gateway(address) => format!("its hold on the router's {}", address.addr()),
        Assignment::NextAvailable => format!("its allocation on {}", model[it.network].origin.name),
    });
    joined(own)
}

fn seat(model: &Model, attachment: &Attachment) -> String {
    format!("{} {}", model[attachment.network].origin.name, address(attachment))
}

fn address(attachment: &Attachment) -> String {
    attachment.address.fixed().map_or("next-available".into(), |address| address.addr().to_string())
}

/// The new device's place on the network that an old attachment is on.
pub fn counterpart<'e>(review: &Review, old: &Attachment, new: &'e Device) -> Option<&'e Attachment> {
    let network = review.networks.successor(old.network.0)?;
    new.attachments.iter().find(|attachment| attachment.network.0 == network)
}

fn attachments(review: &Review, old: &Device, new: &Device, fields: &mut Fields, found: &mut Found) {
    let mut joins: Vec<_> = new.attachments.iter().collect();
    for from in &old.attachments {
        let Some(to) = counterpart(review, from, new) else {
            fields.say(format!("leaves {}", seat(&review.old, from)));
            continue;
        };
        joins.retain(|other| !std::ptr::eq(*other, to));
        let network = &review.new[to.network].origin.name;
        if from.address.fixed().map(|it| it.addr()) != to.address.fixed().map(|it| it.addr()) {
            fields.say(readdress(review, (old, from), (new, to), found));
        }
        if from.interface != to.interface {
            fields.say(format!("{network} moves from {} to {}", from.interface, to.interface));
        }
        if from.rank != Rank::Primary && to.rank == Rank::Primary {
            fields.say(format!("{network} becomes primary"));
        }
    }
    fields.0.extend(joins.into_iter().map(|to| format!("joins {}", seat(&review.new, to))));
}

/// Words a change of address, and raises its danger unless that of its subnet or network covers it.
fn readdress(
    review: &Review,
    (old, from): (&Device, &Attachment),
    (new, to): (&Device, &Attachment),
    found: &mut Found,
) -> String {
    let (dc, host, network) = (&new.origin.dc, &new.origin.name, &review.new[to.network].origin.name);
    let before = (dc.clone(), names::attachment(&review.old, old, from));
    let after = (dc.clone(), names::attachment(&review.new, new, to));
    let is_imported = review.plan.imported.contains(&after);
    let phrase = match (from.address.fixed(), to.address.fixed()) {
        (Some(a), Some(b)) => format!("{network} {}", from_to(a.addr(), b.addr())),
        (None, Some(b)) if is_imported && review.plan.forgotten.contains(&before) => {
            return format!("{network} pinned to {}", b.addr());
        }
        _ => format!("{network} {} to {}", address(from), address(to)),
    };
    let danger = match (from.address.fixed(), to.address.fixed()) {
        (None, _) => Hazard::PinnedByHand
            .at(
                Some(dc),
                host,
                format!("{phrase} by hand; the allocation is destroyed, in no order with the new address"),
            )
            .help(format!("To keep the address that it has, put `\"\"` back and run `infragen pin {host}`.")),
        (Some(a), None) => Hazard::Unpinned
            .at(Some(dc), host, format!("{phrase}; its address is freed, and NetBox gives it the lowest free one"))
            .help(format!("To keep the address, leave `{network}: {}` as it is.", a.addr())),
        _ => Hazard::Readdressed
            .at(Some(dc), host, &phrase)
            .help("NetBox changes at the apply, and the host does not: reconfigure or reinstall it, and mend its DNS."),
    };
    found.pinners.extend(from.address.fixed().is_none().then(|| new.origin.path.clone()));
    if found.resources.insert(before) {
        found.dangers.push(danger);
    }
    phrase
}

fn record(review: &Review, old: &Device, new: &Device, fields: &mut Fields) {
    fields.value("role", &old.role, &new.role);
    fields.value("model", &old.model.value, &new.model.value);
    fields.value("site", &old.site, &new.site);
    fields.value("status", old.status.as_str(), new.status.as_str());
    fields.optional("profile", old.profile.as_ref(), new.profile.as_ref());
    match (&old.platform, &new.platform) {
        (Some(from), None) => fields.say(format!("platform {from} removed (NetBox keeps it until cleared by hand)")),
        (from, to) => fields.optional("platform", from.as_ref(), to.as_ref()),
    }
    fields.optional("asset_tag", old.asset_tag.as_deref(), new.asset_tag.as_deref());
    fields.0.extend((*old.pxe != *new.pxe).then(|| format!("pxe turned {}", if *new.pxe { "on" } else { "off" })));
    fields.optional("bootstrap_mac", old.bootstrap_mac.get(), new.bootstrap_mac.get());
    fields.text("description", old.description.as_deref(), new.description.as_deref());
    if old.tags != new.tags {
        let own = |model: &Model, device: &Device| {
            let mut tags = device.tags.clone();
            device.attachments.iter().for_each(|it| _ = tags.remove(&model[it.network].tag));
            tags
        };
        fields.set("tag", own(&review.old, old), own(&review.new, new));
    }
}
