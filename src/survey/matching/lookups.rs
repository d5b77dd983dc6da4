//! What each of a unit's data sources finds: the objects that have exactly every value that its block asks for.

use rustc_hash::FxHashMap;

use crate::survey::{matches::Matches, prelude::*};

pub fn match_kind(survey: &mut Survey, kind: &'static Kind, catalog: Option<&Survey>) {
    let (key, records) = (kind.looked_up_by.unwrap_or("name"), survey.contents.lists.of(kind));
    let mut by_key = FxHashMap::<_, Records>::default();
    for record in records {
        by_key.entry(record.fields[key].as_str()).or_default().push(record.clone());
    }
    for lookup in survey.view.of_kind(kind).filter(|declaration| declaration.is_lookup()) {
        let candidates = match lookup.condition(key) {
            Some(Expr::Text(text)) => by_key.get(&Some(text.as_str())).cloned().unwrap_or_default(),
            _ => records.to_vec(),
        };
        let mut found = find(&survey.matches, lookup, candidates).unwrap_or_else(|unmatched| unmatched);
        if found.record().is_none() {
            survey.matches.failing_lookups.insert(lookup.at.clone());
            // The catalogue has more keys to go by, so it still knows an entry that someone has renamed.
            if let Some(record) = catalog.and_then(|it| it.matches.record(&kind.at(lookup.at.label.clone()))) {
                found = Match::Found(record.clone());
            }
        }
        survey.matches.by_address.insert(lookup.at.clone(), found);
    }
}

fn find(matches: &Matches, lookup: &Declaration, mut candidates: Records) -> OrUnmatched<Match> {
    for attr in lookup.row().attrs {
        if let Some(condition) = lookup.condition(attr.name) {
            let wanted = attr.normal(matches.evaluate(condition)?);
            candidates.retain(|record| record.value(attr) == wanted);
        }
    }
    Ok(Match::among(candidates))
}
