//! A subnet's router group, and its ranges that are no pools.

use super::prelude::*;
use crate::netbox::{RANGE, ROUTER_GROUP};

/// What an added subnet has of them.
pub fn summary(model: &Model, subnet: &Subnet) -> Vec<String> {
    let mut parts = Vec::from_iter(model.router_group(subnet).map(|it| format!("router group {}", group(model, it))));
    parts.extend(model.ranges(subnet).iter().map(|it| format!("range {}", range(it))));
    parts
}

fn group(model: &Model, group: &RouterGroup) -> String {
    let member = |it: &RouterMember| format!("{}/{} at {}", model[it.host].origin.name, it.interface, it.priority);
    let members = if group.members.is_empty() {
        String::new()
    } else {
        format!(" ({})", joined(group.members.iter().map(member)))
    };
    identity(group) + &members
}

fn range(SetAside { range, description }: &SetAside) -> String {
    range.short() + &description.as_deref().map(|text| format!(" ({text:?})")).unwrap_or_default()
}

pub fn router_group(review: &Review, old: &Subnet, new: &Subnet, fields: &mut FieldDiff, notes: &mut Notes) {
    let (before, after) = (review.old.router_group(old), review.new.router_group(new));
    if let Some(before) = before
        && new.router.is_some()
    {
        group_danger(review, (old, before), (new, after), notes);
    }
    // A membership holds nothing but its priority, so losing one of several is no danger.
    for RouterMember { host, interface, .. } in before.iter().flat_map(|group| &group.members) {
        notes.explain(&old.origin.dc, names::router_member(old, &review.old[*host].origin.name, interface));
    }
    let (Some(from), Some(to)) = (before, after) else {
        let (was, is) = (before.map(|it| group(&review.old, it)), after.map(|it| group(&review.new, it)));
        return fields.set("router group", was, is);
    };
    let mut own = FieldDiff::default();
    own.value("protocol", from.protocol.as_str(), to.protocol.as_str());
    own.value("id", *from.id, *to.id);
    own.plain(&ROUTER_GROUP, &from.plain, &to.plain, |_| true);
    let was = from.members.iter().map(|it| (member_afterwards(review, it), it.priority));
    let is = to.members.iter().map(|it| (format!("{}/{}", review.new[it.host].origin.name, it.interface), it.priority));
    own.entries(("member", "priority"), was, is);
    fields.under("router group", own);
}

/// For a subnet that had a group, and still has a gateway.
fn group_danger(
    review: &Review,
    old: (&Subnet, &RouterGroup),
    new: (&Subnet, Option<&RouterGroup>),
    notes: &mut Notes,
) {
    let ((old, from), (new, to)) = (old, new);
    let dc = &old.origin.dc;
    // A member that is released stays in the group.
    let is_destroyed = |it: &RouterMember| {
        review.plan.destroys(&(dc.clone(), names::router_member(old, &review.old[it.host].origin.name, &it.interface)))
    };
    let (message, help) = match to {
        None if !review.plan.destroys(&(dc.clone(), names::router_group(old))) => return,
        None => {
            notes.explain(dc, names::router_group(old));
            (
                format!("its gateway loses the router group {}, which is destroyed", group(&review.old, from)),
                "Keep `router_group`, or give one router the gateway's address under its `networks`. \
                 To leave the group to people, put it back and use `infragen release router-group`.",
            )
        }
        Some(to) if to.members.is_empty() && !from.members.is_empty() && from.members.iter().all(is_destroyed) => (
            "its router group loses its last member, so no router answers on the gateway's address".to_owned(),
            "List the routers that take over under `members`, in the same change.",
        ),
        Some(to) if (from.protocol, *from.id) != (to.protocol, *to.id) => (
            format!(
                "its router group goes from {} to {}, so the gateway gets another MAC",
                identity(from),
                identity(to)
            ),
            "Reconfigure all its routers at once: while they disagree, more than one claims the address.",
        ),
        Some(_) => return,
    };
    if review.was_in_netbox(dc) {
        notes.dangers.push(Hazard::RouterGroupChanged.about(new, message).help(help));
    }
}

fn identity(group: &RouterGroup) -> String {
    format!("{} {}", group.protocol.as_str(), *group.id)
}

/// An old member, by the names that its host and its interface have in the new estate.
fn member_afterwards(review: &Review, member: &RouterMember) -> String {
    let (host, mut port) = (review.host_afterwards(member.host), &member.interface);
    if host.interface(port).is_none()
        && let Some(renamed) = host.interfaces.iter().find(|it| it.earlier.contains(port))
    {
        port = &renamed.name;
    }
    format!("{}/{port}", host.origin.name)
}

/// A range is known by its first address.
pub fn ranges(review: &Review, old_subnet: &Subnet, subnet: &Subnet, fields: &mut FieldDiff, notes: &mut Notes) {
    let (old, new) = (review.old.ranges(old_subnet), review.new.ranges(subnet));
    let find = |ranges: &[SetAside], it: &SetAside| ranges.binary_search_by_key(&it.range.first, |it| it.range.first);
    let lost = old.iter().filter(|it| find(new, it).is_err());
    let gained = new.iter().filter(|it| find(old, it).is_err());
    fields.set("range", lost.clone().map(range), gained.map(range));
    for it in lost {
        let address = names::range(old_subnet, names::set_aside_label(old_subnet, *it.range));
        let resource = (old_subnet.origin.dc.clone(), address);
        if review.plan.destroys(&resource) {
            let help = format!(
                "What was added to it by hand goes too. To keep it in NetBox, put it back and run `infragen release range {}`.",
                it.range.first
            );
            notes.dangers.push(Hazard::Destroyed.about(subnet, format!("destroys the range {}", range(it))).help(help));
            notes.explained_resources.insert(resource);
        }
    }
    for to in new {
        let Ok(from) = find(old, to).map(|at| &old[at]) else { continue };
        fields.value("range", from.range.short(), to.range.short());
        let [was, is] = [from, to].map(|it| it.description.as_deref().map(|text| format!("{text:?}")));
        fields.attribute(&format!("range {} description", to.range.short()), (&RANGE, "description"), was, is);
    }
}
