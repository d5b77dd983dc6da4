//! What every kind of object needs during one pass over NetBox's objects, and the keys that several kinds have.

use std::collections::{BTreeMap, BTreeSet};

use ipnet::IpNet;
use serde_json::Value;

use super::{catalog::Catalog, homes::Homes, instances::Instances, ledger::Ledger, names::Names, prelude::*};
use crate::{
    Error, Result,
    base::source::{Sources, Span},
    kinds::Holds,
    load::{self, Config, Origin, is_blank_value},
    model::Vrf,
    netbox::{self, custom_fields::as_text},
};

const NOT_ONE_LINE: &str = "a value that is not one line of up to 2,000 characters is left to people";

pub struct Pass<'a> {
    pub fetched: &'a Fetched,
    pub estate: &'a Estate,
    pub config: &'a Config,
    sources: &'a Sources,
    pub names: Names,
    pub homes: Homes,
    pub catalog: Catalog<'a>,
    pub instances: Instances<'a>,
    pub ledger: Ledger,
    pub out: Drafted<'a>,
}

/// The result of a pass.
#[derive(Default)]
pub struct Drafted<'a> {
    pub files: Vec<FileDraft<'a>>,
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

/// The same for one key of a host's local context.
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
        config: &'a Config,
        sources: &'a Sources,
        shared: &DcId,
        refused: BTreeMap<Part, Reason>,
    ) -> Self {
        let mut names = Names::of(config);
        let homes = Homes::of(fetched, estate, shared, &mut names);
        let (catalog, instances) = (Catalog::of(fetched, estate), Instances::of(fetched));
        let ledger = Ledger { refused, passed_over: BTreeMap::new() };
        Self { fetched, estate, config, sources, names, homes, catalog, instances, ledger, out: Drafted::default() }
    }

    pub fn finish(mut self) -> Result<Drafted<'a>> {
        self.out.files.push(self.settings()?);
        self.out.files.retain(|draft| !draft.is_empty() || draft.is_new() && draft.subject.is_some());
        Ok(Drafted { passed_over: self.ledger.passed_over, ..self.out })
    }

    fn settings(&self) -> Result<FileDraft<'a>> {
        let mut draft = match self.config.settings.given() {
            Some(file) => self.over(file.span, None, SettingsFile::KEYS, |_| false),
            None => FileDraft::new("config/infragen.yaml".into(), None, SettingsFile::KEYS),
        };
        // An estate that has been applied keeps its provider.
        let given = self.config.settings.get().and_then(|file| file.providers.get()?.netbox.get()?.version.get());
        if let Some(server) = self.fetched.version
            && self.estate.dcs.is_empty()
            && given.is_none()
        {
            let provider = netbox::provider_for(server)
                .ok_or_else(|| Error::new(format!("NetBox {server} is older than any provider that infragen knows")))?;
            draft.set(&["providers", "netbox", "version"], provider.to_string(), None);
        }
        self.catalog.list_existing(&mut draft);
        Ok(draft)
    }

    /// A draft of additions to the file that a span is in.
    pub fn over(
        &self,
        span: Span,
        subject: Option<Part>,
        order: &[&'static str],
        has: impl Fn(&[&str]) -> bool + 'a,
    ) -> FileDraft<'a> {
        let source = &self.sources[span.file];
        FileDraft::new(source.path.to_string(), subject, order).over(&source.text, has)
    }

    /// The same for a file whose keys are each written or silent as a whole.
    pub fn over_record<R: load::FixedKeys>(&self, origin: &Origin, file: &'a R, subject: Part) -> FileDraft<'a> {
        let has = |path: &[&str]| path.first().is_some_and(|key| file.span_of(key).is_some());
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
                Ok(if is_usual { Value::Null } else { known_or_custom(word, words).into() })
            }
            (_, Value::Number(_) | Value::Bool(_)) if value == 0 || is_unset(&value) => Ok(Value::Null),
            _ => Ok(value),
        }
    }

    pub fn custom_fields(&mut self, draft: &mut FileDraft, record: &Record) {
        let (Some(subject), false) = (draft.subject, draft.has(&["custom_fields"])) else { return };
        let (part, mut fields) = (subject.key("custom_fields"), serde_json::Map::new());
        for (name, value) in record.fields["custom_fields"].as_object().into_iter().flatten() {
            let text = as_text(value, None);
            match text.parse::<Line<2000>>() {
                _ if is_blank_value(value) => {}
                Ok(line) if *line == *text => _ = fields.insert(name.clone(), text.into()),
                _ => self.ledger.pass_over(part, NOT_ONE_LINE),
            }
        }
        self.ledger.offer(draft, part, &["custom_fields"], fields);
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

/// For a `status` that is no plain key. Its silence means `active`.
pub fn status<'r>(record: &'r Record, known: &[&str]) -> Option<&'r str> {
    match record.text("/status/value") {
        "" | "active" => None,
        word => Some(known_or_custom(word, known)),
    }
}

/// A NetBox may be given more statuses than the provider knows.
fn known_or_custom<'w>(word: &'w str, known: &[&str]) -> &'w str {
    if !known.contains(&word) && known.contains(&CUSTOM_STATUS) { CUSTOM_STATUS } else { word }
}

/// NetBox sends 10 as 10.0.
pub fn whole(value: &Value) -> Value {
    match value.as_f64() {
        Some(number) if number.fract() == 0.0 && (0.0..1e15).contains(&number) => (number as u64).into(),
        _ => value.clone(),
    }
}
