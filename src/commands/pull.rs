//! Records the addresses that only NetBox knows, so that offline checks can see them.

use serde::Serialize;
use serde_saphyr::FlowMap;

use super::survey::{self, Purpose, Servers, Survey, View};
use crate::{
    Error, Result,
    base::{
        source::Sources,
        tree::{Entry, Memory, Tree},
        value::{DcId, Name, Title, printable},
    },
    hcl::File,
    load::{self, PULLED, to_yaml},
    lower::names,
    model::{Estate, in_dc},
    netbox::{ADDRESS, ALLOCATION, CLUSTER, DEVICE, INTERFACE, PREFIX, SITE, VM, VM_INTERFACE, VRF},
};

const HEADER: &str = "# Written by `infragen pull` from NetBox. Do not edit: pull again after each apply.\n";

/// One dc's file. Its fields are the JSON format.
#[derive(Debug, Serialize)]
pub struct Pulled {
    pub dc: String,
    pub path: String,
    pub allocations: Vec<Allocation>,
    pub others: Vec<Other>,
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

/// What to record for each of `dcs` that has a subnet in NetBox.
pub async fn pull(estate: &Estate, mut servers: Servers, dcs: &[DcId]) -> Result<Vec<Pulled>> {
    let has_subnets = |dc: &DcId| estate.settings.dc(dc).netbox && !in_dc(&estate.subnets, dc).is_empty();
    let mut views = View::all(estate, |dc| dcs.contains(dc) && has_subnets(dc));
    views.retain(|view| !view.is_catalog());
    let needed = [&SITE, &VRF, &PREFIX, &DEVICE, &INTERFACE, &CLUSTER, &VM, &VM_INTERFACE, &ADDRESS, &ALLOCATION];
    views.iter_mut().for_each(|view| view.resources.retain(|at, _| needed.iter().any(|kind| kind.is(at))));
    Ok(survey::survey(&mut servers, &views, &[], Purpose::Inspect).await?.iter().map(Pulled::of).collect())
}

impl Pulled {
    fn of(survey: &Survey) -> Self {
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
        let others = survey.foreign_addresses().into_iter().filter_map(|(subnet, record)| {
            let holder = record.holder().or_else(|| record.shown("dns_name")).or_else(|| record.shown("description"));
            Some(Other {
                address: record.address()?.to_string(),
                vrf: subnet.vrf.clone(),
                holder: holder.map(|holder| printable(&holder).to_string()),
            })
        });
        let path = format!("config/{unit}/{PULLED}.yaml");
        Self { dc: unit.to_string(), path, allocations: allocations.collect(), others: others.collect() }
    }

    /// One line for each address, so that a change to one is a one-line diff.
    pub fn file(&self) -> Result<File> {
        #[derive(Serialize)]
        struct Lists<'p> {
            allocations: Vec<FlowMap<&'p Allocation>>,
            others: Vec<FlowMap<&'p Other>>,
        }
        let lists = Lists {
            allocations: self.allocations.iter().map(FlowMap).collect(),
            others: self.others.iter().map(FlowMap).collect(),
        };
        let text = HEADER.to_owned() + &to_yaml(&lists)?;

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

/// An estate without what was last pulled. A stale or conflicted file must not stop the commands that ask NetBox itself.
pub struct WithoutPulled<'t>(pub &'t dyn Tree);

impl Tree for WithoutPulled<'_> {
    fn list(&self, folder: &str) -> Result<Vec<Entry>> {
        let mut entries = self.0.list(folder)?;
        if folder.starts_with("config/") && folder.split('/').count() == 3 {
            entries.retain(|entry| entry.name != format!("{PULLED}.yaml"));
        }
        Ok(entries)
    }

    fn read(&self, path: &str, limit: usize) -> Result<Option<Vec<u8>>> {
        self.0.read(path, limit)
    }
}
