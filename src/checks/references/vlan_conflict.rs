use std::collections::{BTreeMap, BTreeSet};

use crate::{base::diagnostic::prelude::*, load::Folder, model::*};

rule! {
    /// One VLAN has two names or two files, or is declared by two dcs; or a group has an ID or a name twice.
    ///
    /// Subnets of one dc that give the same ID share a VLAN, so they must agree on its name. Two dcs would each
    /// create it, and NetBox would hold it twice. Different groups may have one ID at one site, and each file that
    /// gives that ID must then name its group.
    Error in References "vlan-conflict"
}

/// What one file says of a VLAN.
type VlanUse<'m> = (&'m Origin, &'m Spanned<Vlan>);

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    // A VLAN with no site is told apart by its dc.
    let mut at_sites = BTreeMap::<_, Vec<VlanUse>>::new();
    for (origin, vlan) in model.dcs.iter().flat_map(|dc| model.vlans_of(dc)) {
        at_sites.entry((vlan.site.as_ref().ok_or(&origin.dc), vlan.id)).or_default().push((origin, vlan));
    }
    let mut grouped = Vec::new();
    for mut mentions in at_sites.into_values() {
        let groups: BTreeSet<_> = mentions.iter().filter_map(|(_, vlan)| vlan.group.as_ref()).collect();
        if groups.len() > 1 {
            if mentions.iter().any(|(_, vlan)| vlan.group.is_none()) {
                let unclear = conflict(&mentions, "is in several groups, and a file does not say which it means");
                found.push(unclear.help("give each its `group`"));
                continue;
            }
            mentions.sort_by_key(|(_, vlan)| vlan.group.as_ref());
        }
        for of_one in mentions.chunk_by(|(_, a), (_, b)| groups.len() < 2 || a.group == b.group) {
            match problem(of_one) {
                Some(problem) => found.push(conflict(of_one, problem)),
                None => grouped.extend(in_group(of_one)),
            }
        }
    }
    for twins in repeats(grouped.iter().map(|(group, _, mention)| ((group, mention.1.id), *mention))) {
        found.push(conflict(&twins, "would be in its group twice"));
    }
    for twins in repeats(grouped.iter().map(|vlan @ (group, name, _)| ((group, name), vlan))) {
        let (group, name, (_, first)) = twins[0];
        if twins.iter().any(|(.., (_, vlan))| vlan.id != first.id) {
            let message = format!("the group `{group}` would have {} VLANs named {}", twins.len(), quoted(name));
            let mistake = RULE.repeated(twins.iter().map(|(.., (_, vlan))| vlan.span), message);
            found.push(mistake.help("give one another `name`"));
        }
    }
}

fn conflict(mentions: &[VlanUse], problem: &str) -> Diagnostic {
    RULE.repeated(mentions.iter().map(|(_, vlan)| vlan.span), format!("VLAN {} {problem}", mentions[0].1.id))
}

fn problem(of_one: &[VlanUse]) -> Option<&'static str> {
    let names: BTreeSet<_> = of_one.iter().filter_map(|(_, vlan)| vlan.name.as_ref()).collect();
    if of_one.iter().any(|(origin, _)| origin.dc != of_one[0].0.dc) {
        Some("is declared by more than one dc at the same site")
    } else if names.len() > 1 {
        Some("is given more than one name")
    } else if of_one.iter().filter(|(origin, _)| origin.is_in(Folder::Vlans)).count() > 1 {
        Some("has more than one file")
    } else {
        None
    }
}

/// A VLAN's group and its name in NetBox, with the mention that gives the group.
fn in_group<'m>(of_one: &[VlanUse<'m>]) -> Option<(&'m Slug, String, VlanUse<'m>)> {
    let (group, mention) = of_one.iter().find_map(|&mention| Some((mention.1.group.as_ref()?, mention)))?;
    let given = of_one.iter().find_map(|(_, vlan)| vlan.name.as_deref());
    let of_file = of_one.iter().find(|(origin, _)| origin.is_in(Folder::Vlans)).map(|(origin, _)| &*origin.name);
    let name = given.or(of_file).map_or_else(|| Vlan::usual_name(mention.1.id), |name| composed(name).into_owned());
    Some((group, name, mention))
}
