//! Kea's files, which no plan shows: whether they change, their reservations, and dcs that start or stop using them.

use std::{collections::BTreeMap, net::IpAddr};

use rustc_hash::FxHashMap;

use super::{attachments::fixed_ip, prelude::*};
use crate::{
    kea::KeaMode,
    output::kea::{self, NAME4, NAME6},
};

pub fn review(review: &Review, notes: &mut Notes) {
    let [before, after] = [review.old, review.new].map(|it| kea::files(it.estate));
    if before.is_empty() && after.is_empty() {
        return;
    }
    let mut phrases = reservations(review, notes);
    for dc in &review.new.dcs {
        for name in [NAME4, NAME6] {
            let path = format!("generated/{dc}/{name}");
            let [old, new] = [&before, &after].map(|files| files.iter().find(|file| file.path == path));
            let mut details = phrases.remove(&(dc, name)).unwrap_or_default();
            details.push("reload Kea with it".into());
            match (old, new) {
                (None, Some(_)) => notes.change(Mark::Added, Some(dc), name, details),
                (Some(_), None) => notes.change(Mark::Removed, Some(dc), name, Vec::new()),
                _ if old != new => notes.change(Mark::Changed, Some(dc), name, details),
                _ => {}
            }
            if name == NAME6 && old.is_some() && new.is_none() {
                dhcp6_removed(dc, notes);
            }
        }
        mode_changed(review, dc, notes);
        drop_class(review, dc, notes);
    }
}

fn dhcp6_removed(dc: &DcId, notes: &mut Notes) {
    let message = "the render deletes it, and a Kea that includes it does not start without it";
    let help = "Take the include out of that server's configuration, or stop the server. With an old copy it goes on \
                leasing from the old pools.";
    notes.dangers.push(Hazard::KeaFileRemoved.at(Some(dc), NAME6, message).help(help));
}

/// Only those have classes, and can be on Kea's API.
fn ipv4_scopes<'m>(model: &'m Model, dc: &DcId) -> Vec<&'m Subnet> {
    in_dc(&model.subnets, dc).iter().filter(|it| it.prefix.is_ipv4() && model.scope_of(it).is_some()).collect()
}

fn mode_changed(review: &Review, dc: &DcId, notes: &mut Notes) {
    let scopes = ipv4_scopes(&review.old, dc);
    if scopes.is_empty() {
        return;
    }
    let (message, help) = match [review.old.settings.dc(dc).kea, review.new.settings.dc(dc).kea] {
        [KeaMode::Provider, KeaMode::File] => (
            "the apply deletes the dc's scopes and classes from Kea's API",
            "Have a Kea serve the file before you apply. Afterwards `infragen render --prune` drops the provider.",
        ),
        [KeaMode::File, KeaMode::Provider] => (
            "the render deletes the file that the dc's Kea includes",
            "Keep a copy on that server until the apply has given the scopes to Kea's API.",
        ),
        _ => return,
    };
    // The classes go to the file with the scopes.
    for class in in_dc(&review.old.classes, dc) {
        notes.explain_file(&class.origin);
    }
    let unnumbered = scopes.iter().filter(|it| review.old.scope_id(it).is_none()).map(|it| &it.origin.name);
    let leases = match &unnumbered.collect::<Vec<_>>()[..] {
        [] => String::new(),
        names => format!(" To keep the leases of {}, set `subnet_id` to the ID that Kea has given each.", some(names)),
    };
    notes.dangers.push(Hazard::KeaMoved.at(Some(dc), "settings", message).help(format!("{help}{leases}")));
}

/// Kea ignores the clients of the class named `DROP`.
fn drop_class(review: &Review, dc: &DcId, notes: &mut Notes) {
    let test = |model: &Model| {
        let is_drop = |class: &&Class| &*class.origin.name == "DROP" && model.settings.dc(dc).kea == KeaMode::File;
        in_dc(&model.classes, dc).iter().find(is_drop)?.condition(model).ok()
    };
    if !ipv4_scopes(&review.old, dc).is_empty()
        && let Some(new) = test(&review.new)
        && test(&review.old).as_ref() != Some(&new)
    {
        let message = format!("Kea will ignore every client that passes {new:?}");
        let help = "Check that no host which needs a lease does. Give whatever holds one a static address first.";
        notes.dangers.push(Hazard::DhcpOff.at(Some(dc), "class DROP", message).help(help));
    }
}

/// One host's standing in a subnet that has reservations.
struct HostReservation<'e> {
    host: &'e Host,
    /// The first, if it has several.
    reserved: Option<(ClientId<'e>, IpAddr)>,
    /// It has an allocation whose address only NetBox knows.
    awaits_pull: bool,
}

/// By the subnet, and the path of the host's file.
fn host_reservations(model: &Model) -> BTreeMap<(SubnetId, &str), HostReservation<'_>> {
    let mut all = BTreeMap::new();
    for (subnet, reservations) in model.reservations() {
        for it in reservations {
            let none = HostReservation { host: it.host, reserved: None, awaits_pull: false };
            let own = all.entry((subnet, &*it.host.origin.path)).or_insert(none);
            own.awaits_pull |= matches!(it.reserved, Err(Unreserved::NotPulled));
            own.reserved = own.reserved.or(it.reserved.ok());
        }
    }
    all
}

/// A dc, and the name of one of its files.
type KeaFile<'e> = (&'e DcId, &'static str);

fn file_of(subnet: &Subnet) -> KeaFile<'_> {
    (&subnet.origin.dc, if subnet.prefix.is_ipv4() { NAME4 } else { NAME6 })
}

/// Words the reservations that change, by file, and raises a danger for each subnet in which hosts lose theirs.
fn reservations<'e>(review: &Review<'e>, notes: &mut Notes) -> BTreeMap<KeaFile<'e>, Vec<String>> {
    let (old, new) = (review.old.estate, review.new.estate);
    let new_hosts: FxHashMap<_, _> = review.hosts.kept.iter().map(|(old, new)| (&*old.origin.path, *new)).collect();
    let mut unmatched = host_reservations(new);
    let mut losers = BTreeMap::<_, Vec<_>>::new();
    let mut left_to_mac = BTreeMap::<_, Vec<_>>::new();
    let mut by_verb = BTreeMap::<_, Vec<_>>::new();
    let mut say = |file, verb, object: String| by_verb.entry((file, verb)).or_default().push(object);
    for ((old_subnet, path), was) in host_reservations(old) {
        let new_host = new_hosts.get(path).copied();
        let kept = review.subnets.successor(old_subnet.0).map(SubnetId).zip(new_host);
        // A subnet that changes its IP version changes files, and takes no reservation along.
        let is = match kept {
            Some((subnet, host)) if new[subnet].prefix.is_ipv4() == old[old_subnet].prefix.is_ipv4() => {
                unmatched.remove(&(subnet, &*host.origin.path))
            }
            _ => None,
        };
        let (file, name) = (file_of(&old[old_subnet]), &new_host.unwrap_or(was.host).origin.name);
        match (was.reserved, is.and_then(|is| is.reserved)) {
            (None, Some((_, ip))) => say(file, "reserves", format!("{ip} for {name}")),
            (Some((_, from)), Some((_, to))) if from != to => {
                say(file, "moves", format!("{name} {}", from_to(from, to)))
            }
            (Some((from, _)), Some((to, _))) if from != to => {
                say(file, "now knows", format!("{name} by {to}"));
                if matches!((from, to), (ClientId::Duid(_), ClientId::Mac(_))) {
                    left_to_mac.entry(old_subnet).or_default().push(name);
                }
            }
            (Some((_, ip)), None) => {
                say(file, "releases", format!("{ip} of {name}"));
                if kept.is_some_and(|(subnet, host)| still_needs(new, subnet, host, ip)) {
                    losers.entry(old_subnet).or_default().push(name);
                }
            }
            _ => {}
        }
    }
    for ((subnet, _), is) in unmatched {
        let (file, name) = (file_of(&new[subnet]), &is.host.origin.name);
        if let Some((_, ip)) = is.reserved {
            say(file, "reserves", format!("{ip} for {name}"));
        } else if is.awaits_pull {
            say(file, "waits for a pull to reserve", name.to_string());
        }
    }
    for (subnet, hosts) in losers {
        let message = format!("Kea no longer reserves an address for {}", some(&hosts));
        let known_by = if old[subnet].prefix.is_ipv4() { "MAC" } else { "`duid` or MAC" };
        let help = format!(
            "Keep `reservations: true`, each host's {known_by} and `netbox-ips.yaml`, or first give the hosts static \
             configuration."
        );
        notes.dangers.push(Hazard::ReservationLost.about(&old[subnet], message).help(help));
    }
    for (subnet, hosts) in left_to_mac {
        let message = format!("Kea is left to know {} by MAC, which a DHCPv6 client need not show", some(&hosts));
        let help = "Keep `duid`, unless the host's DUID or its link-local address is made from that MAC.";
        notes.dangers.push(Hazard::ReservationLost.about(&old[subnet], message).help(help));
    }
    let mut phrases = BTreeMap::<_, Vec<_>>::new();
    for ((file, verb), objects) in by_verb {
        phrases.entry(file).or_default().push(format!("{verb} {}", some(&objects)));
    }
    phrases
}

/// Whether a host is still meant to get `ip` from Kea. If it leaves, is readdressed or loses DHCP, that is the danger.
fn still_needs(new: &Model, subnet: SubnetId, host: &Host, ip: IpAddr) -> bool {
    let is_served = new.scope_of(&new[subnet]).is_some() && new[subnet].prefix.contains(&ip);
    let mut on_subnet = host.attachments.iter().filter(|it| it.subnet == subnet);
    is_served && on_subnet.any(|it| fixed_ip(it).is_none_or(|fixed| fixed == ip))
}
