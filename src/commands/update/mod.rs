//! `import --update`: writes NetBox's values over the estate's, for the differences that `drift` reports.
//!
//! Each round compares the chosen objects with NetBox, and [`keys`] says what their files must say for each difference.
//! One value can uncover another, as when a preset's shows through, so rounds follow until one has nothing to write.

#![warn(clippy::disallowed_methods)]

mod cables;
mod contexts;
mod keys;
mod report;
mod routing;
mod stacks;
mod successors;
mod writing;

use std::collections::BTreeSet;

pub use self::report::UpdateReport;
use self::{
    keys::Keys,
    report::{Left, Taken},
    writing::Writing,
};
use crate::{
    base::value::{DcId, Name, nearest, quoted},
    edit::{Attempt, Edit, EditRefusal},
    lower::names,
    model::{Estate, EstateObject, spellings},
    survey::{self, Servers, compare, owners::Owners, prelude::*, renames, wording},
};

const ROUNDS: usize = 5;

pub struct Update<'u> {
    servers: Servers,
    /// Empty for all.
    fields: &'u [String],
    /// The full spelling of each chosen object, under the name that it has once it is renamed.
    objects: BTreeSet<String>,
    dcs: BTreeSet<DcId>,
    report: UpdateReport,
}

impl<'u> Update<'u> {
    pub fn new(servers: Servers, fields: &'u [String]) -> Self {
        Self { servers, fields, objects: BTreeSet::new(), dcs: BTreeSet::new(), report: UpdateReport::default() }
    }

    /// Finds the objects that `names` mean, here or as NetBox now calls them, and writes what moves or renames one in
    /// its file. It gives those whose file is to be renamed, each with its new name.
    pub fn select<'e>(
        &mut self,
        estate: &'e Estate,
        edit: &mut Edit,
        names: &[String],
    ) -> Attempt<Vec<(EstateObject<'e>, Name)>> {
        let (owners, mut unknown) = (Owners::of(estate), BTreeSet::new());
        for name in names {
            match owners.named(name) {
                [] => _ = unknown.insert(name.as_str()),
                [object] => self.choose(estate, *object),
                several => {
                    let choices = Vec::from_iter(several.iter().map(|it| format!("`{}`", owners.spelling(*it))));
                    return Err(EditRefusal::Because(format!(
                        "several are called `{name}`; write {}",
                        choices.join(" or ")
                    )));
                }
            }
        }
        let views = View::all(estate, |dc| self.dcs.contains(dc) || !unknown.is_empty());
        let surveys = edit.wait_for(survey::survey(&mut self.servers, &views, &[], Purpose::Inspect))?;
        let mut renamed = Vec::new();
        for survey in &surveys {
            let Some(unit) = estate.dcs.iter().find(|dc| **dc == survey.view.unit) else { continue };
            for (at, record) in edit.wait_for(renames::find(survey, self.servers.of(&estate.settings, unit)?))? {
                let Some(object) = survey.view.declarations.get(&at).and_then(|it| owners.owner(unit, it)) else {
                    continue;
                };
                if unknown.remove(&*record.title()) {
                    self.choose(estate, object);
                }
                if self.is_chosen(object) {
                    renamed.extend(self.follow(estate, edit, object, &record)?.map(|name| (object, name)));
                }
            }
        }
        if let Some(name) = unknown.first() {
            let known: Vec<_> = estate.objects().map(EstateObject::name).collect();
            let advice = match nearest(name, known.iter().map(String::as_str)) {
                Some(meant) => format!("did you mean `{meant}`?"),
                None => "without `--update`, `import` adds an object".into(),
            };
            return Err(EditRefusal::Because(format!("the estate has nothing called {}; {advice}", quoted(name))));
        }
        Ok(renamed)
    }

    fn choose(&mut self, estate: &Estate, object: EstateObject) {
        if let EstateObject::Context(context) = object {
            self.dcs.extend(estate.copies(context).into_iter().map(|copy| copy.unit));
        }
        let [.., full] = object.spellings();
        self.objects.insert(full);
        self.dcs.insert(object.origin().dc.clone());
    }

    fn is_chosen(&self, object: EstateObject) -> bool {
        let [.., full] = object.spellings();
        self.objects.contains(&full)
    }

    /// Whether `--field` names it, or something that it lies in.
    fn wants(&self, field: &str) -> bool {
        let names_it = |wanted: &String| {
            field.strip_prefix(wanted.as_str()).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        };
        self.fields.is_empty() || self.fields.iter().any(names_it)
    }

    /// A file takes NetBox's name where it can, and otherwise says `name`.
    fn follow(
        &mut self,
        estate: &Estate,
        edit: &mut Edit,
        object: EstateObject,
        record: &Record,
    ) -> Attempt<Option<Name>> {
        let (site, old, key, has_name_key) = match object {
            EstateObject::Host(host) => (host.site.as_ref(), host.netbox_name(), "name", host.name.is_some()),
            EstateObject::Instance(spec, it) => {
                (it.site(), it.netbox_name(), spec.title_key(), it.plain.title().is_some())
            }
            _ => return Ok(None),
        };
        let field = EstateObject::spec_of(object.kind()).map_or("name", |spec| spec.row.title_field());
        let (origin, new_site) = (object.origin(), record.text("/site/slug"));
        let new = record.fields[field].as_str().unwrap_or_default();
        if !new_site.is_empty() && site.is_none_or(|site| **site != *new_site) && self.wants("site") {
            self.report.taken.extend(Writing::new(&["site"], new_site).apply(edit, object)?);
        }
        if new == old || !self.wants(field) && !self.wants(key) {
            return Ok(None);
        }
        let is_free = |name: &Name| estate.objects().all(|other| other.origin().name.folded() != name.folded());
        let name = match new.parse::<Name>() {
            Ok(name) if !has_name_key && is_free(&name) => name,
            _ => {
                self.report.taken.extend(Writing::new(&[key], new).apply(edit, object)?);
                return Ok(None);
            }
        };
        let [.., full] = spellings(&origin.dc, object.kind(), &name);
        self.objects.insert(full);
        self.report.taken.push(Taken {
            file: origin.path.to_string(),
            key: key.into(),
            was: old.into(),
            value: new.into(),
        });
        Ok(Some(name))
    }

    /// Makes one round, and says whether it wrote anything. What it could not write is in the report.
    fn round(&mut self, edit: &mut Edit) -> Attempt<bool> {
        let estate = edit.estate()?;
        let (owners, views) = (Owners::of(&estate), View::all(&estate, |dc| self.dcs.contains(dc)));
        let surveys = edit.wait_for(survey::survey(&mut self.servers, &views, &[], Purpose::Inspect))?;
        let count = self.report.taken.len();
        self.report.left.clear();
        self.report.not_asked_for.clear();
        for survey in &surveys {
            for resource in survey.view.resources() {
                if let Some(object) = owners.owner(&survey.view.unit, resource)
                    && self.is_chosen(object)
                {
                    self.take(edit, &Keys { survey, resource, object })?;
                }
            }
        }
        Ok(self.report.taken.len() > count)
    }

    fn take(&mut self, edit: &mut Edit, keys: &Keys) -> Attempt {
        let Keys { survey, resource, object } = *keys;
        let mut findings = Vec::new();
        match survey.matches.by_address.get(&resource.at) {
            Some(Match::Found(record)) => {
                for difference in compare::differences(survey, resource, record) {
                    // A custom field that the estate no longer sets is people's.
                    if difference.estate.is_some() || !difference.field.starts_with("custom_fields.") {
                        let why =
                            format!("no key of the file's can say that its {} is as NetBox has it", difference.field);
                        findings.push((keys.for_field(record, &difference.field), difference.field, why));
                    }
                }
            }
            // The finding of a host that is missing speaks for its parts.
            Some(_) if resource.part_of().is_some_and(|host| survey.matches.record(&names::host(host)).is_none()) => {}
            Some(unmatched) => {
                let why = unmatched.doubt().unwrap_or("NetBox lacks it, and shows no successor; an apply creates it");
                findings.push((successors::find(keys), resource.kind.noun.to_lowercase(), why.into()));
            }
            None => {
                if let Some((_, host, difference)) = compare::field_of_owner(survey, resource) {
                    let why =
                        "it follows from the host's addresses and MACs, so change those, or let an apply put it back";
                    let writing = keys.primary_address(host, &difference.field);
                    findings.push((Vec::from_iter(writing), difference.field, why.into()));
                }
            }
        }
        for (writings, field, why) in findings {
            if !self.wants(&field) && !writings.iter().flat_map(Writing::keys).any(|key| self.wants(&key)) {
                self.report.not_asked_for.insert(field);
                continue;
            }
            let count = self.report.taken.len();
            for writing in writings {
                self.report.taken.extend(writing.apply(edit, object)?);
            }
            if self.report.taken.len() == count {
                self.report.left.push(Left { subject: wording::subject(survey, resource), field, why });
            }
        }
        Ok(())
    }
}

pub fn values(mut update: Update, edit: &mut Edit) -> Attempt<UpdateReport> {
    for _ in 0..ROUNDS {
        if !update.round(edit)? {
            edit.notes.extend(update.servers.notes);
            return Ok(update.report);
        }
    }
    Err(EditRefusal::Because("NetBox keeps differing from what is written; is someone editing it just now?".into()))
}
