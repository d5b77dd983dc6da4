//! What an import wrote and what it passed over. The report's fields are the JSON format.

use std::{collections::BTreeMap, fmt::Write};

use serde::Serialize;

use super::{prelude::*, scope::Scope};
use crate::{
    base::diagnostic::{Diagnostic, counted},
    survey::{HOST_KINDS, interface_of},
};

/// One of NetBox's objects, or one key of it that can be left out with no harm to the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Part {
    pub noun: &'static str,
    pub key: Option<&'static str>,
    pub list: &'static str,
    pub id: u64,
}

impl Part {
    pub fn of(kind: &Kind, record: &Record) -> Self {
        Self { noun: kind.noun, key: None, list: kind.api.unwrap_or_default(), id: record.id }
    }

    pub fn key(self, key: &'static str) -> Self {
        Self { key: Some(key), ..self }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Reason {
    /// The same for all that share a cause.
    pub why: String,
    /// What a rule said of this one.
    pub detail: Option<String>,
}

impl Reason {
    pub fn of(error: &Diagnostic) -> Self {
        Self { why: format!("it would break the rule `{}`", error.rule.name), detail: Some(error.message.clone()) }
    }
}

impl<T: Into<String>> From<T> for Reason {
    fn from(why: T) -> Self {
        Self { why: why.into(), detail: None }
    }
}

#[derive(Debug, Serialize)]
pub struct ImportReport {
    /// How many objects of each kind are new to the estate.
    pub written: BTreeMap<&'static str, usize>,
    /// How many silent keys were given NetBox's value.
    pub filled: usize,
    pub passed_over: Vec<PassedOver>,
    /// How many NetBox has of each kind that is looked up where it is used.
    pub looked_up: BTreeMap<&'static str, usize>,
    /// The length of each list that infragen has no key for; `None` if the token may not read it.
    pub without_key: BTreeMap<String, Option<usize>>,
}

#[derive(Debug, Serialize)]
pub struct PassedOver {
    pub kind: &'static str,
    pub name: String,
    pub list: &'static str,
    pub id: u64,
    /// Set where only this key was left out, so that its value stays people's.
    pub key: Option<&'static str>,
    #[serde(flatten)]
    pub reason: Reason,
}

impl ImportReport {
    pub(super) fn of(Drafted { files, implied, passed_over, .. }: Drafted, fetched: &Fetched, scope: &Scope) -> Self {
        let (mut written, mut filled, mut objects) = (BTreeMap::new(), 0, implied);
        for (draft, part) in files.iter().flat_map(|draft| draft.written().map(move |part| (draft, part))) {
            match part.key {
                None => _ = objects.insert(part),
                Some(_) => filled += usize::from(!draft.is_new()),
            }
        }
        for part in objects {
            *written.entry(part.noun).or_default() += 1;
        }
        let entry = |(Part { noun, key, list, id }, reason)| {
            let name = fetched.find(list, id).map(|record| record.full_title()).unwrap_or_default();
            PassedOver { kind: noun, name, list, id, key, reason }
        };
        let mut passed_over: Vec<_> =
            passed_over.into_iter().filter(|(part, _)| is_asked_for(fetched, scope, *part)).map(entry).collect();
        passed_over.sort_by(|a, b| (a.kind, a.key, &a.reason.why).cmp(&(b.kind, b.key, &b.reason.why)));
        let looked_up = fetched.looked_up().filter(|(_, count)| *count > 0).map(|(kind, count)| (kind.noun, count));
        let without_key = fetched.others.iter().filter(|(_, length)| *length != Some(0)).cloned().collect();
        let mut report = Self { written, filled, passed_over, looked_up: looked_up.collect(), without_key };
        if scope.is_by_name() {
            (report.looked_up, report.without_key) = Default::default();
        }
        report
    }

    /// Those that share a reason share a line.
    pub fn human(&self) -> String {
        const NAMED: usize = 3;
        let mut out = String::from(if self.passed_over.is_empty() { "" } else { "Passed over:\n" });
        for alike in self.passed_over.chunk_by(|a, b| (a.kind, a.key, &a.reason.why) == (b.kind, b.key, &b.reason.why))
        {
            let PassedOver { kind, key, reason, .. } = &alike[0];
            let key = key.map(|key| format!("`{key}` of ")).unwrap_or_default();
            let mut names: Vec<_> = alike.iter().take(NAMED).map(|it| it.name.as_str()).collect();
            names.extend((alike.len() > NAMED).then_some("..."));
            let detail = reason.detail.as_ref().map(|detail| format!(": {detail}")).unwrap_or_default();
            let line = format!("{key}{} ({}): {}{detail}", how_many(alike.len(), kind), names.join(", "), reason.why);
            _ = writeln!(out, "  {}", printable(&line));
        }
        let lists = |is_readable: bool| {
            let lists = self.without_key.iter().filter(move |(_, length)| length.is_some() == is_readable);
            lists.map(|(list, length)| length.map_or(list.clone(), |length| format!("{list} ({length})"))).collect()
        };
        let counts =
            |counts: &BTreeMap<&str, usize>| counts.iter().map(|(noun, count)| how_many(*count, noun)).collect();
        let mut written: Vec<_> = counts(&self.written);
        written.extend((self.filled > 0).then(|| counted(self.filled, "silent key")));
        for (heading, items) in [
            ("Passed over, since infragen has no key for them", lists(true)),
            ("Not counted, since the token may not read them", lists(false)),
            ("Left in NetBox, and looked up where they are used", counts(&self.looked_up)),
            ("Written", if written.is_empty() { vec!["nothing".into()] } else { written }),
        ] {
            if !Vec::is_empty(&items) {
                _ = writeln!(out, "{heading}: {}.", printable(&items.join(", ")));
            }
        }
        out.trim_end().into()
    }
}

/// Whether it is a wanted object, or has to do with a wanted host.
fn is_asked_for(fetched: &Fetched, scope: &Scope, part: Part) -> bool {
    if scope.wants(part) {
        return true;
    }
    let Some(record) = fetched.find(part.list, part.id) else { return true };
    let port = interface_of(fetched, record).unwrap_or(record);
    HOST_KINDS.iter().any(|kind| {
        let hosts = port.mentions(kind.host.api.unwrap_or_default());
        hosts.into_iter().filter_map(|id| fetched.get(kind.host, id)).any(|host| scope.wants(Part::of(kind.host, host)))
    })
}

fn how_many(count: usize, noun: &str) -> String {
    if noun.ends_with('x') && count != 1 { format!("{count} {noun}es") } else { counted(count, noun) }
}
