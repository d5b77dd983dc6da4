//! One pass over what NetBox holds. Each sibling file adds the methods for its kinds.

use std::collections::{BTreeMap, BTreeSet};

use ipnet::IpNet;
use serde_json::{Value, json};

use super::{
    Scope,
    catalog::Catalog,
    draft::Draft,
    hosts::Hosts,
    names::Names,
    networks::Networks,
    places::Places,
    report::{Part, Reason},
    stock::Stock,
    subnets::Subnets,
    vlans::Vlans,
};
use crate::{
    Error, Result,
    base::{
        source::{Sources, Span},
        value::{CUSTOM_STATUS, Line},
    },
    load::{Config, Origin, Record as _, documents::SettingsFile},
    model::{CatalogKind, Estate, Vrf},
    netbox::{self, api::Record, custom_fields::as_text},
};

pub struct Describer<'a> {
    pub stock: &'a Stock,
    pub estate: &'a Estate,
    pub config: &'a Config,
    sources: &'a Sources,
    refused: BTreeMap<Part, Reason>,
    pub names: Names,
    pub places: Places,
    pub catalog: Catalog<'a>,
    pub vlans: Vlans,
    pub subnets: Subnets<'a>,
    pub networks: Networks,
    pub hosts: Hosts<'a>,
    pub out: Description<'a>,
}

#[derive(Default)]
pub struct Description<'a> {
    pub drafts: Vec<Draft<'a>>,
    pub passed_over: BTreeMap<Part, Reason>,
    pub addresses: Vec<WrittenAddress>,
    pub contexts: Vec<WrittenContext>,
}

/// An address as NetBox has it, and the file that it is written in.
pub struct WrittenAddress {
    pub part: Part,
    pub path: String,
    pub vrf: Vrf,
    pub address: IpNet,
}

/// The same for one key of a host's local context.
pub struct WrittenContext {
    pub part: Part,
    pub path: String,
    pub key: String,
    pub value: Value,
}

impl<'a> Describer<'a> {
    pub fn new(
        stock: &'a Stock,
        estate: &'a Estate,
        config: &'a Config,
        sources: &'a Sources,
        scope: &Scope,
        refused: BTreeMap<Part, Reason>,
    ) -> Self {
        let mut names = Names::of(config);
        let (places, catalog) = (Places::of(stock, estate, &scope.shared, &mut names), Catalog::of(stock, estate));
        let (vlans, subnets, networks, hosts, out) = Default::default();
        Self { stock, estate, config, sources, refused, names, places, catalog, vlans, subnets, networks, hosts, out }
    }

    pub fn describe(mut self) -> Result<Description<'a>> {
        self.describe_subnets();
        self.describe_ranges();
        self.describe_lone_vlans();
        self.describe_hosts();
        self.describe_ports_and_addresses();
        let settings = self.settings()?;
        self.out.drafts.extend(self.subnets.drafts.into_iter().chain(self.hosts.drafts).chain([settings]));
        self.out.drafts.retain(|draft| !draft.is_empty() || draft.is_new() && draft.subject.is_some());
        Ok(self.out)
    }

    fn settings(&self) -> Result<Draft<'a>> {
        let mut draft = match self.config.settings.given() {
            Some(file) => self.over(file.span, None, SettingsFile::KEYS, |_| false),
            None => Draft::new("config/infragen.yaml".into(), None, SettingsFile::KEYS),
        };
        // An estate that has been applied keeps its provider.
        let given = self.config.settings.get().and_then(|file| file.providers.get()?.netbox.get()?.version.get());
        if let Some(server) = self.stock.version.filter(|_| self.estate.dcs.is_empty() && given.is_none()) {
            let provider = netbox::provider_for(server)
                .ok_or_else(|| Error::new(format!("NetBox {server} is older than any provider that infragen knows")))?;
            draft.set(&["providers", "netbox", "version"], provider.to_string(), None);
        }
        self.catalog.list_existing(&mut draft);
        Ok(draft)
    }

    /// A draft for the file that a span is in.
    pub fn over(
        &self,
        span: Span,
        subject: Option<Part>,
        order: &'static [&'static str],
        is_written: impl Fn(&[&str]) -> bool + 'a,
    ) -> Draft<'a> {
        let source = &self.sources[span.file];
        Draft::new(source.path.to_string(), subject, order).over(&source.text, is_written)
    }

    /// A draft for a file whose keys are each written or silent as a whole.
    pub fn over_record<R: crate::load::Record>(&self, origin: &Origin, file: &'a R, subject: Part) -> Draft<'a> {
        self.over(origin.span, Some(subject), R::KEYS, |path| {
            path.first().is_some_and(|key| file.span_of(key).is_some())
        })
    }

    pub fn pass_over(&mut self, part: Part, why: impl Into<Reason>) {
        self.out.passed_over.entry(part).or_insert_with(|| why.into());
    }

    /// The value, unless it is an error, for which `part` is passed over.
    pub fn or_pass_over<T>(&mut self, part: Part, value: Result<T, impl Into<Reason>>) -> Option<T> {
        value.map_err(|why| self.pass_over(part, why)).ok()
    }

    /// Whether no rule has turned it down.
    pub fn admits(&mut self, part: Part) -> bool {
        self.or_pass_over(part, self.refused.get(&part).cloned().map_or(Ok(()), Err)).is_some()
    }

    /// Writes a value, unless it is empty, the estate has one, or it has been turned down.
    pub fn offer(&mut self, draft: &mut Draft, part: Part, path: &[&str], value: impl Into<Value>) {
        let value = value.into();
        if !is_blank(&value) && !(draft.is_written)(path) && self.admits(part) {
            draft.set(path, value, Some(part));
        }
    }

    /// For a key whose silence clears the field, so that a new object cannot do without it.
    pub fn needed(&mut self, draft: &mut Draft, key: &'static str, value: impl Into<Value>) {
        match draft.subject {
            Some(subject) if draft.is_new() => self.offer(draft, subject, &[key], value),
            _ => self.optional(draft, key, Ok::<_, String>(value)),
        }
    }

    /// For a key whose silence leaves the field to people.
    pub fn optional(&mut self, draft: &mut Draft, key: &'static str, value: Result<impl Into<Value>, String>) {
        let Some(part) = draft.subject.filter(|_| !(draft.is_written)(&[key])).map(|it| it.key(key)) else { return };
        if let Some(value) = self.or_pass_over(part, value) {
            self.offer(draft, part, &[key], value);
        }
    }

    /// An optional key for a field that refers to a catalogue entry.
    pub fn optional_entry(&mut self, draft: &mut Draft, record: &Record, key: &'static str, kind: CatalogKind) {
        if !(draft.is_written)(&[key]) {
            let name = self.catalog.name_in(record, key, kind);
            self.optional(draft, key, name);
        }
    }

    /// `status`, `description` and `custom_fields`, which hosts and prefixes have alike.
    pub fn common_keys(&mut self, draft: &mut Draft, record: &Record, statuses: &[&str]) {
        self.needed(draft, "status", status(record, statuses));
        self.needed(draft, "description", record.text("/description"));
        self.optional_entry(draft, record, "tenant", CatalogKind::Tenant);
        let Some(part) = draft.subject.filter(|_| !(draft.is_written)(&["custom_fields"])) else { return };
        let (part, mut fields) = (part.key("custom_fields"), serde_json::Map::new());
        for (name, value) in record.fields["custom_fields"].as_object().into_iter().flatten() {
            let text = as_text(value, None);
            match text.parse::<Line<2000>>() {
                _ if is_blank(value) => {}
                Ok(line) if *line == *text => _ = fields.insert(name.clone(), text.into()),
                _ => self.pass_over(part, "a value that is not one line of up to 2,000 characters is left to people"),
            }
        }
        self.offer(draft, part, &["custom_fields"], fields);
    }

    /// Those that the YAML can name. The others stay in NetBox as people's.
    pub fn tags_of(&mut self, record: &Record, part: Part) -> BTreeSet<String> {
        let mut names = BTreeSet::new();
        for id in record.fields["tags"].as_array().into_iter().flatten().filter_map(|tag| tag["id"].as_u64()) {
            let name = self.catalog.name_of_tag(id);
            names.extend(self.or_pass_over(part.key("tags"), name));
        }
        names
    }
}

pub fn unless_active(record: &Record) -> Option<&str> {
    Some(record.text("/status/value")).filter(|status| *status != "active")
}

/// For a key whose silence means `active`. NetBox may be given more statuses than the `known`, and its provider not.
pub fn status<'r>(record: &'r Record, known: &[&str]) -> Option<&'r str> {
    unless_active(record)
        .map(|status| if status.is_empty() || known.contains(&status) { status } else { CUSTOM_STATUS })
}

pub fn is_blank(value: &Value) -> bool {
    [Value::Null, json!(""), json!([]), json!({})].contains(value)
}

/// A mapping of the entries that have a value.
pub fn mapping<const N: usize>(entries: [(&str, Value); N]) -> Value {
    entries.into_iter().filter(|(_, value)| !is_blank(value)).collect()
}

/// How many records have each key.
pub fn tally<'r, K: std::hash::Hash + Eq>(
    records: &'r [std::rc::Rc<Record>],
    key: impl Fn(&'r Record) -> K,
) -> rustc_hash::FxHashMap<K, usize> {
    let mut counts = rustc_hash::FxHashMap::default();
    records.iter().for_each(|record| *counts.entry(key(record)).or_default() += 1);
    counts
}
