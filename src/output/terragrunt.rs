//! `environments/`: one root, and one unit for each module.

use minijinja::{Environment, Error, context};

use super::{File, header};
use crate::{base::value::DcId, lower::Unit, model::Settings};

pub fn files(templates: &Environment, settings: &Settings, units: &[Unit]) -> Result<Vec<File>, Error> {
    let (scheme, address) = settings.consul_endpoint.as_ref().map(|endpoint| endpoint.split()).unwrap_or_default();
    let state_path = settings.consul_path.trim_matches('/');
    let root = templates
        .get_template("root")?
        .render(context! { header => header::line("config"), state_path, scheme, address })?;
    let mut files = vec![File { path: "environments/root.hcl".into(), text: root }];
    for unit in units {
        let catalog = (unit.netbox && !unit.is_catalog()).then(|| DcId::catalog().to_string());
        let context = context! { header => header::line(&unit.source()), unit => unit.id.to_string(), catalog };
        files.push(File {
            path: format!("environments/{}/terragrunt.hcl", unit.id),
            text: templates.get_template("unit")?.render(context)?,
        });
    }
    Ok(files)
}
