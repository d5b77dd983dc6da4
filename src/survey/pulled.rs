//! A dc's `netbox-ips.yaml`, which `pull` writes and `import` adds to.

use serde::Serialize;
use serde_json::json;

use super::{Survey, View, ranges::Range};
use crate::{
    Error, Result,
    base::{
        source::Sources,
        tree::Memory,
        value::{DcId, Name, Title, printable},
    },
    hcl::File,
    load::{self, PULLED, inline},
    lower::names,
    model::Vrf,
    netbox::api::Record,
};

const HEADER: &str = "# Written by `infragen pull` from NetBox. Do not edit: pull again after each apply.\n";

/// One dc's file. Its fields are the JSON format.
#[derive(Debug, Serialize)]
pub struct Pulled {
    pub dc: String,
    pub path: String,
    pub allocations: Vec<Allocation>,
    pub others: Vec<Other>,
    pub ranges: Vec<Range>,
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
    pub fn of(record: &Record, vrf: &Vrf) -> Option<Self> {
        let holder = record.holder().or_else(|| record.shown("dns_name")).or_else(|| record.shown("description"));
        let holder = holder.map(|holder| printable(&holder).to_string());
        Some(Self { address: record.address()?.to_string(), vrf: vrf.clone(), holder })
    }
}

pub fn path(dc: &DcId) -> String {
    format!("config/{dc}/{PULLED}.yaml")
}

impl Pulled {
    pub fn empty(dc: &DcId) -> Self {
        Self { dc: dc.to_string(), path: path(dc), allocations: Vec::new(), others: Vec::new(), ranges: Vec::new() }
    }

    pub fn of(survey: &Survey) -> Self {
        let View { estate, unit, .. } = survey.view;
        let attachments = survey.view.hosts().flat_map(|host| host.attachments.iter().map(move |own| (host, own)));
        let allocations = attachments.filter(|(_, own)| own.address.fixed().is_none()).filter_map(|(host, own)| {
            let address = survey.record(&names::attachment(estate, host, own))?.address()?.to_string();
            Some(Allocation {
                host: host.origin.name.clone(),
                network: estate[own.network].origin.name.clone(),
                address,
            })
        });
        let others = survey.foreign_addresses().into_iter().filter_map(|(subnet, it)| Other::of(it, &subnet.vrf));
        Self { allocations: allocations.collect(), others: others.collect(), ..Self::empty(unit) }
    }

    /// One line for each address, so that a change to one is a one-line diff.
    pub fn file(&self) -> Result<File> {
        let mut lists = vec![("allocations", json!(self.allocations)), ("others", json!(self.others))];
        if !self.ranges.is_empty() {
            lists.push(("ranges", json!(self.ranges)));
        }
        let mut text = HEADER.to_owned();
        for (key, list) in lists {
            let items = list.as_array().map_or(&[][..], Vec::as_slice);
            text.extend([key, if items.is_empty() { ": []\n" } else { ":\n" }]);
            text.extend(items.iter().map(|item| format!("  - {}\n", inline(item))));
        }

        // What a machine wrote must not stop a render, so it is read back first.
        let mut mistakes = Vec::new();
        load::load(
            &Memory([(self.path.clone(), text.clone().into_bytes())].into()),
            &mut Sources::default(),
            &mut mistakes,
        )?;
        match mistakes.into_iter().find(|mistake| mistake.is_error()) {
            Some(mistake) => Err(Error::new(format!("cannot record {}: {}", self.dc, mistake.message))),
            None => Ok(File { path: self.path.clone(), text }),
        }
    }
}
