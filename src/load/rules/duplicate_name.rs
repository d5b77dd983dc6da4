use crate::{
    base::diagnostic::prelude::*,
    load::{Document, Folder, Origin},
};

rule! {
    /// Two objects have the same name, ignoring case.
    ///
    /// The name of a device or a VM is unique across the estate; other names within their dc. `web1.yaml` and `web1.yml` are
    /// the same name.
    ///
    /// Kea's subnets and classes and NetBox's config contexts are named `<region>-<dc>-<name>`, and those names must
    /// differ too. Kea would let the second overwrite the first without an error.
    Error in References "duplicate-name"
}

/// Keeps the first of each name in a dc, so that the copy's addresses are not reported as duplicates too.
pub fn drop_twin_files<T>(documents: &mut Vec<Document<T>>, found: &mut Vec<Diagnostic>) {
    let mut copies = rustc_hash::FxHashSet::default();
    for twins in repeats(documents.iter().map(|Document { origin, .. }| ((&origin.dc, origin.name.folded()), origin))) {
        let message = format!("`{}` and `{}` name the same thing", twins[0].path, twins[1].path);
        found.push(RULE.repeated(twins.iter().map(|origin| origin.span), message).help("keep one of the files"));
        copies.extend(twins[1..].iter().map(|origin| origin.span));
    }
    documents.retain(|document| !copies.contains(&document.origin.span));
}

pub fn check_hosts<'o>(hosts: impl Iterator<Item = &'o Origin>, found: &mut Vec<Diagnostic>) {
    for twins in repeats(hosts.map(|origin| (origin.name.folded(), origin))) {
        let message = if twins.iter().all(|origin| origin.is_in(Folder::Devices)) {
            format!("the device `{}` is declared in {} dcs", twins[0].name, twins.len())
        } else {
            format!("{} hosts are named `{}`", twins.len(), twins[0].name)
        };
        found.push(RULE.repeated(twins.iter().map(|origin| origin.span), message));
    }
}
