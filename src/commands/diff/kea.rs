//! `kea-dhcp4.conf`, which no plan shows: that it changes, whose reservations do, and dcs that take it up or leave it.

use std::{collections::BTreeMap, net::IpAddr};

use rustc_hash::FxHashMap;

use super::{
    Hazard, Mark, Notes, Review,
    fields::{from_to, some},
};
use crate::{
    base::value::{DcId, Mac},
    kea::KeaMode,
    model::{Class, Host, Model, SubnetId, Unreserved, in_dc},
    output::kea::{self, NAME},
};

pub fn review(review: &Review, notes: &mut Notes) {
    let [before, after] = [review.old, review.new].map(|side| kea::files(side.estate));
    if before.is_empty() && after.is_empty() {
        return;
    }
    let mut told = reservations(review, notes);
    for dc in &review.new.dcs {
        let path = format!("generated/{dc}/{NAME}");
        let [old, new] = [&before, &after].map(|files| files.iter().find(|file| file.path == path));
        let mut details = told.remove(dc).unwrap_or_default();
        details.push("reload Kea with it".into());
        match (old, new) {
            (None, Some(_)) => notes.change(Mark::Added, Some(dc), NAME, details),
            (Some(_), None) => notes.change(Mark::Removed, Some(dc), NAME, Vec::new()),
            _ if old != new => notes.change(Mark::Changed, Some(dc), NAME, details),
            _ => {}
        }
        moved(review, dc, notes);
        dropped(review, dc, notes);
    }
}

fn moved(review: &Review, dc: &DcId, notes: &mut Notes) {
    let scopes: Vec<_> = in_dc(&review.old.subnets, dc).iter().filter(|it| review.old.scope_of(it).is_some()).collect();
    let (message, help) = match [review.old, review.new].map(|side| side.settings.dc(dc).kea) {
        _ if scopes.is_empty() => return,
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
    in_dc(&review.old.classes, dc).iter().for_each(|class| notes.explain_file(&class.origin));
    let unnumbered = scopes.iter().filter(|it| review.old.scope_id(it).is_none()).map(|it| &it.origin.name);
    let leases = match &unnumbered.collect::<Vec<_>>()[..] {
        [] => String::new(),
        names => format!(" To keep the leases of {}, set `subnet_id` to the ID that Kea has given each.", some(names)),
    };
    notes.dangers.push(Hazard::KeaMoved.at(Some(dc), "settings", message).help(format!("{help}{leases}")));
}

fn dropped(review: &Review, dc: &DcId, notes: &mut Notes) {
    let test = |model: &Model| {
        let is_drop = |class: &&Class| &*class.origin.name == "DROP" && model.settings.dc(dc).kea == KeaMode::File;
        in_dc(&model.classes, dc).iter().find(is_drop)?.condition(model).ok()
    };
    let was_served = in_dc(&review.old.subnets, dc).iter().any(|subnet| review.old.scope_of(subnet).is_some());
    if let Some(new) = test(&review.new).filter(|new| was_served && test(&review.old).as_ref() != Some(new)) {
        let message = format!("Kea will ignore every client that passes {new:?}");
        let help = "Check that no host which needs a lease does. Give whatever holds one a static address first.";
        notes.dangers.push(Hazard::DhcpOff.at(Some(dc), "class DROP", message).help(help));
    }
}

/// What a host has on one subnet: its reservations, or else why it has none.
struct Held<'e> {
    host: &'e Host,
    reserved: Vec<(Mac, IpAddr)>,
    awaits_pull: bool,
}

/// By the subnet, and the host's file.
fn held(model: &Model) -> BTreeMap<(SubnetId, &str), Held<'_>> {
    let mut all = BTreeMap::new();
    for (subnet, reservations) in model.reservations() {
        for it in reservations {
            let empty = Held { host: it.host, reserved: Vec::new(), awaits_pull: false };
            let held = all.entry((subnet, &*it.host.origin.path)).or_insert(empty);
            held.awaits_pull |= matches!(it.reserved, Err(Unreserved::NotPulled));
            held.reserved.extend(it.reserved.ok());
        }
    }
    all
}

/// The phrases for each dc's file.
fn reservations<'e>(review: &Review<'e>, notes: &mut Notes) -> BTreeMap<&'e DcId, Vec<String>> {
    let (old, new) = (review.old.estate, review.new.estate);
    let heirs: FxHashMap<_, _> = review.hosts.kept.iter().map(|(old, new)| (&*old.origin.path, *new)).collect();
    let (mut after, mut lost) = (held(new), BTreeMap::<_, Vec<_>>::new());
    let mut said = BTreeMap::<_, BTreeMap<_, Vec<_>>>::new();
    let mut say = |dc, verb, what: String| said.entry(dc).or_default().entry(verb).or_default().push(what);
    for ((from, path), was) in held(old) {
        let (subnet, heir) = (review.subnets.successor(from.0).map(SubnetId), heirs.get(path));
        let is = subnet.zip(heir).and_then(|(subnet, heir)| after.remove(&(subnet, &*heir.origin.path)));
        let (dc, name) = (&old[from].origin.dc, &heir.unwrap_or(&was.host).origin.name);
        match (was.reserved.first(), is.as_ref().and_then(|is| is.reserved.first())) {
            (None, Some((_, ip))) => say(dc, "reserves", format!("{ip} for {name}")),
            (Some((_, from)), Some((_, to))) if from != to => {
                say(dc, "moves", format!("{name} {}", from_to(*from, *to)))
            }
            (Some((from, _)), Some((to, _))) if from != to => say(dc, "now knows", format!("{name} by {to}")),
            (Some((_, ip)), None) => {
                say(dc, "releases", format!("{ip} of {name}"));
                // Where the host leaves, is readdressed or loses DHCP altogether, that is the danger.
                let served = subnet.filter(|&id| new.scope_of(&new[id]).is_some() && new[id].prefix.contains(ip));
                let stays = heir.zip(served).is_some_and(|(heir, subnet)| {
                    let mut on_it = heir.attachments.iter().filter(|it| new[it.network].subnet == subnet);
                    on_it.any(|it| it.address.fixed().is_none_or(|fixed| fixed.addr() == *ip))
                });
                lost.entry(from).or_default().extend(stays.then_some(name));
            }
            _ => {}
        }
    }
    for ((subnet, _), is) in after {
        let (dc, name) = (&new[subnet].origin.dc, &is.host.origin.name);
        match is.reserved.first() {
            Some((_, ip)) => say(dc, "reserves", format!("{ip} for {name}")),
            None if is.awaits_pull => say(dc, "waits for a pull to reserve", name.to_string()),
            None => {}
        }
    }
    for (subnet, hosts) in lost.iter().filter(|(_, hosts)| !hosts.is_empty()) {
        let (origin, message) =
            (&old[*subnet].origin, format!("Kea no longer reserves an address for {}", some(hosts)));
        let help = "Keep `reservations: true`, each host's MAC and `netbox-ips.yaml`, or first give the hosts static \
                    configuration.";
        notes
            .dangers
            .push(Hazard::ReservationLost.at(Some(&origin.dc), format!("subnet {}", origin.name), message).help(help));
    }
    let phrases =
        |verbs: BTreeMap<_, Vec<_>>| verbs.iter().map(|(verb, items)| format!("{verb} {}", some(items))).collect();
    said.into_iter().map(|(dc, verbs)| (dc, phrases(verbs))).collect()
}
