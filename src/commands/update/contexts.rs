//! What a config context's file says for a field.

use serde_json::Value;

use super::{keys::Keys, writing::Writing};
use crate::{
    base::value::Slug,
    load::documents::ContextFile,
    model::{CatalogKind, ConfigContext},
    survey::prelude::*,
};

pub fn writing(keys: &Keys, context: &ConfigContext, record: &Record, field: &str) -> Option<Writing> {
    // Where dcs make copies of it, an edit of one says nothing of the others.
    if keys.survey.view.estate.copies(context).len() > 1 {
        return None;
    }
    let items = record.fields[field].as_array().map_or(&[][..], Vec::as_slice);
    let entries = |kind| items.iter().map(|item| keys.catalog_entry(&[], kind, item)).collect();
    match field.split('.').next()? {
        "data" => Some(Writing::new(&["data"], record.fields["data"].clone())),
        "sites" => Some(Writing::list(field, items.iter().map(|it| Writing::new(&[], it["slug"].clone())).collect())),
        "roles" => Some(Writing::list(field, entries(CatalogKind::Role))),
        "platforms" => Some(Writing::list(field, entries(CatalogKind::Platform))),
        "tags" => {
            // NetBox gives a context's tags by their slugs alone.
            let name = |slug: &Value| {
                let mut tags = keys.survey.records(&TAG).iter();
                let listed = tags.find(|tag| tag.fields["slug"] == *slug).map(|tag| &tag.fields);
                let mut ours = context.selected(CatalogKind::Tag);
                match listed {
                    Some(tag) => Some(keys.catalog_entry(&[], CatalogKind::Tag, tag)),
                    None => ours.find(|name| *slug == *Slug::of(name)).map(|name| Writing::new(&[], &**name)),
                }
            };
            Some(Writing::list(field, items.iter().map(name).collect::<Option<_>>()?))
        }
        _ => keys.plain(ContextFile::PLAIN_KEYS, record, field),
    }
}
