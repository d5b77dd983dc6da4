//! Gives the text of each custom field the type that NetBox has for that field.

use super::Gate;
use crate::{
    Result,
    guard::permit::CustomValues,
    netbox::{api::Query, custom_fields::typed},
};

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
        let query = Query::of("extras/custom-fields").fields(["name", "type", "object_types"]);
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
            match typed(field.text("/type/value"), text) {
                Ok(value) => _ = values.entry(name.clone()).or_default().insert(text.into(), value),
                Err(wanted) => {
                    let message = format!("the custom field `{name}` takes {wanted}, and is given `{text}`");
                    self.refuse("blocked", change, message, "Correct the value in the file.");
                }
            }
        }
        Ok(values)
    }
}
