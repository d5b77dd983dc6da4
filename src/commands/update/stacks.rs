//! A device's place in a stack. NetBox has it in the device, and the estate in the stack's file.

use serde_json::Value;

use super::{keys::Keys, writing::Writing};
use crate::{
    kinds::stack,
    model::{Host, Instance, in_dc},
    survey::prelude::*,
};

pub fn writings(keys: &Keys, host: &Host, device: &Record) -> Vec<Writing> {
    let (survey, name, mut writings) = (keys.survey, &*host.origin.name, Vec::new());
    let Some(stacking) = &host.stacking else { return writings };
    for file in in_dc(survey.view.estate.instances(&stack::SPEC), &host.origin.dc) {
        let (was_in, is_in) = (file.origin.name == stacking.stack, holds(survey, file, device));
        if !was_in && !is_in {
            continue;
        }
        let position = if is_in { device.fields["vc_position"].clone() } else { Value::Null };
        writings.push(Writing::new(&["members", name], position).in_file(&file.origin));
        let master = device.id_at("/virtual_chassis/master/id");
        if was_in && is_in && stacking.is_master.is_some() {
            let mut member = keys.host_file(master);
            member
                .take_if(|master| survey.view.estate.members(file).all(|(member, _)| *member.origin.name != **master));
            writings.push(Writing::new(&["master"], member).in_file(&file.origin));
        } else if was_in && stacking.is_master == Some(true) {
            writings.push(Writing::new(&["master"], Value::Null).in_file(&file.origin));
        }
    }
    writings
}

/// Whether NetBox has the device in the stack of this file.
fn holds(survey: &Survey, file: &Instance, device: &Record) -> bool {
    let stack = survey.view.resources_of(&STACK).find(|stack| *stack.source == *file.origin.path);
    stack.and_then(|it| survey.matches.record(&it.at)).is_some_and(|it| device.id_in("virtual_chassis") == Some(it.id))
}
