//! An address or a range that is passed over is still taken. It goes into `netbox-ips.yaml`, as a pull would put it.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{addresses::MAY_BE_ALLOCATED, describer::Description, ports::assigned_to, stock::Stock};
use crate::{
    Result,
    base::value::IpRange,
    compile::Compilation,
    edit::Edit,
    load::rewrite::Rewrite,
    model::Vrf,
    netbox::{ADDRESS, RANGE, api::Record},
    survey::{
        HOST_KINDS,
        pulled::{Other, PulledDc},
        ranges,
    },
};

/// The new text of each record that lacks something, by its path. `imported` is the estate after the import.
pub fn records(
    description: &Description,
    stock: &Stock,
    imported: &Compilation,
    edit: &mut Edit,
) -> Result<Vec<(String, String)>> {
    let (model, mut lacking) = (imported.model(), BTreeMap::new());
    for (dc, mut ranges) in ranges::by_dc(model, stock.of(&RANGE)) {
        ranges.retain(|it| {
            let range = IpRange { first: it.start, last: it.stop };
            model.pulled.ranges_in(&it.vrf, range).all(|known| known.range != range)
        });
        if !ranges.is_empty() {
            lacking.insert(dc, PulledDc { ranges, ..PulledDc::empty(dc) });
        }
    }
    for (part, reason) in &description.passed_over {
        if Some(part.list) != ADDRESS.api || part.key.is_some() || reason.why == MAY_BE_ALLOCATED {
            continue;
        }
        let Some(record) = stock.get(&ADDRESS, part.id) else { continue };
        let (vrf, Some(address)): (Vrf, _) = (record.text("/vrf/name").parse().ok(), record.address()) else {
            continue;
        };
        let Some(subnet) = model.addresses.subnet_holding(&vrf, address.addr()) else { continue };
        let (dc, single) = (&model[subnet].origin.dc, address.addr().into());
        if model.addresses.held_in(&vrf, single).is_empty() && model.pulled.within(&vrf, single).is_empty() {
            let other = Other::of(&record.with("assigned_object", interface_of(record, stock)), &vrf);
            lacking.entry(dc).or_insert_with(|| PulledDc::empty(dc)).others.extend(other);
        }
    }

    let mut files = Vec::new();
    for pulled in lacking.into_values() {
        let Some(before) = edit.text_at(&pulled.path)? else {
            files.push((pulled.path.clone(), pulled.file()?.text));
            continue;
        };
        let mut additions = json!({"others": pulled.others, "ranges": pulled.ranges});
        if let Some(lists) = additions.as_object_mut() {
            lists.retain(|_, list| *list != json!([]));
        }
        let mut file = Rewrite(before);
        match file.extend(&additions) {
            Ok(()) => files.push((pulled.path, file.0)),
            Err(_) => edit.notes.push(format!("{} lacks what was passed over; run `infragen pull`.", pulled.path)),
        }
    }
    Ok(files)
}

fn interface_of(address: &Record, stock: &Stock) -> Value {
    let Some((object_type, id)) = assigned_to(address) else { return Value::Null };
    let kind = HOST_KINDS.iter().find(|kind| kind.object_type == object_type);
    kind.and_then(|kind| stock.get(kind.interface, id)).map_or(Value::Null, |interface| interface.fields.clone())
}
