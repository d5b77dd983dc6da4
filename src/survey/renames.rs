//! What has become of a host, a rack or the like that NetBox no longer has under its name and at its site.

use std::{collections::BTreeMap, rc::Rc};

use serde_json::Value;

use super::prelude::*;
use crate::kinds::SPECS;

/// The object that each such resource was.
pub type Renames = BTreeMap<TfAddress, Rc<Record>>;

/// NetBox's change log shows a rename. Where that has been cleared, a device is still known by its serial or asset tag.
pub async fn find(survey: &Survey<'_>, netbox: &mut NetBox) -> Result<Renames> {
    let mut renames = Renames::new();
    let simple = SPECS.iter().filter(|spec| spec.folder.is_some()).map(|spec| spec.row);
    for kind in HOST_KINDS.iter().map(|kind| kind.host).chain(simple) {
        let is_missing = |it: &&Declaration| matches!(survey.matches.by_address.get(&it.at), Some(Match::Missing));
        let missing: Vec<_> =
            survey.view.resources_of(kind).filter(is_missing).filter(|it| !survey.is_new(&it.at)).collect();
        if missing.is_empty() {
            continue;
        }
        let strangers: Vec<_> =
            survey.records(kind).iter().filter(|it| survey.matches.is_unclaimed(kind, it.id)).collect();
        let log = Query::of("core/object-changes")
            .fields(["changed_object_id", "prechange_data"])
            .with("changed_object_type", kind.object_type)
            .with("action", "update");
        // All of a site's hosts have been read, so the log is needed for few. Other kinds were read by their names.
        let queries = if kind.within.is_some() {
            log.any_of("changed_object_id", strangers.iter().map(|it| it.id))
        } else {
            vec![log]
        };
        let mut updates = Vec::new();
        for query in queries {
            updates.extend(netbox.newest(&query).await?.unwrap_or_default());
        }

        let mut ids = BTreeMap::new();
        for resource in missing {
            let logged = updates.iter().find(|update| had_its_key(survey, resource, &update.fields["prechange_data"]));
            let alike = || strangers.iter().find(|host| is_same_hardware(resource, host)).map(|host| host.id);
            if let Some(id) = logged.and_then(|update| update.id_at("/changed_object_id")).or_else(alike)
                && survey.matches.is_unclaimed(kind, id)
            {
                ids.insert(id, resource);
            }
        }
        let query = Query::of(kind.api.unwrap_or_default()).fields([kind.title_field(), "site"]);
        for record in netbox.read(query.any_of("id", ids.keys())).await?.into_values().flatten() {
            renames.extend(ids.get(&record.id).map(|resource| (resource.at.clone(), record)));
        }
    }
    Ok(renames)
}

/// `logged` is an object as the change log has it, with IDs for its relations.
fn had_its_key(survey: &Survey, resource: &Declaration, logged: &Value) -> bool {
    let mut attrs = resource.kind.keys.iter().take(1).copied().flatten().filter_map(|name| resource.kind.attr(name));
    attrs.all(|attr| {
        let field = if matches!(attr.shape, Shape::Scope(_)) { attr.scope_fields()[1] } else { attr.field };
        survey.matches.value(resource, attr).is_ok_and(|ours| attr.identity(&ours) == attr.identity(&logged[field]))
    })
}

fn is_same_hardware(resource: &Declaration, host: &Record) -> bool {
    let is_shared =
        |field| matches!(resource.block.attribute(field), Some(Expr::Text(ours)) if host.fields[field] == *ours);
    is_shared("serial") || is_shared("asset_tag")
}
