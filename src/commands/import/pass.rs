//! What every kind of object needs during one pass over NetBox's objects, and the keys that several kinds have.

use std::collections::{BTreeMap, BTreeSet};

use ipnet::IpNet;
use serde_json::Value;

use super::{
    catalog::Catalog,
    homes::Homes,
    instances::Instances,
    ledger::Ledger,
    names::Names,
    prelude::*,
    scope::{Scope, WAS_RELEASED},
};
use crate::{
    base::source::{Sources, Span},
    edit::SETTINGS,
    kinds::Holds,
    load::{self, Config, Field, Origin, is_blank_value},
    model::Vrf,
};

const RESPELT: &str = "a value with spaces around it, or of over 100,000 characters, is left to people";

pub struct Pass<'a> {
    pub fetched: &'a Fetched,
    pub estate: &'a Estate,
    pub config: &'a Config,
    sources: &'a Sources,
    pub scope: &'a Scope,
    pub names: Names,
    pub homes: Homes,
    pub catalog: Catalog<'a>,
    pub instances: Instances<'a>,
    pub templates: Templates<'a>,
    pub ledger: Ledger,
    pub out: Drafted<'a>,
}

/// A key of a port or the like, its value, and what is passed over if a rule refuses it.
pub type PartKey = (&'static str, Value, Part);

/// The result of a pass.
#[derive(Default)]
pub struct Drafted<'a> {
    pub files: Vec<FileDraft<'a>>,
    /// The new objects that no key stands for, such as a port that only a cable names.
    pub implied: BTreeSet<Part>,
    pub passed_over: BTreeMap<Part, Reason>,
    /// A trial checks that these two read back as NetBox has them.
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

/// The same for one key of a host's local context, or of a config context's data.
pub struct WrittenContext {
    pub part: Part,
    pub path: String,
    pub key: String,
    pub value: Value,
}

impl<'a> Pass<'a> {
    pub fn new(
        fetched: &'a Fetched,
        estate: &'a Estate,
        (config, sources): (&'a Config, &'a Sources),
        (scope, shared): (&'a Scope, &DcId),
        mut refused: BTreeMap<Part, Reason>,
    ) -> Self {
        refused.extend(scope.released.iter().map(|&part| (part, WAS_RELEASED.into())));
        let mut names = Names::of(config);
        let homes = Homes::of(fetched, estate, shared, &mut names);
        let (catalog, instances) = (Catalog::of(fetched, estate), Instances::of(fetched));
        let ledger = Ledger { refused, passed_over: BTreeMap::new() };
        Self {
            fetched,
            estate,
            config,
            sources,
            scope,
            names,
            homes,
            catalog,
            instances,
            templates: Templates::of(fetched),
            ledger,
            out: Drafted::default(),
        }
    }

    pub fn finish(mut self) -> Drafted<'a> {
        self.out.files.push(self.settings());
        self.out.files.retain(|draft| !draft.is_empty() || draft.is_new() && draft.subject.is_some());
        Drafted { passed_over: self.ledger.passed_over, ..self.out }
    }

    fn settings(&self) -> FileDraft<'a> {
        let mut draft = match self.config.settings.given() {
            Some(file) => self.over(file.span, None, SettingsFile::KEYS, |_| false),
            None => FileDraft::new(SETTINGS.into(), None, SettingsFile::KEYS),
        };
        self.catalog.list_existing(&mut draft);
        draft
    }

    /// A draft of additions to the file that a span is in. Of an object that is not wanted, no key counts as silent.
    pub fn over(
        &self,
        span: Span,
        subject: Option<Part>,
        order: &[&'static str],
        has: impl Fn(&[&str]) -> bool + 'a,
    ) -> FileDraft<'a> {
        let source = &self.sources[span.file];
        let is_wanted = subject.is_none_or(|subject| self.scope.wants(subject));
        // A part may be wanted by itself, and a cable to a wanted host may need a port here.
        let has_parts =
            |key: &&str| ["services", "disks"].contains(key) || PortKind::ALL.iter().any(|it| it.key() == *key);
        let has = move |path: &[&str]| has(path) || !is_wanted && !path.first().is_some_and(has_parts);
        FileDraft::new(source.path.to_string(), subject, order).over(&source.text, has)
    }

    /// The same for a file whose keys are each written or silent as a whole.
    pub fn over_record<R: load::FixedKeys>(
        &self,
        origin: &Origin,
        (file, custom_fields): (&'a R, &'a Field<CustomFields>),
        subject: Part,
    ) -> FileDraft<'a> {
        let has = move |path: &[&str]| match path {
            ["custom_fields", name] => has_custom_field(custom_fields, name),
            _ => path.first().is_some_and(|key| file.span_of(key).is_some()),
        };
        self.over(origin.span, Some(subject), R::KEYS, has)
    }

    /// Fills in the silent ones among `keys`. It fails if a new file of `dc` cannot say one that it cannot do without.
    pub fn plain_keys<'k>(
        &mut self,
        draft: &mut FileDraft,
        dc: &DcId,
        (row, record): (&Kind, &Record),
        keys: impl IntoIterator<Item = &'k Key>,
    ) -> Result<(), String> {
        for key in keys {
            let (Some(attr), false) = (row.attr(key.attribute), draft.has(&[key.name])) else { continue };
            let value = self.plain_value(dc, (row, record), key);
            // Without the key for its scope, an object would be scoped to its site.
            if draft.is_new() && (attr.owner == Owner::Ours || row.is_scope(attr.name)) {
                self.ledger.needed(draft, key.name, value?);
            } else {
                self.ledger.optional(draft, key.name, value);
            }
        }
        Ok(())
    }

    /// What a file of `dc` says for a key: null where silence means the same, and an error if it cannot be said.
    pub fn plain_value(&mut self, dc: &DcId, (row, record): (&Kind, &Record), key: &Key) -> Result<Value, String> {
        let Some(attr) = row.attr(key.attribute) else { return Ok(Value::Null) };
        let value = whole(&record.value(attr));
        let is_unset = |value: &Value| attr.unset.parse().is_ok_and(|unset: Value| unset == *value);
        match (key.holds, &value) {
            (Holds::Catalog(kind), _) => self.catalog.name_in(record, attr.field, kind).map(Value::from),
            (Holds::Reference(spec), _) => self.instances.name(spec, value.as_u64(), dc).map(Value::from),
            (Holds::Choice(words), Value::String(word)) => {
                let is_usual = [key.default, key.at_first, Some(attr.unset)].contains(&Some(word));
                Ok(if is_usual { Value::Null } else { record.choice(attr.field, words).into() })
            }
            (_, Value::Number(_) | Value::Bool(_)) if value == 0 || is_unset(&value) => Ok(Value::Null),
            _ => Ok(value),
        }
    }

    /// The values of those `keys` that are set, each with the part that is passed over if a rule refuses it.
    pub fn plain_values(&mut self, dc: &DcId, (row, record): (&Kind, &Record), keys: &[Key]) -> Vec<PartKey> {
        let mut values = Vec::new();
        for key in keys {
            let (part, value) = (Part::of(row, record).key(key.name), self.plain_value(dc, (row, record), key));
            if let Some(value) = self.ledger.or_pass_over(part, value)
                && !is_blank_value(&value)
            {
                values.push((key.name, value, part));
            }
        }
        values
    }

    /// Fills in the custom fields that the draft's own object has, and that the estate is silent on.
    pub fn custom_fields(&mut self, draft: &mut FileDraft, (row, record): (&Kind, &Record)) {
        let part = Part::of(row, record).key("custom_fields");
        for (name, value) in self.custom_values(row, record) {
            if !draft.has(&["custom_fields", &name]) {
                draft.set(&["custom_fields", &name], value, Some(part));
            }
        }
    }

    /// An object's custom fields that have a value, as a file says them.
    pub fn custom_values(&mut self, row: &Kind, record: &Record) -> serde_json::Map<String, Value> {
        let (part, mut values) = (Part::of(row, record).key("custom_fields"), serde_json::Map::new());
        let Some(attr) = row.attr("custom_fields") else { return values };
        for (name, held) in
            record.fields[attr.field].as_object().into_iter().flatten().filter(|(_, it)| !is_blank_value(it))
        {
            if !self.estate.settings.supports(attr.since) {
                self.ledger.pass_over(part, format!("they need provider {}", attr.since));
            } else if self.ledger.admits(part) {
                let value = self.ledger.or_pass_over(part, CustomValue::to_write(held).ok_or(RESPELT));
                values.extend(value.map(|value| (name.clone(), value)));
            }
        }
        values
    }

    /// Those that the YAML can name. The others stay in NetBox as people's.
    pub fn tags_of(&mut self, record: &Record, part: Part) -> BTreeSet<String> {
        let mut names = BTreeSet::new();
        for id in record.fields["tags"].as_array().into_iter().flatten().filter_map(|tag| tag["id"].as_u64()) {
            names.extend(self.ledger.or_pass_over(part.key("tags"), self.catalog.name(CatalogKind::Tag, id)));
        }
        names
    }
}

pub fn has_custom_field(given: &Field<CustomFields>, name: &str) -> bool {
    given.entries().iter().any(|(own, _)| *own.value == *name)
}

/// For a `status` that is no plain key. Its silence means `active`.
pub fn status<'r>(record: &'r Record, known: &[&str]) -> Option<&'r str> {
    match record.text("/status/value") {
        "" | "active" => None,
        _ => Some(record.choice("status", known)),
    }
}
