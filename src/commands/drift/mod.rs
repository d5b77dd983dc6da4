//! How NetBox differs from the estate, and what the next apply would fail on or lose. It needs no state and no Terraform.

mod changes;
mod foreign;
mod history;
mod print;
mod removals;
mod report;

use std::collections::BTreeMap;

use self::report::{Entry, Sort};
pub use self::{
    print::{human, markdown},
    report::Report,
};
use crate::{
    Result,
    base::{
        tree::Tree,
        value::{DcId, Version},
    },
    model::Estate,
    netbox,
    output::imports::Waiting,
    survey::{self, HOST_KINDS, Purpose, Servers, View, folded_names},
};

/// `earlier` is the estate as it was last applied, where that is known. `tree` holds the imports that are waiting.
pub async fn drift(
    estate: &Estate,
    earlier: Option<&Estate>,
    tree: &dyn Tree,
    mut servers: Servers,
    dcs: &[DcId],
) -> Result<Report> {
    let views = View::all(estate, |dc| dcs.contains(dc));
    let earlier = earlier.map(|earlier| View::all(earlier, |dc| dcs.contains(dc))).unwrap_or_default();
    let mut report = Report::default();
    let names = HOST_KINDS.map(|kind| folded_names(kind, &estate.hosts));
    let mut by_server = BTreeMap::<_, Vec<_>>::new();
    for survey in survey::survey(&mut servers, &views, &earlier, Purpose::Inspect).await? {
        let unit = &survey.view.unit;
        let (netbox, waiting) = (servers.of(&estate.settings, unit)?, Waiting::read(tree, unit)?);
        let mut entries = changes::of(&survey, &waiting);
        let removed = removals::of(&survey, &waiting, &names);
        entries.extend(removals::consequences(&survey, &removed, netbox).await?);
        entries.extend(foreign::of(&survey, &removed, &names));
        report.compared += survey.verdicts.iter().filter(|(at, _)| at.mode == crate::hcl::Mode::Resource).count();
        let entries = entries.into_iter().map(|entry| Entry { unit: Some(unit.to_string()), ..entry });
        by_server.entry(servers.url_of(&estate.settings, unit)?).or_default().extend(entries);
    }
    for (url, mut entries) in by_server {
        if !history::add(&mut entries, servers.at(&url)?).await? {
            report.notes.insert("The token may not read the change log, so it is not known who changed what.".into());
        }
        entries.into_iter().for_each(|entry| report.add(entry));
    }
    if let Some(view) = views.first() {
        let version = servers.of(&estate.settings, &view.unit)?.version().await?;
        version
            .and_then(|version| misfit(estate.settings.netbox.version, version))
            .into_iter()
            .for_each(|it| report.add(it));
    }
    report.notes.append(&mut servers.notes);
    Ok(report)
}

/// A provider that is too new writes fields that NetBox lacks. One that is too old mostly works.
fn misfit(provider: Version, server: Version) -> Option<Entry> {
    let supported = netbox::servers_of(provider)?;
    let (first, last) = (supported.start(), supported.end());
    let (sort, effect) = match server {
        _ if supported.contains(&server) => return None,
        _ if (server.0, server.1) < (first.0, first.1) => (Sort::ProviderTooNew, ", so plans will not empty"),
        _ => (Sort::ProviderUntested, ""),
    };
    let better = netbox::provider_for(server).filter(|better| *better != provider);
    let advice = better.map(|better| format!("; set `providers.netbox.version` to {better}")).unwrap_or_default();
    Some(Entry::new(
        sort,
        format!("provider {provider}"),
        format!("it is made for NetBox {first} to {last}, and this is {server}{effect}{advice}"),
    ))
}
