//! What a subnet's `router_group` and `ranges` say for a field.

use ipnet::IpNet;
use serde_json::Value;

use super::{keys::Keys, writing::Writing};
use crate::{load::documents::RouterGroupBlock, lower::names, model::Subnet, survey::prelude::*};

/// For the group, or for one of its members.
pub fn of_group(keys: &Keys, subnet: &Subnet, record: &Record, field: &str) -> Option<Writing> {
    match field {
        "priority" => member(keys, subnet, record.fields[field].clone()),
        "group_id" => Some(Writing::new(&["id"], record.fields[field].clone())),
        "protocol" => Some(Writing::new(&["protocol"], record.choice(field, &[]))),
        _ => keys.plain(RouterGroupBlock::PLAIN_KEYS, record, field),
    }
}

/// Gives the member that the resource is a priority. With null it leaves the group.
pub fn member(keys: &Keys, subnet: &Subnet, priority: Value) -> Option<Writing> {
    let (estate, interface) = (keys.survey.view.estate, keys.resource.block.referent("interface_id")?);
    let mut members = estate.router_group(subnet)?.members.iter();
    let member = members.find(|it| names::interface(&estate[it.host], &it.interface) == *interface)?;
    Some(Writing::new(&["members", &format!("{}/{}", estate[member.host].origin.name, member.interface)], priority))
}

/// `None` for a range that is a pool, or the one for allocations.
pub fn of_range(keys: &Keys, subnet: &Subnet, record: &Record, field: &str) -> Option<Writing> {
    let ranges = keys.survey.view.estate.ranges(subnet);
    let own =
        ranges.iter().find(|it| names::range(subnet, names::set_aside_label(subnet, *it.range)) == keys.resource.at)?;
    let end = || Some(record.fields[field].as_str()?.parse::<IpNet>().ok()?.addr().to_string());
    let writing = match field {
        "start_address" => Writing::new(&["start"], end()?),
        "end_address" => Writing::new(&["stop"], end()?),
        "description" => Writing::new(&["description"], record.shown(field)),
        _ => return None,
    };
    Some(writing.in_item("ranges", ranges.iter().filter(|other| other.range.span < own.range.span).count()))
}
