//! Config contexts, but for those that an estate makes for its networks.

use serde_json::Value;

use super::{pass::WrittenContext, prelude::*};
use crate::load::{CATALOG, is_blank_value};

pub fn draft(pass: &mut Pass) {
    let (fetched, estate) = (pass.fetched, pass.estate);
    let known = Vec::from_iter(estate.contexts.iter().flat_map(|it| estate.copies(it)).map(|copy| copy.name));
    for record in fetched.of(&CONFIG_CONTEXT) {
        let part = Part::of(&CONFIG_CONTEXT, record);
        let is_new = !is_of_a_network(record) && !known.iter().any(|name| name == record.text("/name"));
        if is_new && fetched.is_all() && pass.scope.wants(part) && pass.ledger.admits(part) {
            let drafted = draft_one(pass, record);
            pass.ledger.or_pass_over(part, drafted);
        }
    }
}

fn is_of_a_network(context: &Record) -> bool {
    let mut networks = context.fields["data"]["networks"].as_object().into_iter().flatten();
    networks.any(|(network, _)| context.text("/name").ends_with(&format!("-{network}")))
}

/// Without one of its lists a context would be for more hosts, so it is written whole or not at all.
fn draft_one(pass: &mut Pass, record: &Record) -> Result<(), String> {
    let mut unsaid = CONFIG_CONTEXT.attrs.iter().filter(|attr| attr.owner == Owner::People);
    if let Some(attr) = unsaid.find(|attr| !is_blank_value(&record.fields[attr.field])) {
        return Err(format!("it selects hosts by `{}`, for which there is no key", attr.field));
    } else if record.fields["is_active"] == false {
        return Err("it is not active".into());
    } else if record.id_in("data_source").is_some() {
        return Err("NetBox takes its data from a data source".into());
    }
    let data = record.fields["data"].as_object().ok_or("its data is no mapping")?;
    let items = |field: &str| record.fields[field].as_array().into_iter().flatten();
    let sites = Vec::from_iter(items("sites").filter_map(|site| site["slug"].as_str()));
    let is_created = |dc: &DcId| sites.contains(&&*dc.name) && pass.estate.own_site(dc).is_some();
    if sites.len() > 1 && pass.estate.dcs.iter().any(is_created) {
        return Err("the apply would split it, since the estate creates one of its sites".into());
    }
    let mut lists = vec![("sites", Value::from(sites))];
    for (key, kind) in [("roles", CatalogKind::Role), ("platforms", CatalogKind::Platform), ("tags", CatalogKind::Tag)]
    {
        let mut names = Vec::new();
        for item in items(key) {
            // NetBox gives a context's tags by their slugs alone.
            let tag = || Some(pass.fetched.of(&TAG).iter().find(|tag| tag.fields["slug"] == *item)?.id);
            let id = item["id"].as_u64().or_else(tag).ok_or("the token may not read its tag")?;
            names.push(pass.catalog.name(kind, id)?);
        }
        lists.push((key, names.into()));
    }

    let (part, title) = (Part::of(&CONFIG_CONTEXT, record), record.text("/name"));
    let name = pass.names.pick(Namespace::Contexts, &[title], record.id);
    let mut draft = FileDraft::new(format!("{CATALOG}/contexts/{name}.yaml"), Some(part), ContextFile::KEYS);
    if *title != *name {
        draft.set(&["name"], title, None);
    }
    pass.plain_keys(&mut draft, &DcId::catalog(), (&CONFIG_CONTEXT, record), ContextFile::PLAIN_KEYS)?;
    for (key, names) in lists {
        pass.ledger.needed(&mut draft, key, names);
    }
    draft.set(&["data"], data.clone(), None);
    for (key, value) in data.clone() {
        pass.out.contexts.push(WrittenContext { part, path: draft.path.clone(), key, value });
    }
    pass.out.files.push(draft);
    Ok(())
}
