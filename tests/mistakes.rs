//! Each file of `tests/mistakes` lays a mistake over the small estate, and is named for the rule that it breaks.
//! Its snapshot shows the input above what the user is told. Each is a test of its own.

mod advice;
mod support;

use std::collections::BTreeSet;

use libtest_mimic::{Arguments, Trial};
use support::{archive, sandbox::Sandbox};

fn main() {
    let trial = |name: &str, test: Box<dyn FnOnce() + Send>| {
        Trial::test(name, || {
            test();
            Ok(())
        })
    };
    let mut trials = vec![trial("every_rule_has_a_mistake", Box::new(every_rule_has_a_mistake))];
    for (name, mistake) in archive::all_in("tests/mistakes") {
        trials.push(trial(&name.clone(), Box::new(move || breaks_its_own_rule_and_no_other(&name, &mistake))));
    }
    for (mistake, words, steps) in advice::ALL {
        trials.push(trial(&format!("advice::{mistake}: {words}"), Box::new(|| advice::works(mistake, words, steps))));
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit()
}

fn rules_in(text: &str, pattern: &str) -> BTreeSet<String> {
    regex::Regex::new(pattern).unwrap().captures_iter(text).map(|found| found[1].to_owned()).collect()
}

fn breaks_its_own_rule_and_no_other(name: &str, mistake: &str) {
    let estate = Sandbox::small_with(mistake);
    let before = estate.files();
    let checked = estate.run(&["check"]);
    let run = estate.run(&["render"]);
    assert_eq!((checked.code, &checked.stderr), (run.code, &run.stderr), "{name}: `check` says what `render` does");
    insta::assert_snapshot!(name, format!("{mistake}\n{}", run.stderr));

    let (rule, broken) = (name.split('.').next().unwrap(), rules_in(&run.stderr, r"(?m)^\w+\[([-\w]+)\]"));
    assert!(rule == "many" || broken.iter().eq([rule]), "{name} breaks {broken:?}");
    let is_error = run.stderr.contains("error[");
    run.exits(is_error.into());
    assert_eq!(estate.files() == before, is_error, "{name}: an error writes nothing, and a warning stops nothing");
}

fn every_rule_has_a_mistake() {
    let rules = rules_in(&Sandbox::empty().run(&["explain"]).stdout, r"(?m)^### ([-\w]+) \((?:error|warning)\)");
    let shown: BTreeSet<_> = archive::all_in("tests/mistakes").into_iter().map(|(name, _)| name).collect();
    assert!(rules.len() > 50);
    // `render` reads no sheet; `tests/editing/sheet.rs` has those mistakes.
    assert_eq!(rules.difference(&shown).collect::<Vec<_>>(), ["invalid-sheet"]);
}
