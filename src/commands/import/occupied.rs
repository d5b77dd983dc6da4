//! An address or a range that is passed over is still taken. It goes into `netbox-ips.yaml`, as a pull would put it.

use std::collections::BTreeMap;

use serde_json::json;

use super::{addresses::MAY_BE_ALLOCATED, prelude::*};
use crate::{
    edit::{Attempt, Edit},
    load::{rewrite::Rewrite, without_blanks},
    model::{Model, Vrf},
    output::text_at,
    survey::{
        interface_of,
        pulled::{Other, PulledDc},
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

    for pulled in lacking.into_values() {
        let Some(before) = text_at(edit.disk(), &pulled.path)? else {
            edit.write(&pulled.path, Some(pulled.file()?.text))?;
            continue;
        };
        let additions = without_blanks(json!({"others": pulled.others, "ranges": pulled.ranges}));
        let mut file = Rewrite(before);
        match file.extend(&additions) {
            Ok(()) => edit.write(&pulled.path, Some(file.0))?,
            Err(_) => edit.notes.push(format!("{} lacks what was passed over; run `infragen pull`.", pulled.path)),
        }
    }
    Ok(())
}
