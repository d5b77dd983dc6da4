//! What an update trips over: custom fields, which the provider sends back as text, and fields that it leaves out.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{Difference, Resource, Survey, in_full};
use crate::{
    Result,
    base::{order::Gather, tree::Tree, value::Version},
    netbox::api::{NetBox, Query, Record},
};

/// The first provider that leaves out the fields that are not set.
pub(super) const SKIPS_UNSET: Version = Version(5, 2, 1);
const REMEDY: &str = "see \"Custom fields\" in the manual's page on operations";

/// What has to be known of NetBox's custom fields, and of the estate's way around them.
#[derive(Default)]
pub struct CustomFields {
    is_hidden: bool,
    /// The names of those that refer to objects. `None` until it is needed.
    references: Option<BTreeSet<String>>,
}

pub struct Trouble {
    /// Whether NetBox refuses the update, as opposed to storing something wrong.
    pub fails: bool,
    pub message: String,
}

/// What updating an object does, beyond the change that is meant.
pub struct SideEffects {
    pub wiped: Vec<Difference>,
    pub trouble: Option<Trouble>,
}

impl Survey<'_> {
    /// For each resource and the ID of its object; `None` if that has gone since it was surveyed.
    pub async fn side_effects<'r>(
        &self,
        netbox: &mut NetBox,
        custom_fields: &mut CustomFields,
        updated: impl Iterator<Item = (&'r Resource<'r>, u64)> + Clone,
    ) -> Result<Vec<Option<SideEffects>>> {
        let whole = in_full(netbox, updated.clone().map(|(resource, id)| (resource.kind, id))).await?;
        let mut effects = Vec::new();
        for (resource, id) in updated {
            effects.push(match resource.kind.api.and_then(|list| whole.get(&(list, id))) {
                None => None,
                Some(record) => Some(SideEffects {
                    wiped: self.wiped(resource, record),
                    trouble: custom_fields.trouble(netbox, self, resource, record).await?,
                }),
            });
        }
        Ok(effects)
    }
}

impl CustomFields {
    pub fn of(tree: &dyn Tree) -> Result<Self> {
        let local = tree.read("environments/root.local.hcl", usize::MAX)?.unwrap_or_default();
        Ok(Self { is_hidden: String::from_utf8_lossy(&local).contains("omit=custom_fields"), references: None })
    }

    /// Why updating an object would go wrong. `whole` has every field.
    async fn trouble(
        &mut self,
        netbox: &NetBox,
        survey: &Survey<'_>,
        resource: &Resource<'_>,
        whole: &Record,
    ) -> Result<Option<Trouble>> {
        if let Some(field) = resource.kind.blocking.iter().find(|field| whole.shown(field).is_some()) {
            let message = format!(
                "NetBox will refuse the update, since the provider leaves out {field}; make the change by hand"
            );
            return Ok(Some(Trouble { fails: true, message }));
        }
        let provider = survey.view.estate.settings.netbox.version;
        let is_sent = !self.is_hidden && resource.kind.attr("custom_fields").is_some_and(|attr| attr.since <= provider);
        let Some(fields) = whole.fields["custom_fields"].as_object().filter(|_| is_sent) else { return Ok(None) };
        let find = |is_meant: &dyn Fn(&String, &Value) -> bool| {
            fields.iter().find(|(name, value)| is_meant(name, value)).map(|(name, _)| name)
        };
        let trouble = |fails, effect: &str, name| Trouble {
            fails,
            message: format!("{effect}, since `{name}` is not text; {REMEDY}"),
        };

        if let Some(name) = find(&|_, value| !value.is_null() && !value.is_string() && !value.is_number()) {
            return Ok(Some(trouble(false, "the update may put old values in its custom fields", name)));
        }
        if let Some(name) = find(&|_, value| value.is_number()) {
            return Ok(Some(trouble(true, "NetBox will refuse the update", name)));
        }
        if provider >= SKIPS_UNSET || find(&|_, value| value.is_null()).is_none() {
            return Ok(None);
        }
        if self.references.is_none() {
            let defined =
                netbox.newest(&Query::of("extras/custom-fields").fields(["name", "type"])).await?.unwrap_or_default();
            let references = defined.iter().filter(|field| field.text("/type/value").ends_with("object"));
            self.references = Some(references.map(|field| field.text("/name").to_owned()).gather());
        }
        let broken = find(&|name, _| self.references.as_ref().is_some_and(|names| names.contains(name)));
        Ok(broken.map(|name| trouble(false, "the update leaves an object that NetBox cannot read", name)))
    }
}
