//! The released API, used as a program outside this crate would. A break here is a break for users.

use std::{collections::BTreeMap, fmt::Debug, path::Path, process::ExitCode, sync::Arc};

use infragen::{Disk, Entry, Error, Finding, Location, Memory, Related, Rendered, Result, Severity, Tree, render};
use serde_json::json;

fn estate(files: &[(&str, &str)]) -> Memory {
    Memory(files.iter().map(|(name, text)| (format!("config/au/syd1/subnets/{name}.yaml"), Vec::from(*text))).collect())
}

/// A user's own tree needs these two methods and no more.
struct Unreadable;

impl Tree for Unreadable {
    fn list(&self, folder: &str) -> Result<Vec<Entry>> {
        Err(Error::Io { action: "list", path: folder.to_owned(), cause: std::io::Error::other("it is offline") })
    }

    fn read(&self, _path: &str, _limit: usize) -> Result<Option<Vec<u8>>> {
        Err(Error::Other("it is offline".to_owned()))
    }
}

#[test]
fn a_valid_estate_gives_files_by_path() {
    let Rendered { findings, files, .. } = render(&estate(&[("lab", "prefix: 198.18.15.0/24")])).unwrap();
    let (findings, files): (Vec<Finding>, BTreeMap<String, String>) = (findings, files);
    assert!(findings.is_empty());
    assert!(files["generated/au/syd1/subnet.lab.tf"].contains("198.18.15.0/24"));
}

#[test]
fn a_finding_keeps_its_fields_and_its_json() {
    let rendered = render(&estate(&[("a", "prefix: 198.18.15.0/24"), ("b", "prefix: 198.18.15.0/24")])).unwrap();
    assert!(rendered.files.is_empty());
    let Finding { severity, code, message, location, help, related, .. } = rendered.findings[0].clone();
    let (code, message, help): (&'static str, String, Option<String>) = (code, message, help);
    let Related { location: other, message: part, .. } = related[0].clone();
    let Location { file, line, column } = location.clone();
    let (file, line, column): (Arc<str>, usize, usize) = (file, line, column);

    let word = match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
    };
    assert_eq!((word, severity.as_str(), code), ("error", "error", "duplicate-prefix"));
    assert_eq!(location.to_string(), "config/au/syd1/subnets/b.yaml:1:9");
    assert_eq!(
        serde_json::to_value(&rendered.findings[0]).unwrap(),
        json!({
            "severity": "error", "code": code, "message": message, "file": &*file, "line": line, "column": column,
            "help": help, "related": [{"file": &*other.file, "line": 1, "column": 9, "message": part}],
        })
    );
}

#[test]
fn the_trees_list_and_read() {
    let (memory, disk) = (estate(&[("lab", "prefix")]), Disk::new(env!("CARGO_MANIFEST_DIR")));
    assert_eq!(memory.list("config").unwrap(), [Entry { name: "au".to_owned(), is_folder: true, is_link: false }]);
    assert_eq!(memory.read("config/au/syd1/subnets/lab.yaml", 3).unwrap(), Some(b"pre".to_vec()));
    assert_eq!(disk.root(), Path::new(env!("CARGO_MANIFEST_DIR")));
    assert_eq!(disk.read("Cargo.toml", 9).unwrap(), Some(b"[package]".to_vec()));
    assert_eq!(Memory::default().read("Cargo.toml", 9).unwrap(), None);
}

#[test]
fn a_trees_error_comes_back_whole() {
    let error = render(&Unreadable).unwrap_err();
    assert_eq!(error.to_string(), "cannot list config: it is offline");
    match error {
        Error::Io { action, path, cause: _ } => assert_eq!((action, &*path), ("list", "config")),
        Error::Other(message) => panic!("{message}"),
    }
}

/// The compiler is the judge of these.
const _: () = {
    const fn data<T: Clone + Debug + Send + Sync>() {}
    const fn serialized<T: serde::Serialize>() {}
    const fn ordered<T: Copy + Ord>() {}
    const fn error<T: std::error::Error + Send + Sync + 'static>() {}
    data::<(Finding, Related, Location, Severity, Entry, Disk, Memory)>();
    serialized::<(Finding, Related, Location, Severity)>();
    ordered::<Severity>();
    error::<Error>();
    let _: fn() -> ExitCode = infragen::cli::main;
    let _: fn(&dyn Tree) -> Result<Rendered, Error> = render;
};
