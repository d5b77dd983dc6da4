//! Brings a unit's `imports.tf` up to date, and keeps what people wrote in it.

use std::collections::{BTreeMap, BTreeSet};

use crate::{
    Result,
    base::{tree::Tree, value::DcId},
    hcl::{self, Block, Expr, Outline, Statement, TfAddress},
    output::{imports, rules::unsettled_import},
};

const PREFACE: &str =
    "# For one apply, from `infragen adopt` or `infragen pin`. Delete this file once it has been applied.\n";

/// What one unit's file should say.
#[derive(Debug, Default)]
pub struct Imports {
    /// What Terraform is to forget without destroying it.
    pub forgotten: BTreeSet<TfAddress>,
    /// Each resource's ID in NetBox.
    pub imported: BTreeMap<TfAddress, u64>,
    /// How many resources are ambiguous, if all of the unit was looked for. Any other import of ours is then stale.
    pub ambiguous: Option<usize>,
}

impl Imports {
    /// The file's text with these blocks in it; `None` if that leaves nothing to say.
    pub fn merged(&self, tree: &dyn Tree, unit: &DcId, before: Option<&str>) -> Result<Option<String>> {
        let before = before.unwrap_or(PREFACE);
        let (earlier, by_hand) = (imports::outline(unit, before)?, imports::declared_by_hand(tree, unit)?);
        let mut forgotten: BTreeMap<_, _> = self.forgotten.iter().map(|at| (at.to_string(), at)).collect();
        let mut imported: BTreeMap<_, _> = self.imported.iter().map(|(at, id)| (at.to_string(), (at, id))).collect();
        let is_stale = |address: &String| {
            forgotten.contains_key(address)
                || self.ambiguous.is_some() && imports::is_ours(address) && !by_hand.contains(address)
        };

        let mut dropped = Vec::new();
        for Outline { address, statement, bytes, .. } in earlier.iter().rev() {
            let Statement::Import(id) = statement else { continue };
            match imported.get(address) {
                Some((_, new)) if *id == Some(new.to_string()) => _ = imported.remove(address),
                None if !is_stale(address) => {}
                _ => dropped.push(before[..bytes.start].trim_end().len()..bytes.end),
            }
        }
        let (mut text, mut kept_from) = (String::new(), 0);
        for bytes in dropped.into_iter().rev() {
            text.push_str(&before[kept_from..bytes.start]);
            kept_from = bytes.end;
        }
        text.push_str(&before[kept_from..]);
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
        if let Some(count) = self.ambiguous {
            text = unsettled_import::marked(&text, count);
        }
        Ok((text.trim() != PREFACE.trim()).then_some(text))
    }
}
