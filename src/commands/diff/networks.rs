//! Networks and client classes, and the hosts that stay on a network while its addresses change under them.

use std::{collections::BTreeMap, hash::Hash};

use rustc_hash::FxHashMap;

use super::{
    Hazard, Mark, Notes, Review,
    attachments::counterpart,
    fields::{Fields, from_to},
    pairs::{Pairs, looks_renamed},
};
use crate::{
    base::diagnostic::counted,
    lower::names,
    model::{Acceptance, Assignment, Attachment, Class, Model, Network},
    netbox::ADDRESS,
    plan::Resource,
};

pub fn review(review: &Review, notes: &mut Notes) {
    let (old, new) = (&review.old, &review.new);
    let place = |model: &Model, network: &Network| vec![(network.origin.dc.clone(), *model[network.subnet].prefix)];
    let unpaired = review.networks.unpaired().sharing("subnet", |it| place(old, it), |it| place(new, it));
    // Only an allocation's label holds its network's name.
    let orphans = orphaned_allocations(review);
    for (from, to, shared) in unpaired.alike {
        if let Some(lost) = orphans.get(&*from.origin.path) {
            let loss = format!("{} will be freed and allocated anew", counted(lost.len(), "address"));
            notes.dangers.push(looks_renamed("network ", &from.origin, (&to.origin, &to.renamed_from), shared, &loss));
            notes.resources.extend(lost.iter().cloned());
        }
    }
    for network in review.networks.removed.iter().filter(|it| !review.gone.contains(&it.origin.dc)) {
        notes.change(Mark::Removed, Some(&network.origin.dc), subject(network), Vec::new());
    }
    for network in &review.networks.added {
        notes.change(
            Mark::Added,
            Some(&network.origin.dc),
            subject(network),
            vec![format!("on {}", home(new, network))],
        );
    }

    let staying = staying(review, |from, to| {
        let (from, to) = (&old[from.network], &new[to.network]);
        let is_same = review.subnets.successor(from.subnet.0) == Some(to.subnet.0);
        let place =
            |model: &Model, network: &Network| (model[network.subnet].vrf.clone(), *model[network.subnet].prefix);
        (!is_same && place(old, from) != place(new, to)).then_some(&to.origin.path)
    });
    for &(from, to) in &review.networks.kept {
        let mut fields = Fields::default();
        fields.names((&from.origin, &from.renamed_from), (&to.origin, &to.renamed_from));
        if review.subnets.successor(from.subnet.0) != Some(to.subnet.0) {
            fields.value("subnet", home(old, from), home(new, to));
        }
        match (from.gateway, to.gateway) {
            (Some(from), Some(to)) if *from != *to => fields.say(format!("gateway {}", from_to(*from, *to))),
            (from, to) => fields.optional("gateway", from.as_deref(), to.as_deref()),
        }
        fields.list("dns", &from.dns, &to.dns);
        fields.list("search", &from.search, &to.search);
        fields.attribute("zone", (&ADDRESS, "dns_name"), from.zone.as_deref(), to.zone.as_deref());
        notes.change(Mark::Changed, Some(&to.origin.dc), subject(to), fields.0);
        let zones = from.zone.as_deref().zip(to.zone.as_deref());
        if let Some((was, is)) = zones.filter(|(was, is)| was != is && review.was_in_netbox(&to.origin.dc)) {
            let message = format!("zone {was} to {is}, so its hosts give up their DNS names");
            let danger = Hazard::DnsNameChanged.at(Some(&to.origin.dc), subject(to), message);
            notes.dangers.push(danger.help("Mend what uses the old names before you apply."));
        }

        if let Some(staying) = staying.get(&to.origin.path).filter(|_| review.applies_hosts(&to.origin.dc)) {
            let message = format!("goes from {} to {}{}", home(old, from), home(new, to), staying.consequences());
            let danger = Hazard::NetworkRepointed.at(Some(&to.origin.dc), subject(to), message);
            notes.dangers.push(danger.help(staying.way_out()).run(staying.accept_commands()));
            staying.explain(notes);
        }
    }
    classes(review, notes);
}

fn subject(network: &Network) -> String {
    format!("network {}", network.origin.name)
}

/// Its subnet, as its file names it, and the prefix.
fn home(model: &Model, network: &Network) -> String {
    let subnet = &model[network.subnet];
    let dc = if subnet.origin.dc == network.origin.dc { String::new() } else { format!("{}/", subnet.origin.dc) };
    format!("{dc}{} ({})", subnet.origin.name, *subnet.prefix)
}

fn classes(review: &Review, notes: &mut Notes) {
    let classes = Pairs::of(&review.old.classes, &review.new.classes, |_| &[]);
    let mut note = |mark, class: &Class, details| {
        notes.change(mark, Some(&class.origin.dc), format!("class {}", class.origin.name), details);
    };
    let removed = classes.removed.iter().filter(|class| !review.gone.contains(&class.origin.dc));
    removed.for_each(|class| note(Mark::Removed, class, Vec::new()));
    for class in classes.added {
        note(Mark::Added, class, class.boot_file.iter().map(|file| format!("boots {file}")).collect());
    }
    for (old, new) in classes.kept {
        let mut fields = Fields::default();
        let architectures =
            |class: &Class| class.architectures.iter().map(|it| format!("{it:#06x}")).collect::<Vec<_>>();
        fields.text("test", old.test.as_ref().map(|it| &*it.value), new.test.as_ref().map(|it| &*it.value));
        fields.list("arch_hex", &architectures(old), &architectures(new));
        fields.optional("order", old.order.as_deref(), new.order.as_deref());
        fields.optional("boot_file", old.boot_file.as_ref(), new.boot_file.as_ref());
        fields.optional("next_server", old.next_server, new.next_server);
        fields.optional("server_hostname", old.server_hostname.as_ref(), new.server_hostname.as_ref());
        fields.options(&old.options, &new.options);
        note(Mark::Changed, new, fields.0);
    }
}

/// The allocations of hosts that stay, on networks that do not, by the network's file.
fn orphaned_allocations<'e>(review: &'e Review) -> FxHashMap<&'e str, Vec<Resource>> {
    let mut orphaned_allocations = FxHashMap::<_, Vec<_>>::default();
    for &(host, _) in &review.hosts.kept {
        for attachment in &host.attachments {
            if *attachment.address == Assignment::NextAvailable
                && review.networks.successor(attachment.network.0).is_none()
            {
                let resource = (host.origin.dc.clone(), names::attachment(&review.old, host, attachment));
                orphaned_allocations.entry(&*review.old[attachment.network].origin.path).or_default().push(resource);
            }
        }
    }
    orphaned_allocations
}

/// The addresses of hosts that stay on a network whose prefix changes.
#[derive(Default)]
pub struct StayingAddresses {
    /// Fixed on both sides, by their old resources.
    fixed: Vec<Resource>,
    /// `""` on both sides, each as what would let the apply allocate it anew.
    pub allocated: Vec<Acceptance>,
    /// `""` on both sides with that accepted, by their old resources.
    reallocated: Vec<Resource>,
}

/// Groups the attachments that both sides have by `cause`, and leaves out those that have none.
pub fn staying<K: Hash + Eq>(
    review: &Review,
    cause: impl Fn(&Attachment, &Attachment) -> Option<K>,
) -> FxHashMap<K, StayingAddresses> {
    let mut groups = FxHashMap::<K, StayingAddresses>::default();
    for &(old, new) in &review.hosts.kept {
        for from in &old.attachments {
            let Some((to, key)) = counterpart(review, from, new).and_then(|to| Some((to, cause(from, to)?))) else {
                continue;
            };
            let (group, dc) = (groups.entry(key).or_default(), new.origin.dc.clone());
            match (from.address.fixed(), to.address.fixed()) {
                (Some(a), Some(b)) if a.addr() != b.addr() => {
                    group.fixed.push((dc, names::attachment(&review.old, old, from)))
                }
                (None, None) if from.renumbered_to != to.renumbered_to => {
                    group.reallocated.push((dc, names::attachment(&review.old, old, from)))
                }
                (None, None) => group.allocated.push(Acceptance::of_renumbering(&review.new, new, to)),
                _ => {}
            }
        }
    }
    groups
}

impl StayingAddresses {
    pub fn consequences(&self) -> String {
        let parts = [
            (self.fixed.len(), "static address", "will change"),
            (self.allocated.len(), "allocated address", "would stay in the old prefix"),
            (self.reallocated.len(), "allocated address", "will be freed and allocated anew"),
        ];
        let parts = parts.into_iter().filter(|(count, ..)| *count > 0);
        parts.map(|(count, noun, fate)| format!("; {} {fate}", counted(count, noun))).collect()
    }

    pub fn way_out(&self) -> &'static str {
        if self.allocated.is_empty() {
            "NetBox and Kea change at the apply, and the hosts do not: reconfigure them at the same time."
        } else {
            "Accept it and render, so that the apply gives the allocated hosts new addresses. Then reconfigure every host:"
        }
    }

    /// One for each unit that has allocations to move.
    pub fn accept_commands(&self) -> Vec<String> {
        let mut subjects = BTreeMap::<_, Vec<_>>::new();
        for Acceptance { unit, danger, subject } in &self.allocated {
            subjects.entry((unit, danger)).or_default().push(shlex::try_quote(subject).unwrap_or_default());
        }
        let mut commands = Vec::new();
        for ((unit, danger), subjects) in subjects {
            commands.push(format!("infragen accept --unit {unit} {danger} \\\n  {}", subjects.join(" \\\n  ")));
        }
        commands
    }

    /// The hosts are re-addressed by one edit, so that is one danger.
    pub fn explain(&self, notes: &mut Notes) {
        notes.resources.extend(self.fixed.iter().chain(&self.reallocated).cloned());
    }
}
