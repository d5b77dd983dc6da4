//! Destruction that may be an accident. The plan alone shows it, so the hook finds the same offline.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use ipnet::IpNet;

use super::Refusal;
use crate::{
    base::{diagnostic::counted, value::Acceptable},
    guard::{
        module::{Module, texts},
        plan::{Action, Plan, PlannedChange, Side},
    },
    lower::names,
    model::{Acceptance, in_dc},
    netbox::{self, ADDRESS, ALLOCATION, DEVICE, KEA_SUBNET, Kind, MAC, PREFIX, TERRAFORM_DATA, VM},
};

/// Removing more than this share of a unit's hosts or subnets has to be accepted, from [`MANY`] of them on.
const SHARE_IN_PERCENT: usize = 30;
const MANY: usize = 5;

pub fn find(plan: &Plan, module: &Module) -> Vec<Refusal> {
    let deleted = |change: &&PlannedChange| change.action == Action::Delete && change.kind != &TERRAFORM_DATA;
    let (foreign, own): (Vec<_>, Vec<_>) =
        plan.changes.iter().filter(deleted).partition(|change| is_foreign(plan, module, change));
    let mut found = foreign_state(module, &foreign);
    if removes_dc(plan, module, &own) {
        let message = format!("the apply destroys all that the dc has: {}", counted(own.len(), "resource"));
        let help = "If its folder went by mistake, restore it before anything is applied.";
        found.push(Refusal::acceptable(&module.unit, Acceptable::DcRemoved, &module.unit.to_string(), message, help));
        return found;
    }
    for (kinds, noun) in [(&[&DEVICE, &VM][..], "hosts"), (&[&PREFIX], "subnets"), (&[&KEA_SUBNET], "DHCP scopes")] {
        // A subnet's scope goes with its prefix, which has been counted.
        if kinds != [&KEA_SUBNET] || !module.uses_netbox {
            found.extend(many_removed(plan, module, &own, kinds, noun));
        }
    }
    found.extend(looks_renamed(plan, module, &own));
    found.extend(allocations(plan, module));
    found.extend(shifted_host_numbers(plan, module));
    found.extend(of_released_hosts(plan, module));
    found
}

/// infragen writes no module and no `for_each`, and a state of its own has something in common with its output.
/// Any other resource that goes was generated, or hand-written beside the output.
fn is_foreign(plan: &Plan, module: &Module, change: &PlannedChange) -> bool {
    if !matches!(&*change.reason, "delete_because_no_resource_config" | "delete_because_no_module") {
        return false;
    }
    let is_nested = change.address.starts_with("module.") || change.address.ends_with(']');
    let stays = |address: &String| plan.at(address).is_none_or(|it| it.action != Action::Delete);
    is_nested || !module.declared.is_empty() && !plan.state.keys().any(stays)
}

fn foreign_state(module: &Module, foreign: &[&PlannedChange]) -> Vec<Refusal> {
    let mut subjects = Vec::new();
    for change in foreign {
        let parts = Vec::from_iter(change.address.split(['.', '[']).take(2));
        subjects.push(parts.join("."));
    }
    subjects.sort();
    let help = "Another module's state may lie at this unit's path. Carry its resources over with `moved` blocks, \
                or give infragen a path of its own.";
    let refusal = |same: &[String]| {
        let message = format!("the apply destroys {} that infragen never wrote", counted(same.len(), "resource"));
        Refusal::acceptable(&module.unit, Acceptable::ForeignState, &same[0], message, help)
    };
    subjects.chunk_by(|a, b| a == b).map(refusal).collect()
}

/// The dc's folder has gone, or the dc leaves NetBox, or it is `terragrunt destroy`.
fn removes_dc(plan: &Plan, module: &Module, deleted: &[&PlannedChange]) -> bool {
    if deleted.is_empty() || module.is_catalog() {
        return false;
    }
    let is_of_netbox = |kind: &Kind| netbox::is_of_provider(kind.resource);
    let in_state = plan.state.values().filter(|it| is_of_netbox(it.kind)).count();
    let leaves_netbox = in_state > 0 && deleted.iter().filter(|it| is_of_netbox(it.kind)).count() >= in_state;
    let is_emptied = leaves_netbox || plan.changes.iter().filter(|it| it.deletes()).count() >= plan.state.len();
    !module.estate.dcs.contains(&module.unit)
        || is_emptied && !plan.changes.iter().any(|it| it.creates() && is_of_netbox(it.kind))
}

fn many_removed(plan: &Plan, module: &Module, deleted: &[&PlannedChange], kinds: &[&Kind], noun: &str) -> Vec<Refusal> {
    let all = plan.state.values().filter(|it| kinds.contains(&it.kind)).count();
    let removed: Vec<_> = deleted.iter().filter(|it| kinds.contains(&it.kind)).collect();
    if removed.len() < MANY || removed.len() * 100 <= all * SHARE_IN_PERCENT {
        return Vec::new();
    }
    let message = format!("it is one of {} {noun} that the apply destroys, of the unit's {all}", removed.len());
    let help = "If their files went by mistake, restore them before anything is applied.";
    let refusal = |it: &&PlannedChange| {
        Refusal::acceptable(&module.unit, Acceptable::ManyRemoved, &plan.subject(it), &message, help)
    };
    removed.into_iter().map(refusal).collect()
}

/// What tells a machine from every other, by the address of its resource: its serial, MACs and static addresses.
fn marks(plan: &Plan, side: Side) -> HashMap<&str, BTreeSet<String>> {
    let mut marks = HashMap::<&str, BTreeSet<String>>::new();
    for change in &plan.changes {
        let (is_in_play, value): (bool, fn(&PlannedChange, &str) -> _) = match side {
            Side::Old => (change.deletes(), PlannedChange::old_value),
            Side::New => (change.creates(), PlannedChange::new_value),
        };
        if !is_in_play {
            continue;
        }
        let is_host = change.kind == &DEVICE || change.kind == &VM;
        let is_part = change.kind == &MAC || change.kind == &ADDRESS && value(change, "role").is_null();
        let host = if is_part { plan.host_of(change, side) } else { is_host.then_some(change) };
        let Some(host) = host else { continue };
        for (name, noun) in
            [("serial", "serial"), ("asset_tag", "asset tag"), ("mac_address", "MAC"), ("ip_address", "address")]
        {
            if let Some(text) = value(change, name).as_str() {
                marks.entry(&host.address).or_default().insert(format!("the {noun} {text}"));
            }
        }
    }
    marks
}

fn looks_renamed(plan: &Plan, module: &Module, deleted: &[&PlannedChange]) -> Vec<Refusal> {
    let is_host = |change: &&PlannedChange| change.kind == &DEVICE || change.kind == &VM;
    let likeness = |host: &PlannedChange, value: fn(&PlannedChange, &str) -> serde_json::Value| {
        let networks = Vec::from_iter(texts(&value(host, "tags")).into_iter().filter(|tag| tag.starts_with("net:")));
        let references = ["site_id", "role_id", "device_type_id"].map(|name| value(host, name).to_string());
        format!("{} {networks:?} {references:?}", host.kind.noun)
    };
    let (old_marks, new_marks) = (marks(plan, Side::Old), marks(plan, Side::New));
    let (mut by_mark, mut unmarked) = (HashMap::new(), HashMap::new());
    for new in plan.changes.iter().filter(is_host).filter(|it| it.is_generated && it.action == Action::Create) {
        match new_marks.get(&*new.address) {
            Some(marks) => by_mark.extend(marks.iter().map(|mark| (mark, new))),
            None => _ = unmarked.entry(likeness(new, PlannedChange::new_value)).or_insert(new),
        }
    }
    let elsewhere = module.estate.hosts.iter().filter(|host| host.origin.dc != module.unit);
    let elsewhere: HashMap<_, _> = elsewhere.map(|host| (names::host(host).to_string(), &host.origin.dc)).collect();

    let help = "Terraform takes them for two: all that people added to the old one goes, and its allocated addresses. \
                If it is one host in one dc, give the new file `renamed_from`, as `infragen rename` does.";
    let mut found = Vec::new();
    for old in deleted.iter().copied().filter(is_host) {
        let mut marks = old_marks.get(&*old.address).into_iter().flatten();
        let (heir, sign) = if let Some((mark, new)) = marks.find_map(|mark| Some((mark, by_mark.get(mark)?))) {
            (new.title().unwrap_or_default(), format!("has {mark} too"))
        } else if let Some(new) = unmarked.get(&likeness(old, PlannedChange::old_value)) {
            (new.title().unwrap_or_default(), "has its role, model and networks".into())
        } else if let Some(dc) = elsewhere.get(&old.address) {
            (format!("{} in {dc}", old.title().unwrap_or_default()), "has its name".into())
        } else {
            continue;
        };
        let (subject, message) =
            (format!("{} for {heir}", plan.subject(old)), format!("it is destroyed, and {heir} {sign}"));
        found.push(Refusal::acceptable(&module.unit, Acceptable::LooksRenamed, &subject, message, help));
    }
    found
}

/// The state may hold more of a released host than the estate did, as after an edit that was never applied.
fn of_released_hosts(plan: &Plan, module: &Module) -> Vec<Refusal> {
    let mut found = Vec::new();
    for part in
        plan.changes.iter().filter(|it| it.deletes() || it.action == Action::Update && it.sets_any(&["interface_id"]))
    {
        if plan.host_of(part, Side::Old).is_some_and(|host| host.action == Action::Forget) {
            let message = format!("its host is released, and the apply would take {} from it", part.address);
            let help = "Add that address to the host's `resources` in config/released.yaml. For a gateway, take its \
                        `gateway` line out of infragen.lock.";
            found.push(Refusal::acceptable(&module.unit, Acceptable::TakesOthers, &plan.subject(part), message, help));
        }
    }
    found
}

/// A host number counts from the start of its subnet. So one line, a subnet's `prefix` or a network's `subnet`, may
/// change the address of every host.
fn shifted_host_numbers(plan: &Plan, module: &Module) -> Vec<Refusal> {
    let mut given_up = HashMap::<_, Vec<IpNet>>::new();
    for change in plan.of_kind(&ADDRESS).filter(|it| it.deletes()) {
        if let Some(Ok(address)) = change.old_value("ip_address").as_str().map(str::parse)
            && let Some(host) = plan.host_of(change, Side::Old)
        {
            given_up.entry(&host.address).or_default().push(address);
        }
    }
    if given_up.is_empty() {
        return Vec::new();
    }
    let (estate, mut shifted) = (module.estate, BTreeMap::new());
    for host in in_dc(&estate.hosts, &module.unit) {
        let Some(lost) = given_up.get(&names::host(host).to_string()) else { continue };
        for own in host.attachments.iter().filter(|own| own.is_numbered) {
            let is_new = plan.at(&names::attachment(estate, host, own).to_string()).is_some_and(PlannedChange::creates);
            if is_new
                && let Some(is) = own.address.fixed()
                && let Some(was) = lost.iter().find(|&&was| has_same_number(was, is))
            {
                shifted.entry(own.subnet).or_insert((was.trunc(), 0)).1 += 1;
            }
        }
    }
    let mut found = Vec::new();
    for (subnet, (was, count)) in shifted {
        let subject = Acceptance::of_host_numbers(&estate[subnet]).subject;
        let message = format!("they counted from {was}, so {} will change", counted(count, "address"));
        let help = "A host number counts from the start of its subnet. To keep an address, write it in full.";
        found.push(Refusal::acceptable(&module.unit, Acceptable::Renumbered, &subject, message, help));
    }
    found
}

/// Whether one host number can give both addresses, each in its own prefix: as an offset, or as a last octet.
fn has_same_number(was: IpNet, is: IpNet) -> bool {
    match (was, is) {
        _ if was.trunc() == is.trunc() => false,
        (IpNet::V4(was), IpNet::V4(is)) => {
            was.addr() & was.hostmask() == is.addr() & is.hostmask() || was.addr().octets()[3] == is.addr().octets()[3]
        }
        (IpNet::V6(was), IpNet::V6(is)) => was.addr() & was.hostmask() == is.addr() & is.hostmask(),
        _ => false,
    }
}

/// Allocations that change, go, or are left outside their subnet, while their host stays.
fn allocations(plan: &Plan, module: &Module) -> Vec<Refusal> {
    let (estate, mut found) = (module.estate, Vec::new());
    // An accepted renumbering destroys the allocation under its old label, which may be from before a rename.
    let mut renumbered = HashSet::new();
    for change in plan.of_kind(&ALLOCATION) {
        let Some((host, own)) = module.allocations.get(&change.address) else { continue };
        let (prefix, acceptance) = (**estate.subnet_of(own).prefix, Acceptance::of_renumbering(estate, host, own));
        if change.creates() && estate.accepted.contains(&acceptance) {
            let network = &estate[own.network];
            for host_name in host.renamed_from.iter().chain([&host.origin.name]) {
                for network_name in network.renamed_from.iter().chain([&network.origin.name]) {
                    renumbered.insert(names::first_allocation(host_name, network_name).to_string());
                }
            }
        } else if let Some(held) =
            extent(change).filter(|held| !change.deletes() && !held.contains(&prefix) && !prefix.contains(held))
        {
            let held =
                if held.prefix_len() == held.max_prefix_len() { held.addr().to_string() } else { format!("in {held}") };
            let message = format!("its allocated address, {held}, lies outside that subnet");
            let help = "Once it is accepted and rendered, the apply frees the old address and allocates a new one. \
                        The host itself must then be reconfigured.";
            found.push(Refusal::unless(acceptance, message, help));
        }
    }

    for change in plan.of_kind(&ALLOCATION) {
        let stored = plan.state.get(&change.address).map(|it| &it.attributes["ip_address"]).and_then(|it| it.as_str());
        let address = change.before["ip_address"].as_str().or(stored).unwrap_or("its address");
        let host = plan.host_of(change, Side::Old);
        let is_renumbered = renumbered.iter().any(|first| is_label_of(&change.address, first));
        let message = match change.action {
            Action::Create if stored.is_some() => format!("{address} has gone from NetBox, so another is allocated"),
            // Its first apply failed half way, so no host has had the address.
            Action::Replace if change.reason == "replace_because_tainted" => continue,
            Action::Replace => format!("the apply frees {address} and allocates another"),
            Action::Delete if host.is_some_and(|host| !host.deletes()) && !is_renumbered => {
                format!(
                    "the apply frees {address}, though {} stays",
                    host.and_then(PlannedChange::title).unwrap_or_default()
                )
            }
            _ => continue,
        };
        let help = "To keep the address, write it in the host's file, or use `infragen pin` while NetBox still has it. \
                    For a network that was renamed, give the new file `renamed_from`.";
        found.push(Refusal::acceptable(&module.unit, Acceptable::AllocationReleased, &change.address, message, help));
    }
    found
}

/// Whether an address is `first`, or `first` with the prefix of an earlier renumbering.
fn is_label_of(address: &str, first: &str) -> bool {
    address.strip_prefix(first).is_some_and(|rest| rest.is_empty() || rest.starts_with('_') && !rest.starts_with("__"))
}

/// Where an allocation lies: its own address, or offline the prefix that it was made in.
fn extent(allocation: &PlannedChange) -> Option<IpNet> {
    match allocation.before["ip_address"].as_str() {
        Some(address) => Some(address.parse::<IpNet>().ok()?.addr().into()),
        None => allocation.before["prefix"].as_str()?.parse().ok(),
    }
}
