//! What the commands that read NetBox share.

use super::prelude::*;
use crate::{commands::pull::WithoutPulled, edit, model::lock::Lock, netbox::api::NetBox, survey::Servers};

#[derive(clap::Args)]
pub struct NetBoxUrl {
    /// NetBox's URL, without /api [default: endpoints.netbox in the settings]. The token is NETBOX_API_TOKEN
    #[arg(long, env = "NETBOX_SERVER_URL", hide_env_values = true)]
    url: Option<String>,
}

impl NetBoxUrl {
    /// The URL is parsed here, since clap would repeat one that holds a password.
    pub fn servers(&self) -> Result<Servers> {
        let given =
            self.url.as_deref().filter(|url| !url.is_empty()).map(str::parse).transpose().map_err(Error::new)?;
        let progress = terminal::progress_bar("Reading NetBox", "pages")?;
        Ok(Servers::new(given, Box::new(move |url| NetBox::connect(url, progress.clone()))))
    }
}

#[derive(clap::Args)]
pub struct Dcs {
    /// Only this dc, as region/dc or by its own name. Repeat for more [default: every dc]
    #[arg(long, value_name = "DC")]
    dc: Vec<String>,
}

impl Dcs {
    /// A deleted dc counts while its unit stands.
    pub fn of(&self, estate: &Estate) -> Result<Vec<DcId>> {
        let all: Vec<_> = Lock::extended(estate).dcs().cloned().collect();
        let named = self.dc.iter().map(|name| edit::find_dc(&all, Some(name)).cloned().map_err(Error::new));
        if self.dc.is_empty() { Ok(all) } else { named.collect() }
    }
}

/// Compiles the estate, and shows its errors if it has any.
pub fn compile_without_pulled(disk: &Disk) -> Result<Compilation> {
    let compilation = compile(&WithoutPulled(disk))?;
    if compilation.estate.is_none() {
        terminal::diagnostics(&compilation);
        terminal::note("NetBox was not read: the estate has to be valid first.");
    }
    Ok(compilation)
}
