//! Renames that Terraform follows with `moved` blocks, and a device's move to another dc, which it cannot follow.

use crate::{
    base::value::{DcId, Name},
    edit::{Attempt, Edit, EditRefusal, Join, Qualified, names, references, set_address},
    kea::KeaName,
    kinds::Spec,
    load::{Folder, items_of, take_out},
    model::{Assignment, Estate, Host, Instance, Origin, Rank, default_primary, in_dc, position},
};

const HISTORY: &str = "renamed_from";

/// `addresses` are those that it takes in another dc. `noun` is what the command calls it.
pub fn host(estate: &Estate, edit: &mut Edit, noun: &str, [old, new]: [&Qualified; 2], addresses: &[Join]) -> Attempt {
    let device = old.find(&estate.hosts, noun)?;
    let (origin, name) = (&device.origin, &new.name);
    let dc = match &new.dc {
        Some(dc) => names::dc(&estate.dcs, Some(&dc.to_string()))?,
        None => &origin.dc,
    };
    if *dc != origin.dc {
        emigrate(estate, edit, device, dc, addresses)?;
        edit.relocate(origin, &origin.path_as(dc, name))?;
    } else if addresses.is_empty() {
        references::host(estate, edit, device, Some(name))?;
        rename_file(edit, origin, new)?;
    } else {
        return Err(EditRefusal::Because(
            "`--network` is for a move to another dc; a rename keeps every address".into(),
        ));
    }
    // Reality that lay unused under the new name would silently become this device's.
    let mut unused = in_dc(&estate.reports_without_host, dc).iter();
    if let Some(other) = unused.find(|report| report.origin.name.folded() == name.folded()) {
        let path = &other.origin.path;
        if device.report.is_some() {
            let why = format!("{path} already exists; delete the reality file that is out of date");
            return Err(EditRefusal::Because(why));
        }
        edit.notes.push(format!("{path} becomes this device's reality."));
    }
    device.report.iter().try_for_each(|report| edit.relocate(&report.origin, &Folder::Reality.path(dc, name)))
}

pub fn subnet(estate: &Estate, edit: &mut Edit, old: &Qualified, new: &Qualified) -> Attempt {
    let subnet = old.find(&estate.subnets, "subnet")?;
    rename_file(edit, &subnet.origin, new)?;
    for &network in &subnet.networks {
        edit.rewrite(&estate[network].origin, |file| {
            let key = if estate[network].subnet6.is_some() && !subnet.prefix.is_ipv4() { "subnet6" } else { "subnet" };
            let written = file.get(&[key]).unwrap_or_default();
            let dc = written.strip_suffix(&*subnet.origin.name).unwrap_or_default();
            file.set(&[key], &format!("{dc}{}", new.name))
        })?;
    }
    let Origin { dc, name, .. } = &subnet.origin;
    // A file in `vlans/` goes on answering to the name, and a name that is all digits is read as an ID.
    if let Some(vlan) = &subnet.vlan
        && position(&estate.vlans.files, dc, name).is_none()
        && name.parse::<u64>().is_err()
    {
        let new = if new.name.parse::<u64>().is_ok() { vlan.id.to_string().parse()? } else { new.name.clone() };
        let carries =
            |host: &Host| host.declared.iter().flat_map(|(_, spec)| spec.all_vlans()).any(|id| *id == vlan.id);
        references::follow(estate, edit, dc, carries, &|file| references::vlan(file, name, &new))?;
    }
    if estate.kea_objects().any(|(_, origin)| origin.path == subnet.origin.path) {
        let [before, after] = [&subnet.origin.name, &new.name].map(|name| KeaName::of(&subnet.origin.dc, name));
        edit.notes.push(format!("Kea cannot rename a subnet, so the apply deletes `{before}` and creates `{after}`."));
    }
    Ok(())
}

pub fn network(estate: &Estate, edit: &mut Edit, old: &Qualified, new: &Qualified) -> Attempt {
    let network = old.find(&estate.networks, "network")?;
    rename_file(edit, &network.origin, new)?;
    let (old, new) = (&network.origin.name, &new.name);
    let dc = &network.origin.dc;
    // A host that does not join it may still name it, with `false`.
    references::follow(estate, edit, dc, |_| true, &|file| references::network(file, old, new))?;
    in_dc(&estate.hosts, dc).iter().try_for_each(|host| keep_primary(estate, edit, host, old, new))?;
    if !estate.settings.annotate {
        return Ok(());
    }
    edit.notes.push(format!(
        "The tag `net:{old}` becomes `net:{new}`, and the config context's `networks.{old}` becomes `networks.{new}`: \
         update whatever reads them."
    ));
    Ok(())
}

pub fn instance(estate: &Estate, edit: &mut Edit, spec: &'static Spec, old: &Qualified, new: &Qualified) -> Attempt {
    let Instance { origin, .. } = old.find(estate.instances(spec), spec.noun())?;
    references::instance(estate, edit, spec, origin, &new.name)?;
    references::socket(estate, edit, spec, origin, Some(&new.name))?;
    rename_file(edit, origin, new)
}

pub fn context(estate: &Estate, edit: &mut Edit, old: &Qualified, new: &Qualified) -> Attempt {
    rename_file(edit, &old.find(&estate.contexts, "context")?.origin, new)
}

fn rename_file(edit: &mut Edit, origin: &Origin, new: &Qualified) -> Attempt {
    if new.dc.as_ref().is_some_and(|dc| *dc != origin.dc) {
        return Err(EditRefusal::Because(format!("only a device can move to another dc; this stays in {}", origin.dc)));
    }
    if new.name == origin.name {
        return Err(EditRefusal::Because(format!("`{}` is its name already", origin.name)));
    }
    edit.rewrite(origin, |file| {
        file.edit(|keys| {
            let mut history = items_of(&keys[HISTORY]);
            // The present name may not be an earlier one too.
            history.retain(|earlier| *earlier != *new.name);
            history.push((*origin.name).into());
            keys[HISTORY] = history.into();
        })
    })?;
    edit.relocate(origin, &origin.path_as(&origin.dc, &new.name))
}

/// Names a host's primary network where a network's new name would change the default.
fn keep_primary(estate: &Estate, edit: &mut Edit, host: &Host, old: &Name, new: &Name) -> Attempt {
    let mut joined = estate.joined(host);
    let default = default_primary(&joined);
    for it in joined.iter_mut().filter(|it| it.network == old) {
        it.network = new;
    }
    match host.attachments.iter().position(|own| own.rank == Rank::Primary) {
        Some(primary) if default == Some(primary) && default_primary(&joined) != default => {
            edit.rewrite(&host.origin, |file| file.set(&["primary_network"], joined[primary].network))
        }
        _ => Ok(()),
    }
}

/// Readies a device's file for another dc, whose state knows nothing of it.
fn emigrate(estate: &Estate, edit: &mut Edit, device: &Host, to: &DcId, addresses: &[Join]) -> Attempt {
    let from = &device.origin.dc;
    let joined = || device.attachments.iter().map(|own| (&estate[own.network].origin.name, *own.address));
    if let Some(stray) = addresses.iter().find(|join| joined().all(|(name, _)| *name != join.network)) {
        return Err(EditRefusal::Because(format!("{} does not join `{}`", device.origin.name, stray.network)));
    }
    edit.rewrite(&device.origin, |file| {
        file.edit(|keys| _ = take_out(keys, &[HISTORY]))?;
        if file.get(&["site"]).is_some_and(|site| site == *from.name) {
            file.set(&["site"], &to.name)?;
        }
        addresses.iter().try_for_each(|join| set_address(file, &join.network, &join.request.to_string()))
    })?;

    edit.notes.push(format!(
        "{from} and {to} have a state each, so NetBox's device is deleted and made anew, with a new ID and without \
         what was set on it by hand. Apply {from} first, then {to}."
    ));
    for own in device.first_on_each_network() {
        let (network, held) = (&estate[own.network].origin.name, *own.address);
        let given = addresses.iter().rfind(|join| join.network == *network).map(|join| join.request.to_string());
        let is_allocated = given.as_ref().map_or(held == Assignment::NextAvailable, String::is_empty);
        edit.notes.push(match (given, held.fixed()) {
            (None, Some(address)) if own.is_numbered => {
                format!("{network}: {address} is released, and its host number gives it an address in {to}.")
            }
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
