//! Networks and client classes.

use rustc_hash::FxHashMap;

use super::{
    attachments::{is_allocation, resource},
    pairs::looks_renamed,
    prelude::*,
    renumbering::Renumbering,
};
use crate::netbox::ADDRESS;

pub fn review(review: &Review, notes: &mut Notes) {
    let Review { old, new, networks, .. } = review;
    lookalikes(review, notes);
    for network in review.removed(networks) {
        notes.object(Mark::Removed, network, Vec::new());
    }
    for &network in &networks.added {
        notes.object(Mark::Added, network, vec![format!("on {}", describe_subnets(new, network))]);
    }

    let renumberings = Renumbering::all(review, |from, to| {
        let (was, is) = (old.subnet_of(from), new.subnet_of(to));
        let is_moved =
            changes_subnet(review, from.subnet, to.subnet) && (was.vrf != is.vrf || *was.prefix != *is.prefix);
        is_moved.then_some(&new[to.network].origin)
    });
    for &(from, to) in &networks.kept {
        notes.object(Mark::Changed, to, differences(review, from, to));
        if let (Some(was), Some(is)) = (from.zone.as_deref(), to.zone.as_deref())
            && was != is
            && review.was_in_netbox(&to.origin.dc)
        {
            let message = format!("zone {was} to {is}, so its hosts give up their DNS names");
            let help = "Mend what uses the old names before you apply.";
            notes.dangers.push(Hazard::DnsNameChanged.about(to, message).help(help));
        }
        if let Some(renumbering) = renumberings.get(&*to.origin.path)
            && review.hosts_take_effect(&to.origin.dc)
        {
            let message = format!("goes from {} to {}", describe_subnets(old, from), describe_subnets(new, to));
            let danger = renumbering.complete(Hazard::NetworkRepointed.about(to, message), notes);
            notes.dangers.push(danger);
        }
    }
    classes(review, notes);
}

/// Only an allocation's label holds its network's name, so only allocations suffer from a rename without `renamed_from`.
fn lookalikes(review: &Review, notes: &mut Notes) {
    let Review { old, new, hosts, networks, .. } = review;
    let mut freed = FxHashMap::<_, Vec<_>>::default();
    for &(host, _) in &hosts.kept {
        let allocations = host.attachments.iter().filter(|own| is_allocation(own));
        for own in allocations.filter(|own| networks.successor(own.network.0).is_none()) {
            freed.entry(&old[own.network].origin.path).or_default().push(resource(old, host, own));
        }
    }
    let prefix = |model: &Model, network: &Network| vec![(network.origin.dc.clone(), *model[network.subnet].prefix)];
    let mut unpaired = networks.unpaired();
    unpaired.pair_by("subnet", |network| prefix(old, network), |network| prefix(new, network));
    for (from, to, shared) in unpaired.lookalikes {
        if let Some(allocations) = freed.remove(&from.origin.path) {
            let harm = format!("{} will be freed and allocated anew", counted(allocations.len(), "address"));
            notes.dangers.push(looks_renamed(from, to, &to.renamed_from, shared, &harm));
            notes.explained_resources.extend(allocations);
        }
    }
}

fn changes_subnet(review: &Review, old: SubnetId, new: SubnetId) -> bool {
    review.subnets.successor(old.0) != Some(new.0)
}

fn describe_subnets(model: &Model, network: &Network) -> String {
    Vec::from_iter(network.subnets().map(|id| describe_subnet(model, network, id))).join(" and ")
}

/// One of its subnets, as its file names it, and the prefix.
fn describe_subnet(model: &Model, network: &Network, id: SubnetId) -> String {
    let subnet = &model[id];
    let dc = if subnet.origin.dc == network.origin.dc { String::new() } else { format!("{}/", subnet.origin.dc) };
    format!("{dc}{} ({})", subnet.origin.name, *subnet.prefix)
}

fn differences(review: &Review, old: &Network, new: &Network) -> Vec<String> {
    let mut fields = FieldDiff::default();
    fields.names((&old.origin, &old.renamed_from), (&new.origin, &new.renamed_from));
    for (key, from, to) in [("subnet", Some(old.subnet), Some(new.subnet)), ("subnet6", old.subnet6, new.subnet6)] {
        if from.zip(to).is_none_or(|(from, to)| changes_subnet(review, from, to)) {
            let was = from.map(|id| describe_subnet(&review.old, old, id));
            fields.optional(key, was, to.map(|id| describe_subnet(&review.new, new, id)));
        }
    }
    fields.address("gateway", old.gateway.as_deref(), new.gateway.as_deref());
    fields.address("gateway6", old.gateway6.as_deref(), new.gateway6.as_deref());
    fields.list("dns", &old.dns, &new.dns);
    fields.list("search", &old.search, &new.search);
    fields.attribute("zone", (&ADDRESS, "dns_name"), old.zone.as_deref(), new.zone.as_deref());
    fields.0
}

fn classes(review: &Review, notes: &mut Notes) {
    let classes = Pairs::of(&review.old.classes, &review.new.classes, |_| &[]);
    for class in review.removed(&classes) {
        notes.object(Mark::Removed, class, Vec::new());
    }
    for class in classes.added {
        notes.object(Mark::Added, class, class.boot_file.iter().map(|file| format!("boots {file}")).collect());
    }
    let architectures = |class: &Class| class.architectures.iter().map(|it| format!("{it:#06x}")).collect::<Vec<_>>();
    for (old, new) in classes.kept {
        let mut fields = FieldDiff::default();
        fields.text("test", old.test.as_ref().map(|it| &*it.value), new.test.as_ref().map(|it| &*it.value));
        fields.list("arch_hex", &architectures(old), &architectures(new));
        fields.optional("order", old.order.as_deref(), new.order.as_deref());
        fields.optional("boot_file", old.boot_file.as_ref(), new.boot_file.as_ref());
        fields.optional("next_server", old.next_server, new.next_server);
        fields.optional("server_hostname", old.server_hostname.as_ref(), new.server_hostname.as_ref());
        fields.options(&old.options, &new.options);
        notes.object(Mark::Changed, new, fields.0);
    }
}
