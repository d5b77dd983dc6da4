//! What each of a unit's data sources finds.

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::{
    Resource, Survey, Verdict,
    matching::{Judged, one_of},
};
use crate::{
    hcl::{Block, Expr, Mode, TfAddress},
    netbox::{KINDS, Kind, api::Records},
};

impl Survey<'_> {
    /// As its data source would: by its name or its slug, exactly, and within a site if it names one.
    pub(super) fn match_lookups(&mut self, kind: &Kind, catalog: Option<&Survey>) {
        let mut index = FxHashMap::<_, Records>::default();
        let (contents, key) = (self.contents.clone(), kind.looked_up_by.unwrap_or("name"));
        for record in contents.of(kind) {
            index.entry(record.fields[key].as_str()).or_default().push(record.clone());
        }
        for (at, Resource { block, .. }) in self.view.of_kind(kind).filter(|(at, _)| at.mode == Mode::Data) {
            let wanted = if let Some(Expr::Text(text)) = condition(block, key) { Some(text.as_str()) } else { None };
            let found = self.at_site(kind, block, index.get(&wanted).cloned().unwrap_or_default());
            let mut verdict = found.map_or_else(|of_site| of_site, one_of);
            if verdict.record().is_none() {
                self.failing_lookups.insert(at.clone());
                let owned = catalog.and_then(|catalog| catalog.record(&kind.at(at.label.clone())));
                verdict = owned.cloned().map_or(verdict, Verdict::Matched);
            }
            self.verdicts.insert(at.clone(), verdict);
        }
    }

    /// Whether it is a lookup that finds nothing, and that waits for no other unit to create its object.
    pub fn fails_the_plan(&self, at: &TfAddress) -> bool {
        let is_gated = |lookup: &Resource| lookup.block.attribute("depends_on").is_some();
        self.failing_lookups.contains(at) && !self.view.resources.get(at).is_some_and(is_gated)
    }

    fn at_site(&self, kind: &Kind, block: &Block, mut records: Records) -> Judged<Records> {
        let attr = KINDS.iter().filter(|row| row.api == kind.api).find_map(|row| row.attr("site_id"));
        if let Some((attr, site)) = attr.zip(condition(block, "site_id")) {
            let site: Value = self.evaluate(site)?;
            records.retain(|record| record.value(attr) == site);
        }
        Ok(records)
    }
}

/// What a lookup asks of a field, as an argument or in a filter.
pub(super) fn condition<'b>(block: &'b Block, key: &str) -> Option<&'b Expr> {
    let filter = || block.nested().find(|filter| filter.attribute("name") == Some(&key.into()));
    block.attribute(key).or_else(|| filter()?.attribute("value"))
}
