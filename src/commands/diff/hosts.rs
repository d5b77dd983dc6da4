//! Hosts: those that come, go or change their name, and each one's addresses.

use super::{
    Hazard, Mark, Notes, Review,
    fields::{Fields, from_to, joined},
    pairs::{Unpaired, changes_dc, looks_renamed},
    reality,
};
use crate::{
    base::value::Name,
    lower::names,
    model::{Assignment, Attachment, Host, Model, Rank},
};

pub fn review(review: &Review, notes: &mut Notes) {
    let is_told = |host: &Host| !review.gone.contains(&host.origin.dc);
    let Unpaired { alike, removed, .. } = unpaired(review);
    for (old, new, shared) in alike.into_iter().filter(|(old, ..)| is_told(old)) {
        let allocates = old.attachments.iter().any(|it| *it.address == Assignment::NextAvailable);
        let loss = if allocates { ", with another address" } else { "" };
        notes.dangers.push(match old.origin.dc == new.origin.dc {
            true => {
                looks_renamed("", &old.origin, &new.origin, shared, &format!("it is destroyed and created anew{loss}"))
            }
            false => changes_dc("", &old.origin, &new.origin, loss),
        });
        notes.handovers.insert((old.origin.path.clone(), new.origin.path.clone()));
    }
    for old in removed.into_iter().filter(|old| is_told(old)) {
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
    for new in &review.hosts.added {
        notes.change(Mark::Added, Some(&new.origin.dc), &new.origin.name, summary(&review.new, new));
    }
    for &(old, new) in &review.hosts.kept {
        let mut fields = Fields::default();
        fields.0.extend((old.origin.name != new.origin.name).then(|| format!("renamed from {}", old.origin.name)));
        attachments(review, old, new, &mut fields, notes);
        record(review, old, new, &mut fields);
        reality::review(old, new, &mut fields, notes);
        notes.change(Mark::Changed, Some(&new.origin.dc), &new.origin.name, fields.0);
    }
}

/// The surest signs come first.
fn unpaired<'e>(review: &'e Review) -> Unpaired<'e, Host> {
    let (old, new) = (&review.old, &review.new);
    let names = |host: &Host| [&host.origin.name].into_iter().chain(&host.renamed_from).map(Name::folded).collect();
    let macs = |host: &Host| host.declared_macs().map(|mac| mac.value).collect();
    let serial = |host: &Host| host.report.iter().filter_map(|report| report.serial.clone()).collect();
    let addresses = |model: &Model, host: &Host| {
        let fixed = |it: &Attachment| {
            Some((host.origin.dc.clone(), model.subnet_of(it).vrf.clone(), it.address.fixed()?.addr()))
        };
        host.attachments.iter().filter_map(fixed).collect()
    };
    let outline = |model: &Model, host: &Host| {
        let macs: Vec<_> = macs(host);
        vec![(host.origin.dc.clone(), host.model.value.clone(), summary(model, host), macs)]
    };
    (review.hosts.unpaired())
        .sharing("name", |host| vec![host.origin.name.folded()], names)
        .sharing("MAC", macs, macs)
        .sharing("serial", serial, serial)
        .sharing("address", |host| addresses(old, host), |host| addresses(new, host))
        .sharing("role, model and networks", |host| outline(old, host), |host| outline(new, host))
}

fn summary(model: &Model, host: &Host) -> Vec<String> {
    [host.role.to_string()].into_iter().chain(host.attachments.iter().map(|it| membership(model, it))).collect()
}

fn addresses_in_words(model: &Model, host: &Host) -> String {
    let own = host.attachments.iter().map(|it| match *it.address {
        Assignment::Static(address) => format!("its address {}", address.addr()),
        Assignment::Gateway(address) => format!("its hold on the router's {}", address.addr()),
        Assignment::NextAvailable => format!("its allocation on {}", model[it.network].origin.name),
    });
    joined(own)
}

fn membership(model: &Model, attachment: &Attachment) -> String {
    format!("{} {}", model[attachment.network].origin.name, address(attachment))
}

fn address(attachment: &Attachment) -> String {
    attachment.address.fixed().map_or("next-available".into(), |address| address.addr().to_string())
}

/// The new device's place on the network that an old attachment is on.
pub fn counterpart<'e>(review: &Review, old: &Attachment, new: &'e Host) -> Option<&'e Attachment> {
    let network = review.networks.successor(old.network.0)?;
    new.attachments.iter().find(|attachment| attachment.network.0 == network)
}

fn attachments(review: &Review, old: &Host, new: &Host, fields: &mut Fields, notes: &mut Notes) {
    let mut joins: Vec<_> = new.attachments.iter().collect();
    for from in &old.attachments {
        let Some(to) = counterpart(review, from, new) else {
            fields.say(format!("leaves {}", membership(&review.old, from)));
            continue;
        };
        joins.retain(|other| !std::ptr::eq(*other, to));
        let network = &review.new[to.network].origin.name;
        if from.address.fixed().map(|it| it.addr()) != to.address.fixed().map(|it| it.addr()) {
            fields.say(readdress(review, (old, from), (new, to), notes));
        }
        if from.interface != to.interface {
            fields.say(format!("{network} moves from {} to {}", from.interface, to.interface));
        }
        if from.rank != Rank::Primary && to.rank == Rank::Primary {
            fields.say(format!("{network} becomes primary"));
        }
    }
    fields.0.extend(joins.into_iter().map(|to| format!("joins {}", membership(&review.new, to))));
}

/// Words a change of address, and raises its danger unless that of its subnet or network covers it.
fn readdress(
    review: &Review,
    (old, from): (&Host, &Attachment),
    (new, to): (&Host, &Attachment),
    notes: &mut Notes,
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
    notes.pinners.extend(from.address.fixed().is_none().then(|| new.origin.path.clone()));
    if notes.resources.insert(before) {
        notes.dangers.push(danger);
    }
    phrase
}

fn record(review: &Review, old: &Host, new: &Host, fields: &mut Fields) {
    fields.value("role", &old.role, &new.role);
    fields.value("model", &old.model.value, &new.model.value);
    fields.value("site", &old.site, &new.site);
    fields.plain(&old.plain, &new.plain, |key| key == "status");
    fields.optional("profile", old.profile.as_ref(), new.profile.as_ref());
    match (&old.platform, &new.platform) {
        (Some(from), None) => fields.say(format!("platform {from} removed (NetBox keeps it until cleared by hand)")),
        (from, to) => fields.optional("platform", from.as_ref(), to.as_ref()),
    }
    fields.plain(&old.plain, &new.plain, |key| !["status", "description"].contains(&key));
    fields.0.extend((*old.pxe != *new.pxe).then(|| format!("pxe turned {}", if *new.pxe { "on" } else { "off" })));
    fields.optional("bootstrap_mac", old.bootstrap_mac.get(), new.bootstrap_mac.get());
    fields.plain(&old.plain, &new.plain, |key| key == "description");
    if old.tags != new.tags {
        let own = |model: &Model, host: &Host| {
            let mut tags = host.tags.clone();
            host.attachments.iter().for_each(|it| _ = tags.remove(&model[it.network].tag));
            tags
        };
        fields.set("tag", own(&review.old, old), own(&review.new, new));
    }
}
