//! What NetBox has of ours that the estate no longer does.
//!
//! An earlier estate says exactly which objects those are. Without one, only hosts and interfaces can be told.

use std::{collections::BTreeMap, rc::Rc};

use rustc_hash::FxHashSet;

use super::Accounted;
use crate::{
    output::imports::Waiting,
    resolve::PLACEHOLDER,
    survey::{
        RecordKey, built_in_ports, host_field, interface_of,
        ownership::{self, HostMarks},
        prelude::*,
        wording,
    },
};

pub struct Removals<'s> {
    survey: &'s Survey<'s>,
    pub by_key: BTreeMap<RecordKey, Removal>,
}

pub struct Removal {
    pub kind: &'static Kind,
    pub record: Rc<Record>,
    pub subject: String,
    /// Its resource in the earlier estate.
    pub resource: Option<TfAddress>,
    /// The removed host that takes it along.
    pub with_host: Option<RecordKey>,
    /// Whether only its looks say that it is ours.
    pub is_guessed: bool,
}

impl<'s> Removals<'s> {
    pub fn find(survey: &'s Survey, waiting: &Waiting, accounted: &Accounted) -> Self {
        let mut removals = Self { survey, by_key: BTreeMap::new() };
        removals.add_earlier_resources(waiting);
        removals.add_interfaces_that_look_ours(accounted);
        for kind in HOST_KINDS {
            // Without annotations, nothing in NetBox marks a host as ours.
            if survey.view.estate.settings.annotate {
                removals.add_hosts_that_look_ours(kind, accounted);
            }
            removals.add_parts_of_hosts(kind);
        }
        removals
    }

    /// The relay leaves those in NetBox, unless their device goes.
    pub async fn spare_built_in_ports(&mut self, netbox: &mut NetBox) -> Result<()> {
        for kind in PortKind::ALL {
            let ports = self.by_key.values().filter(|it| it.kind == kind.row() && it.with_host.is_none());
            let kept = built_in_ports(netbox, kind, ports.map(|it| it.record.id).collect()).await?;
            self.by_key.retain(|_, it| it.kind != kind.row() || !kept.contains(&it.record.id));
        }
        Ok(())
    }

    pub fn contains(&self, kind: &Kind, id: u64) -> bool {
        kind.api.is_some_and(|list| self.by_key.contains_key(&(list, id)))
    }

    /// Does nothing if a resource has the object.
    fn add(&mut self, kind: &'static Kind, record: &Rc<Record>, subject: String) -> Option<&mut Removal> {
        let key = (kind.api?, record.id);
        if self.survey.matches.has_claimed(key) {
            return None;
        }
        let new = Removal { kind, record: record.clone(), subject, resource: None, with_host: None, is_guessed: false };
        Some(self.by_key.entry(key).or_insert(new))
    }

    fn add_earlier_resources(&mut self, waiting: &Waiting) {
        let Survey { view, earlier: Some(earlier), .. } = self.survey else { return };
        let kept: FxHashSet<_> =
            view.declarations.keys().flat_map(|at| view.moves.history(at)).chain(&view.moves.forgotten).collect();
        for resource in earlier.view.resources().filter(|resource| !kept.contains(&resource.at)) {
            if let Some(record) = earlier.matches.record(&resource.at)
                && !resource.kind.is_shared
                && !waiting.forgotten.contains(&resource.at.to_string())
                && !ownership::is_foreign(earlier, &resource.at)
                && let Some(removal) = self.add(resource.kind, record, wording::subject(earlier, resource))
            {
                removal.resource.get_or_insert(resource.at.clone());
            }
        }
    }

    fn add_hosts_that_look_ours(&mut self, kind: &HostKind, accounted: &Accounted) {
        let survey = self.survey;
        for host in survey.records(kind.host).iter().filter(|host| survey.contents.is_at_our_site(host)) {
            if HostMarks::of(host) == HostMarks::OnlyOurs && !accounted.has_host(kind, host) {
                self.add(kind.host, host, format!("{} {}", kind.host.noun, host.title()));
            }
        }
    }

    /// On our devices: a placeholder, or a cabled NIC that is as we make one that a host has reported.
    fn add_interfaces_that_look_ours(&mut self, accounted: &Accounted) {
        let survey = self.survey;
        let macs = survey.records(&MAC).iter().filter(|it| it.text("/assigned_object_type") == INTERFACE.object_type);
        let with_mac: FxHashSet<_> = macs.filter_map(|mac| mac.id_at("/assigned_object_id")).collect();
        for interface in survey.records(&INTERFACE).iter().filter(|it| !accounted.has(&INTERFACE, it)) {
            let is_on_our_device =
                interface.id_in("device").is_some_and(|id| !survey.matches.is_unclaimed(&DEVICE, id));
            let is_placeholder = interface.text("/name") == PLACEHOLDER;
            let looks_reported = interface.text("/type/value") == "other"
                && with_mac.contains(&interface.id)
                && interface.fields["mgmt_only"] != true;
            if is_on_our_device && (is_placeholder || looks_reported && interface.fields["cable"].is_object()) {
                let subject = format!("interface {} of {}", interface.title(), interface.text("/device/name"));
                if let Some(removal) = self.add(&INTERFACE, interface, subject) {
                    removal.is_guessed = removal.resource.is_none() && !is_placeholder;
                }
            }
        }
    }

    fn add_parts_of_hosts(&mut self, host_kind: &HostKind) {
        let (survey, field) = (self.survey, host_field(host_kind));
        let others = [host_kind.interface, &INVENTORY_ITEM, &ADDRESS, &MAC, &SERVICE, &DISK];
        for kind in others.into_iter().chain(PortKind::CONNECTORS.map(PortKind::row)) {
            for part in survey.records(kind) {
                // An address or a MAC names its host only through its interface.
                let host = &interface_of(&survey.contents.lists, part).unwrap_or(part).fields[field];
                let Some(host_key) = host_kind.host.api.zip(host["id"].as_u64()) else { continue };
                if self.by_key.contains_key(&host_key) {
                    let name = host["name"].as_str().unwrap_or_default();
                    if let Some(removal) = self.add(kind, part, format!("{} {} of {name}", kind.noun, part.title())) {
                        removal.with_host = Some(host_key);
                    }
                }
            }
        }
    }
}
