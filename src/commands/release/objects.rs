//! Takes objects out of the estate, and mends what refers to each.

use serde_json::Value;

use super::Entry;
use crate::{
    base::{tree::Tree, value::DcId},
    edit::{Attempt, Edit, EditRefusal, references},
    kinds::{feed, stack},
    load::{Plain, items_of, place_of},
    lower::names,
    model::{
        Assignment, ConfigContext, Estate, EstateObject, Host, Instance, LockEntry, Network, Subnet, Vlan, Vrf,
        WHOLE_DC, in_dc, lock,
    },
    survey::{
        host_identity,
        pulled::{Other, PulledDc},
    },
};

pub fn release<'e>(estate: &'e Estate, edit: &mut Edit, objects: &[EstateObject<'e>]) -> Attempt<Vec<Entry<'e>>> {
    // One may refer to another, so no file goes until all are mended.
    let mut files = Vec::new();
    for &object in objects {
        match object {
            EstateObject::Host(host) => {
                mend_host(estate, edit, host)?;
                files.extend(host.report.iter().map(|report| &report.origin));
            }
            EstateObject::Subnet(subnet) => {
                require_unused_subnet(estate, subnet)?;
                files.extend(subnet.networks.iter().map(|&network| &estate[network].origin));
            }
            EstateObject::Network(network) => mend_network(estate, edit, network)?,
            EstateObject::Vlan(file) => {
                require_unused_vlan(estate, &file.origin.dc, &file.vlan, &file.origin.name, None)?
            }
            EstateObject::Instance(spec, instance) => {
                references::instance(estate, edit, spec, &instance.origin, instance.netbox_name())?;
                references::socket(estate, edit, spec, &instance.origin, None)?;
                keep_sites_of_vms(estate, edit, instance)?;
                if *spec == stack::SPEC {
                    for (member, _) in estate.members(instance) {
                        references::far_bonds(estate, edit, member, None)?;
                    }
                }
            }
            EstateObject::Address(managed) => {
                edit.rewrite(&managed.origin, |file| {
                    file.edit(|list| {
                        *list = items_of(list).into_iter().filter(|it| !managed.is_written_as(it)).collect()
                    })
                })?;
                let others = vec![Other::new(*managed.address, &managed.vrf, "released".into())];
                PulledDc { others, ..PulledDc::empty(&managed.origin.dc) }.add_to(edit)?;
                continue;
            }
            EstateObject::Class(_) | EstateObject::Context(_) | EstateObject::Vrf(_) => {}
        }
        files.push(object.origin());
    }
    for origin in files {
        edit.write(&origin.path, None)?;
    }
    let mut entries = Vec::new();
    for &object in objects {
        entries.push(entry(estate, object));
        if let EstateObject::Context(context) = object {
            entries.extend(copies_in_dcs(estate, context));
        }
    }
    Ok(entries)
}

/// Each is in the state of its dc, so it needs an entry there.
fn copies_in_dcs<'e>(estate: &'e Estate, context: &'e ConfigContext) -> impl Iterator<Item = Entry<'e>> {
    let copies = estate.copies(context).into_iter().filter(|copy| copy.unit != context.origin.dc);
    copies.map(|copy| Entry { unit: copy.unit, known_as: copy.name, ..entry(estate, EstateObject::Context(context)) })
}

/// Its own entry stands for all that is at its site. What is elsewhere, or nowhere, has an entry too.
pub fn whole_dc<'e>(estate: &'e Estate, edit: &mut Edit, dc: &DcId) -> Attempt<Vec<Entry<'e>>> {
    let mut entries: Vec<_> =
        estate.objects().filter(|object| object.origin().dc == *dc).map(|object| entry(estate, object)).collect();
    let Some(origin) = entries.first().map(|entry| entry.origin) else {
        return Err(EditRefusal::Because(format!("{dc} has nothing to release")));
    };
    entries.retain(|entry| entry.within != *dc.name && !["network", "class", "site"].contains(&entry.kind));
    entries.insert(0, Entry::new(origin, WHOLE_DC, dc.name.to_string()));

    let (mut folders, mut files) = (vec![format!("config/{dc}")], Vec::new());
    while let Some(folder) = folders.pop() {
        for item in edit.tree().list(&folder)? {
            let is_yaml = [".yaml", ".yml"].iter().any(|extension| item.name.to_lowercase().ends_with(extension));
            if item.is_folder && !item.is_link {
                folders.push(format!("{folder}/{}", item.name));
            } else if is_yaml && !item.name.starts_with('.') {
                files.push(format!("{folder}/{}", item.name));
            }
        }
    }
    for path in &files {
        edit.write(path, None)?;
    }
    Ok(entries)
}

fn entry<'e>(estate: &Estate, object: EstateObject<'e>) -> Entry<'e> {
    let text = |value: Option<&str>| value.unwrap_or_default().to_owned();
    let (known_as, within, resource) = match object {
        EstateObject::Host(host) => (host_identity(estate, host), text(host.site.as_deref()), None),
        EstateObject::Subnet(subnet) => (subnet.prefix.to_string(), text(subnet.vrf.as_deref()), None),
        EstateObject::Address(managed) => (managed.address.addr().to_string(), text(managed.vrf.as_deref()), None),
        EstateObject::Instance(spec, it) if *spec == feed::SPEC => {
            (it.netbox_name().into(), text(it.plain.text("panel")), None)
        }
        // NetBox has a circuit at no site: only its terminations are.
        EstateObject::Instance(spec, it) if spec.end.is_some() => (it.netbox_name().into(), String::new(), None),
        EstateObject::Instance(_, it) => (it.netbox_name().into(), text(it.site().map(|site| &**site)), None),
        EstateObject::Vlan(file) => {
            let within = text(file.vlan.group.as_ref().or(file.netbox_site()).map(|slug| &**slug));
            (file.vlan.id.to_string(), within, Some(names::vlan_at(&file.vlan)))
        }
        EstateObject::Context(context) => (context.name.to_string(), String::new(), None),
        EstateObject::Network(_) | EstateObject::Class(_) | EstateObject::Vrf(_) => {
            (object.name(), String::new(), None)
        }
    };
    Entry { known_as, within, resource, ..Entry::new(object.origin(), object.kind(), object.name()) }
}

fn mend_host(estate: &Estate, edit: &mut Edit, host: &Host) -> Attempt {
    let (dc, name) = (&host.origin.dc, &host.origin.name);
    references::host(estate, edit, host, None)?;
    super::ports::forget_mirrors(estate, edit, host, None)?;

    // Its addresses stay taken, so offline checks must still know them.
    let mut pulled = PulledDc::empty(dc);
    for own in host.attachments.iter().filter(|own| matches!(*own.address, Assignment::Static(_))) {
        pulled
            .others
            .extend(own.address.fixed().map(|it| Other::new(it, &estate.subnet_of(own).vrf, name.to_string())));
    }
    pulled.others.extend(
        host.loose_addresses().filter(|it| !it.anycast).map(|it| Other::new(it.address, &it.vrf, name.to_string())),
    );
    if !pulled.others.is_empty() {
        pulled.add_to(edit)?;
    }

    for subnet in in_dc(&estate.subnets, dc) {
        if subnet.gateway_host.is_some_and(|(id, _)| estate[id].origin.name == *name) {
            forget_gateway_holder(edit, subnet)?;
        }
    }
    Ok(())
}

/// While the lock says that something holds a gateway, an apply detaches the gateway once that is gone.
pub fn forget_gateway_holder(edit: &mut Edit, subnet: &Subnet) -> Attempt {
    let held = subnet.renamed_from.iter().chain([&subnet.origin.name]);
    let lines: Vec<_> =
        held.map(|name| LockEntry::Gateway(subnet.origin.dc.clone(), name.clone()).to_string()).collect();
    let text = edit.text(lock::PATH)?;
    let kept: String = text.split_inclusive('\n').filter(|line| !lines.iter().any(|it| it == line.trim())).collect();
    if kept != text {
        edit.write(lock::PATH, Some(kept))?;
    }
    Ok(())
}

/// Its prefix keeps its tag.
fn mend_network(estate: &Estate, edit: &mut Edit, network: &Network) -> Attempt {
    let joins =
        |host: &&Host| host.attachments.iter().any(|own| estate[own.network].origin.path == network.origin.path);
    require_no_users(
        &network.origin.name,
        "it is joined by",
        estate.hosts.iter().filter(joins).map(|it| &*it.origin.name),
    )?;
    if !estate.settings.annotate {
        return Ok(());
    }
    for subnet in network.subnets() {
        edit.rewrite(&estate[subnet].origin, |file| {
            file.edit(|keys| {
                let tags = place_of(keys, &["tags"]);
                *tags = items_of(tags).into_iter().chain([Value::from(&*network.tag)]).collect();
            })
        })?;
    }
    Ok(())
}

fn require_unused_subnet(estate: &Estate, subnet: &Subnet) -> Attempt {
    let Subnet { origin, vrf, prefix, .. } = subnet;
    let is_its = |vrf: &Vrf, ip| {
        estate.addresses.subnet_holding(vrf, ip).is_some_and(|id| estate[id].origin.path == origin.path)
    };
    let has_address = |host: &&Host| {
        host.attachments.iter().any(|own| estate.subnet_of(own).origin.path == origin.path)
            || host
                .further
                .iter()
                .any(|it| it.address.prefix_len() == prefix.prefix_len() && is_its(&it.vrf, it.address.addr()))
    };
    require_no_users(
        &origin.name,
        "it has the addresses of",
        estate.hosts.iter().filter(has_address).map(|it| &*it.origin.name),
    )?;
    let dual_stack = subnet.networks.iter().map(|&id| &estate[id]).filter(|network| network.subnet6.is_some());
    require_no_users(&origin.name, "it is one half of the network", dual_stack.map(|it| &*it.origin.name))?;
    let managed = estate.managed.iter().filter(|it| it.vrf == *vrf && is_its(&it.vrf, it.address.addr()));
    let managed: Vec<_> = managed.map(|it| it.address.addr().to_string()).collect();
    require_no_users(&origin.name, "it has the managed addresses", managed.iter().map(String::as_str))?;
    match &subnet.vlan {
        Some(vlan)
            if estate
                .vlans_of(&origin.dc)
                .filter(|(_, other)| names::vlan_at(other) == names::vlan_at(vlan))
                .count()
                == 1 =>
        {
            require_unused_vlan(estate, &origin.dc, vlan, &origin.name, Some(subnet))
        }
        _ => Ok(()),
    }
}

/// `leaving` is the subnet that is released with it.
fn require_unused_vlan(estate: &Estate, dc: &DcId, vlan: &Vlan, name: &str, leaving: Option<&Subnet>) -> Attempt {
    let at = names::vlan_at(vlan);
    let subnets =
        in_dc(&estate.subnets, dc).iter().filter(|it| leaving.is_none() && names::vlan(it).as_ref() == Some(&at));
    require_no_users(name, "it carries", subnets.map(|it| &*it.origin.name))?;
    let carries = |host: &&Host| {
        let is_it = |id| estate.vlans_for(host, id).iter().any(|it| names::vlan_at(it) == at);
        host.declared.iter().flat_map(|(_, spec)| spec.all_vlans()).any(|id| is_it(*id))
    };
    let hosts = in_dc(&estate.hosts, dc).iter().filter(carries).map(|it| &*it.origin.name);
    require_no_users(name, &format!("VLAN {} is on ports of", vlan.id), hosts)
}

fn require_no_users<'n>(name: &str, how: &str, users: impl Iterator<Item = &'n str>) -> Attempt {
    const NAMED: usize = 10;
    let mut users = Vec::from_iter(users);
    if users.is_empty() {
        return Ok(());
    }
    let more = if users.len() > NAMED { format!(" and {} more", users.len() - NAMED) } else { String::new() };
    users.truncate(NAMED);
    let users = users.join(", ");
    Err(EditRefusal::Because(format!(
        "{name} cannot be released while {how} {users}{more}; release those first, or the whole dc"
    )))
}

/// A VM with no `site` has that of its cluster's file.
fn keep_sites_of_vms(estate: &Estate, edit: &mut Edit, cluster: &Instance) -> Attempt {
    let (dc, file) = (&cluster.origin.dc, Plain::File(cluster.origin.name.clone()));
    for vm in in_dc(&estate.hosts, dc).iter().filter(|host| host.is_vm() && host.site.as_deref() != Some(&dc.name)) {
        if vm.plain.get("cluster").is_some_and(|own| own.value == file) && vm.site.as_ref() == cluster.site() {
            edit.rewrite(&vm.origin, |file| file.set(&["site"], vm.site.as_deref().unwrap_or_default()))?;
        }
    }
    Ok(())
}
