//! Two edits to a copy of the module, without which `-target` would read too much or do too little.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::reach::{Module, Touched, Written};
use crate::{
    hcl::graph::{Role, Takes},
    lower::names,
    netbox::ALLOCATION,
};

/// The edited files' texts, by path.
pub fn module(module: &Module, touched: &mut Touched) -> Result<BTreeMap<String, String>, String> {
    let mut edited = shortened_barriers(module, touched);
    edited.extend(dropped_outputs(module, touched)?.map(|text| ("dropped-outputs+.tf".into(), text)));
    Ok(edited)
}

/// A target brings all that it waits for into the plan, and an allocation waits for every fixed address of its subnet.
/// Only a new one needs that, so that NetBox is known to have them all when it picks.
fn shortened_barriers(module: &Module, touched: &Touched) -> BTreeMap<String, String> {
    let existing = existing(module);
    let is_new = |block: &&Written| {
        let address = &*block.node.address;
        address.split('.').next() == Some(ALLOCATION.resource) && !existing.contains(address)
    };
    let needed: FxHashSet<_> =
        module.come().filter(is_new).flat_map(|block| &block.node.references).map(|it| &it.address).collect();
    let mut edited = BTreeMap::new();
    // From the last, so that an edit moves no block that is still to come.
    for Written { node, path, file } in module.blocks.iter().rev() {
        let only_waits = node.references.iter().all(|it| it.takes == Takes::Nothing);
        let kept: Vec<_> = node.references.iter().map(|it| &*it.address).filter(|it| touched.contains(*it)).collect();
        if names::is_barrier(&node.address)
            && only_waits
            && kept.len() < node.references.len()
            && !needed.contains(&node.address)
        {
            let (head, list) = (node.address.replace('.', "\" \""), kept.join(", "));
            let text: &mut String = edited.entry(path.to_string()).or_insert_with(|| file.to_string());
            text.replace_range(node.bytes.clone(), &format!("resource \"{head}\" {{\n  depends_on = [{list}]\n}}"));
        }
    }
    edited
}

/// Of the addresses whose blocks differ, those that the state has, under this label or an earlier one.
fn existing<'m>(module: &'m Module) -> FxHashSet<&'m str> {
    let mut existing: FxHashSet<_> = module.gone.iter().map(|block| &*block.node.address).collect();
    // A chain of moves stands in order, from the oldest label.
    for block in module.blocks.iter().filter(|block| block.node.role == Role::Statement) {
        if let [from, to] = &block.node.references[..]
            && existing.contains(&*from.address)
        {
            existing.insert(&to.address);
        }
    }
    existing
}

/// A targeted plan leaves an output in the state after its block has gone. It drops one that is null and waits for a target.
fn dropped_outputs(module: &Module, touched: &mut Touched) -> Result<Option<String>, String> {
    let gone = module.gone.iter().map(|block| &block.node.address).filter(|address| module.get(address).is_none());
    let names: Vec<_> = gone.filter_map(|address| address.strip_prefix("output.")).collect();
    let Some(first) = names.first() else { return Ok(None) };
    let cheapest = module.blocks.iter().filter(|block| matches!(block.node.role, Role::Resource | Role::Reader));
    let target = cheapest.min_by_key(|block| block.node.references.len()).map(|block| &block.node.address);
    let target = target.ok_or_else(|| format!("output.{first} goes, and no resource is left"))?;
    touched.insert(target.clone());
    let block = |name| format!("output \"{name}\" {{\n  value      = null\n  depends_on = [{target}]\n}}\n");
    Ok(Some(names.into_iter().map(block).collect()))
}
