//! Stops managing objects, and leaves them whole in NetBox.
//!
//! Their files go, and what refers to them is mended. The estate before is then held against the estate after: each
//! resource that is gone is listed in `released.yaml`, for Terraform to forget, and any other change refuses the release.

#![warn(clippy::disallowed_methods)]

mod consequences;
mod objects;
mod parts;
mod ports;

use serde_json::{Value, json};

use crate::{
    base::value::{DcId, Slug, nearest, quoted},
    edit::{Attempt, Edit, EditRefusal, find_dc},
    hcl::TfAddress,
    load::{RELEASED, items_of, without_blanks},
    model::{CatalogKind, Estate, EstateObject, Lock, Origin, WHOLE_DC},
    netbox::PortKind,
};

const PREFACE: &str =
    "# What `infragen release` has let go of. NetBox keeps it, and `infragen import NAME` takes it back.\n";

/// Each word that the command takes for a kind.
pub fn kinds() -> impl Iterator<Item = &'static str> {
    let others = PortKind::ALL.map(PortKind::slug).into_iter().chain(parts::OF_HOSTS.map(|(kind, _)| kind.noun));
    let others = others.chain(["cable", parts::ROUTER_GROUP, parts::RANGE, WHOLE_DC]);
    EstateObject::kinds().chain(others).chain(CatalogKind::ALL.map(CatalogKind::word))
}

/// One entry of `released.yaml` in the making.
struct Entry<'e> {
    /// The file that described it. For a dc, any of its files.
    origin: &'e Origin,
    /// The unit whose state has its resources.
    unit: DcId,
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
    } else if let Some(kind) = PortKind::ALL.into_iter().find(|it| it.slug() == kind) {
        for name in names {
            entries.push(ports::port(estate, edit, kind, name)?);
        }
    } else if let Some(of) = parts::OF_HOSTS.into_iter().find(|(row, _)| row.noun == kind) {
        for name in names {
            entries.push(parts::of_host(estate, edit, of, name)?);
        }
    } else if kind == parts::ROUTER_GROUP {
        for name in names {
            entries.push(parts::router_group(estate, edit, name)?);
        }
    } else if kind == parts::RANGE {
        entries = parts::ranges(estate, edit, names)?;
    } else if kind == "cable" {
        for name in names {
            entries.push(ports::cable(estate, edit, name)?);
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

impl<'e> Entry<'e> {
    /// For an object that NetBox knows by the same name, and within nothing.
    fn new(origin: &'e Origin, kind: &'static str, name: String) -> Self {
        let (unit, known_as, within) = (origin.dc.clone(), name.clone(), String::new());
        Self { origin, unit, kind, name, known_as, within, resource: None, resources: Vec::new() }
    }

    fn written(&self) -> Value {
        let Self { unit, kind, name, known_as, within, resources, .. } = self;
        without_blanks(json!({
            "dc": unit.to_string(),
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
    if let (CatalogKind::Vrf, Some(file)) = (kind, estate.vrf_details(name)) {
        edit.write(&file.origin.path, None)?;
    }
    edit.list_as_existing(kind, (**name).into())
}
