//! Stops managing objects, and leaves them whole in NetBox.
//!
//! Their files go, and what refers to them is mended. The estate before is then held against the estate after: each
//! resource that is gone is listed in `released.yaml`, for Terraform to forget, and any other change refuses the release.

#![warn(clippy::disallowed_methods)]

mod consequences;
mod objects;
mod ports;

use serde_json::{Value, json};

use crate::{
    base::value::{Slug, nearest, quoted},
    edit::{Attempt, Edit, EditRefusal, find_dc},
    hcl::TfAddress,
    load::{RELEASED, items_of, without_blanks},
    model::{CatalogKind, Estate, EstateObject, Lock, Origin, WHOLE_DC},
};

const PREFACE: &str =
    "# What `infragen release` has let go of. NetBox keeps it, and `infragen import NAME` takes it back.\n";

/// Each word that the command takes for a kind.
pub fn kinds() -> impl Iterator<Item = &'static str> {
    EstateObject::kinds().chain(["interface", "cable", WHOLE_DC]).chain(CatalogKind::ALL.map(CatalogKind::word))
}

/// One entry of `released.yaml` in the making.
struct Entry<'e> {
    /// The file that described it. For a dc, any of its files.
    origin: &'e Origin,
    kind: &'static str,
    name: String,
    known_as: String,
    within: String,
    /// The resource that must be gone once it is released.
    resource: Option<TfAddress>,
    resources: Vec<TfAddress>,
}

/// With `stops_dhcp`, it goes ahead where Kea's file loses a scope or a reservation.
pub fn release(estate: &Estate, edit: &mut Edit, kind: &str, names: &[String], stops_dhcp: bool) -> Attempt {
    let mut entries = Vec::new();
    if let Some(kind) = CatalogKind::ALL.into_iter().find(|it| it.word() == kind) {
        for name in names {
            catalog_entry(estate, edit, kind, name)?;
        }
    } else if kind == WHOLE_DC {
        for name in names {
            entries.extend(objects::whole_dc(estate, edit, find_dc(&estate.dcs, Some(name))?)?);
        }
    } else if ["interface", "cable"].contains(&kind) {
        for name in names {
            entries.push(ports::release(estate, edit, kind, name)?);
        }
    } else {
        let objects = names.iter().map(|name| find(estate, kind, name)).collect::<Attempt<Vec<_>>>()?;
        entries = objects::release(estate, edit, &objects)?;
    }
    consequences::settle(estate, edit, &mut entries, stops_dhcp)?;
    if entries.is_empty() {
        return Ok(());
    }
    if edit.text(RELEASED)?.is_empty() {
        edit.write(RELEASED, Some(PREFACE.into()))?;
    }
    edit.rewrite_at(RELEASED, |file| {
        file.edit(|list| *list = items_of(list).into_iter().chain(entries.iter().map(Entry::written)).collect())
    })
}

impl Entry<'_> {
    fn written(&self) -> Value {
        let Self { origin, kind, name, known_as, within, resources, .. } = self;
        without_blanks(json!({
            "dc": origin.dc.to_string(),
            "kind": kind,
            "name": name,
            "known_as": (known_as != name).then_some(known_as),
            "within": within,
            "resources": Vec::from_iter(resources.iter().map(ToString::to_string)),
        }))
    }
}

fn find<'e>(estate: &'e Estate, kind: &str, name: &str) -> Attempt<EstateObject<'e>> {
    let of_kind = || estate.objects().filter(|object| object.kind() == kind);
    let named: Vec<_> = of_kind().filter(|object| object.spellings().iter().any(|it| it == name)).collect();
    Err(EditRefusal::Because(match named[..] {
        [only] => return Ok(only),
        [] => match nearest(name, Vec::from_iter(of_kind().map(EstateObject::name)).iter().map(String::as_str)) {
            Some(meant) => format!("the estate has no {kind} {}; did you mean `{meant}`?", quoted(name)),
            None => format!("the estate has no {kind} {}", quoted(name)),
        },
        _ => {
            let choices = Vec::from_iter(named.iter().map(|it| format!("`{}/{name}`", it.origin().dc)));
            format!("several dcs have a {kind} `{name}`; write {}", choices.join(" or "))
        }
    }))
}

/// An entry of the catalogue is released by being looked up.
fn catalog_entry(estate: &Estate, edit: &mut Edit, kind: CatalogKind, name: &str) -> Attempt {
    let lock = Lock::extended(estate);
    let mut owned = lock.catalog().filter(|&(of, name)| of == kind && !estate.settings.is_existing(kind, name));
    let Some((_, name)) = owned.find(|(_, own)| Slug::of(own) == Slug::of(name)) else {
        return Err(EditRefusal::Because(format!("the catalogue owns no {} {}", kind.word(), quoted(name))));
    };
    edit.list_as_existing(kind, (**name).into())
}
