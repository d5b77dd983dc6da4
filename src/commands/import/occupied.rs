//! An address or a range that is passed over is still taken. It goes into `netbox-ips.yaml`, as a pull would put it.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value};

use super::{addresses::MAY_BE_ALLOCATED, pass::WrittenAddress, prelude::*};
use crate::{
    edit::{Attempt, Edit},
    model::{Model, Vrf},
    survey::{
        interface_of,
        pulled::{self, Other, PulledDc},
        ranges,
    },
};

/// Adds to each `netbox-ips.yaml` what it lacks. `model` is the estate after the import.
pub fn record(drafted: &Drafted, fetched: &Fetched, model: &Model, edit: &mut Edit) -> Attempt {
    let mut lacking = BTreeMap::new();
    for (dc, mut ranges) in ranges::by_dc(model, fetched.of(&RANGE)) {
        ranges.retain(|it| {
            let range = IpRange { first: it.start, last: it.stop };
            model.pulled.ranges_in(&it.vrf, range).all(|known| known.range != range)
        });
        if !ranges.is_empty() {
            lacking.insert(dc, PulledDc { ranges, ..PulledDc::empty(dc) });
        }
    }
    for (part, reason) in &drafted.passed_over {
        if Some(part.list) != ADDRESS.api || part.key.is_some() || reason.why == MAY_BE_ALLOCATED {
            continue;
        }
        let Some(record) = fetched.get(&ADDRESS, part.id) else { continue };
        let Some(address) = record.address() else { continue };
        let vrf: Vrf = record.text("/vrf/name").parse().ok();
        let Some(subnet) = model.addresses.subnet_holding(&vrf, address.addr()) else { continue };
        let (dc, single) = (&model[subnet].origin.dc, address.addr().into());
        if model.addresses.held_in(&vrf, single).is_empty() && model.pulled.within(&vrf, single).is_empty() {
            let interface = interface_of(fetched, record).map(|it| it.fields.clone()).unwrap_or_default();
            let other = Other::of(&record.with("assigned_object", interface), &vrf);
            lacking.entry(dc).or_insert_with(|| PulledDc::empty(dc)).others.extend(other);
        }
    }

    forget_imported(drafted, model, edit)?;
    for pulled in lacking.values() {
        pulled.add_to(edit)?;
    }
    Ok(())
}

/// An address that was recorded as someone else's is the estate's own once it is imported.
fn forget_imported(drafted: &Drafted, model: &Model, edit: &mut Edit) -> Attempt {
    let mut by_dc = BTreeMap::<_, BTreeSet<_>>::new();
    for WrittenAddress { vrf, address, .. } in &drafted.addresses {
        for recorded in model.pulled.within(vrf, address.addr().into()) {
            by_dc.entry(&recorded.dc).or_default().insert((vrf.as_deref(), address.addr()));
        }
    }
    for (dc, imported) in by_dc {
        let is_imported = |entry: &Value| {
            let address = entry["address"].as_str().and_then(|text| text.parse::<Address>().ok());
            address.is_some_and(|address| imported.contains(&(entry["vrf"].as_str(), address.ip)))
        };
        edit.rewrite_at(&pulled::path(dc), |file| {
            file.edit(|lists| {
                for list in lists.as_object_mut().into_iter().flat_map(Map::values_mut).filter_map(Value::as_array_mut)
                {
                    list.retain(|entry| !is_imported(entry));
                }
            })
        })?;
    }
    Ok(())
}
