//! Holds the page of owners to the table. `make docs` rewrites its rows.

use std::fmt::Write;

use super::{Attr, KINDS, Owner, is_of_provider};

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/ownership.md");
const START: &str = "<!-- From the table in src/netbox: `make docs` rewrites what follows. -->\n";

fn rows() -> String {
    let mut page =
        String::from("\n| Object | Ours | Ours if set | Set at creation | People's |\n|---|---|---|---|---|\n");
    let mut exceptions = String::new();
    let kinds = KINDS.iter().filter(|kind| is_of_provider(kind.resource) && !kind.object_type.is_empty());
    for kind in kinds {
        let listed = |mut fields: Vec<&str>| {
            fields.dedup();
            fields.iter().map(|field| format!("`{field}`")).collect::<Vec<_>>().join(", ")
        };
        let tested = || kind.attrs.iter().filter(|attr| attr.since <= super::versions::NEWEST);
        let owned = |owner| listed(tested().filter(|attr| attr.owner == owner).map(|attr| attr.field).collect());
        let columns = [Owner::Ours, Owner::OursIfSet, Owner::CreateOnly, Owner::People].map(owned);
        writeln!(page, "| {} | {} |", kind.noun, columns.join(" | ")).unwrap();
        for Attr { field, exception, .. } in kind.attrs.iter().filter(|attr| !attr.exception.is_empty()) {
            writeln!(exceptions, "| {} | `{field}` | {exception} |", kind.noun).unwrap();
        }
    }
    format!("{page}\n| Object | Field | Exception |\n|---|---|---|\n{exceptions}")
}

#[test]
fn the_page_of_owners_is_the_table() {
    let committed = std::fs::read_to_string(PAGE).unwrap();
    let wanted = [committed.split_once(START).unwrap().0, START, &rows()].concat();
    if std::env::var_os("INFRAGEN_WRITE_DOCS").is_some() {
        std::fs::write(PAGE, &wanted).unwrap();
    }
    assert!(std::fs::read_to_string(PAGE).unwrap() == wanted, "docs/ownership.md is stale: run `make docs`");
}
