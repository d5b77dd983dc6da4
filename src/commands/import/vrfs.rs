//! A file for each VRF that has more than a name. The catalogue then owns it, where the others are looked up.

use serde_json::Value;

use super::prelude::*;
use crate::load::{CATALOG, is_blank_value, readable};

const TARGETS: [&str; 2] = ["import_targets", "export_targets"];

pub fn draft(pass: &mut Pass) {
    // A VRF is at no site, so other estates may use it too.
    if !pass.fetched.is_all() || pass.scope.is_by_name() {
        return;
    }
    for record in pass.fetched.of(&VRF) {
        let part = Part::of(&VRF, record);
        let mut fields = ["rd", "description", "tenant"].into_iter().chain(TARGETS);
        if fields.any(|field| !is_blank_value(&record.fields[field]))
            && !pass.catalog.is_looked_up(CatalogKind::Vrf, record.text("/name"))
            && pass.ledger.admits(part)
        {
            let drafted = draft_one(pass, record);
            pass.ledger.or_pass_over(part, drafted);
        }
    }
}

fn draft_one(pass: &mut Pass, record: &Record) -> Result<(), String> {
    let (part, title) = (Part::of(&VRF, record), pass.catalog.own(CatalogKind::Vrf, record.id)?);
    let known = pass.estate.vrf_details(&title).map(|details| &details.origin.path);
    let mut draft = match readable(&pass.config.vrfs).find(|(origin, _)| Some(&origin.path) == known) {
        Some((origin, file)) => {
            let has = move |path: &[&str]| path.first().is_some_and(|key| file.span_of(key).is_some());
            pass.over(origin.span, Some(part), VrfFile::KEYS, has)
        }
        None => {
            let name = pass.names.pick(Namespace::Vrfs, &[&title], record.id);
            let mut draft = FileDraft::new(format!("{CATALOG}/vrfs/{name}.yaml"), Some(part), VrfFile::KEYS);
            if *title != *name {
                draft.set(&["name"], title, None);
            }
            draft
        }
    };
    pass.plain_keys(&mut draft, &DcId::catalog(), (&VRF, record), VrfFile::PLAIN_KEYS)?;
    for key in TARGETS {
        let targets = record.fields[key].as_array().into_iter().flatten();
        let names: Value = targets.map(|target| target["name"].clone()).collect();
        pass.ledger.optional(&mut draft, key, Ok(names));
    }
    pass.out.files.push(draft);
    Ok(())
}
