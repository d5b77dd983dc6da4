//! Which of NetBox's objects each of a unit's resources is.

use std::{collections::BTreeSet, rc::Rc};

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::{Contents, Purpose, Resource, Verdict, Verdicts, View, hosts::*};
use crate::{
    base::value::quoted,
    hcl::{Expr, Mode, TfAddress},
    netbox::{
        ADDRESS, ALLOCATION, Attr, CABLE, KINDS, Kind, VLAN,
        api::{Record, Records},
    },
};

/// A value, unless it hangs on an object that was not matched, whose fate it then shares.
pub(super) type Judged<T> = Result<T, Verdict>;

/// One unit, held against NetBox.
pub struct Survey<'v> {
    pub view: &'v View<'v>,
    pub contents: Rc<Contents>,
    pub verdicts: Verdicts,
    /// The lookups whose data source finds nothing as NetBox stands, though the catalogue may have a match.
    pub failing_lookups: BTreeSet<TfAddress>,
    pub earlier: Option<Box<Survey<'v>>>,
    pub(super) purpose: Purpose,
    /// The resource that has each object, by list and ID: two would fight over it.
    claims: FxHashMap<(&'static str, u64), TfAddress>,
}

impl<'v> Survey<'v> {
    pub(super) fn of(
        view: &'v View<'v>,
        contents: Rc<Contents>,
        catalog: Option<&Survey>,
        earlier: Option<Self>,
        purpose: Purpose,
    ) -> Self {
        let (verdicts, failing_lookups, claims) = Default::default();
        let mut survey =
            Self { view, contents, verdicts, failing_lookups, earlier: earlier.map(Box::new), purpose, claims };
        for kind in KINDS.iter().filter(|kind| kind.api.is_some()) {
            survey.match_lookups(kind, catalog);
            match kind.resource {
                resource if resource == ALLOCATION.resource => survey.match_allocations(),
                resource if resource == CABLE.resource => survey.match_cables(),
                _ => survey.match_by_keys(kind),
            }
        }
        survey
    }

    pub fn record(&self, at: &TfAddress) -> Option<&Rc<Record>> {
        self.verdicts.get(at)?.record()
    }

    /// Whether one of the unit's resources is this object.
    pub fn has_claimed(&self, list: &'static str, id: u64) -> bool {
        self.claims.contains_key(&(list, id))
    }

    /// What the earlier estate's resource at this address is, whatever it was labelled then.
    pub fn before(&self, at: &TfAddress) -> Option<&Verdict> {
        let earlier = self.earlier.as_ref()?;
        self.view.spellings(at).find_map(|at| earlier.verdicts.get(at))
    }

    fn match_by_keys(&mut self, kind: &'static Kind) {
        if self.view.of_kind(kind).all(|(at, _)| at.mode == Mode::Data) {
            return;
        }
        let contents = self.contents.clone();
        let index = |names: &&[&str]| {
            let key: Vec<_> = names.iter().filter_map(|name| kind.attr(name)).collect();
            let mut index = FxHashMap::<Vec<_>, Records>::default();
            for record in contents.of(kind) {
                let values = key.iter().map(|attr| attr.identity(&record.value(attr)));
                index.entry(values.collect()).or_default().push(record.clone());
            }
            (key, index)
        };
        let indexes: Vec<_> = kind.keys.iter().map(index).collect();
        let mut unmatched = Vec::new();
        for (at, resource) in self.view.of_kind(kind).filter(|(at, _)| at.mode == Mode::Resource) {
            let mut verdicts = indexes.iter().map(|(key, index)| {
                let spellings = self.spellings(key, resource)?;
                let alike = spellings.iter().find_map(|values| index.get(values)).cloned().unwrap_or_default();
                Ok(match () {
                    () if ADDRESS.is(at) => self.own_copy(resource, alike),
                    () if VLAN.is(at) => self.vlan_among(resource, alike)?,
                    () => one_of(self.likeliest(resource, alike)),
                })
            });
            let decided = verdicts.find_map(|judged: Judged<_>| {
                Some(judged.unwrap_or_else(|of_parent| of_parent)).filter(|it| !matches!(it, Verdict::Missing))
            });
            match decided.unwrap_or(Verdict::Missing) {
                verdict @ Verdict::Matched(_) => self.settle(kind, at, verdict),
                verdict => unmatched.push((at, resource, verdict)),
            }
        }
        // Weaker signs come second, so that they never take what a key has found.
        let unclaimed = self.unclaimed_by_name(kind);
        for (at, resource, verdict) in unmatched {
            let verdict = match verdict {
                verdict @ Verdict::Taken(_) => verdict,
                verdict if VLAN.is(at) => self.vlan_elsewhere(at, resource).unwrap_or(verdict),
                Verdict::Missing if is_host(at) && self.purpose == Purpose::Inspect => {
                    let elsewhere = resource.block.title().and_then(|name| unclaimed.get(&name.to_lowercase()));
                    one_of(elsewhere.cloned().unwrap_or_default())
                }
                verdict => verdict,
            };
            self.settle(kind, at, verdict);
        }
    }

    /// Namesakes may stand in several clusters.
    fn likeliest(&self, resource: &Resource, namesakes: Records) -> Records {
        let Some(attr) = resource.kind.attr("cluster_id") else { return namesakes };
        let cluster = self.value(resource, attr).ok().filter(|cluster| !cluster.is_null());
        preferring(namesakes, |host| cluster == Some(host.value(attr)))
    }

    /// Hosts of ours that are at another site than the estate says.
    fn unclaimed_by_name(&self, kind: &Kind) -> FxHashMap<String, Records> {
        let mut by_name = FxHashMap::<_, Records>::default();
        for record in self.contents.of(kind).iter().filter(|record| is_made_by_us(record) && self.is_free(kind, record))
        {
            by_name.entry(record.folded_name()).or_default().push(record.clone());
        }
        by_name
    }

    /// Of the objects with one address, the one that this block may have. Importing another's would take it away.
    fn own_copy(&self, Resource { block, .. }: &Resource, copies: Records) -> Verdict {
        let Some(interface) = block.referent("interface_id") else {
            // Its assignment is not ours, so it may sit on a VRRP group or a VM.
            return one_of(preferring(copies, |copy| copy.holder().is_none()));
        };
        let host = HOST_KINDS.iter().find(|kind| kind.interface.is(interface)).and_then(|kind| {
            let parent = self.view.resources.get(interface)?.block.referent(kind.parent)?;
            Some((kind, self.record(parent)?.id))
        });
        let is_own = |copy: &Record| host.is_some_and(|(kind, id)| holder(kind, copy) == Some(id));
        let (usable, taken): (Vec<_>, Vec<_>) =
            copies.into_iter().partition(|copy| is_own(copy) || copy.holder().is_none());
        let is_shared = block.attribute("role") == Some(&Expr::from("anycast"));
        match taken.first() {
            Some(other) if usable.is_empty() && !is_shared => {
                let holder = quoted(&other.holder().unwrap_or_default());
                Verdict::Taken(format!("NetBox has it on {holder} (ID {}), which would lose it", other.id))
            }
            _ => {
                let wanted = self.record(interface).map(|interface| interface.id);
                one_of(preferring(preferring(usable, is_own), |copy| wanted == copy.id_at("/assigned_object_id")))
            }
        }
    }

    /// A key's values. A host whose rename is not yet applied is still there under an earlier name.
    fn spellings(&self, key: &[&Attr], resource: &Resource) -> Judged<Vec<Vec<String>>> {
        let host = resource.host.filter(|host| host.kind.host.resource == resource.kind.resource);
        let earlier = host.into_iter().flat_map(|host| netbox_names(host).skip(1)).map(Some);
        let spelling = |name: Option<&str>| {
            let value = |attr: &&Attr| match name.filter(|_| attr.name == "name") {
                Some(name) => Ok(attr.identity(&name.into())),
                None => Ok(attr.identity(&self.value(resource, attr)?)),
            };
            key.iter().map(value).collect()
        };
        [None].into_iter().chain(earlier).map(spelling).collect()
    }

    /// An attribute as NetBox would have it after the apply.
    pub(super) fn value(&self, resource: &Resource, attr: &Attr) -> Judged<Value> {
        resource.given(attr.name).map_or(Ok(Value::Null), |expr| self.evaluate(expr)).map(|value| attr.normal(value))
    }

    pub(super) fn evaluate(&self, expr: &Expr) -> Judged<Value> {
        Ok(match expr {
            Expr::Text(text) => text.as_str().into(),
            Expr::Number(number) => (*number).into(),
            Expr::Real(number) => number.clone().into(),
            Expr::Bool(value) => (*value).into(),
            Expr::Reference(at, Some(key)) if key.ends_with("id") => self.parent(at)?.id.into(),
            Expr::Reference(at, Some(key)) => {
                match self.view.resources.get(at).and_then(|it| it.block.attribute(key)) {
                    Some(argument) => self.evaluate(argument)?,
                    None => self.parent(at)?.fields[key].clone(),
                }
            }
            Expr::Call(_, argument) => self.evaluate(argument)?,
            Expr::List(items) | Expr::Column(items) => {
                items.iter().map(|item| self.evaluate(item)).collect::<Judged<_>>()?
            }
            Expr::Object(entries) => {
                entries.iter().map(|(key, value)| Ok((key.clone(), self.evaluate(value)?))).collect::<Judged<_>>()?
            }
            Expr::Reference(_, None) | Expr::Verbatim(_) | Expr::Index(..) | Expr::Unless(..) => Value::Null,
        })
    }

    pub(super) fn parent(&self, at: &TfAddress) -> Judged<&Record> {
        match self.verdicts.get(at) {
            Some(Verdict::Matched(record)) => Ok(record),
            None | Some(Verdict::Missing) => Err(Verdict::Missing),
            Some(_) => Err(Verdict::Ambiguous(format!("it belongs to {at}, which is ambiguous"))),
        }
    }

    /// Whether no resource is this object.
    pub fn is_free(&self, kind: &Kind, record: &Record) -> bool {
        kind.api.is_some_and(|list| !self.has_claimed(list, record.id))
    }

    /// Records a verdict. Where a key has just been edited, the earlier estate still knows the object.
    pub(super) fn settle(&mut self, kind: &Kind, at: &TfAddress, mut verdict: Verdict) {
        if let Some(record) = self.before(at).and_then(Verdict::record)
            && matches!(verdict, Verdict::Missing | Verdict::Ambiguous(_))
            && self.is_free(kind, record)
        {
            verdict = Verdict::Matched(record.clone());
        }
        if let Some(key) = kind.api.zip(verdict.record().map(|record| record.id)) {
            let owner = self.claims.entry(key).or_insert(at.clone());
            if owner != at {
                verdict = Verdict::Ambiguous(format!("ID {} fits {owner} too", key.1));
            }
        }
        self.verdicts.insert(at.clone(), verdict);
    }
}

/// Those that are better, if any is.
pub(super) fn preferring(mut records: Records, is_better: impl Fn(&Record) -> bool) -> Records {
    if records.iter().any(|record| is_better(record)) {
        records.retain(|record| is_better(record));
    }
    records
}

pub(super) fn one_of(records: Records) -> Verdict {
    match &records[..] {
        [] => Verdict::Missing,
        [only] => Verdict::Matched(only.clone()),
        several => {
            let describe = |record: &Rc<Record>| match record.address() {
                Some(address) => format!("{address} (ID {})", record.id),
                None => format!("ID {}", record.id),
            };
            Verdict::Ambiguous(format!("it could be {}", several.iter().map(describe).collect::<Vec<_>>().join(" or ")))
        }
    }
}
