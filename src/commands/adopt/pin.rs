//! Turns an allocated address into a static one. Terraform cannot move between the two resource types, so it
//! forgets the one and imports the other.

use std::collections::{BTreeMap, BTreeSet};

use ipnet::IpNet;

use super::{
    Servers, Verdict,
    imports::Imports,
    matching::{Matcher, address_of},
};
use crate::{
    base::{
        http,
        value::{DcId, Name},
    },
    commands::edit::{Attempt, Edit, Qualified, Refusal, rename::set_address},
    hcl::{Block, TfAddress},
    lower::names,
    model::{Assignment, Attachment, Estate, Host},
    netbox::{DEVICE, SITE, TERRAFORM_DATA, VRF},
};

pub struct Pinned {
    pub host: Name,
    pub network: Name,
    pub address: IpNet,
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
    let mut units = super::blocks_by_unit(estate);
    units.retain(|unit, _| requests.contains_key(unit));
    let verdicts = http::block_on(async {
        let mut verdicts = BTreeMap::new();
        for (unit, blocks) in &mut units {
            let wanted: BTreeSet<_> = requests[unit].iter().map(|(host, _)| names::host(host)).collect();
            blocks.retain(|block| block.address().is_none_or(|at| !DEVICE.is(at) || wanted.contains(at)));
            let netbox = servers.of(&estate.settings, unit)?;
            let mut matcher = Matcher::new(estate, unit, blocks);
            for kind in [&SITE, &VRF, &DEVICE] {
                matcher.match_kind(netbox, kind).await?;
            }
            matcher.match_allocations(netbox).await?;
            verdicts.insert(unit.clone(), matcher.verdicts);
        }
        Ok(verdicts)
    })?;
    edit.notes.extend(servers.notes);

    let mut pinned = Vec::new();
    for (unit, blocks) in &units {
        let (mut imports, moves) = (Imports::default(), moves(blocks));
        for &(host, attachment) in &requests[unit] {
            let (name, network) = (&host.origin.name, &estate[attachment.network].origin.name);
            let at = names::attachment(estate, host, attachment);
            let verdict = verdicts[unit].get(&at).unwrap_or(&Verdict::Missing);
            let Some((id, address)) = verdict.object().and_then(|object| Some((object.id, address_of(object)?))) else {
                return Err(Refusal::Because(match verdict {
                    Verdict::Ambiguous(why) => format!("{name}'s address on {network} is unclear: {why}"),
                    _ => format!("NetBox has no address for {name} on {network}; apply first, so that it gets one"),
                }));
            };
            edit.rewrite(&host.origin, |file| set_address(file, network, &address.to_string()))?;
            imports.imported.insert(names::host_ip(host, address.addr()), id);
            // The allocation and its anchor. Until a rename is applied, the state has them under an earlier label.
            for present in [TERRAFORM_DATA.at(at.label.clone()), at] {
                imports.forgotten.extend(std::iter::successors(Some(&present), |to| moves.get(to).copied()).cloned());
            }
            pinned.push(Pinned { host: name.clone(), network: network.clone(), address });
        }
        super::add(edit, unit, &imports)?;
    }
    Ok(pinned)
}

type Requests<'e> = BTreeMap<DcId, Vec<(&'e Host, &'e Attachment)>>;

fn requests<'e>(
    estate: &'e Estate,
    edit: &mut Edit,
    hosts: &[Qualified],
    only: Option<&Name>,
) -> Attempt<Requests<'e>> {
    let (mut requests, mut seen) = (Requests::new(), BTreeSet::new());
    for named in hosts.iter().filter(|named| seen.insert(&named.name)) {
        let host = named.find(&estate.hosts, "device")?;
        let is_meant = |own: &&Attachment| only.is_none_or(|only| estate[own.network].origin.name == *only);
        if let Some(network) = only.filter(|_| !host.attachments.iter().any(|own| is_meant(&own))) {
            return Err(Refusal::Because(format!("{named} does not join `{network}`")));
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

/// Where each `moved` block comes from, by where it goes.
fn moves(blocks: &[Block]) -> BTreeMap<&TfAddress, &TfAddress> {
    blocks.iter().filter_map(|block| block.referent("to").zip(block.referent("from"))).collect()
}
