//! What an input means: each test lays a few files over the small estate, and reads one value out of the output.

mod dhcp;
mod hosts;
mod limits;
mod once;
mod settings;
#[path = "../support/mod.rs"]
mod support;
mod vlans;

use infragen::Memory;
use support::{contract, sandbox::Sandbox};

const DEVICE: &str = "role: roles::base\nmodel_hint: optiplex-3070\n";
const SETTINGS: &str = "/config/infragen.yaml";

/// The small estate with more files. A path is from `config/au/syd1`, or with a `/` from the root.
fn estate(files: &[(&str, &str)]) -> Memory {
    let mut estate = Memory(Sandbox::small().files());
    for (path, text) in files {
        let path = path.strip_prefix('/').map_or_else(|| format!("config/au/syd1/{path}"), String::from);
        estate.0.insert(path, text.as_bytes().into());
    }
    estate
}

/// What an estate renders to, which keeps the providers' contracts.
struct Output {
    files: std::collections::BTreeMap<String, String>,
    /// The names of the rules that warned.
    warnings: Vec<&'static str>,
}

impl Output {
    #[track_caller]
    fn of(files: &[(&str, &str)]) -> Self {
        let rendered = infragen::render(&estate(files)).unwrap();
        assert!(!rendered.files.is_empty(), "{:#?}", rendered.findings);
        let warnings: Vec<_> = rendered.findings.iter().map(|finding| finding.code).collect();
        if !warnings.contains(&"unknown-provider-version") {
            contract::assert_kept(&rendered.files);
        }
        Self { files: rendered.files, warnings }
    }

    /// A file of `generated/au/syd1`, or with a `/` any other, with one space for each run of white space.
    #[track_caller]
    fn text(&self, path: &str) -> String {
        let path = path.strip_prefix('/').map_or_else(|| format!("generated/au/syd1/{path}"), String::from);
        self.files[&path].split_whitespace().collect::<Vec<_>>().join(" ")
    }

    #[track_caller]
    fn has(&self, path: &str, wanted: &str) -> &Self {
        assert!(self.text(path).contains(wanted), "no `{wanted}` in {}", self.text(path));
        self
    }

    #[track_caller]
    fn lacks(&self, path: &str, unwanted: &str) -> &Self {
        assert!(!self.text(path).contains(unwanted), "`{unwanted}` in {}", self.text(path));
        self
    }
}

/// The output for one device, `web1`, with these keys beside its role and model.
#[track_caller]
fn device(keys: &str, others: &[(&str, &str)]) -> Output {
    Output::of(&[&[("devices/web1.yaml", &*format!("{DEVICE}{keys}"))], others].concat())
}
