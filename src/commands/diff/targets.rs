//! What targets render. It is text, so the files that differ are parsed, and their blocks compared.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::{Hazard, Mark, Notes, Review, fields::some};
use crate::{
    base::value::DcId,
    hcl::{self, File, Moves, Outline, Statement},
    lower,
    output::imports::Waiting,
    plan::UnitPlan,
};

/// Adds the targets' resources to `units`.
pub fn review(review: &Review, notes: &mut Notes, units: &mut Vec<UnitPlan>) {
    for unit in lower::units(review.new.lock) {
        let [old, new] = [review.old.estate, review.new.estate]
            .map(|side| side.targets.get(&unit.id).map_or(&[][..], |module| &module.files));
        let plans = plans(&blocks(old, new), &blocks(new, old));
        for (target, plan) in plans {
            tell(review, &unit.id, target, &plan, notes);
            UnitPlan::among(units, &unit.id).absorb(plan);
        }
    }
}

fn tell(review: &Review, dc: &DcId, target: &str, plan: &UnitPlan, notes: &mut Notes) {
    if review.gone.contains(dc) {
        return;
    }
    let subject = format!("target {target}");
    let lists = [("adds", &plan.add), ("changes", &plan.change), ("moves", &plan.moved), ("forgets", &plan.forget)];
    let details =
        lists.iter().filter(|(_, list)| !list.is_empty()).map(|(verb, list)| format!("{verb} {}", some(list)));
    notes.change(Mark::Changed, Some(dc), &subject, details.collect());
    if !plan.destroy.is_empty() {
        let help =
            "If it has only a new label, give the template a `moved` block. To keep it, `terragrunt state rm` it.";
        notes
            .dangers
            .push(Hazard::Destroyed.at(Some(dc), subject, format!("destroys {}", some(&plan.destroy))).help(help));
    }
}

/// The blocks of the files that the other side lacks or has otherwise, each with its target.
fn blocks<'f>(files: &'f [File], others: &[File]) -> Vec<(&'f str, Outline)> {
    let others: FxHashMap<_, _> = others.iter().map(|file| (&file.path, &file.text)).collect();
    let differing = files.iter().filter(|file| others.get(&file.path) != Some(&&file.text));
    let of_file = |file: &'f File| {
        let name = file.path.rsplit('/').next().and_then(|name| name.split('.').nth(1)).unwrap_or_default();
        // A target whose output is not HCL makes no estate.
        hcl::outline(&file.text).unwrap_or_default().into_iter().map(move |block| (name, block))
    };
    differing.flat_map(of_file).collect()
}

/// By target.
fn plans<'b>(old: &[(&'b str, Outline)], new: &[(&'b str, Outline)]) -> BTreeMap<&'b str, UnitPlan> {
    let others = || new.iter().map(|(_, block)| block);
    let mut moves = Moves::default();
    for block in others() {
        if let Statement::Move { to } = &block.statement {
            moves.insert(block.address.clone(), to.clone());
        }
    }
    let Waiting { imported, forgotten } = Waiting::of(others());

    let (old, mut new) = (declared(old), declared(new));
    let mut plans = BTreeMap::<_, UnitPlan>::new();
    for (&from, (target, before)) in &old {
        let last = moves.follow(from);
        let to = if old.contains_key(last) { from } else { last };
        match new.remove(to) {
            Some((_, after)) if to == from && after == *before => {}
            Some((target, after)) => {
                let plan = plans.entry(target).or_default();
                plan.moved.extend((to != from).then(|| to.clone()));
                plan.change.extend((after != *before).then(|| to.clone()));
            }
            None if forgotten.contains(from) => plans.entry(target).or_default().forget.push(from.clone()),
            None => plans.entry(target).or_default().destroy.push(from.clone()),
        }
    }
    for (address, (target, _)) in new {
        let plan = plans.entry(target).or_default();
        if imported.contains(address) { &mut plan.import } else { &mut plan.add }.push(address.clone());
    }
    plans
}

/// Resources and module calls, by address.
fn declared<'a, 'b>(blocks: &'a [(&'b str, Outline)]) -> BTreeMap<&'a String, (&'b str, &'a Statement)> {
    let declarations = blocks.iter().filter(|(_, block)| matches!(block.statement, Statement::Declare(_)));
    declarations.map(|(target, block)| (&block.address, (*target, &block.statement))).collect()
}
