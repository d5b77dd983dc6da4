//! Gives the text of each custom field the type that NetBox has for that field.

use serde_json::Value;

use super::Gate;
use crate::{
    Result,
    guard::permit::CustomValues,
    load::items_of,
    netbox::{
        KINDS,
        api::{Query, Record},
        custom_fields::typed,
    },
};

const DEFINITION: [&str; 8] = [
    "name",
    "type",
    "object_types",
    "required",
    "validation_minimum",
    "validation_maximum",
    "choice_set",
    "related_object_type",
];

impl Gate<'_> {
    pub(super) async fn custom_values(&mut self) -> Result<CustomValues> {
        let (plan, mut values) = (self.plan, CustomValues::new());
        let mut given = Vec::new();
        for change in plan.changes.iter().filter(|it| it.is_generated && it.writes()) {
            for (name, text) in change.after["custom_fields"].as_object().into_iter().flatten() {
                if change.creates() || change.before["custom_fields"][name] != *text {
                    given.extend(text.as_str().map(|text| (change, name, text)));
                }
            }
        }
        if given.is_empty() {
            return Ok(values);
        }
        let query = Query::of("extras/custom-fields").fields(DEFINITION);
        // A token that may not read the definitions can still set text.
        let Some(defined) = self.netbox.newest(&query).await? else { return Ok(values) };
        for (change, name, text) in given {
            let is_for_it = |types: &Vec<_>| types.iter().any(|it| it == change.kind.object_type);
            let field = defined.iter().find(|it| it.text("/name") == name);
            let Some(field) = field.filter(|it| it.fields["object_types"].as_array().is_some_and(is_for_it)) else {
                let message = format!("NetBox has no custom field `{name}` for a {}", change.kind.noun);
                self.refuse("not-found", change, message, "Define the field in NetBox, or take it out of the file.");
                continue;
            };
            let mut value = typed(field.text("/type/value"), text).map_err(String::from);
            if let Ok(typed) = &value
                && let Some(wanted) = self.outside_limits(field, typed).await?
            {
                value = Err(wanted);
            }
            match value {
                Ok(value) => _ = values.entry(name.clone()).or_default().insert(text.into(), value),
                Err(wanted) => {
                    let message = format!("the custom field `{name}` takes {wanted}, and is given `{text}`");
                    self.refuse("blocked", change, message, "Correct the value in the file.");
                }
            }
        }
        Ok(values)
    }

    /// What the field takes, if its definition rules out a value that is of its type.
    async fn outside_limits(&mut self, field: &Record, value: &Value) -> Result<Option<String>> {
        let limit = |name: &str| field.fields[name].as_f64().or_else(|| field.fields[name].as_str()?.parse().ok());
        let items = items_of(value);
        if items.is_empty() {
            return Ok((field.fields["required"] == true).then(|| "a value on every object".into()));
        }
        if let Some(number) = value.as_f64() {
            if let Some(least) = limit("validation_minimum").filter(|least| number < *least) {
                return Ok(Some(format!("{least} or more")));
            } else if let Some(most) = limit("validation_maximum").filter(|most| number > *most) {
                return Ok(Some(format!("{most} or less")));
            }
        }
        if let Some(id) = field.id_in("choice_set") {
            let query =
                Query::of("extras/custom-field-choice-sets").fields(["base_choices", "extra_choices"]).with("id", id);
            // The lists that come with NetBox, such as that of the countries, are left for it to judge.
            let sets = self.netbox.read(vec![query]).await.unwrap_or_default();
            if let Some(set) = sets.into_values().flatten().find(|set| set.fields["base_choices"].is_null()) {
                let choices = Vec::from_iter(items_of(&set.fields["extra_choices"]).iter().map(|pair| pair[0].clone()));
                if !items.iter().all(|item| choices.contains(item)) {
                    return Ok(Some(format!("one of {}", Value::from(choices))));
                }
            }
        }
        let related = field.text("/related_object_type");
        if let Some(kind) = KINDS.iter().find(|kind| !related.is_empty() && kind.object_type == related)
            && let Ok(found) = self.by_id(kind, &["id"], items.clone()).await
            && items.iter().any(|id| super::get(&found, id).is_none())
        {
            return Ok(Some(format!("the ID of a {} that NetBox has", kind.noun)));
        }
        Ok(None)
    }
}
