//! How NetBox differs from the estate, and what the next apply would fail on or lose. It needs no state and no Terraform.
#![warn(clippy::disallowed_methods)]

mod changes;
mod consequences;
mod foreign;
mod history;
mod print;
mod removals;
mod report;

use std::collections::BTreeMap;

pub use self::report::{DriftCode, DriftReport};
use self::{foreign::Accounted, removals::Removals, report::DriftEntry};
use crate::{
    Result,
    base::{
        tree::Tree,
        value::{DcId, Version},
    },
    model::Estate,
    netbox,
    output::imports::Waiting,
    survey::{self, Purpose, Servers, View, owners::Owners},
};

/// `earlier` is the estate as it was last applied, where that is known. `tree` holds the imports that are waiting.
pub async fn drift(
    estate: &Estate,
    earlier: Option<&Estate>,
    tree: &dyn Tree,
    mut servers: Servers,
    dcs: &[DcId],
) -> Result<DriftReport> {
    let views = View::all(estate, |dc| dcs.contains(dc));
    let earlier = earlier.map(|earlier| View::all(earlier, |dc| dcs.contains(dc))).unwrap_or_default();
    let surveys = survey::survey(&mut servers, &views, &earlier, Purpose::Inspect).await?;
    let mut renames = Vec::new();
    for survey in &surveys {
        renames.push(survey::renames::find(survey, servers.of(&estate.settings, &survey.view.unit)?).await?);
    }
    let accounted = Accounted::of(estate, &renames);
    let (mut report, mut by_server, owners) =
        (DriftReport::default(), BTreeMap::<_, Vec<_>>::new(), Owners::of(estate));
    for (survey, renames) in surveys.iter().zip(&renames) {
        let unit = &survey.view.unit;
        let (url, waiting) = (servers.url_of(&estate.settings, unit)?, Waiting::read(tree, unit)?);
        let mut removals = Removals::find(survey, &waiting, &accounted);
        removals.spare_built_in_ports(servers.at(&url)?).await?;
        let mut entries = changes::entries(survey, &waiting, renames, &owners);
        entries.extend(consequences::entries(survey, &removals, servers.at(&url)?).await?);
        entries.extend(foreign::entries(survey, &removals, &accounted));
        let entries = entries.into_iter().map(|entry| DriftEntry { unit: Some(unit.to_string()), ..entry });
        by_server.entry(url).or_default().extend(entries);
        report.compared += survey.view.resources().filter(|resource| resource.kind.api.is_some()).count();
    }
    for (url, mut entries) in by_server {
        if !history::add_authors(&mut entries, servers.at(&url)?).await? {
            report.notes.insert("The token may not read the change log, so it is not known who changed what.".into());
        }
        changes::reclassify_unseen(&mut entries);
        report.extend(entries);
    }
    if let Some(view) = views.first()
        && let Some(server) = servers.of(&estate.settings, &view.unit)?.version().await?
    {
        report.extend(unsuitable_provider(estate.settings.netbox.version, server));
    }
    report.notes.append(&mut servers.notes);
    Ok(report)
}

/// A provider that is too new writes fields that NetBox lacks. One that is too old mostly works.
fn unsuitable_provider(provider: Version, server: Version) -> Option<DriftEntry> {
    let supported = netbox::servers_of(provider)?;
    if supported.contains(&server) {
        return None;
    }
    let (first, last) = supported.into_inner();
    let (mut code, mut message) =
        (DriftCode::ProviderUntested, format!("it is made for NetBox {first} to {last}, and this is {server}"));
    if (server.0, server.1) < (first.0, first.1) {
        code = DriftCode::ProviderTooNew;
        message += ", so plans will not empty";
    }
    if let Some(better) = netbox::provider_for(server)
        && better != provider
    {
        message += &format!("; set `providers.netbox.version` to {better}");
    }
    Some(DriftEntry::new(code, format!("provider {provider}"), message))
}
