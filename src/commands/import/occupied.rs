//! An address or a range that is passed over is still taken. It goes into `netbox-ips.yaml`, as a pull would put it.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{addresses::MAY_BE_ALLOCATED, fetched::Fetched, pass::Drafted, ports::assigned_to};
use crate::{
    Result,
    base::value::IpRange,
    compile::Compilation,
    edit::Edit,
    load::{rewrite::Rewrite, without_blanks},
    model::Vrf,
    netbox::{ADDRESS, RANGE, api::Record},
    survey::{
        HOST_KINDS,
        pulled::{Other, PulledDc},
        ranges,
    },
};

/// The new text of each `netbox-ips.yaml` that lacks something, by its path. `imported` is the estate after the import.
pub fn records(
    drafted: &Drafted,
    fetched: &Fetched,
    imported: &Compilation,
    edit: &mut Edit,
) -> Result<Vec<(String, String)>> {
    let (model, mut lacking) = (imported.model(), BTreeMap::new());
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
        let (vrf, Some(address)): (Vrf, _) = (record.text("/vrf/name").parse().ok(), record.address()) else {
            continue;
        };
        let Some(subnet) = model.addresses.subnet_holding(&vrf, address.addr()) else { continue };
        let (dc, single) = (&model[subnet].origin.dc, address.addr().into());
        if model.addresses.held_in(&vrf, single).is_empty() && model.pulled.within(&vrf, single).is_empty() {
            let other = Other::of(&record.with("assigned_object", interface_of(record, fetched)), &vrf);
            lacking.entry(dc).or_insert_with(|| PulledDc::empty(dc)).others.extend(other);
        }
    }

    let mut files = Vec::new();
    for pulled in lacking.into_values() {
        let Some(before) = edit.text_at(&pulled.path)? else {
            files.push((pulled.path.clone(), pulled.file()?.text));
            continue;
        };
        let additions = without_blanks(json!({"others": pulled.others, "ranges": pulled.ranges}));
        let mut file = Rewrite(before);
        match file.extend(&additions) {
            Ok(()) => files.push((pulled.path, file.0)),
            Err(_) => edit.notes.push(format!("{} lacks what was passed over; run `infragen pull`.", pulled.path)),
        }
    }
    Ok(files)
}

fn interface_of(address: &Record, fetched: &Fetched) -> Value {
    let Some((object_type, id)) = assigned_to(address) else { return Value::Null };
    let kind = HOST_KINDS.iter().find(|kind| kind.object_type == object_type);
    kind.and_then(|kind| fetched.get(kind.interface, id)).map_or(Value::Null, |interface| interface.fields.clone())
}
