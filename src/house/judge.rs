//! Runs house rules over a model's objects.

use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering::Relaxed},
};

use minijinja::{Error, ErrorKind, value::Object};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{engine::Output, subjects::Judged, *};

/// A message is cut to this many characters.
const LONGEST_MESSAGE: usize = 500;

/// An expression that fails does not say what fuel it took. So a rule is given up after a batch that brings it to this many failures.
const MOST_FAILURES: usize = 100;
const BATCH: usize = 500;

pub fn run(
    rules: &[&HouseRule],
    engine: &Engine,
    model: &Model,
    dcs: &BTreeSet<DcId>,
    sources: &Sources,
    found: &mut Vec<Diagnostic>,
) {
    // A dc's lists cost far more than most rules do, so only those that are read are built.
    let mut wanted = BTreeSet::new();
    for rule in rules {
        let names = rule.when.iter().chain([&rule.assert]).chain(&rule.message).flat_map(|code| &code.names);
        wanted.extend(names.copied().filter(|name| *name != rule.subject.noun()));
    }
    let around: FxHashMap<_, _> = dcs.par_iter().map(|dc| (dc, subjects::around(model, dc, &wanted))).collect();

    for subject in Subject::all().filter(|subject| rules.iter().any(|rule| rule.subject == *subject)) {
        let mut objects = subjects::list(model, subject);
        objects.retain(|object| dcs.contains(&object.origin.dc));
        let allowed = runaway_rule::fuel_for_all(objects.len());
        let trial = |rule| Trial {
            rule,
            engine,
            allowed,
            spent: AtomicU64::new(0),
            violations: Vec::new(),
            failures: Vec::new(),
        };
        let mut trials: Vec<_> = rules.iter().copied().filter(|rule| rule.subject == subject).map(trial).collect();
        for batch in objects.chunks(BATCH) {
            let judge = |object: &Judged| {
                let around = around.get(&object.origin.dc).cloned().unwrap_or_default();
                let scope = Value::from_object(Scope { noun: subject.noun(), object: (object.view)(), around });
                let trials =
                    trials.iter().enumerate().filter(|(_, trial)| !trial.has_run_away() && !trial.is_given_up());
                trials.filter_map(|(at, trial)| Some((at, trial.judge(object, &scope)?))).collect::<Vec<_>>()
            };
            for (object, verdicts) in batch.iter().zip(batch.par_iter().map(judge).collect::<Vec<_>>()) {
                for (at, Verdict { violation, failure }) in verdicts {
                    trials[at].violations.extend(violation.map(|message| object.span.holding(message)));
                    trials[at].failures.extend(failure.map(|failure| (object, failure)));
                }
            }
        }
        for trial in trials {
            trial.report(sources, found);
        }
    }
}

/// What an expression can name: its object, and the dc's lists.
#[derive(Debug)]
struct Scope {
    noun: &'static str,
    object: Value,
    around: Value,
}

impl Object for Scope {
    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        self.get_value_by_str(key.as_str()?)
    }

    fn get_value_by_str(self: &Arc<Self>, name: &str) -> Option<Value> {
        if name == self.noun {
            return Some(self.object.clone());
        }
        self.around.get_attr(name).ok().take_if(|value| !value.is_undefined())
    }
}

/// One rule, on its way over its objects.
struct Trial<'t> {
    rule: &'t HouseRule<'t>,
    engine: &'t Engine,
    allowed: u64,
    spent: AtomicU64,
    violations: Vec<Spanned<String>>,
    failures: Vec<(&'t Judged<'t>, Failure<'t>)>,
}

/// Why an object did not simply pass. Both are given where the message cannot be written.
struct Verdict<'t> {
    violation: Option<String>,
    failure: Option<Failure<'t>>,
}

/// Code that could not be run.
struct Failure<'t> {
    code: &'t Code<'t>,
    fault: Fault,
}

impl<'t> Trial<'t> {
    fn judge(&self, object: &Judged, scope: &Value) -> Option<Verdict<'t>> {
        match self.is_broken_by(scope) {
            Ok(false) => return None,
            Ok(true) => {}
            Err(failure) => return Some(Verdict { violation: None, failure: Some(failure) }),
        }
        let (message, failure) = match self.rule.message.as_ref().map(|message| self.run(message, scope)) {
            Some(Ok(output)) => (output.text, None),
            Some(Err(failure)) => (String::new(), Some(failure)),
            None => (String::new(), None),
        };
        let message = match message.trim() {
            "" => format!("{} fails `{}`", object.name(), self.rule.assert.text.value),
            message => message.into(),
        };
        let mut shown: String = message.chars().take(LONGEST_MESSAGE).collect();
        if shown.len() < message.len() {
            shown.push_str("...");
        }
        Some(Verdict { violation: Some(one_line(&shown)), failure })
    }

    fn is_broken_by(&self, scope: &Value) -> Result<bool, Failure<'t>> {
        if let Some(when) = &self.rule.when {
            let chosen = self.run(when, scope)?.value;
            // To take this for false would let a misspelt custom field switch the rule off.
            if chosen.is_undefined() {
                let error = Error::new(ErrorKind::UndefinedError, format!("{} is undefined", quoted(when.text)));
                return Err(Failure { code: when, fault: engine::fault(&error) });
            }
            if !chosen.is_true() {
                return Ok(false);
            }
        }
        Ok(!self.run(&self.rule.assert, scope)?.value.is_true())
    }

    fn run(&self, code: &'t Code<'t>, scope: &Value) -> Result<Output, Failure<'t>> {
        let result = self.engine.run(code, scope);
        let fuel = match &result {
            Ok(output) => output.fuel,
            Err(error) if error.kind() == ErrorKind::OutOfFuel => self.allowed + 1,
            Err(_) => 0,
        };
        self.spent.fetch_add(fuel, Relaxed);
        result.map_err(|error| Failure { code, fault: engine::fault(&error) })
    }

    fn has_run_away(&self) -> bool {
        self.spent.load(Relaxed) > self.allowed
    }

    fn is_given_up(&self) -> bool {
        self.failures.len() >= MOST_FAILURES
    }

    /// A finding for each violation, and at most one for the rule itself.
    fn report(self, sources: &Sources, found: &mut Vec<Diagnostic>) {
        let HouseRule { rule, assert, help, .. } = self.rule;
        let as_severe =
            |error| if rule.severity == Severity::Error { error } else { unfinished_rule::instead_of(error) };
        // Which objects it had reached by then depends on the threads, so none is reported.
        if self.has_run_away() {
            found.push(as_severe(runaway_rule::found(assert.text.span, rule.name)));
            return;
        }
        let others = match self.failures.len() {
            0 | 1 => String::new(),
            _ if self.is_given_up() => " and many others".into(),
            count => format!(" and {}", counted(count - 1, "other")),
        };
        for Spanned { value, span } in self.violations {
            found.push(Diagnostic { help: help.map(String::from), ..rule.at(span, value) });
        }
        if let Some((object, Failure { code, mut fault })) = self.failures.into_iter().next() {
            fault.why.message =
                format!("`{}` cannot judge {}{others}: {}", rule.name, object.name(), fault.why.message);
            let error = invalid_rule::found(fault.placed(code.text, sources));
            found.push(as_severe(error.also(object.span, "while judging this")));
        }
    }
}
