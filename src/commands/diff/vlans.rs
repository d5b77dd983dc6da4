//! The files in `vlans/`.

use super::{Mark, Notes, Review, fields::Fields, pairs::Pairs};
use crate::{model::LoneVlan, netbox::VLAN};

pub fn review(review: &Review, notes: &mut Notes) {
    let files = Pairs::of(&review.old.vlans.files, &review.new.vlans.files, |_| &[]);
    let id = |file: &LoneVlan| vec![format!("ID {}", file.vlan.id)];
    for file in review.removed(&files) {
        notes.object(Mark::Removed, file, id(file));
    }
    for file in files.added {
        notes.object(Mark::Added, file, id(file));
    }
    for (old, new) in files.kept {
        let (mut fields, from, to) = (Fields::default(), &old.vlan, &new.vlan);
        fields.value("ID", from.id, to.id);
        fields.optional("name", from.name.as_ref(), to.name.as_ref());
        fields.optional("site", from.site.as_ref(), to.site.as_ref());
        fields.attribute("group", (&VLAN, "group_id"), from.group.as_ref(), to.group.as_ref());
        fields.plain(&VLAN, &old.plain, &new.plain, |_| true);
        notes.object(Mark::Changed, new, fields.0);
    }
}
