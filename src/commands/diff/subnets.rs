//! Subnets: their prefixes, their ranges and their DHCP.

use std::{cmp::Ordering, net::IpAddr};

use rustc_hash::FxHashMap;

use super::{
    pairs::{changes_dc, looks_renamed},
    places::after_renames,
    prelude::*,
    renumbering::Renumbering,
    routing,
};
use crate::{
    kea::{KeaMode, KeaName},
    netbox::{KEA_SUBNET, PREFIX},
};

const LEASES_END: &str = "Give whatever holds a lease a static address before you apply.";

pub fn review(review: &Review, notes: &mut Notes) {
    removal_dangers(review, notes);
    for old in review.removed(&review.subnets) {
        notes.explain_file(&old.origin);
        notes.object(Mark::Removed, old, vec![old.prefix.to_string()]);
    }
    for &new in &review.subnets.added {
        let mut details = vec![new.prefix.to_string()];
        if !new.pools().is_empty() {
            details.push(format!("pool {}", pools(new)));
        }
        details.extend(routing::summary(&review.new, new));
        notes.object(Mark::Added, new, details);
    }

    let mut renumberings = Renumbering::all(review, |old, new| {
        let (from, to) = (old.subnet, new.subnet);
        let is_same_subnet = review.subnets.successor(from.0) == Some(to.0);
        (is_same_subnet && *review.old[from].prefix != *review.new[to].prefix).then_some(&review.new[to].origin)
    });
    let reported = reported_allocations(&review.old);
    for &(old, new) in &review.subnets.kept {
        let mut kept = KeptSubnet { review, old, new, fields: FieldDiff::default(), notes };
        kept.prefix(&renumberings.remove(&*new.origin.path).unwrap_or_default());
        kept.netbox_keys();
        routing::router_group(review, old, new, &mut kept.fields, kept.notes);
        routing::ranges(review, old, new, &mut kept.fields, kept.notes);
        kept.site_and_vrf_dangers();
        kept.pools(reported.get(&*old.origin.path).map_or(&[], Vec::as_slice));
        kept.dhcp();
        kept.notes.object(Mark::Changed, new, kept.fields.0);
    }
}

fn removal_dangers(review: &Review, notes: &mut Notes) {
    let is_destroyed = |old: &Subnet| !review.is_in_removed_dc(old) && review.subnet_takes_effect(old);
    let prefix = |subnet: &Subnet| vec![(subnet.vrf.clone(), *subnet.prefix)];
    let mut unpaired = review.subnets.unpaired();
    unpaired.pair_by("prefix", prefix, prefix);
    for (old, new, shared) in unpaired.lookalikes.into_iter().filter(|(old, ..)| is_destroyed(old)) {
        notes.dangers.push(if old.origin.dc == new.origin.dc {
            looks_renamed(old, new, &new.renamed_from, shared, "NetBox may refuse it as a duplicate")
        } else {
            changes_dc(review, old, new, "")
        });
    }
    for old in unpaired.removed.into_iter().filter(|old| is_destroyed(old)) {
        let scope = if review.old.scope_of(old).is_some() { ", and Kea stops serving it" } else { "" };
        let message = format!("removed: {} is destroyed{scope}", *old.prefix);
        let help = "To retire it but keep its record, keep the file with `status: deprecated`.";
        notes.dangers.push(Hazard::Destroyed.about(old, message).help(help));
    }
}

fn pools(subnet: &Subnet) -> String {
    joined(subnet.pools().iter().map(|pool| pool.short()))
}

/// The addresses that hosts on `""` report, by their subnet's file.
fn reported_allocations(model: &Model) -> FxHashMap<&str, Vec<IpAddr>> {
    let mut reported = FxHashMap::<_, Vec<_>>::default();
    for (host, report) in model.reported_hosts() {
        for attachment in &host.attachments {
            let ips = model.reported_allocations(attachment, report).into_iter().map(|(_, ip)| ip.addr());
            reported.entry(&*model.subnet_of(attachment).origin.path).or_default().extend(ips);
        }
    }
    reported
}

/// `None` if it is the same VRF, however it is spelt.
pub fn vrf_change(old: &Vrf, new: &Vrf) -> Option<String> {
    let table = |vrf: &Vrf| vrf.as_ref().map_or("the global table".into(), |name| format!("VRF {name}"));
    let slug = |vrf: &Vrf| vrf.as_deref().map(Slug::of);
    (slug(old) != slug(new)).then(|| format!("moves from {} to {}", table(old), table(new)))
}

/// A subnet that both estates have, and what has been found out about it.
struct KeptSubnet<'e> {
    review: &'e Review<'e>,
    old: &'e Subnet,
    new: &'e Subnet,
    fields: FieldDiff,
    notes: &'e mut Notes,
}

impl KeptSubnet<'_> {
    fn raise(&mut self, danger: Danger) {
        if self.review.subnet_takes_effect(self.old) {
            self.notes.dangers.push(danger);
        }
    }

    fn prefix(&mut self, renumbering: &Renumbering) {
        let (old, new) = (*self.old.prefix, *self.new.prefix);
        self.fields.names((&self.old.origin, &self.old.renamed_from), (&self.new.origin, &self.new.renamed_from));
        self.fields.value("prefix", old, new);
        if old.span().overlap(new.span()).is_none() || renumbering.shifted.is_some() {
            let danger = Hazard::Renumbered.about(self.new, format!("renumbered from {old} to {new}"));
            let danger = renumbering.complete(danger, self.notes);
            self.raise(danger);
        } else if old != new && !renumbering.stranded.is_empty() {
            let hosts = counted(renumbering.stranded.len(), "allocated address");
            let outside = if new.contains(&*old) { "" } else { ", and may lie outside the subnet" };
            let message = format!("{old} to {new}; {hosts} will keep the old mask{outside}");
            let help = "Undo this and run `infragen pin` on those hosts. Then redo it, and leave out the masks in their \
                        files, so that they follow the subnet. Or have the apply allocate anew, which may give \
                        them other addresses:";
            self.raise(Hazard::MaskChanged.about(self.new, message).help(help).run(renumbering.accept_commands()));
        }
    }

    /// The keys that go to NetBox and not to Kea.
    fn netbox_keys(&mut self) {
        let (old, new, fields) = (self.old, self.new, &mut self.fields);
        fields.address("router", old.router.as_deref(), new.router.as_deref());
        let roles = [self.review.old.router_role(old), self.review.new.router_role(new)];
        let [from, to] = roles.map(|role| role.map(|it| it.as_str()));
        fields.optional("router_role", from, to);
        fields.value("status", old.status.as_str(), new.status.as_str());
        fields.attribute("site", (&PREFIX, "site_id"), old.site.as_ref(), new.site.as_ref());
        fields.attribute("vlan", (&PREFIX, "vlan_id"), old.vlan.as_deref().map(vlan), new.vlan.as_deref().map(vlan));
        fields.optional("vrf", old.vrf.as_ref(), new.vrf.as_ref());
        fields.plain(&PREFIX, &after_renames(self.review, &old.origin, &old.plain), &new.plain, |_| true);
        fields.custom_fields("", &old.custom_fields, &new.custom_fields);
        if let (Some(from), Some(to)) = (&old.dhcp, &new.dhcp) {
            fields.custom_fields("pool", &from.custom_fields, &to.custom_fields);
        }
        let own_tags = |model: &Model, subnet: &Subnet| {
            &subnet.tags - &subnet.networks.iter().map(|&network| model[network].tag.clone()).collect()
        };
        fields.set("tag", own_tags(&self.review.old, old), own_tags(&self.review.new, new));
        fields.optional("allocate range", old.allocate.map(|it| it.short()), new.allocate.map(|it| it.short()));
    }

    fn site_and_vrf_dangers(&mut self) {
        let (old, new) = (self.old, self.new);
        if !self.review.was_in_netbox(&old.origin.dc) {
            return;
        }
        if let Some(message) = vrf_change(&old.vrf, &new.vrf) {
            let help =
                "Addresses that people made in it stay behind, and look free in the new VRF: move them in NetBox.";
            self.raise(Hazard::VrfChanged.about(self.new, message).help(help));
        }
        if let Some((from, to)) = old.site.as_ref().zip(new.site.as_ref())
            && from != to
        {
            let help = "Check that NetBox has the new site. Whatever finds prefixes by site will see it move.";
            self.raise(Hazard::SiteChanged.about(self.new, format!("moves from site {from} to {to}")).help(help));
        }
    }

    /// `reported` are addresses that are known to be allocated.
    fn pools(&mut self, reported: &[IpAddr]) {
        let (old, new) = (self.old, self.new);
        // No data is lost with a range, so there is no danger in replacing one.
        for address in names::pools(old).chain([names::allocate_range(old)]) {
            self.notes.explain(&old.origin.dc, address);
        }
        let size = |subnet: &Subnet| subnet.pools().iter().map(|pool| pool.size()).sum::<u128>();
        let (before, after, (from, to)) = (size(old), size(new), (pools(old), pools(new)));
        if from == to {
            return;
        }
        self.fields.say(match after.cmp(&before) {
            _ if before == 0 => format!("gains pool {to}"),
            _ if after == 0 => format!("loses pool {from}"),
            Ordering::Greater => format!("pool grows by {} (now {to})", after - before),
            Ordering::Less => format!("pool shrinks by {} (now {to})", before - after),
            Ordering::Equal => format!("pool {from} to {to}"),
        });

        let addresses = &self.review.old.addresses;
        // NetBox can have allocated only an address that was neither in a pool nor fixed.
        let had_free_address = |part: &IpRange| {
            let pooled: u128 = old.pools().iter().filter_map(|pool| pool.overlap(*part)).map(IpRange::size).sum();
            pooled + (addresses.held_in(&old.vrf, *part).len() as u128) < part.size()
        };
        let allocated = addresses.likely_allocated(old).into_iter().chain(reported.iter().copied().map(IpRange::from));
        let mut covered = allocated.flat_map(|range| new.pools().iter().filter_map(move |pool| pool.overlap(range)));
        if let Some(part) = covered.find(had_free_address) {
            let part = part.short();
            let message =
                format!("the pool now covers {part}, where NetBox may have allocated; Kea would lease it too");
            let help = "Look the range up in NetBox. Keep the pool clear of what is there, or move those hosts first.";
            self.raise(Hazard::MayBeAllocated.about(self.new, message).help(help));
        }
    }

    fn dhcp(&mut self) {
        let (old, new, fields) = (self.old, self.new, &mut self.fields);
        let servers = |subnet: &Subnet| subnet.dns.iter().map(|server| server.value).collect::<Vec<_>>();
        fields.list("dns", &servers(old), &servers(new));
        fields.optional("next_server", old.next_server, new.next_server);
        fields.optional("domain", old.domain.as_ref(), new.domain.as_ref());

        if let (Some(from), Some(to)) = (&old.dhcp, &new.dhcp) {
            fields.optional("lease_time", from.lease_time, to.lease_time);
            fields.optional("boot_file", from.boot_file.as_ref(), to.boot_file.as_ref());
            fields.optional("boot_url", from.boot_url.as_deref(), to.boot_url.as_deref());
            fields.optional("interface", from.interface.as_deref(), to.interface.as_deref());
            fields.optional("subnet_id", from.subnet_id.as_deref(), to.subnet_id.as_deref());
            fields.list("client_classes", &from.client_classes, &to.client_classes);
            fields.value("reservations", from.reservations.is_some(), to.reservations.is_some());
            fields.options(&from.options, &to.options);
        }

        // The dangers below cover every way in which a scope is destroyed.
        let scope = KEA_SUBNET.at(names::prefix(old).label);
        self.notes.explain(&old.origin.dc, self.review.plan.follow(&old.origin.dc, &scope).clone());
        self.notes.explain(&old.origin.dc, scope);
        match (self.review.old.scope_of(old), self.review.new.scope_of(new)) {
            (Some(from), Some(to)) => self.scope_dangers(from, to),
            (None, Some(_)) => fields.say("DHCP turned on"),
            (Some(_), None) => {
                fields.say("DHCP turned off");
                let message = "DHCP is turned off: leases are not renewed, and nothing on it can boot by PXE";
                self.raise(Hazard::DhcpOff.about(self.new, message).help(LEASES_END));
            }
            (None, None) => {}
        }
    }

    fn scope_dangers(&mut self, old: &Dhcp, new: &Dhcp) {
        if !old.pools.is_empty() && new.pools.is_empty() {
            let message = "its last pool is removed: leases are not renewed, and nothing on it can boot by PXE";
            self.raise(Hazard::DhcpOff.about(self.new, message).help(LEASES_END));
        }
        if let Some(interface) = old.interface.as_deref()
            && new.interface.as_deref() != Some(interface)
        {
            let message = format!("Kea no longer serves it to the clients on its interface {interface}");
            let help = match new.interface.as_deref() {
                Some(other) => {
                    format!("Check that the server has {other} on that link: Kea refuses the file without it.")
                }
                None => "Keep `interface`, unless a relay now passes their requests on.".into(),
            };
            self.raise(Hazard::DhcpOff.about(self.new, message).help(help));
        }
        let sides = [(self.review.old, self.old), (self.review.new, self.new)];
        let [old_id, new_id] = sides.map(|(side, subnet)| side.scope_id(subnet).map(|id| id.value));
        let is_on_api = sides.iter().all(|(side, it)| side.settings.dc(&it.origin.dc).kea == KeaMode::Provider);
        let [from, to] = [self.old, self.new].map(|it| KeaName::of(&it.origin.dc, &it.origin.name));
        if is_on_api && *from != *to {
            let message = format!("Kea keeps scopes by name, so {} is deleted and {} created", &*from, &*to);
            let help = match old_id {
                Some(_) => "DHCP pauses between the two, so apply it when nothing is booting.",
                None => {
                    "Leases are tied to the scope's ID: set `subnet_id` to the one that Kea has given it, and \
                         apply when nothing is booting."
                }
            };
            self.raise(Hazard::ScopeReplaced.about(self.new, message).help(help));
        }
        // No lease outlives a renumbering, so the ID may follow the prefix.
        let follows_prefix =
            old.subnet_id.is_none() && self.old.prefix.span().overlap(self.new.prefix.span()).is_none();
        if let Some(id) = old_id
            && old_id != new_id
            && !follows_prefix
        {
            let now = new_id.map_or("is removed".into(), |id| format!("becomes {id}"));
            let message =
                format!("subnet_id {id} {now}; Kea ties leases to the ID, and may give their addresses out again");
            self.raise(Hazard::SubnetIdChanged.about(self.new, message).help(format!("Keep `subnet_id: {id}`.")));
        }
    }
}

fn vlan(vlan: &Vlan) -> String {
    let group = vlan.group.as_ref().map(|group| format!(" in group {group}")).unwrap_or_default();
    vlan.name.as_ref().map_or(vlan.id.to_string(), |name| format!("{} ({name})", vlan.id)) + &group
}
