//! A host's addresses: the networks that it joins and leaves, and the addresses that change.

use std::net::IpAddr;

use super::prelude::*;
use crate::plan::ResourceId;

const RECONFIGURE: &str =
    "NetBox changes at the apply, and the host does not: reconfigure or reinstall it, and mend its DNS.";

/// A host's place on a network that it is on both before and after the change.
pub struct KeptAttachment<'e> {
    pub old_host: &'e Host,
    pub new_host: &'e Host,
    pub from: &'e Attachment,
    pub to: &'e Attachment,
}

pub fn all_kept<'r>(review: &'r Review) -> Vec<KeptAttachment<'r>> {
    let mut kept = Vec::new();
    for &(old, new) in &review.hosts.kept {
        kept.extend(old.attachments.iter().filter_map(|from| KeptAttachment::find(review, old, new, from)));
    }
    kept
}

pub fn resource(model: &Model, host: &Host, attachment: &Attachment) -> ResourceId {
    (host.origin.dc.clone(), names::attachment(model, host, attachment))
}

/// `None` for an allocation.
pub fn fixed_ip(attachment: &Attachment) -> Option<IpAddr> {
    attachment.address.fixed().map(|address| address.addr())
}

pub fn is_allocation(attachment: &Attachment) -> bool {
    attachment.address.fixed().is_none()
}

/// Its network and its address, such as `mgmt 198.18.15.14`.
pub fn describe(model: &Model, attachment: &Attachment) -> String {
    format!("{} {}", model[attachment.network].origin.name, address(attachment))
}

fn address(attachment: &Attachment) -> String {
    fixed_ip(attachment).map_or("next-available".into(), |ip| ip.to_string())
}

pub fn review(review: &Review, old: &Host, new: &Host, fields: &mut FieldDiff, notes: &mut Notes) {
    let (mut joins, mut leaves) = (Vec::from_iter(&new.attachments), Vec::new());
    for from in &old.attachments {
        if let Some(kept) = KeptAttachment::find(review, old, new, from) {
            joins.retain(|to| !std::ptr::eq(*to, kept.to));
            kept.address(review, fields, notes);
            kept.dns_name(review, fields, notes);
            kept.rank(&review.new, fields);
        } else {
            fields.say(format!("leaves {}", describe(&review.old, from)));
            leaves.push(from);
        }
    }
    for to in &joins {
        fields.say(format!("joins {}", describe(&review.new, to)));
        // If it leaves an allocation in the same subnet, that raises the danger, as a network's rename or as leaving.
        let prefix = *review.new.subnet_of(to).prefix;
        if !leaves.iter().any(|from| is_allocation(from) && *review.old.subnet_of(from).prefix == prefix) {
            unclaimed(review, new, to, notes);
        }
    }
    // A fixed address that only changes its network is neither freed nor new.
    let has_ip = |host: &Host, ip| host.attachments.iter().any(|own| fixed_ip(own) == Some(ip));
    joins.retain(|to| fixed_ip(to).is_none_or(|ip| !has_ip(old, ip)));
    leaves.retain(|from| fixed_ip(from).is_none_or(|ip| !has_ip(new, ip)));
    for from in leaves {
        let (dc, resource, left) = (&new.origin.dc, resource(&review.old, old, from), describe(&review.old, from));
        let danger = if !joins.is_empty() {
            let joins = joined(joins.iter().map(|to| describe(&review.new, to)));
            Hazard::Readdressed.about(new, format!("moves from {left} to {joins}")).help(RECONFIGURE)
        } else if review.plan.destroys(&resource) {
            Hazard::Destroyed
                .about(new, format!("leaves {left}, and that address is freed"))
                .help("NetBox may give it to another host, so take it off this one before you apply.")
        } else {
            // The router's address stays, and so does one that reality still reports.
            continue;
        };
        let is_explained = !notes.explained_resources.insert(resource) || notes.explained_units.contains(dc);
        if !is_explained && review.hosts_take_effect(dc) {
            notes.dangers.push(danger);
        }
    }
}

/// Raises a danger if a new attachment asks for an allocation in a subnet where its host already runs on an address.
pub fn unclaimed(review: &Review, host: &Host, attachment: &Attachment, notes: &mut Notes) {
    let Review { old, new, plan, .. } = review;
    if is_allocation(attachment)
        && let Some(report) = &host.report
        && let Some(&(_, reported)) = new.reported_allocations(attachment, report).first()
    {
        let (ip, network) = (reported.addr(), &new[attachment.network].origin.name);
        // The apply destroys a record that was made from reality, even if `adopt` has imported it as the allocation.
        let was_recorded = !old.addresses.held_in(&new.subnet_of(attachment).vrf, ip.into()).is_empty();
        if !was_recorded && plan.imported.contains(&resource(new, host, attachment)) {
            return;
        }
        let message = format!("runs on {ip}, but {network} asks for the next available address, which may be another");
        let adopt = if was_recorded { "" } else { " If NetBox already has it there, run `infragen adopt`." };
        let help = format!("To keep it, write `{network}: \"{ip}\"` in `{}`.{adopt}", host.origin.path);
        notes.dangers.push(Hazard::AddressUnclaimed.about(host, message).help(help));
        notes.explain(&host.origin.dc, names::host_ip(host, ip));
    }
}

impl<'e> KeptAttachment<'e> {
    fn find(review: &Review, old_host: &'e Host, new_host: &'e Host, from: &'e Attachment) -> Option<Self> {
        let network = review.networks.successor(from.network.0)?;
        let to =
            new_host.attachments.iter().find(|to| to.network.0 == network && to.is_on_subnet6 == from.is_on_subnet6)?;
        Some(Self { old_host, new_host, from, to })
    }

    /// Its address, and the interface that the address is on.
    fn address(&self, review: &Review, fields: &mut FieldDiff, notes: &mut Notes) {
        let (from, to, network) = (self.from, self.to, &review.new[self.to.network].origin.name);
        if fixed_ip(from) != fixed_ip(to) {
            fields.say(self.readdress(review, notes));
        }
        if from.interface != to.interface {
            fields.say(format!("{network} moves from {} to {}", from.interface, to.interface));
        }
    }

    /// Words a change of address, and raises its danger unless that of its subnet or network covers it.
    fn readdress(&self, review: &Review, notes: &mut Notes) -> String {
        let Self { old_host, new_host, from, to } = *self;
        let (network, old_resource) = (&review.new[to.network].origin.name, resource(&review.old, old_host, from));
        let is_pinned = review.plan.forgotten.contains(&old_resource)
            && review.plan.imported.contains(&resource(&review.new, new_host, to));
        let phrase = match (fixed_ip(from), fixed_ip(to)) {
            (Some(was), Some(is)) => format!("{network} {}", from_to(was, is)),
            (None, Some(is)) if is_pinned => return format!("{network} pinned to {is}"),
            _ => format!("{network} {} to {}", address(from), address(to)),
        };
        let danger = match (fixed_ip(from), fixed_ip(to)) {
            (None, _) => {
                notes.pinned_by_hand.insert(new_host.origin.path.clone());
                let has_several = old_host.attachments.iter().filter(|it| is_allocation(it)).count() > 1;
                let only = if has_several { format!(" --network {network}") } else { String::new() };
                let pin = format!("infragen pin {}{only}", old_host.origin.name);
                let message =
                    format!("{phrase} by hand; the allocation is destroyed, in no order with the new address");
                let help = format!("To keep the address that it has, put `\"\"` back and run `{pin}`.");
                Hazard::PinnedByHand.about(new_host, message).help(help)
            }
            (Some(was), None) => Hazard::Unpinned
                .about(new_host, format!("{phrase}; its address is freed, and NetBox gives it the lowest free one"))
                .help(format!("To keep the address, leave `{network}: {was}` as it is.")),
            (Some(_), Some(_)) => Hazard::Readdressed.about(new_host, &phrase).help(RECONFIGURE),
        };
        if notes.explained_resources.insert(old_resource) && review.hosts_take_effect(&new_host.origin.dc) {
            notes.dangers.push(danger);
        }
        phrase
    }

    fn dns_name(&self, review: &Review, fields: &mut FieldDiff, notes: &mut Notes) {
        let Self { old_host, new_host, from, to } = *self;
        let has_none = matches!((&from.dns_name, &to.dns_name), (IfSet::Silent, IfSet::Silent));
        // A change of zone is listed once, with its network.
        if has_none
            || old_host.origin.name == new_host.origin.name
                && has_default_dns_name(&review.old, old_host, from)
                && has_default_dns_name(&review.new, new_host, to)
        {
            return;
        }
        let network = &review.new[to.network].origin.name;
        fields.if_set(&format!("{network} dns_name"), &from.dns_name, &to.dns_name);
        if let Some(was) = from.dns_name.get()
            && (to.dns_name.is_cleared() || to.dns_name.get().is_some_and(|is| is != was))
            && review.was_in_netbox(&new_host.origin.dc)
        {
            let help = format!("Mend what uses it, or keep it with `dns_name: {was}` on `{network}`.");
            let message = format!("gives up the DNS name {was}");
            notes.dangers.push(Hazard::DnsNameChanged.about(new_host, message).help(help));
        }
    }

    fn rank(&self, new: &Model, fields: &mut FieldDiff) {
        let family_of = |it: &Attachment| if new.subnet_of(it).prefix.is_ipv4() { "IPv4" } else { "IPv6" };
        let (network, family) = (&new[self.to.network].origin.name, family_of(self.to));
        let is_primary = |it: &Attachment| it.rank != Rank::Other && family_of(it) == family;
        match (self.from.rank, self.to.rank) {
            (Rank::OtherFamily | Rank::Other, Rank::Primary) => fields.say(format!("{network} becomes primary")),
            (Rank::Other, Rank::OtherFamily) => fields.say(format!("{network} becomes primary for {family}")),
            (Rank::Primary | Rank::OtherFamily, Rank::Other) if !self.new_host.attachments.iter().any(is_primary) => {
                fields.say(format!("{network} is no longer primary for {family}"));
            }
            _ => {}
        }
    }
}

/// Whether its DNS name is the host's name in the network's zone, or there is neither a DNS name nor a zone.
fn has_default_dns_name(model: &Model, host: &Host, attachment: &Attachment) -> bool {
    match (&attachment.dns_name, &model[attachment.network].zone) {
        (IfSet::Set(name), Some(zone)) => name.eq_ignore_ascii_case(&format!("{}.{}", host.origin.name, zone.value)),
        (IfSet::Silent, None) => true,
        _ => false,
    }
}
