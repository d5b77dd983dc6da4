//! Every stage's rules, as one list.

use std::fmt::Write;

use super::{diff::Hazard, edit::sheet::invalid_sheet};
use crate::{base::diagnostic::Rule, checks, load, model::lock::invalid_lock, output, resolve, targets};

/// In the manual's order.
pub fn all() -> Vec<&'static Rule> {
    let stages = [load::rules::ALL, resolve::rules::ALL, targets::rules::ALL, output::rules::ALL];
    let mut rules = stages.concat();
    rules.extend(checks::rules().chain([&invalid_lock::RULE, &invalid_sheet::RULE]));
    rules.sort_by_key(|rule| (rule.topic, rule.name));
    // Two stages may raise one rule.
    rules.dedup_by_key(|rule| rule.name);
    rules
}

/// The name and the page of every rule and every danger.
pub fn pages() -> Vec<(&'static str, String)> {
    let dangers = Hazard::ALL.iter().map(|hazard| (hazard.code(), hazard.page()));
    all().into_iter().map(|rule| (rule.name, rule.page())).chain(dangers).collect()
}

/// Every page, as `docs/rules.md` has them.
pub fn manual() -> String {
    let mut manual = String::from(
        "# Rules\n\n`infragen explain` prints this page, and `infragen explain RULE` one entry of it. An error stops a render.\n\
         A warning does not, and `silence: [name]` in `config/infragen.yaml` turns it off.\n",
    );
    for rules in all().chunk_by(|a, b| a.topic == b.topic) {
        _ = write!(manual, "\n## {}\n", rules[0].topic.heading());
        rules.iter().for_each(|rule| _ = write!(manual, "\n{}", rule.page()));
    }
    manual.push_str(
        "\n## Dangers\n\n`infragen diff` lists these first, in this order. A danger stops no render, and fails `--fail-on-danger`.\n",
    );
    Hazard::ALL.iter().for_each(|hazard| _ = write!(manual, "\n{}", hazard.page()));
    manual
}
