//! The files in `vlans/`, and which VLAN each subnet's `vlan` is.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::{instances::site, *};
use crate::model::lock::GroupedVlan;

pub fn resolve(config: &Config, model: &mut Model, found: &mut Vec<Diagnostic>) {
    let mut sites = FxHashMap::<_, Vec<_>>::default();
    for (origin, file) in readable(&config.vlans) {
        let Some(id) = file.id.given() else { continue };
        let group = file.group.set().map(|group| group.value.clone());
        let site = site(origin, &file.site, "VLAN", found);
        let vlan = Vlan { id: id.0, site, name: file.name.value(), group, apart: None };
        sites.entry((&origin.dc, vlan.id)).or_default().push((vlan.site.clone(), vlan.group.clone()));
        model.vlans.files.push(LoneVlan {
            origin: origin.clone(),
            is_placed_by_group: vlan.group.is_some() && file.site.is_absent(),
            vlan: id.span.holding(vlan),
            plain: file.plain(),
            custom_fields: (&file.custom_fields).into(),
        });
    }
    // A subnet that names no site has a VLAN with none, unless a file gives that ID.
    for subnet in &mut model.subnets {
        if let Some(Spanned { value: vlan @ Vlan { site: None, .. }, .. }) = &mut subnet.vlan
            && let Some(files) = sites.get(&(&subnet.origin.dc, vlan.id))
        {
            let of_its_group = files.iter().find(|(_, group)| group.is_some() && *group == vlan.group);
            let at_one_site = files.first().filter(|(first, _)| files.iter().all(|(site, _)| site == first));
            if let Some((site, _)) = of_its_group.or(at_one_site) {
                vlan.site.clone_from(site);
            }
        }
    }
    tell_apart(model);

    let is_broken = |file: &SubnetFile| file.vlan.is_broken() || file.vlan.get().is_some_and(|it| it.id.is_broken());
    model.vlans.has_broken = model.vlans.files.len() < config.vlans.len()
        || !further::has_all_subnets(config, model)
        || readable(&config.subnets).any(|(_, file)| is_broken(file));
}

/// Fills in `all`, and each VLAN's `apart`.
///
/// A VLAN keeps its label when its group changes, and when a second group takes up its ID. So the first group to have
/// an ID at a site is in no label, and the lock remembers which that is.
fn tell_apart(model: &mut Model) {
    let Model { vlans, subnets, lock, .. } = model;
    let of_subnets = subnets.iter_mut().filter_map(|it| Some((&it.origin.dc, &mut it.vlan.as_mut()?.value)));
    let mut mentions = BTreeMap::<VlanPlace, Vec<&mut Vlan>>::new();
    for (dc, vlan) in vlans.files.iter_mut().map(|it| (&it.origin.dc, &mut it.vlan.value)).chain(of_subnets) {
        mentions.entry((dc.clone(), vlan.id, vlan.site.clone())).or_default().push(vlan);
    }
    for (place, mut mentions) in mentions {
        let groups: BTreeSet<_> = mentions.iter().filter_map(|vlan| vlan.group.clone()).collect();
        let was = |group: &Slug, is_apart| {
            lock.0.contains(&LockEntry::Vlan(GroupedVlan { place: place.clone(), group: group.clone(), is_apart }))
        };
        let first =
            groups.iter().find(|group| was(group, false)).or_else(|| groups.iter().find(|group| !was(group, true)));
        let apart = |group: Option<&Slug>| if group == first { None } else { group.cloned() };
        let only = if groups.len() == 1 { groups.first() } else { None };
        for vlan in &mut mentions {
            vlan.apart = apart(vlan.group.as_ref().or(only));
        }
        let mut distinct: Vec<_> = mentions.into_iter().map(|vlan| vlan.clone()).collect();
        distinct.retain(|vlan| vlan.group.is_some() || groups.is_empty());
        distinct.sort_by(|a, b| a.group.cmp(&b.group));
        distinct.dedup_by(|a, b| a.group == b.group);
        vlans.all.insert(place, distinct);
    }
}
