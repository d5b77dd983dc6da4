//! Which of NetBox's cables a resource is. A port holds one cable, and either of its ends may be called A.

use rustc_hash::FxHashMap;

use super::{Purpose, Resource, Survey, Verdict};
use crate::{
    base::value::quoted,
    netbox::{Attr, CABLE, Shape},
};

pub(super) fn ends() -> impl Iterator<Item = &'static Attr> {
    CABLE.attrs.iter().filter(|attr| attr.shape == Shape::CableEnd)
}

impl Survey<'_> {
    pub(super) fn match_cables(&mut self) {
        let contents = self.contents.clone();
        let mut on_port = FxHashMap::default();
        for cable in contents.of(&CABLE) {
            on_port.extend(ends().filter_map(|end| Some((cable.value(end).as_u64()?, cable))));
        }
        for (at, resource) in self.view.of_kind(&CABLE) {
            let found: Vec<_> =
                ends().map(|end| on_port.get(&self.value(resource, end).ok()?.as_u64()?).copied()).collect();
            // The apply destroys the cable of the earlier estate that this one takes the place of.
            let was_anothers = |id| {
                let earlier = self.earlier.as_ref().zip(CABLE.api).is_some_and(|(it, list)| it.has_claimed(list, id));
                earlier && self.before(at).and_then(Verdict::record).is_none_or(|own| own.id != id)
            };
            let is_new = self.earlier.is_some() && self.before(at).is_none();
            let verdict = match found[..] {
                [Some(a), Some(b)] if a.id == b.id => Verdict::Matched(a.clone()),
                _ => match found.into_iter().flatten().find(|cable| !was_anothers(cable.id)) {
                    // Someone has moved one end of ours.
                    Some(moved) if self.purpose == Purpose::Inspect && !is_new => Verdict::Matched(moved.clone()),
                    Some(other) => {
                        let (title, id) = (quoted(&other.full_title()), other.id);
                        Verdict::Taken(format!("NetBox has the cable {title} (ID {id}) on one of its ports"))
                    }
                    None => Verdict::Missing,
                },
            };
            self.settle(&CABLE, at, verdict);
        }
    }

    /// Such as `web1 eth0 to tor1 Ethernet1`.
    pub(super) fn cable_title(&self, cable: &Resource) -> String {
        ends().filter_map(|end| cable.given(end.name)).map(|end| self.in_words(end)).collect::<Vec<_>>().join(" to ")
    }
}
