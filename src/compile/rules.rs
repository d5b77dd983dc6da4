//! Every stage's rules, as one list.

use crate::{base::diagnostic::Rule, checks, house, load, model::lock::invalid_lock, output, resolve, targets};

/// In the manual's order.
pub fn all() -> Vec<&'static Rule> {
    let stages = [load::rules::ALL, resolve::rules::ALL, targets::rules::ALL, house::rules::ALL, output::rules::ALL];
    let mut rules = stages.concat();
    rules.extend(checks::rules().chain([&invalid_lock::RULE]));
    rules.sort_by_key(|rule| (rule.topic, rule.name));
    // Two stages may raise one rule.
    rules.dedup_by_key(|rule| rule.name);
    rules
}
