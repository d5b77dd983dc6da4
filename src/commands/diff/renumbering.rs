//! What becomes of the addresses of hosts that stay on a network while its prefix changes.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::{
    attachments::{KeptAttachment, all_kept, fixed_ip, resource},
    prelude::*,
};
use crate::plan::ResourceId;

/// The addresses that one edit of a subnet or a network affects.
#[derive(Default)]
pub struct Renumbering {
    /// The old resources of the static addresses that change.
    readdressed: Vec<ResourceId>,
    /// For each allocation that would stay in the old prefix, what has to be accepted to allocate it anew.
    pub stranded: Vec<Acceptance>,
    /// What has to be accepted if host numbers give some of the static ones, and their subnet has a new prefix.
    pub shifted: Option<Acceptance>,
    /// The old resources of the allocations for which that has been accepted.
    reallocated: Vec<ResourceId>,
}

impl Renumbering {
    /// By the path of the file that causes each. `cause` names that file, if there is one, for an old and a new attachment.
    pub fn all<'r>(
        review: &Review,
        cause: impl Fn(&Attachment, &Attachment) -> Option<&'r Origin>,
    ) -> FxHashMap<&'r str, Self> {
        let mut all = FxHashMap::<_, Self>::default();
        for KeptAttachment { old_host, new_host, from, to } in all_kept(review) {
            let Some(origin) = cause(from, to) else { continue };
            let (it, old_resource) = (all.entry(&*origin.path).or_default(), resource(&review.old, old_host, from));
            match (fixed_ip(from), fixed_ip(to)) {
                (Some(was), Some(is)) if was != is => {
                    it.readdressed.push(old_resource);
                    let subnet = review.new.subnet_of(to);
                    if to.is_numbered
                        && subnet.origin.path == origin.path
                        && origin.dc == new_host.origin.dc
                        && review.was_in_netbox(&origin.dc)
                    {
                        it.shifted = Some(Acceptance::of_host_numbers(subnet));
                    }
                }
                (None, None) if from.renumbered_to != to.renumbered_to => it.reallocated.push(old_resource),
                (None, None) => it.stranded.push(Acceptance::of_renumbering(&review.new, new_host, to)),
                _ => {}
            }
        }
        all
    }

    /// Completes the danger of the edit, which then stands for the dangers of all its hosts.
    pub fn complete(&self, mut danger: Danger, notes: &mut Notes) -> Danger {
        notes.explained_resources.extend(self.readdressed.iter().chain(&self.reallocated).cloned());
        for (count, noun, fate) in [
            (self.readdressed.len(), "static address", "will change"),
            (self.stranded.len(), "allocated address", "would stay in the old prefix"),
            (self.reallocated.len(), "allocated address", "will be freed and allocated anew"),
        ] {
            if count > 0 {
                danger.message += &format!("; {} {fate}", counted(count, noun));
            }
        }
        let help = if self.stranded.is_empty() && self.shifted.is_some() {
            "A host number counts from the start of its subnet. To keep an address, write it in full. Or accept this, and reconfigure the hosts:"
        } else if self.stranded.is_empty() {
            "NetBox and Kea change at the apply, and the hosts do not: reconfigure them at the same time."
        } else {
            "Accept it and render, so that the apply gives the allocated hosts new addresses. Then reconfigure every host:"
        };
        danger.help(help).run(self.accept_commands())
    }

    /// One for each unit that has stranded allocations.
    pub fn accept_commands(&self) -> Vec<String> {
        let mut subjects = BTreeMap::<_, Vec<_>>::new();
        for Acceptance { unit, danger, subject } in self.stranded.iter().chain(&self.shifted) {
            subjects.entry((unit, danger)).or_default().push(shlex::try_quote(subject).unwrap_or_default());
        }
        let mut commands = Vec::new();
        for ((unit, danger), subjects) in subjects {
            commands.push(format!("infragen accept --unit {unit} {danger} \\\n  {}", subjects.join(" \\\n  ")));
        }
        commands
    }
}
