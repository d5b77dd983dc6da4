//! Adds blocks to a unit's `imports.tf`, and keeps those that are there.

use std::collections::{BTreeMap, BTreeSet};

use crate::{
    Result,
    base::{tree::Tree, value::DcId},
    hcl::{self, Block, Expr, Outline, Statement, TfAddress},
    output::imports,
};

const PREFACE: &str =
    "# For one apply, from `infragen adopt` or `infragen pin`. Delete this file once it has been applied.\n";

/// What to add to one unit's file.
#[derive(Debug, Default)]
pub struct Imports {
    /// What Terraform is to forget without destroying it.
    pub forgotten: BTreeSet<TfAddress>,
    /// Each resource's ID in NetBox.
    pub imported: BTreeMap<TfAddress, u64>,
}

impl Imports {
    /// The file's text with these blocks in it, or `None` if it has them all.
    ///
    /// An earlier block stays, unless it imports what is now forgotten or has another ID.
    pub fn merged(&self, tree: &dyn Tree, unit: &DcId) -> Result<Option<String>> {
        let before = imports::read(tree, unit)?.unwrap_or_else(|| PREFACE.into());
        let earlier = imports::outline(unit, &before)?;
        let mut forgotten: BTreeMap<_, _> = self.forgotten.iter().map(|at| (at.to_string(), at)).collect();
        let mut imported: BTreeMap<_, _> = self.imported.iter().map(|(at, id)| (at.to_string(), (at, id))).collect();

        let mut text = before.clone();
        for Outline { address, statement, bytes, .. } in earlier.iter().rev() {
            let Statement::Import(id) = statement else { continue };
            match imported.get(address) {
                Some((_, new)) if *id == Some(new.to_string()) => _ = imported.remove(address),
                None if !forgotten.contains_key(address) => {}
                _ => text.replace_range(text[..bytes.start].trim_end().len()..bytes.end, ""),
            }
        }
        for block in earlier.iter().filter(|block| matches!(block.statement, Statement::Remove { .. })) {
            forgotten.remove(&block.address);
        }

        let import = |(at, id): (&TfAddress, _)| Block::new("import").set("to", at.clone()).set("id", Expr::text(id));
        let forgets = forgotten.into_values().cloned().map(Block::forget);
        let blocks: Vec<_> = forgets.chain(imported.into_values().map(import)).collect();
        if !blocks.is_empty() && !text.ends_with('\n') {
            text.push('\n');
        }
        hcl::print(&blocks, &mut text);
        Ok((text != before).then_some(text))
    }
}
