//! Which of NetBox's virtual chassis a resource is. One has no site, and other sites may use its name.

use super::preferring;
use crate::survey::prelude::*;

pub fn choose(survey: &Survey, stack: &Declaration, mut namesakes: Records) -> Match {
    let has_our_device =
        |record: &Record| survey.records(&DEVICE).iter().any(|it| it.id_in("virtual_chassis") == Some(record.id));
    let has_members = survey.view.of_kind(&DEVICE).any(|it| it.block.referent("virtual_chassis_id") == Some(&stack.at));
    if has_members {
        namesakes.retain(|record| has_our_device(record) || record.fields["member_count"] == 0);
    }
    Match::among(preferring(namesakes, has_our_device))
}
