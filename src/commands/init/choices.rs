//! The four choices that depend on what a newcomer has, as the lines of a settings file.

use crate::{
    base::value::{Invalid, TokenSource, Version, nearest},
    kea::KeaMode,
    model::state::{BACKENDS, Backend, LOCAL},
    netbox::provider_for,
};

/// `None` leaves the default.
#[derive(Default)]
pub struct Choices {
    pub state: Option<&'static Backend>,
    pub kea: Option<KeaMode>,
    pub tokens: Option<TokenSource>,
    /// The version of NetBox's provider.
    pub provider: Option<Version>,
}

impl Choices {
    /// A choice that was not made shows its default as a comment, so that the key can be added later.
    pub fn settings(&self) -> String {
        let choice = |(about, default, chosen): (&str, &str, Option<String>)| {
            format!("\n# {about}\n{}\n", chosen.unwrap_or_else(|| format!("# {default}")))
        };
        "# Every key is optional. An editor that reads schemas/ lists them all.\n".to_owned()
            + &self.lines().map(choice).concat()
    }

    /// The YAML of those that were made.
    pub fn made(&self) -> Vec<String> {
        self.lines().into_iter().filter_map(|(.., chosen)| chosen).collect()
    }

    /// The same for those that the text of a settings file lacks.
    pub fn unmet_by(&self, settings: &str) -> Vec<String> {
        let mut unmet = self.made();
        unmet.retain(|yaml| !yaml.lines().all(|line| settings.lines().any(|written| written == line)));
        unmet
    }

    pub fn has_local_state(&self) -> bool {
        self.state.is_some_and(|backend| backend.name == LOCAL.name)
    }

    fn lines(&self) -> [(&'static str, &'static str, Option<String>); 4] {
        let kea = |mode| match mode {
            KeaMode::Provider => "kea: true".into(),
            KeaMode::File => "kea: file".into(),
            KeaMode::Off => "kea: false".into(),
        };
        [
            (
                "Where Terraform keeps its state: local (files in state/), s3, pg, http, consul or another backend.",
                "state: {backend: consul}",
                self.state.map(state),
            ),
            (
                "DHCP: file (for your own Kea to include), true (through the Kea provider) or false (none).",
                "kea: true",
                self.kea.map(kea),
            ),
            (
                "Where NetBox's token comes from: env (NETBOX_API_TOKEN) or vault.",
                "tokens: vault",
                self.tokens.map(|source| format!("tokens: {}", source.as_str())),
            ),
            (
                "The NetBox provider: 4.3.0 for NetBox 4.2, and 5.7.0 for NetBox 4.3 and later.",
                "providers: {netbox: {version: 4.3.0}}",
                self.provider.map(|version| format!("providers: {{netbox: {{version: {version}}}}}")),
            ),
        ]
    }
}

fn state(backend: &Backend) -> String {
    let Backend { name, own, example, .. } = backend;
    let yours = |key: &str| format!("{key}: CHANGE-ME");
    let place = format!("{}: \"{example}\"", own[0]);
    let arguments = match *name {
        "consul" | "local" => return format!("state: {{backend: {name}}}"),
        "s3" => vec![yours("bucket"), yours("region"), place, "use_lockfile: true".into()],
        "http" => {
            let address = |key| format!("{key}: \"https://CHANGE-ME.invalid/{{unit_slug}}\"");
            ["address", "lock_address", "unlock_address"].map(address).into()
        }
        "pg" | "kubernetes" => vec![place],
        _ => backend.store.iter().copied().map(yours).chain([place]).collect(),
    };
    format!("state:\n  backend: {name}\n  config:\n    {}", arguments.join("\n    "))
}

pub fn backend(name: &str) -> Result<&'static Backend, Invalid> {
    BACKENDS.iter().find(|known| known.name == name).ok_or_else(|| {
        let known = || BACKENDS.iter().map(|known| known.name);
        Invalid::not(name, "a backend that is known here").help(match nearest(name, known()) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => format!("those known are {}", known().collect::<Vec<_>>().join(", ")),
        })
    })
}

/// The provider for a NetBox whose version is given with two numbers or three.
pub fn provider(netbox: &str) -> Result<Version, Invalid> {
    let invalid =
        || Invalid::not(netbox, "a version of NetBox that is supported").help("give NetBox's own, from 4.2 to 4.x");
    let version: Version = netbox.parse().or_else(|_| format!("{netbox}.99").parse()).map_err(|_| invalid())?;
    if version.0 == 4 { provider_for(version).ok_or_else(invalid) } else { Err(invalid()) }
}
