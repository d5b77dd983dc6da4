//! Which of NetBox's FHRP groups a resource is. Every subnet may have a group 1, so a number alone does not tell.

use super::settle;
use crate::survey::prelude::*;

pub fn match_all(survey: &mut Survey) {
    let view = survey.view;
    for group in view.resources_of(&ROUTER_GROUP) {
        let found = match holding_its_gateway(survey, group) {
            Some(id) => Vec::from_iter(survey.contents.lists.get(&ROUTER_GROUP, id).cloned()),
            None => with_its_members(survey, group),
        };
        settle(survey, group, Match::among(found));
    }
}

fn holding_its_gateway(survey: &Survey, group: &Declaration) -> Option<u64> {
    let gateway = survey.view.of_kind(&ADDRESS).find(|it| it.block.referent("interface_id") == Some(&group.at))?;
    let record = survey.matches.record(&gateway.at)?;
    if record.text("/assigned_object_type") == ROUTER_GROUP.object_type {
        record.id_at("/assigned_object_id")
    } else {
        None
    }
}

/// The groups with its number and its protocol that one of its members is in.
fn with_its_members(survey: &Survey, group: &Declaration) -> Records {
    let mut ids = Vec::new();
    for member in survey.view.of_kind(&ROUTER_MEMBER).filter(|it| it.block.referent("group_id") == Some(&group.at)) {
        let memberships = survey.records(&ROUTER_MEMBER).iter();
        let own = memberships.filter(|it| agrees(survey, member, it, ["interface_type", "interface_id"]));
        ids.extend(own.filter_map(|it| it.id_in("group")));
    }
    let groups = survey.records(&ROUTER_GROUP).iter().filter(|it| ids.contains(&it.id));
    groups.filter(|it| agrees(survey, group, it, ["group_id", "protocol"])).cloned().collect()
}

fn agrees(survey: &Survey, resource: &Declaration, record: &Record, fields: [&str; 2]) -> bool {
    fields
        .into_iter()
        .all(|field| survey.matches.argument(resource, field).is_ok_and(|ours| ours == record.fields[field]))
}
