//! The ports that a device comes with. They are hardware, so they stay in NetBox when the estate stops naming them.

use std::collections::{BTreeMap, BTreeSet};

use super::prelude::*;

/// Those of these ports that their device's type or a module has made. An interface with a parent is left out, since
/// NetBox would not delete that parent while it stays.
pub async fn built_in_ports(netbox: &mut NetBox, kind: PortKind, ids: Vec<u64>) -> Result<BTreeSet<u64>> {
    let mut read = async |list, fields: &[&str], filter, ids: Vec<u64>| {
        let lists = netbox.read(Query::of(list).fields(fields.iter().copied()).any_of(filter, ids)).await?;
        Result::Ok(Vec::from_iter(lists.into_values().flatten()))
    };
    let ports = read(kind.row().api.unwrap_or_default(), &["name", "device", "module", "parent"], "id", ids).await?;
    let devices = ports.iter().filter_map(|port| port.id_in("device")).collect();
    let devices = read(DEVICE.api.unwrap_or_default(), &["device_type"], "id", devices).await?;
    let types: BTreeMap<_, _> = devices.iter().filter_map(|it| Some((it.id, it.id_in("device_type")?))).collect();
    let templates =
        read(kind.templates(), &["name", "device_type"], "device_type_id", types.values().copied().collect()).await?;
    let made: BTreeSet<_> = templates.iter().map(|it| (it.id_in("device_type"), it.text("/name"))).collect();

    let mut built_in = BTreeSet::new();
    for port in ports.iter().filter(|port| port.id_in("parent").is_none()) {
        let device_type = port.id_in("device").and_then(|device| types.get(&device).copied());
        if port.id_in("module").is_some() || made.contains(&(device_type, port.text("/name"))) {
            built_in.insert(port.id);
        }
    }
    Ok(built_in)
}
