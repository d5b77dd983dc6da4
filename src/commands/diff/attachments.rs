//! A host's addresses: the networks that it joins and leaves, and the addresses that change.

use super::{
    Hazard, Notes, Review,
    fields::{Fields, from_to, joined},
};
use crate::{
    base::value::{Domain, Name},
    lower::names,
    model::{Assignment, Attachment, Host, IfSet, Model, Network, Rank},
};

const RECONFIGURE: &str =
    "NetBox changes at the apply, and the host does not: reconfigure or reinstall it, and mend its DNS.";

pub fn membership(model: &Model, attachment: &Attachment) -> String {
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

pub fn review(review: &Review, old: &Host, new: &Host, fields: &mut Fields, notes: &mut Notes) {
    let mut joins: Vec<_> = new.attachments.iter().collect();
    let mut leaves = Vec::new();
    for from in &old.attachments {
        let Some(to) = counterpart(review, from, new) else {
            fields.say(format!("leaves {}", membership(&review.old, from)));
            leaves.push(from);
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
        dns_name(review, (old, from), (new, to), fields, notes);
        let family = if review.new.subnet_of(to).prefix.is_ipv4() { "IPv4" } else { "IPv6" };
        match (from.rank, to.rank) {
            (Rank::OtherFamily | Rank::Other, Rank::Primary) => fields.say(format!("{network} becomes primary")),
            (Rank::Other, Rank::OtherFamily) => fields.say(format!("{network} becomes primary for {family}")),
            (Rank::Primary | Rank::OtherFamily, Rank::Other) if !has_primary_like(&review.new, new, to) => {
                fields.say(format!("{network} is no longer primary for {family}"));
            }
            _ => {}
        }
    }
    fields.0.extend(joins.iter().map(|to| format!("joins {}", membership(&review.new, to))));
    // An allocation that is left and joined on one subnet is a network's rename, or has the danger of leaving.
    let was_allocated = |to: &Attachment| {
        let prefix = *review.new.subnet_of(to).prefix;
        leaves.iter().any(|from| from.address.fixed().is_none() && *review.old.subnet_of(from).prefix == prefix)
    };
    joins.iter().filter(|to| !was_allocated(to)).for_each(|to| unclaimed(review, new, to, notes));
    joins.retain(|to| !has_address(old, to));
    leaves.retain(|from| !has_address(new, from));
    leaves.into_iter().for_each(|from| leave(review, (old, from), (new, &joins), notes));
}

fn dns_name(
    review: &Review,
    (old, from): (&Host, &Attachment),
    (new, to): (&Host, &Attachment),
    fields: &mut Fields,
    notes: &mut Notes,
) {
    let network = &review.new[to.network];
    // A change of zone is told once, with its network.
    let is_in_zone = |host: &Host, own: &Attachment, network: &Network| match (&own.dns_name, &network.zone) {
        (IfSet::Set(name), Some(zone)) => name.eq_ignore_ascii_case(&format!("{}.{}", host.origin.name, zone.value)),
        (name, zone) => matches!((name, zone), (IfSet::Silent, None)),
    };
    let is_unchanged = matches!((&from.dns_name, &to.dns_name), (IfSet::Silent, IfSet::Silent));
    if is_unchanged
        || old.origin.name == new.origin.name
            && is_in_zone(old, from, &review.old[from.network])
            && is_in_zone(new, to, network)
    {
        return;
    }
    fields.if_set(&format!("{} dns_name", network.origin.name), &from.dns_name, &to.dns_name);
    let is_lost = |was: &&Domain| to.dns_name.is_cleared() || to.dns_name.get().is_some_and(|is| is != *was);
    if let Some(was) = from.dns_name.get().filter(is_lost).filter(|_| review.was_in_netbox(&new.origin.dc)) {
        let danger =
            Hazard::DnsNameChanged.at(Some(&new.origin.dc), &new.origin.name, format!("gives up the DNS name {was}"));
        let help = format!("Mend what uses it, or keep it with `dns_name: {was}` on `{}`.", network.origin.name);
        notes.dangers.push(danger.help(help));
    }
}

fn has_primary_like(model: &Model, host: &Host, attachment: &Attachment) -> bool {
    let is_ipv4 = |it: &Attachment| model.subnet_of(it).prefix.is_ipv4();
    host.attachments.iter().any(|it| it.rank != Rank::Other && is_ipv4(it) == is_ipv4(attachment))
}

/// Whether `host` has the fixed address of an attachment from the other side.
fn has_address(host: &Host, other: &Attachment) -> bool {
    let ip = |attachment: &Attachment| attachment.address.fixed().map(|address| address.addr());
    ip(other).is_some() && host.attachments.iter().any(|own| ip(own) == ip(other))
}

/// A host that stays gives up an address. If it `joins` other networks, it has moved.
fn leave(review: &Review, (old, from): (&Host, &Attachment), (new, joins): (&Host, &[&Attachment]), notes: &mut Notes) {
    let (dc, host) = (&new.origin.dc, &new.origin.name);
    let resource = (dc.clone(), names::attachment(&review.old, old, from));
    let left = membership(&review.old, from);
    let danger = match joins {
        // The router's address stays, and so does one that reality still reports.
        [] if !review.plan.destroys(&resource) => return,
        [] => Hazard::Destroyed
            .at(Some(dc), host, format!("leaves {left}, and that address is freed"))
            .help("NetBox may give it to another host, so take it off this one before you apply."),
        _ => {
            let joins = joined(joins.iter().map(|to| membership(&review.new, to)));
            Hazard::Readdressed.at(Some(dc), host, format!("moves from {left} to {joins}")).help(RECONFIGURE)
        }
    };
    if notes.resources.insert(resource) && review.applies_hosts(dc) && !notes.units.contains(dc) {
        notes.dangers.push(danger);
    }
}

/// Raises a danger if an attachment that is new asks for an address where its host already runs on one.
pub fn unclaimed(review: &Review, host: &Host, attachment: &Attachment, notes: &mut Notes) {
    let Some(report) = host.report.as_deref().filter(|_| *attachment.address == Assignment::NextAvailable) else {
        return;
    };
    let Some(&(_, ip)) = review.new.reported_allocations(attachment, report).first() else { return };
    let (dc, ip, network) = (&host.origin.dc, ip.addr(), &review.new[attachment.network].origin.name);
    let vrf = &review.new.subnet_of(attachment).vrf;
    let was_recorded = !review.old.addresses.held_in(vrf, ip.into()).is_empty();
    if was_recorded || !review.plan.imported.contains(&(dc.clone(), names::attachment(&review.new, host, attachment))) {
        let message = format!("runs on {ip}, but {network} asks for the next available address, which may be another");
        // The apply destroys the record that reality made, even if `adopt` has imported it as the allocation.
        let adopt = if was_recorded { "" } else { " If NetBox already has it there, run `infragen adopt`." };
        let help = format!("To keep it, write `{network}: \"{ip}\"` in `{}`.{adopt}", host.origin.path);
        notes.dangers.push(Hazard::AddressUnclaimed.at(Some(dc), &host.origin.name, message).help(help));
        notes.explain(dc, names::host_ip(host, ip));
    }
}

/// The command that pins one allocation, and no other.
fn pin(host: &Host, network: &Name) -> String {
    let allocations = host.attachments.iter().filter(|it| *it.address == Assignment::NextAvailable).count();
    let only = if allocations > 1 { format!(" --network {network}") } else { String::new() };
    format!("infragen pin {}{only}", host.origin.name)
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
            .help(format!("To keep the address that it has, put `\"\"` back and run `{}`.", pin(old, network))),
        (Some(a), None) => Hazard::Unpinned
            .at(Some(dc), host, format!("{phrase}; its address is freed, and NetBox gives it the lowest free one"))
            .help(format!("To keep the address, leave `{network}: {}` as it is.", a.addr())),
        _ => Hazard::Readdressed.at(Some(dc), host, &phrase).help(RECONFIGURE),
    };
    notes.pinners.extend(from.address.fixed().is_none().then(|| new.origin.path.clone()));
    if notes.resources.insert(before) && review.applies_hosts(dc) {
        notes.dangers.push(danger);
    }
    phrase
}
