//! Turns an allocated address into a static one. Terraform cannot move between the two resource types, so it
//! forgets the one and imports the other.

use std::{collections::BTreeMap, net::IpAddr};

use rustc_hash::FxHashSet;

use super::imports::Imports;
use crate::{
    base::value::{DcId, Name},
    edit::{Attempt, Edit, EditRefusal, Qualified, set_address},
    lower::names,
    model::{Assignment, Attachment, Estate, Host},
    survey::{Servers, prelude::*, survey},
};

pub struct Pinned {
    pub host: Name,
    pub network: Name,
    pub address: IpAddr,
}

/// Pins the hosts' allocations: all of them, or those on `only`.
pub fn pin(
    estate: &Estate,
    edit: &mut Edit,
    mut servers: Servers,
    hosts: &[Qualified],
    only: Option<&Name>,
) -> Attempt<Vec<Pinned>> {
    let requests = requests(estate, edit, hosts, only)?;
    let mut views = View::all(estate, |dc| requests.contains_key(dc));
    views.retain(|view| !view.is_catalog());
    let wanted: FxHashSet<_> = requests.values().flatten().map(|(host, _)| &host.origin.path).collect();
    for view in &mut views {
        view.narrow(|it| {
            it.host.is_some_and(|host| wanted.contains(&host.origin.path)) && (it.is_host() || *it.kind == ALLOCATION)
        });
    }
    let surveys = edit.wait_for(survey(&mut servers, &views, &[], Purpose::Import))?;
    edit.notes.extend(servers.notes);

    let mut pinned = Vec::new();
    for survey in &surveys {
        let (unit, mut imports) = (&survey.view.unit, Imports::default());
        for &(host, attachment) in &requests[unit] {
            let (name, network) = (&host.origin.name, &estate[attachment.network].origin.name);
            let at = names::attachment(estate, host, attachment);
            let found = survey.matches.by_address.get(&at).unwrap_or(&Match::Missing);
            let Some((id, address)) = found.record().and_then(|record| Some((record.id, record.address()?))) else {
                return Err(EditRefusal::Because(match found.doubt() {
                    Some(why) => format!("{name}'s address on {network} is unclear: {why}"),
                    _ => format!("NetBox has no address for {name} on {network}; apply first, so that it gets one"),
                }));
            };
            // With no mask it follows its subnet's, which an allocation does not.
            let address = address.addr();
            edit.rewrite(&host.origin, |file| set_address(file, network, &address.to_string()))?;
            imports.imported.insert(names::host_ip(host, address), id);
            // The allocation and its anchor. Until a rename is applied, the state has them under an earlier label.
            for present in [TERRAFORM_DATA.at(at.label.clone()), at] {
                imports.forgotten.extend(survey.view.moves.history(&present).cloned());
            }
            pinned.push(Pinned { host: name.clone(), network: network.clone(), address });
        }
        super::add(edit, unit, &imports)?;
    }
    Ok(pinned)
}

type ByDc<'e> = BTreeMap<DcId, Vec<(&'e Host, &'e Attachment)>>;

fn requests<'e>(estate: &'e Estate, edit: &mut Edit, hosts: &[Qualified], only: Option<&Name>) -> Attempt<ByDc<'e>> {
    let (mut requests, mut seen) = (ByDc::new(), FxHashSet::default());
    for named in hosts.iter().filter(|named| seen.insert(&named.name)) {
        let host = named.find(&estate.hosts, "device")?;
        let is_meant = |own: &&Attachment| only.is_none_or(|only| estate[own.network].origin.name == *only);
        if let Some(network) = only
            && !host.attachments.iter().any(|own| is_meant(&own))
        {
            return Err(EditRefusal::Because(format!("{named} does not join `{network}`")));
        }
        let allocated =
            host.attachments.iter().filter(is_meant).filter(|own| *own.address == Assignment::NextAvailable);
        let allocated: Vec<_> = allocated.map(|attachment| (host, attachment)).collect();
        if allocated.is_empty() {
            edit.notes.push(format!("{named} has no next-available address to pin."));
        } else {
            requests.entry(host.origin.dc.clone()).or_default().extend(allocated);
        }
    }
    Ok(requests)
}
