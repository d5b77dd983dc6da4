//! Brings a unit's `imports.tf` up to date, and keeps what people wrote in it.

use std::collections::{BTreeMap, BTreeSet};

use crate::{
    Result,
    base::{tree::Tree, value::DcId},
    hcl::{self, Block, Expr, Outline, Statement, TfAddress},
    output::{imports, rules::unsettled_import},
};

/// What one unit's file should say.
#[derive(Debug, Default)]
pub struct Imports {
    /// What Terraform is to forget without destroying it.
    pub forgotten: BTreeSet<TfAddress>,
    /// Each resource's ID in NetBox.
    pub imported: BTreeMap<TfAddress, u64>,
    pub ambiguous: usize,
    /// Whether all of the unit was looked for, so that any other import of ours is stale.
    pub is_whole: bool,
}

impl Imports {
    /// The file's text with these blocks in it; `None` if that leaves nothing to say.
    pub fn merged(&self, tree: &dyn Tree, unit: &DcId, before: Option<&str>) -> Result<Option<String>> {
        let before = before.unwrap_or(imports::PREFACE);
        let (earlier, by_hand) = (imports::outline(unit, before)?, imports::declared_by_hand(tree, unit)?);
        let mut forgotten: BTreeMap<_, _> = self.forgotten.iter().map(|at| (at.to_string(), at)).collect();
        let mut imported: BTreeMap<_, _> = self.imported.iter().map(|(at, id)| (at.to_string(), (at, id))).collect();
        let is_stale = |address: &String| {
            forgotten.contains_key(address) || self.is_whole && imports::is_ours(address) && !by_hand.contains(address)
        };

        let mut dropped = Vec::new();
        for Outline { address, statement, bytes, .. } in &earlier {
            let Statement::Import(id) = statement else { continue };
            match imported.get(address) {
                Some((_, new)) if *id == Some(new.to_string()) => _ = imported.remove(address),
                None if !is_stale(address) => {}
                _ => dropped.push((before[..bytes.start].trim_end().len()..bytes.end, "")),
            }
        }
        let mut text = imports::spliced(before, dropped);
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
        if self.is_whole || self.ambiguous > 0 {
            text = unsettled_import::marked(&text, self.ambiguous);
        }
        Ok((!imports::says_nothing(&text)).then_some(text))
    }
}
