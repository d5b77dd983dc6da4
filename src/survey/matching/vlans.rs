//! Which of NetBox's VLANs a resource is. A VID is unique only within a group, and a VLAN may name no site.

use super::preferring;
use crate::survey::prelude::*;

/// `at_site` have the resource's VID and its site. If it names a group, a VLAN of that group comes before them.
pub fn choose(survey: &Survey, vlan: &Declaration, mut at_site: Records) -> OrUnmatched<Match> {
    let group = survey.matches.argument(vlan, "group_id")?.as_u64();
    if group.is_some() {
        let in_group = with_same_vid(survey, vlan, |record| record.id_in("group") == group);
        if !in_group.is_empty() {
            return Ok(Match::among(in_group));
        }
    }
    // If the resource has neither group nor site, a VLAN in a group is some other site's.
    let is_ungrouped = |record: &Record| record.id_in("group").is_none();
    if group.is_some() || vlan.block.attribute("site_id").is_none() {
        at_site.retain(|record| is_ungrouped(record));
    }
    Ok(Match::among(preferring(at_site, is_ungrouped)))
}

/// The VLAN that one of its prefixes is on in NetBox, or else one in a group that its site may use.
pub fn elsewhere(survey: &Survey, vlan: &Declaration) -> Option<Match> {
    let site = survey.matches.argument(vlan, "site_id").ok()?.as_u64();
    let is_unclaimed = |record: &Record| survey.matches.is_unclaimed(&VLAN, record.id);
    let of_prefixes = vlans_of_prefixes(survey, vlan);
    let mut candidates = with_same_vid(survey, vlan, |record| is_unclaimed(record) && of_prefixes.contains(&record.id));
    if candidates.is_empty() && vlan.block.attribute("group_id").is_none() {
        let site = site?;
        let is_available = |record: &Record| survey.contents.vlans_at_site.contains(&(site, record.id));
        candidates = with_same_vid(survey, vlan, |record| {
            is_unclaimed(record) && record.id_in("group").is_some() && is_available(record)
        });
    }
    (!candidates.is_empty()).then(|| Match::among(candidates))
}

/// The IDs of the VLANs that NetBox has on the prefixes that the estate puts on `vlan`.
fn vlans_of_prefixes(survey: &Survey, vlan: &Declaration) -> Vec<u64> {
    let mut ids = Vec::new();
    for prefix in survey.view.of_kind(&PREFIX).filter(|prefix| prefix.block.referent("vlan_id") == Some(&vlan.at)) {
        let (Some(text), Ok(vrf)) = (prefix.block.title(), survey.matches.argument(prefix, "vrf_id")) else { continue };
        for record in survey.records(&PREFIX) {
            if record.text("/prefix") == text && record.id_in("vrf") == vrf.as_u64() {
                ids.extend(record.id_in("vlan"));
            }
        }
    }
    ids
}

fn with_same_vid(survey: &Survey, vlan: &Declaration, is_wanted: impl Fn(&Record) -> bool) -> Records {
    let vid = survey.matches.argument(vlan, "vid").unwrap_or_default();
    survey.records(&VLAN).iter().filter(|record| record.fields["vid"] == vid && is_wanted(record)).cloned().collect()
}
