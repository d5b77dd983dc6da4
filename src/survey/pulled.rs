//! A dc's `netbox-ips.yaml`, which `pull` writes and `import` adds to.

use ipnet::IpNet;
use serde::Serialize;
use serde_json::json;

use super::{ownership, prefixes::ListedPrefixes, prelude::*, ranges::ListedRange, vlans::ListedVlans};
use crate::{
    Error,
    base::{
        source::Sources,
        tree::Memory,
        value::{DcId, Name, Title, printable},
    },
    edit::{Attempt, Edit},
    hcl::File,
    load::{self, PULLED, inline, rewrite::Rewrite, without_blanks},
    model::Vrf,
};

const HEADER: &str = "# Written by `infragen pull` from NetBox. Do not edit: pull again after each apply.\n";

/// One dc's file. Its fields are the JSON format.
#[derive(Debug, Serialize)]
pub struct PulledDc {
    pub dc: String,
    pub path: String,
    pub allocations: Vec<Allocation>,
    pub others: Vec<Other>,
    pub ranges: Vec<ListedRange>,
    #[serde(flatten)]
    pub prefixes: ListedPrefixes,
    /// `None` if they were not read.
    #[serde(flatten)]
    pub vlans: Option<ListedVlans>,
}

#[derive(Debug, Serialize)]
pub struct Allocation {
    host: Name,
    network: Name,
    address: String,
}

#[derive(Debug, Serialize)]
pub struct Other {
    address: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    vrf: Option<Title>,
    #[serde(skip_serializing_if = "Option::is_none")]
    holder: Option<String>,
}

impl Other {
    pub fn new(address: IpNet, vrf: &Vrf, holder: String) -> Self {
        Self { address: address.to_string(), vrf: vrf.clone(), holder: Some(holder) }
    }

    pub fn of(record: &Record, vrf: &Vrf) -> Option<Self> {
        let holder = record.holder().or_else(|| record.shown("dns_name")).or_else(|| record.shown("description"));
        let holder = holder.map(|holder| printable(&holder).to_string());
        Some(Self { address: record.address()?.to_string(), vrf: vrf.clone(), holder })
    }
}

pub fn path(dc: &DcId) -> String {
    format!("config/{dc}/{PULLED}.yaml")
}

impl PulledDc {
    pub fn empty(dc: &DcId) -> Self {
        let (allocations, others, ranges, prefixes) = Default::default();
        Self { dc: dc.to_string(), path: path(dc), allocations, others, ranges, prefixes, vlans: None }
    }

    pub fn of(survey: &Survey) -> Self {
        let mut pulled = Self::empty(&survey.view.unit);
        for (host, attachment, at) in survey.view.attachments() {
            if attachment.address.fixed().is_none()
                && let Some(address) = survey.matches.record(&at).and_then(|record| record.address())
            {
                let network = survey.view.estate[attachment.network].origin.name.clone();
                let (host, address) = (host.origin.name.clone(), address.to_string());
                pulled.allocations.push(Allocation { host, network, address });
            }
        }
        for (subnet, record) in ownership::foreign_addresses(survey) {
            pulled.others.extend(Other::of(record, &subnet.vrf));
        }
        pulled
    }

    /// Adds its other addresses and its ranges to the dc's file.
    pub fn add_to(&self, edit: &mut Edit) -> Attempt {
        let mut file = Rewrite(edit.text(&self.path)?);
        if file.0.is_empty() {
            return edit.write(&self.path, Some(self.file()?.text));
        }
        match file.extend(&without_blanks(json!({"others": self.others, "ranges": self.ranges}))) {
            Ok(()) => edit.write(&self.path, Some(file.0))?,
            Err(_) => {
                edit.notes.push(format!("{} lacks some addresses that are taken; run `infragen pull`.", self.path))
            }
        }
        Ok(())
    }

    /// One line for each entry, so that a change to one is a one-line diff.
    pub fn file(&self) -> Result<File> {
        let mut lists = vec![("allocations", json!(self.allocations)), ("others", json!(self.others))];
        if !self.ranges.is_empty() {
            lists.push(("ranges", json!(self.ranges)));
        }
        if !self.prefixes.containers.is_empty() {
            lists.push(("containers", json!(self.prefixes.containers)));
            lists.push(("prefixes", json!(self.prefixes.prefixes)));
        }
        if let Some(ListedVlans { vlans, vlan_groups }) = &self.vlans {
            lists.push(("vlans", json!(vlans)));
            if !vlan_groups.is_empty() {
                lists.push(("vlan_groups", json!(vlan_groups)));
            }
        }
        let mut text = HEADER.to_owned();
        for (key, list) in lists {
            let items = list.as_array().map_or(&[][..], Vec::as_slice);
            text.extend([key, if items.is_empty() { ": []\n" } else { ":\n" }]);
            text.extend(items.iter().map(|item| format!("  - {}\n", inline(item))));
        }

        // What a machine wrote must not stop a render, so it is read back first.
        let (tree, mut mistakes) = (Memory([(self.path.clone(), text.clone().into_bytes())].into()), Vec::new());
        load::load(&tree, &mut Sources::default(), &mut mistakes)?;
        match mistakes.into_iter().find(|mistake| mistake.is_error()) {
            Some(mistake) => Err(Error::new(format!("cannot record {}: {}", self.dc, mistake.message))),
            None => Ok(File { path: self.path.clone(), text }),
        }
    }
}
