//! Subnets: their prefixes, their ranges and their DHCP.

use std::net::IpAddr;

use rustc_hash::FxHashMap;

use super::{
    Hazard, Mark, Notes, Review,
    fields::{Fields, from_to, joined},
    networks::{StayingAddresses, staying},
    pairs::{changes_dc, looks_renamed},
};
use crate::{
    base::{
        diagnostic::counted,
        value::{IpRange, Slug},
    },
    kea::{KeaMode, KeaName},
    lower::names,
    model::{Dhcp, Model, Subnet, Vlan, Vrf},
    netbox::{ADDRESS, KEA_SUBNET, PREFIX},
};

const LEASES_END: &str = "Give whatever holds a lease a static address before you apply.";

pub fn review(review: &Review, notes: &mut Notes) {
    let place = |subnet: &Subnet| vec![(subnet.vrf.clone(), *subnet.prefix)];
    let is_told = |old: &Subnet| !review.gone.contains(&old.origin.dc) && review.applies(old);
    let unpaired = review.subnets.unpaired().sharing("prefix", place, place);
    for (old, new, shared) in unpaired.alike.iter().filter(|(old, ..)| is_told(old)) {
        notes.dangers.push(match old.origin.dc == new.origin.dc {
            true => looks_renamed(
                "subnet ",
                &old.origin,
                (&new.origin, &new.renamed_from),
                shared,
                "NetBox may refuse it as a duplicate",
            ),
            false => changes_dc(review, "subnet ", &old.origin, &new.origin, ""),
        });
    }
    for old in unpaired.removed.iter().filter(|old| is_told(old)) {
        let scope = if review.old.scope_of(old).is_some() { ", and Kea stops serving it" } else { "" };
        let message = format!("removed: {} is destroyed{scope}", *old.prefix);
        let help = "To retire it but keep its record, keep the file with `status: deprecated`.";
        notes.dangers.push(Hazard::Destroyed.at(Some(&old.origin.dc), subject(old), message).help(help));
    }
    for old in review.subnets.removed.iter().filter(|old| !review.gone.contains(&old.origin.dc)) {
        notes.explain_file(&old.origin);
        notes.change(Mark::Removed, Some(&old.origin.dc), subject(old), vec![old.prefix.to_string()]);
    }
    for new in &review.subnets.added {
        let pools = (!new.pools().is_empty()).then(|| format!("pool {}", pools(new)));
        let details = [new.prefix.to_string()].into_iter().chain(pools).collect();
        notes.change(Mark::Added, Some(&new.origin.dc), subject(new), details);
    }

    let staying = staying(review, |old, new| {
        let (from, to) = (review.old[old.network].subnet, review.new[new.network].subnet);
        let is_same = review.subnets.successor(from.0) == Some(to.0);
        (is_same && *review.old[from].prefix != *review.new[to].prefix).then(|| &review.new[to].origin.path)
    });
    let reported = reported_allocations(&review.old);
    for &(old, new) in &review.subnets.kept {
        let mut edit = Edit { review, old, new, fields: Fields::default(), notes };
        edit.prefix(staying.get(&new.origin.path));
        edit.record();
        edit.place();
        edit.pools(reported.get(&*old.origin.path).map_or(&[], Vec::as_slice));
        edit.dhcp();
        let details = edit.fields.0;
        notes.change(Mark::Changed, Some(&new.origin.dc), subject(new), details);
    }
}

fn subject(subnet: &Subnet) -> String {
    format!("subnet {}", subnet.origin.name)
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

/// One subnet that both sides have.
struct Edit<'e> {
    review: &'e Review<'e>,
    old: &'e Subnet,
    new: &'e Subnet,
    fields: Fields,
    notes: &'e mut Notes,
}

impl Edit<'_> {
    fn danger(&mut self, hazard: Hazard, message: String, help: &str, commands: Vec<String>) {
        let danger = hazard.at(Some(&self.new.origin.dc), subject(self.new), message);
        self.notes.dangers.extend(self.review.applies(self.old).then(|| danger.help(help).run(commands)));
    }

    fn prefix(&mut self, staying: Option<&StayingAddresses>) {
        let (old, new) = (*self.old.prefix, *self.new.prefix);
        self.fields.names((&self.old.origin, &self.old.renamed_from), (&self.new.origin, &self.new.renamed_from));
        self.fields.value("prefix", old, new);
        let none = StayingAddresses::default();
        let staying = staying.unwrap_or(&none);
        if old.span().overlap(new.span()).is_none() {
            let message = format!("renumbered from {old} to {new}{}", staying.consequences());
            self.danger(Hazard::Renumbered, message, staying.way_out(), staying.accept_commands());
            staying.explain(self.notes);
        } else if old != new && !staying.allocated.is_empty() {
            let hosts = counted(staying.allocated.len(), "allocated address");
            let outside = if new.contains(&*old) { "" } else { ", and may lie outside the subnet" };
            let message = format!("{old} to {new}; {hosts} will keep the old mask{outside}");
            let help = "Undo this and run `infragen pin` on those hosts. Then redo it, and leave out the masks in their \
                        files, so that they follow the subnet. Or have the apply allocate anew, which may give \
                        them other addresses:";
            self.danger(Hazard::MaskChanged, message, help, staying.accept_commands());
        }
    }

    /// What only NetBox hears of.
    fn record(&mut self) {
        let (old, new, fields) = (self.old, self.new, &mut self.fields);
        match (old.router, new.router) {
            (Some(from), Some(to)) if *from != *to => fields.say(format!("router {}", from_to(*from, *to))),
            (from, to) => fields.optional("router", from.as_deref(), to.as_deref()),
        }
        let [from, to] = [old, new].map(|subnet| subnet.router_role.map(|it| it.as_str()));
        fields.attribute("router_role", (&ADDRESS, "role"), from, to);
        fields.value("status", old.status.as_str(), new.status.as_str());
        fields.attribute("site", (&PREFIX, "site_id"), old.site.as_ref(), new.site.as_ref());
        fields.attribute("vlan", (&PREFIX, "vlan_id"), old.vlan.as_deref().map(vlan), new.vlan.as_deref().map(vlan));
        fields.optional("vrf", old.vrf.as_ref(), new.vrf.as_ref());
        fields.plain(&PREFIX, &old.plain, &new.plain, |_| true);
        fields.if_set("role", &old.role, &new.role);
        fields.if_set("tenant", &old.tenant, &new.tenant);
        fields.custom_fields(&old.custom_fields, &new.custom_fields);
        let own_tags = |model: &Model, subnet: &Subnet| {
            let mut tags = subnet.tags.clone();
            subnet.networks.iter().for_each(|&network| _ = tags.remove(&model[network].tag));
            tags
        };
        fields.set("tag", own_tags(&self.review.old, old), own_tags(&self.review.new, new));
        fields.optional("allocate range", old.allocate.map(|it| it.short()), new.allocate.map(|it| it.short()));
    }

    /// Its site and its VRF.
    fn place(&mut self) {
        let (old, new) = (self.old, self.new);
        if !self.review.was_in_netbox(&old.origin.dc) {
            return;
        }
        if let Some(message) = vrf_change(&old.vrf, &new.vrf) {
            let help =
                "Addresses that people made in it stay behind, and look free in the new VRF: move them in NetBox.";
            self.danger(Hazard::VrfChanged, message, help, Vec::new());
        }
        if let Some((from, to)) = old.site.as_ref().zip(new.site.as_ref()).filter(|(from, to)| from != to) {
            let help = "Check that NetBox has the new site. Whatever finds prefixes by site will see it move.";
            self.danger(Hazard::SiteChanged, format!("moves from site {from} to {to}"), help, Vec::new());
        }
    }

    /// `reported` are addresses that are known to be allocated.
    fn pools(&mut self, reported: &[IpAddr]) {
        let (old, new) = (self.old, self.new);
        // A range holds nothing, so there is no harm in one being replaced.
        for address in names::pools(old).chain([names::allocate_range(old)]) {
            self.notes.explain(&old.origin.dc, address);
        }
        let size = |subnet: &Subnet| subnet.pools().iter().map(|pool| pool.size()).sum::<u128>();
        let (before, after, (from, to)) = (size(old), size(new), (pools(old), pools(new)));
        match (before, after) {
            _ if from == to => return,
            (0, _) => self.fields.say(format!("gains pool {to}")),
            (_, 0) => self.fields.say(format!("loses pool {from}")),
            _ if after > before => self.fields.say(format!("pool grows by {} (now {to})", after - before)),
            _ if after < before => self.fields.say(format!("pool shrinks by {} (now {to})", before - after)),
            _ => self.fields.say(format!("pool {from} to {to}")),
        }

        let was_pooled =
            |part: IpRange| old.pools().iter().filter_map(|it| it.overlap(part)).map(IpRange::size).sum::<u128>();
        let plan = &self.review.old.addresses;
        let suspects = plan.likely_allocated(old).into_iter().chain(reported.iter().copied().map(IpRange::from));
        let mut covered = suspects.flat_map(|suspect| new.pools().iter().filter_map(move |pool| pool.overlap(suspect)));
        if let Some(part) =
            covered.find(|&part| was_pooled(part) + (plan.held_in(&old.vrf, part).len() as u128) < part.size())
        {
            let message = format!(
                "the pool now covers {}, where NetBox may have allocated; Kea would lease it too",
                part.short()
            );
            let help = "Look the range up in NetBox. Keep the pool clear of what is there, or move those hosts first.";
            self.danger(Hazard::MayBeAllocated, message, help, Vec::new());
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
            fields.optional("subnet_id", from.subnet_id.as_deref(), to.subnet_id.as_deref());
            fields.list("client_classes", &from.client_classes, &to.client_classes);
            fields.value("reservations", from.reservations.is_some(), to.reservations.is_some());
            fields.options(&from.options, &to.options);
        }

        let scope = KEA_SUBNET.at(names::prefix(old).label);
        self.notes.explain(&old.origin.dc, self.review.plan.follow(&old.origin.dc, &scope).clone());
        self.notes.explain(&old.origin.dc, scope);
        match (self.review.old.scope_of(old), self.review.new.scope_of(new)) {
            (Some(from), Some(to)) => self.scope(from, to),
            (None, Some(_)) => fields.say("DHCP turned on"),
            (Some(_), None) => {
                fields.say("DHCP turned off");
                let message = "DHCP is turned off: leases are not renewed, and nothing on it can boot by PXE";
                self.danger(Hazard::DhcpOff, message.into(), LEASES_END, Vec::new());
            }
            (None, None) => {}
        }
    }

    fn scope(&mut self, old: &Dhcp, new: &Dhcp) {
        if !old.pools.is_empty() && new.pools.is_empty() {
            let message = "its last pool is removed: leases are not renewed, and nothing on it can boot by PXE";
            self.danger(Hazard::DhcpOff, message.into(), LEASES_END, Vec::new());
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
            self.danger(Hazard::ScopeReplaced, message, help, Vec::new());
        }
        // No lease outlives a renumbering, so the ID may follow the prefix.
        let follows = old.subnet_id.is_none() && self.old.prefix.span().overlap(self.new.prefix.span()).is_none();
        if let Some(id) = old_id.filter(|_| old_id != new_id && !follows) {
            let now = new_id.map_or("is removed".into(), |id| format!("becomes {id}"));
            let message =
                format!("subnet_id {id} {now}; Kea ties leases to the ID, and may give their addresses out again");
            self.danger(Hazard::SubnetIdChanged, message, &format!("Keep `subnet_id: {id}`."), Vec::new());
        }
    }
}

fn vlan(vlan: &Vlan) -> String {
    let group = vlan.group.as_ref().map(|group| format!(" in group {group}")).unwrap_or_default();
    vlan.name.as_ref().map_or(vlan.id.to_string(), |name| format!("{} ({name})", vlan.id)) + &group
}
