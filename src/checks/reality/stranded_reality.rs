use rustc_hash::FxHashMap;

use crate::{base::diagnostic::prelude::*, model::*};

rule! {
    /// A device has no reality file, and one for it lies under its old name or in another dc.
    ///
    /// Its interfaces and inventory would leave NetBox. Move the file, as `infragen rename` does.
    Warning in Reality "stranded-reality"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    if model.reports_without_host.is_empty() {
        return;
    }
    let reports_without_host: FxHashMap<_, _> =
        model.reports_without_host.iter().map(|report| (report.origin.name.folded(), &report.origin)).collect();
    for Host { origin, renamed_from, .. } in model.hosts.iter().filter(|host| host.report.is_none()) {
        if let Some(stranded) =
            renamed_from.iter().chain([&origin.name]).find_map(|name| reports_without_host.get(&name.folded()))
        {
            let home = crate::load::Folder::Reality.path(&origin.dc, &origin.name);
            let message = format!("this reality is not used, though it seems to be that of {}", origin.name);
            let warning = RULE.at(stranded.span, message).also(origin.span, "the device");
            found.push(warning.help(format!("move it to `{home}`")));
        }
    }
}
