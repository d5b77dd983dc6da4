//! Renames that Terraform follows with `moved` blocks, and a device's move to another dc, which it cannot follow.

use super::{Attempt, Edit, Qualified, Refusal, draft::Join, names};
use crate::{
    base::value::{DcId, KeaName, Name},
    load::{
        Folder,
        rewrite::{Entangled, Rewrite},
    },
    model::{Assignment, Estate, Host, Origin, Rank, default_primary, in_dc},
};

const HISTORY: &str = "renamed_from";

/// `addresses` are those that a device takes in another dc.
pub fn device(estate: &Estate, edit: &mut Edit, old: &Qualified, new: &Qualified, addresses: &[Join]) -> Attempt {
    let device = old.find(&estate.hosts, "device")?;
    let (origin, name) = (&device.origin, &new.name);
    let dc = match &new.dc {
        Some(dc) => names::dc(&estate.dcs, Some(&dc.to_string()))?,
        None => &origin.dc,
    };
    if *dc != origin.dc {
        emigrate(estate, edit, device, dc, addresses)?;
        edit.relocate(origin, &Folder::Devices.path(dc, name))?;
    } else if addresses.is_empty() {
        rename_file(edit, Folder::Devices, origin, &device.renamed_from, new)?;
    } else {
        return Err(Refusal::Because("`--network` is for a move to another dc; a rename keeps every address".into()));
    }
    // Reality that lay unused under the new name would silently become this device's.
    if let Some(other) =
        in_dc(&estate.reports_without_host, dc).iter().find(|report| report.origin.name.folded() == name.folded())
    {
        let path = &other.origin.path;
        if device.report.is_some() {
            return Err(Refusal::Because(format!(
                "{path} already exists; delete the reality file that is out of date"
            )));
        }
        edit.notes.push(format!("{path} becomes this device's reality."));
    }
    device.report.iter().try_for_each(|report| edit.relocate(&report.origin, &Folder::Reality.path(dc, name)))
}

pub fn subnet(estate: &Estate, edit: &mut Edit, old: &Qualified, new: &Qualified) -> Attempt {
    let subnet = old.find(&estate.subnets, "subnet")?;
    rename_file(edit, Folder::Subnets, &subnet.origin, &subnet.renamed_from, new)?;
    for &network in &subnet.networks {
        edit.rewrite(&estate[network].origin, |file| {
            let written = file.get(&["subnet"]).unwrap_or_default();
            let dc = written.strip_suffix(&*subnet.origin.name).unwrap_or_default();
            file.set(&["subnet"], &format!("{dc}{}", new.name))
        })?;
    }
    if estate.kea_objects().any(|(_, origin)| origin.path == subnet.origin.path) {
        let [before, after] = [&subnet.origin.name, &new.name].map(|name| KeaName::of(&subnet.origin.dc, name));
        edit.notes.push(format!("Kea cannot rename a subnet, so the apply deletes `{before}` and creates `{after}`."));
    }
    Ok(())
}

pub fn network(estate: &Estate, edit: &mut Edit, old: &Qualified, new: &Qualified) -> Attempt {
    let network = old.find(&estate.networks, "network")?;
    rename_file(edit, Folder::Networks, &network.origin, &network.renamed_from, new)?;
    let (old, new) = (&network.origin.name, &new.name);
    for device in in_dc(&estate.hosts, &network.origin.dc) {
        if device.attachments.iter().any(|own| estate[own.network].origin.name == *old) {
            edit.rewrite(&device.origin, |file| rejoin(estate, device, file, old, new))?;
        }
    }
    edit.notes.push(format!(
        "The tag `net:{old}` becomes `net:{new}`, and the config context's `networks.{old}` becomes `networks.{new}`: \
         update whatever reads them."
    ));
    Ok(())
}

fn rename_file(edit: &mut Edit, folder: Folder, origin: &Origin, history: &[Name], new: &Qualified) -> Attempt {
    if new.dc.as_ref().is_some_and(|dc| *dc != origin.dc) {
        return Err(Refusal::Because(format!("only a device can move to another dc; this stays in {}", origin.dc)));
    }
    if new.name == origin.name {
        return Err(Refusal::Because(format!("`{}` is its name already", origin.name)));
    }
    edit.rewrite(origin, |file| {
        file.push(HISTORY, &origin.name)?;
        // The present name may not be an earlier one too.
        history.iter().position(|earlier| *earlier == new.name).map_or(Ok(()), |at| file.remove_item(HISTORY, at))
    })?;
    edit.relocate(origin, &folder.path(&origin.dc, &new.name))
}

/// Points a device at a network's new name, and keeps its primary network where the default would change.
fn rejoin(estate: &Estate, device: &Host, file: &mut Rewrite, old: &Name, new: &Name) -> Result<(), Entangled> {
    file.rename_key(&["networks", old], new)?;
    for key in ["primary_network", "primary_network6"] {
        if file.get(&[key]).is_some_and(|named| named == **old) {
            file.set(&[key], new)?;
        }
    }
    let mut joined = estate.joined(device);
    joined.iter_mut().filter(|it| it.network == old).for_each(|it| it.network = new);
    match device.attachments.iter().position(|own| own.rank == Rank::Primary) {
        Some(primary) if default_primary(&joined) != Some(primary) && file.get(&["primary_network"]).is_none() => {
            file.set(&["primary_network"], joined[primary].network)
        }
        _ => Ok(()),
    }
}

/// Readies a device's file for another dc, whose state knows nothing of it.
fn emigrate(estate: &Estate, edit: &mut Edit, device: &Host, to: &DcId, addresses: &[Join]) -> Attempt {
    let from = &device.origin.dc;
    let joined = || device.attachments.iter().map(|own| (&estate[own.network].origin.name, *own.address));
    if let Some(stray) = addresses.iter().find(|join| joined().all(|(name, _)| *name != join.network)) {
        return Err(Refusal::Because(format!("{} does not join `{}`", device.origin.name, stray.network)));
    }
    edit.rewrite(&device.origin, |file| {
        if !device.renamed_from.is_empty() {
            file.remove(HISTORY)?;
        }
        if file.get(&["site"]).is_some_and(|site| site == *from.name) {
            file.set(&["site"], &to.name)?;
        }
        addresses.iter().try_for_each(|join| set_address(file, &join.network, &join.request.to_string()))
    })?;

    edit.notes.push(format!(
        "{from} and {to} have a state each, so NetBox's device is deleted and made anew, with a new ID and without \
         what was set on it by hand. Apply {from} first, then {to}."
    ));
    for (network, held) in joined() {
        let given = addresses.iter().rfind(|join| join.network == *network).map(|join| join.request.to_string());
        let is_allocated = given.as_ref().map_or(held == Assignment::NextAvailable, String::is_empty);
        edit.notes.push(match (given, held.fixed()) {
            (None, Some(address)) => format!("{network}: {address} is released by {from}, then taken by {to}."),
            (Some(address), _) if !is_allocated => {
                format!("{network}: its address is released, and it gets {address}.")
            }
            _ => format!("{network}: its address is released, and NetBox allocates another in {to}."),
        });
    }
    if let Some(site) = device.site.as_ref().filter(|site| ***site != *from.name) {
        edit.notes.push(format!("Its `site` is still `{site}`."));
    }
    if device.report.is_some() {
        edit.notes.push(format!("Its reality is from {from}: run `infragen backfill` once it is up in {to}."));
    }
    Ok(())
}

/// Sets a device's address on a network that it joins, in the short or the long form.
pub fn set_address(file: &mut Rewrite, network: &Name, address: &str) -> Result<(), Entangled> {
    let path = ["networks", network, "address"];
    file.set(if file.get(&path).is_some() { &path } else { &path[..2] }, address)
}
