//! NetBox's ranges that the estate does not have. Their addresses are not ours to offer.

use std::{collections::BTreeMap, net::IpAddr, rc::Rc};

use ipnet::IpNet;
use serde::Serialize;

use crate::{
    base::value::{DcId, IpRange, Title, printable},
    model::{Model, Vrf},
    netbox::api::Record,
};

/// What [`by_dc`] reads of a range.
pub const FIELDS: [&str; 5] = ["start_address", "end_address", "vrf", "role", "description"];

/// A range as `netbox-ips.yaml` lists it.
#[derive(Debug, Serialize)]
pub struct ListedRange {
    pub start: IpAddr,
    pub stop: IpAddr,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub vrf: Option<Title>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub holder: Option<String>,
}

/// Those that reach into a subnet, each under that subnet's dc, lowest first.
pub fn by_dc<'m>(model: &'m Model, records: &[Rc<Record>]) -> BTreeMap<&'m DcId, Vec<ListedRange>> {
    let starts: BTreeMap<_, _> = model.subnets.iter().map(|it| ((it.vrf.clone(), it.prefix.addr()), it)).collect();
    let mut found = BTreeMap::<_, Vec<_>>::new();
    for record in records {
        let end = |pointer| record.text(pointer).parse().map(|address: IpNet| address.addr());
        let (Ok(start), Ok(stop)) = (end("/start_address"), end("/end_address")) else { continue };
        if start > stop {
            continue;
        }
        let vrf: Vrf = record.text("/vrf/name").parse().ok();
        let subnet = match model.addresses.subnet_holding(&vrf, start) {
            Some(id) => Some(&model[id]),
            None => starts.range((vrf.clone(), start)..=(vrf.clone(), stop)).next().map(|(_, subnet)| *subnet),
        };
        let Some(subnet) = subnet else { continue };
        let set_aside = model.ranges(subnet).iter().map(|own| &own.range);
        if subnet
            .pools()
            .iter()
            .chain(&subnet.allocate)
            .chain(set_aside)
            .all(|own| **own != IpRange { first: start, last: stop })
        {
            let holder = record.shown("description").or_else(|| record.shown("role"));
            let holder = holder.map(|holder| printable(&holder).to_string());
            found.entry(&subnet.origin.dc).or_default().push(ListedRange { start, stop, vrf, holder });
        }
    }
    for ranges in found.values_mut() {
        ranges.sort_by_key(|range| (range.vrf.clone(), range.start));
    }
    found
}
