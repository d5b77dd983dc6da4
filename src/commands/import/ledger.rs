//! What goes into a draft, and what is passed over, with the reason.

use std::collections::BTreeMap;

use serde_json::Value;

use super::prelude::*;
use crate::load::is_blank_value;

pub struct Ledger {
    /// What earlier trials turned down.
    pub refused: BTreeMap<Part, Reason>,
    pub passed_over: BTreeMap<Part, Reason>,
}

impl Ledger {
    pub fn pass_over(&mut self, part: Part, why: impl Into<Reason>) {
        self.passed_over.entry(part).or_insert_with(|| why.into());
    }

    /// The value, unless it is an error, for which `part` is passed over.
    pub fn or_pass_over<T>(&mut self, part: Part, value: Result<T, impl Into<Reason>>) -> Option<T> {
        value.map_err(|why| self.pass_over(part, why)).ok()
    }

    /// Whether no trial has turned it down. If one has, it is passed over.
    pub fn admits(&mut self, part: Part) -> bool {
        let Some(why) = self.refused.get(&part) else { return true };
        self.pass_over(part, why.clone());
        false
    }

    /// Writes a value, unless it is empty, the estate has one, or it has been turned down.
    pub fn offer(&mut self, draft: &mut FileDraft, part: Part, path: &[&str], value: impl Into<Value>) {
        let value = value.into();
        if !is_blank_value(&value) && !draft.has(path) && self.admits(part) {
            draft.set(path, value, Some(part));
        }
    }

    /// For a key whose silence clears the field. If a rule refuses it in a new file, the whole object is passed over.
    pub fn needed(&mut self, draft: &mut FileDraft, key: &'static str, value: impl Into<Value>) {
        match draft.subject {
            Some(subject) if draft.is_new() => self.offer(draft, subject, &[key], value),
            _ => self.optional(draft, key, Ok::<_, String>(value)),
        }
    }

    /// For a key whose silence leaves the field to people, so that it can be passed over by itself.
    pub fn optional(&mut self, draft: &mut FileDraft, key: &'static str, value: Result<impl Into<Value>, String>) {
        if let Some(subject) = draft.subject
            && !draft.has(&[key])
            && let Some(value) = self.or_pass_over(subject.key(key), value)
        {
            self.offer(draft, subject.key(key), &[key], value);
        }
    }
}
