//! Which keys of an object's file say a field of one of its resources, and what they say for NetBox's value.

use std::net::IpAddr;

use serde_json::{Value, json};

use super::{cables, contexts, routing, stacks, writing::Writing};
use crate::{
    base::value::{AddressStatus, Listener, PrefixStatus, Slug},
    kinds::{Blank, Holds, Key},
    load::{
        documents::{ConnectorSpec, CustomValue, HostFile, InterfaceSpec, SubnetFile, VlanFile, VrfFile},
        is_blank_value,
    },
    lower::names,
    model::{Assignment, Attachment, CatalogKind, EstateObject, Host, Lock},
    netbox::api::whole,
    survey::{compare, interface_of, prelude::*},
};

/// One resource, and the object whose file describes it.
#[derive(Clone, Copy)]
pub struct Keys<'k> {
    pub survey: &'k Survey<'k>,
    pub resource: &'k Declaration<'k>,
    pub object: EstateObject<'k>,
}

impl<'k> Keys<'k> {
    /// `field` is as `drift` names it. It gives nothing where no key can say NetBox's value.
    pub fn for_field(&self, record: &Record, field: &str) -> Vec<Writing> {
        let kind = self.resource.kind;
        let (above, own): (Vec<&str>, _) = match self.object {
            EstateObject::Host(host) if self.resource.is_host() => (vec![], self.of_host(host, record, field)),
            EstateObject::Host(host) if kind == host.kind.interface => {
                (vec!["interfaces", record.text("/name")], self.of_interface(record, field))
            }
            EstateObject::Host(host) if *kind == CABLE => return cables::writings(self, host, record, field),
            EstateObject::Host(_) if *kind == SERVICE => {
                let listener = Listener::of(record.text("/protocol/value"), &record.fields["ports"]);
                let writing = listener.map(|it| Writing::new(&[record.text("/name")], it.to_string()));
                (vec!["services"], Vec::from_iter(writing))
            }
            EstateObject::Host(_) if *kind == DISK => {
                (vec!["disks"], vec![Writing::new(&[record.text("/name")], record.fields["size"].clone())])
            }
            EstateObject::Host(_) if PortKind::of(kind).is_some() => return self.of_connector(record, field),
            EstateObject::Host(host) => {
                let Some((network, own)) = self.attachment(host) else { return Vec::new() };
                if !self.is_alike_in_both_families(host, own, record, field) {
                    return Vec::new();
                }
                (vec!["networks", network], Vec::from_iter(self.of_attachment(record, field)))
            }
            EstateObject::Subnet(_) if *kind == VLAN => (vec!["vlan"], Vec::from_iter(of_vlan(record, field))),
            EstateObject::Subnet(subnet) if *kind == RANGE => match routing::of_range(self, subnet, record, field) {
                Some(writing) => return vec![writing],
                None => (vec!["dhcp"], Vec::new()),
            },
            EstateObject::Subnet(subnet) if *kind == ROUTER_GROUP || *kind == ROUTER_MEMBER => {
                (vec!["router_group"], Vec::from_iter(routing::of_group(self, subnet, record, field)))
            }
            EstateObject::Context(context) => return Vec::from_iter(contexts::writing(self, context, record, field)),
            EstateObject::Subnet(_) if *kind == ADDRESS && field == "role" => {
                return vec![Writing::new(&["router_role"], record.fields["role"]["value"].clone())];
            }
            EstateObject::Subnet(_) if *kind == PREFIX => (vec![], Vec::from_iter(self.of_prefix(record, field))),
            EstateObject::Vlan(_) => (
                vec![],
                Vec::from_iter(of_vlan(record, field).or_else(|| self.plain(VlanFile::PLAIN_KEYS, record, field))),
            ),
            EstateObject::Instance(spec, _) => (vec![], Vec::from_iter(self.plain(spec.keys, record, field))),
            EstateObject::Vrf(_) => (vec![], Vec::from_iter(self.plain(VrfFile::PLAIN_KEYS, record, field))),
            EstateObject::Address(_) => (vec![], Vec::from_iter(of_managed(record, field))),
            EstateObject::Subnet(_) | EstateObject::Network(_) | EstateObject::Class(_) => {
                return Vec::new();
            }
        };
        own.into_iter().chain(custom_field(record, field)).map(|writing| writing.under(&above)).collect()
    }

    pub fn plain(&self, keys: &[Key], record: &Record, field: &str) -> Option<Writing> {
        let row = self.resource.kind;
        let mut with_attrs = keys.iter().filter_map(|key| Some((key, row.attr(key.attribute)?)));
        let (key, attr) = with_attrs.find(|(_, attr)| attr.field == field)?;
        let value = record.value(attr);
        let writing = match key.holds {
            _ if value.is_null() || value == 0 => Writing::new(&[key.name], Value::Null),
            Holds::Catalog(kind) => self.catalog_entry(&[key.name], kind, &record.fields[field]),
            Holds::Reference(_) => Writing::new(&[key.name], record.fields[field]["name"].clone()),
            Holds::Site => Writing::new(&[key.name], record.fields[field]["slug"].clone()),
            Holds::Choice(words) => Writing::new(&[key.name], record.choice(field, words)),
            _ => Writing::new(&[key.name], whole(&value)),
        };
        let takes_blank = key.blank == Blank::Clears || key.blank == Blank::IsText && key.is_prose();
        Some(if takes_blank { writing.or_blank("") } else { writing })
    }

    /// `entry` is a role, a tenant or the like, as NetBox nests it in an object.
    pub fn catalog_entry(&self, path: &[&str], kind: CatalogKind, entry: &Value) -> Writing {
        let estate = self.survey.view.estate;
        let (key, lock) = (kind.row().looked_up_by.unwrap_or("name"), Lock::extended(estate));
        let Some(text) = entry[key].as_str() else { return Writing::new(path, Value::Null) };
        let listed = estate.settings.existing.keys().map(|(kind, name)| (*kind, name));
        let is_it =
            |name: &&_| if key == "slug" { *estate.settings.slug_of(kind, name) == *text } else { ***name == *text };
        match lock.catalog().chain(listed).filter(|(of, _)| *of == kind).map(|(_, name)| name).find(is_it) {
            Some(name) => Writing::new(path, &**name),
            None if key == "slug" && *Slug::of(text) != *text => {
                Writing::new(path, text).needing(kind, json!({"name": text, "slug": text}))
            }
            None => Writing::new(path, text).needing(kind, text.into()),
        }
    }

    fn of_host(&self, host: &Host, record: &Record, field: &str) -> Vec<Writing> {
        let (value, placed) = (&record.fields[field], &record.fields["position"]);
        vec![match field {
            "name" => Writing::new(&["name"], record.text("/name")),
            "site" => Writing::new(&["site"], value["slug"].clone()).or_blank(""),
            "role" => self.catalog_entry(&["role"], CatalogKind::Role, value),
            "device_type" => self.catalog_entry(&["model_hint"], CatalogKind::DeviceType, value),
            "platform" => self.catalog_entry(&["provision", "platform"], CatalogKind::Platform, value),
            "virtual_chassis" | "vc_position" | "master" => return stacks::writings(self, host, record),
            "serial" => Writing::new(&["serial"], record.shown(field)).or_blank(""),
            "position" | "face" if placed.is_null() => {
                return vec![
                    Writing::new(&["position"], Value::Null).or_blank(""),
                    Writing::new(&["face"], Value::Null),
                ];
            }
            "position" => Writing::new(&["position"], whole(placed)),
            "face" => Writing::new(&["face"], value["value"].clone()),
            "device" => Writing::new(&["host"], self.host_file(value["id"].as_u64())).or_blank(""),
            // A device follows its rack, which is taken in first.
            "location" if record.id_in("rack").is_some() && self.differs(record, "rack") => return Vec::new(),
            "tags" => {
                let estate = self.survey.view.estate;
                let of_networks = host.attachments.iter().map(|own| &estate[own.network].tag);
                let of_networks: Vec<_> = of_networks.filter(|_| estate.settings.annotate).collect();
                return kept_tags(host.tags.iter().filter(|tag| !of_networks.contains(tag)).map(|tag| &**tag), record);
            }
            _ if field.starts_with("local_context_data") => return Vec::from_iter(context_key(host, record, field)),
            _ => return Vec::from_iter(self.plain(HostFile::PLAIN_KEYS, record, field)),
        }]
    }

    fn differs(&self, record: &Record, field: &str) -> bool {
        compare::differences(self.survey, self.resource, record).iter().any(|it| it.field == field)
    }

    /// The name of the file of one of the unit's devices.
    pub fn host_file(&self, id: Option<u64>) -> Option<&'k str> {
        let is_it = |device: &&Declaration| {
            *device.kind == DEVICE && self.survey.matches.record(&device.at).map(|it| it.id) == id
        };
        Some(&self.survey.view.resources().filter(|_| id.is_some()).find(is_it)?.host?.origin.name)
    }

    fn of_interface(&self, record: &Record, field: &str) -> Vec<Writing> {
        let value = &record.fields[field];
        vec![match field {
            "type" => Writing::new(&["type"], value["value"].clone()),
            "lag" if value["device"]["id"].as_u64().is_some_and(|id| Some(id) != record.id_in("device")) => {
                let Some(member) = self.host_file(value["device"]["id"].as_u64()) else { return Vec::new() };
                Writing::new(&["lag"], format!("{member}/{}", record.text("/lag/name")))
            }
            "lag" | "parent" => Writing::new(&[field], value["name"].clone()),
            "mgmt_only" => Writing::new(&["bmc"], Value::Null).or_blank(false),
            "untagged_vlan" => Writing::new(&["native_vlan"], value["vid"].clone()),
            // The mode follows from these two.
            "tagged_vlans" | "mode" => {
                let mut tagged = Vec::from_iter(
                    record.fields["tagged_vlans"].as_array().into_iter().flatten().filter_map(|it| it["vid"].as_u64()),
                );
                tagged.sort();
                let vlans = Writing::new(&["vlans"], (!tagged.is_empty()).then_some(tagged)).or_blank(json!([]));
                return vec![vlans, Writing::new(&["native_vlan"], record.fields["untagged_vlan"]["vid"].clone())];
            }
            _ => return Vec::from_iter(self.plain(InterfaceSpec::PLAIN_KEYS, record, field)),
        }]
    }

    /// The network whose address the resource is.
    pub fn attachment(&self, host: &'k Host) -> Option<(&'k str, &'k Attachment)> {
        let estate = self.survey.view.estate;
        let own = host.attachments.iter().find(|own| names::attachment(estate, host, own) == self.resource.at)?;
        Some((&estate[own.network].origin.name, own))
    }

    /// A host's two addresses on a dual-stack network share their keys, which so can say only what both have.
    fn is_alike_in_both_families(&self, host: &Host, own: &Attachment, record: &Record, field: &str) -> bool {
        let pointer = format!("/{}", field.replacen('.', "/", 1));
        let on_network = host.attachments.iter().filter(|other| other.network == own.network);
        let mut records = on_network
            .filter_map(|it| self.survey.matches.record(&names::attachment(self.survey.view.estate, host, it)));
        records.all(|other| other.fields.pointer(&pointer) == record.fields.pointer(&pointer))
    }

    fn of_attachment(&self, record: &Record, field: &str) -> Option<Writing> {
        match field {
            "dns_name" => Some(Writing::new(&["dns_name"], record.shown(field)).or_blank("")),
            "assigned_object_id" => {
                let interface = interface_of(&self.survey.contents.lists, record)?;
                Some(Writing::new(&["interface"], interface.text("/name")))
            }
            _ => None,
        }
    }

    fn of_connector(&self, record: &Record, field: &str) -> Vec<Writing> {
        let Some(kind) = PortKind::of(self.resource.kind) else { return Vec::new() };
        let writing = match kind.behind() {
            Some((key, behind)) if key == field => {
                // NetBox may give only the ID of a rear port.
                let other = self.survey.contents.lists.referent(record, field, behind.row());
                let name = other.map_or(&record.fields[field]["name"], |other| &other.fields["name"]);
                Some(Writing::new(&[key], name.clone()))
            }
            _ => self.plain(ConnectorSpec::PLAIN_KEYS, record, field),
        };
        Vec::from_iter(writing.map(|writing| writing.under(&[kind.key(), record.text("/name")])))
    }

    /// For a host whose primary address has become another of those that its file gives it, or none.
    pub fn primary_address(&self, record: &Record, field: &str) -> Option<Writing> {
        let (EstateObject::Host(host), "primary_ip4" | "primary_ip6") = (self.object, field) else { return None };
        let mut named = host.primary_addresses.clone();
        named.retain(|ip| ip.is_ipv4() != (field == "primary_ip4"));
        if let Some(id) = record.id_in(field) {
            let on_networks = host.attachments.iter().filter(|own| matches!(*own.address, Assignment::Static(_)));
            let own = on_networks.filter_map(|own| own.address.fixed()).chain(host.further.iter().map(|it| it.address));
            let is_it =
                |ip: &IpAddr| self.survey.matches.record(&names::host_ip(host, *ip)).is_some_and(|it| it.id == id);
            named.push(own.map(|address| address.addr()).find(is_it)?);
        }
        named.sort();
        let value = match named[..] {
            [] => Value::Null,
            [only] => json!(only),
            _ => json!(named),
        };
        Some(Writing::new(&["primary_address"], value))
    }

    fn of_prefix(&self, record: &Record, field: &str) -> Option<Writing> {
        let (value, scope) = (&record.fields[field], record.text("/scope_type"));
        let EstateObject::Subnet(subnet) = self.object else { return None };
        match field {
            "status" => Some(Writing::new(&["status"], record.choice(field, PrefixStatus::WORDS))),
            "vlan" if value.is_null() => Some(Writing::new(&["vlan"], Value::Null)),
            "vlan" => Some(Writing::new(&["vlan"], json!({"id": value["vid"], "name": value["name"]}))),
            "scope" if subnet.plain.text("location").is_some() || scope == LOCATION.object_type => {
                self.plain(SubnetFile::PLAIN_KEYS, record, field)
            }
            "scope" => Some(Writing::new(&["site"], (scope == SITE.object_type).then(|| value["slug"].clone()))),
            "tags" => {
                let estate = self.survey.view.estate;
                let is_own =
                    |tag: &&_| !estate.settings.annotate || subnet.networks.iter().all(|&it| estate[it].tag != **tag);
                kept_tags(subnet.tags.iter().filter(is_own).map(|tag| &**tag), record).pop()
            }
            _ => self.plain(SubnetFile::PLAIN_KEYS, record, field),
        }
    }
}

fn of_vlan(record: &Record, field: &str) -> Option<Writing> {
    match field {
        "name" => Some(Writing::new(&["name"], record.text("/name"))),
        "group" => Some(Writing::new(&["group"], record.fields["group"]["slug"].clone())),
        _ => None,
    }
}

fn of_managed(record: &Record, field: &str) -> Option<Writing> {
    match field {
        "status" => Some(Writing::new(&["status"], record.choice(field, AddressStatus::WORDS))),
        "role" => Some(Writing::new(&["role"], record.fields["role"]["value"].clone())),
        "address" | "dns_name" | "description" => Some(Writing::new(&[field], record.shown(field))),
        _ => None,
    }
}

pub fn custom_field(record: &Record, field: &str) -> Option<Writing> {
    let name = field.strip_prefix("custom_fields.")?;
    let held = &record.fields["custom_fields"][name];
    let value = if is_blank_value(held) { Value::Null } else { CustomValue::to_write(held)? };
    Some(Writing::new(&["custom_fields", name], value).or_blank(""))
}

/// `ours` without those that someone has taken off; nothing if all are there. People's own tags stay theirs.
fn kept_tags<'t>(ours: impl Iterator<Item = &'t str>, record: &Record) -> Vec<Writing> {
    let held = |name: &&str| record.fields["tags"].as_array().into_iter().flatten().any(|tag| tag["name"] == *name);
    let (kept, gone): (Vec<_>, Vec<_>) = ours.partition(held);
    let writing = Writing::new(&["tags"], (!kept.is_empty()).then_some(kept)).or_blank(json!([]));
    if gone.is_empty() { Vec::new() } else { vec![writing] }
}

/// `field` is `local_context_data`, then the keys that lead to a value. A key may have dots of its own.
fn context_key(host: &Host, record: &Record, field: &str) -> Option<Writing> {
    let (mut held, mut ours) = (&record.fields["local_context_data"], host.context.as_ref().unwrap_or(&Value::Null));
    let (mut rest, mut path) = (field.strip_prefix("local_context_data")?, vec!["context"]);
    match rest {
        ".pxe" if ours.get("pxe").is_none() => return Some(Writing::new(&["pxe"], held["pxe"].as_bool())),
        ".provision.profile" if ours.get("provision").is_none() => {
            return Some(Writing::new(&["provision", "profile"], held["provision"]["profile"].as_str()));
        }
        _ => {}
    }
    while let Some(below) = rest.strip_prefix('.') {
        let starts_it =
            |key: &&String| below.strip_prefix(key.as_str()).is_some_and(|it| it.is_empty() || it.starts_with('.'));
        // At the top, only the file's own keys are ours.
        let theirs = if path.len() > 1 { held.as_object() } else { None };
        let key = ours
            .as_object()
            .into_iter()
            .chain(theirs)
            .flat_map(|keys| keys.keys())
            .filter(starts_it)
            .max_by_key(|it| it.len())?;
        (held, ours, rest) = (&held[key], &ours[key], &below[key.len()..]);
        path.push(key);
    }
    Some(Writing::new(&path, held.clone()))
}
