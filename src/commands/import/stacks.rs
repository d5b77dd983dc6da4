//! Each stack's `members` and `master`. The rest of its file is that of a simple kind.

use super::{hosts::HostDrafts, prelude::*};
use crate::{kinds::stack, load::readable};

pub fn draft_members(pass: &mut Pass, hosts: &HostDrafts) {
    for record in pass.fetched.of(&STACK) {
        let part = Part::of(&STACK, record);
        let Some((dc, name)) = pass.instances.file(&stack::SPEC, record.id) else { continue };
        let Some(draft) = pass.out.files.iter_mut().find(|draft| draft.subject == Some(part)) else { continue };
        let mut files = readable(pass.config.instances(&stack::SPEC));
        let written = files.find(|(origin, _)| origin.dc == *dc && origin.name == *name).map(|(_, it)| &it.membership);
        for &device in pass.instances.members(record.id) {
            let member = Part::of(&DEVICE, device).key("stack");
            let Some(host) = hosts.position(&DEVICE_HOST, device.id).map(|at| &hosts.all[at]) else { continue };
            let is_listed = host.known.is_some_and(|known| known.stacking.is_some());
            if !pass.scope.wants(part) && !host.is_wanted(pass.scope) || !pass.ledger.admits(member) {
                continue;
            }
            if host.home.dc != *dc {
                pass.ledger.pass_over(member, "its stack is in another dc");
                continue;
            }
            if !is_listed {
                draft.set(&["members", &host.name], device.fields["vc_position"].clone(), Some(member));
            }
            if record.id_in("master") == Some(device.id) && written.is_none_or(|it| it.master.is_absent()) {
                pass.ledger.offer(draft, part.key("master"), &["master"], &*host.name);
            }
        }
    }
}
