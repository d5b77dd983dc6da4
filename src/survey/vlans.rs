//! Which of NetBox's VLANs a resource is. Its ID is unique only within a group, and it may name no site.

use std::rc::Rc;

use serde_json::Value;

use super::{
    Resource, Survey, Verdict,
    matching::{Judged, one_of, preferring},
};
use crate::{
    hcl::TfAddress,
    netbox::{
        PREFIX, VLAN,
        api::{Record, Records},
    },
};

impl Survey<'_> {
    /// `at_site` have its ID and its site. If it names a group, that decides instead.
    pub(super) fn vlan_among(&self, vlan: &Resource, at_site: Records) -> Judged<Verdict> {
        let Some(group) = self.named(vlan, "group_id")?.as_u64() else {
            // With no site either, one in a group is some other site's.
            let has_site = vlan.given("site_id").is_some();
            let near = at_site.into_iter().filter(|it| has_site || it.id_in("group").is_none());
            return Ok(one_of(preferring(near.collect(), |it| it.id_in("group").is_none())));
        };
        let in_group: Records = self.with_id_of(vlan).filter(|it| it.id_in("group") == Some(group)).cloned().collect();
        let ungrouped = || at_site.into_iter().filter(|it| it.id_in("group").is_none()).collect();
        Ok(one_of(if in_group.is_empty() { ungrouped() } else { in_group }))
    }

    /// The one that its prefix is on, else one in a group that its site may use.
    pub(super) fn vlan_elsewhere(&self, at: &TfAddress, vlan: &Resource) -> Option<Verdict> {
        let site = self.named(vlan, "site_id").ok()?;
        let vlans = || self.with_id_of(vlan).filter(|it| self.is_free(&VLAN, it));
        let prefixes = self.view.of_kind(&PREFIX).filter(|(_, prefix)| prefix.block.referent("vlan_id") == Some(at));
        let keys: Vec<_> =
            prefixes.filter_map(|(_, it)| Some((it.block.title()?, self.named(it, "vrf_id").ok()?))).collect();
        let is_ours = |prefix: &&Rc<Record>| {
            keys.iter().any(|(text, vrf)| prefix.text("/prefix") == text && prefix.id_in("vrf") == vrf.as_u64())
        };
        let in_use: Vec<_> =
            self.contents.of(&PREFIX).iter().filter(is_ours).filter_map(|it| it.id_in("vlan")).collect();
        let is_at_site = |it: &&Rc<Record>| {
            vlan.given("group_id").is_none()
                && it.id_in("group").is_some()
                && site.as_u64().is_some_and(|site| self.contents.vlans_at_site.contains(&(site, it.id)))
        };
        let candidates: [Records; 2] = [
            vlans().filter(|it| in_use.contains(&it.id)).cloned().collect(),
            vlans().filter(is_at_site).cloned().collect(),
        ];
        candidates.into_iter().find(|vlans| !vlans.is_empty()).map(one_of)
    }

    fn with_id_of(&self, vlan: &Resource) -> impl Iterator<Item = &Rc<Record>> {
        let vid = self.named(vlan, "vid").unwrap_or_default();
        self.contents.of(&VLAN).iter().filter(move |it| it.fields["vid"] == vid)
    }

    fn named(&self, resource: &Resource, attribute: &str) -> Judged<Value> {
        resource.given(attribute).map_or(Ok(Value::Null), |expr| self.evaluate(expr))
    }
}
