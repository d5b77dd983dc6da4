//! What targets render. It is text, so the files that differ are parsed, and their blocks compared.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::prelude::*;
use crate::{
    hcl::{self, File, Moves, Outline, Statement},
    lower,
    output::imports::Waiting,
    plan::{UnitPlan, UnitPlans},
};

/// A block, and the name of the target that renders it.
type TargetBlock<'f> = (&'f str, Outline);

/// Also adds the targets' resources to `units`.
pub fn review(review: &Review, notes: &mut Notes, units: &mut UnitPlans) {
    for unit in lower::units(review.new.lock) {
        let [old, new] = [review.old.estate, review.new.estate]
            .map(|estate| estate.targets.get(&unit.id).map_or(&[][..], |module| &module.files));
        for (target, plan) in plans_by_target(&differing_blocks(old, new), &differing_blocks(new, old)) {
            if !review.removed_dcs.contains(&unit.id) {
                describe(&unit.id, target, &plan, notes);
            }
            units.of(&unit.id).merge(plan);
        }
    }
}

fn describe(dc: &DcId, target: &str, plan: &UnitPlan, notes: &mut Notes) {
    let subject = format!("target {target}");
    let lists = [("adds", &plan.add), ("changes", &plan.change), ("moves", &plan.moved), ("forgets", &plan.forget)];
    let details =
        lists.iter().filter(|(_, list)| !list.is_empty()).map(|(verb, list)| format!("{verb} {}", some(list)));
    notes.change(Mark::Changed, Some(dc), &subject, details.collect());
    if !plan.destroy.is_empty() {
        let message = format!("destroys {}", some(&plan.destroy));
        let help =
            "If it has only a new label, give the template a `moved` block. To keep it, `terragrunt state rm` it.";
        notes.dangers.push(Hazard::Destroyed.at(Some(dc), subject, message).help(help));
    }
}

/// The blocks of those `files` that are not among `others` with the same text.
fn differing_blocks<'f>(files: &'f [File], others: &[File]) -> Vec<TargetBlock<'f>> {
    let others: FxHashMap<_, _> = others.iter().map(|file| (&file.path, &file.text)).collect();
    let mut blocks = Vec::new();
    for file in files.iter().filter(|file| others.get(&file.path) != Some(&&file.text)) {
        let target = file.path.rsplit('/').next().and_then(|name| name.split('.').nth(1)).unwrap_or_default();
        // An estate is invalid if a target's output is not HCL, so this parses.
        blocks.extend(hcl::outline(&file.text).unwrap_or_default().into_iter().map(|block| (target, block)));
    }
    blocks
}

fn plans_by_target<'f>(old: &[TargetBlock<'f>], new: &[TargetBlock<'f>]) -> BTreeMap<&'f str, UnitPlan> {
    let mut moves = Moves::default();
    for (_, block) in new {
        moves.read_outline(block);
    }
    let imported = Waiting::of(new.iter().map(|(_, block)| block)).imported;
    let (old, mut new) = (declared(old), declared(new));
    moves.apply(old.keys().map(ToString::to_string).collect());

    let mut plans = BTreeMap::<_, UnitPlan>::new();
    for (from, (old_target, old_body)) in old {
        let to = moves.follow(from);
        if let Some((target, body)) = new.remove(to) {
            let plan = plans.entry(target).or_default();
            if to != from {
                plan.moved.push(to.clone());
            }
            if body != old_body {
                plan.change.push(to.clone());
            }
        } else {
            let plan = plans.entry(old_target).or_default();
            let list = if moves.forgotten.contains(from) { &mut plan.forget } else { &mut plan.destroy };
            list.push(from.clone());
        }
    }
    for (address, (target, _)) in new {
        let plan = plans.entry(target).or_default();
        let list = if imported.contains(address) { &mut plan.import } else { &mut plan.add };
        list.push(address.clone());
    }
    plans
}

/// The target and the body of each resource and module call, by its address.
fn declared<'a, 'f>(blocks: &'a [TargetBlock<'f>]) -> BTreeMap<&'a String, (&'f str, &'a Statement)> {
    let declarations = blocks.iter().filter(|(_, block)| matches!(block.statement, Statement::Declare(_)));
    declarations.map(|(target, block)| (&block.address, (*target, &block.statement))).collect()
}
