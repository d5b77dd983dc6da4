//! The object that each of a unit's blocks stands for, and the values that the blocks' references then have.

use std::{
    collections::{BTreeMap, BTreeSet},
    rc::Rc,
};

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::{RecordKey, prelude::*};

/// What NetBox has for one resource or lookup.
#[derive(Clone, Debug)]
pub enum Match {
    Found(Rc<Record>),
    Missing,
    /// Its address or its port is in use by someone else. The text says by whom.
    Taken(String),
    /// Only a person can say. The text says why.
    Ambiguous(String),
}

/// A value that may refer to other blocks. If one of them has no object, the error is `Missing` or `Ambiguous`.
pub type OrUnmatched<T> = Result<T, Match>;

impl Match {
    pub(super) fn among(candidates: Records) -> Self {
        let describe = |record: &Rc<Record>| match record.address() {
            Some(address) => format!("{address} (ID {})", record.id),
            None => format!("ID {}", record.id),
        };
        match &candidates[..] {
            [] => Self::Missing,
            [only] => Self::Found(only.clone()),
            all => Self::Ambiguous(format!("it could be {}", Vec::from_iter(all.iter().map(describe)).join(" or "))),
        }
    }

    pub fn record(&self) -> Option<&Rc<Record>> {
        if let Self::Found(record) = self { Some(record) } else { None }
    }

    /// Why it cannot be imported, though NetBox has something like it.
    pub fn doubt(&self) -> Option<&str> {
        if let Self::Taken(why) | Self::Ambiguous(why) = self { Some(why) } else { None }
    }
}

pub struct Matches<'v> {
    pub(super) view: &'v View<'v>,
    /// A resource that is only a field of another object, such as a primary address, has no entry.
    pub by_address: BTreeMap<TfAddress, Match>,
    /// The lookups whose data source finds nothing as NetBox stands, though the catalogue may have a match.
    pub failing_lookups: BTreeSet<TfAddress>,
    /// The resource that has each object.
    claims: FxHashMap<RecordKey, TfAddress>,
}

impl<'v> Matches<'v> {
    pub(super) fn new(view: &'v View<'v>) -> Self {
        Self { view, by_address: BTreeMap::new(), failing_lookups: BTreeSet::new(), claims: FxHashMap::default() }
    }

    /// Records a resource's match. Two resources would fight over one object, so the second is ambiguous.
    pub(super) fn claim(&mut self, resource: &Declaration, mut found: Match) {
        if let (Some(list), Match::Found(record)) = (resource.kind.api, &found) {
            let owner = self.claims.entry((list, record.id)).or_insert(resource.at.clone());
            if *owner != resource.at {
                found = Match::Ambiguous(format!("ID {} fits {owner} too", record.id));
            }
        }
        self.by_address.insert(resource.at.clone(), found);
    }

    pub fn record(&self, at: &TfAddress) -> Option<&Rc<Record>> {
        self.by_address.get(at)?.record()
    }

    /// Whether one of the unit's resources is this object.
    pub fn has_claimed(&self, key: RecordKey) -> bool {
        self.claims.contains_key(&key)
    }

    pub fn is_unclaimed(&self, kind: &Kind, id: u64) -> bool {
        kind.api.is_some_and(|list| !self.has_claimed((list, id)))
    }

    /// Whether it is a lookup that finds nothing, and that waits for no other unit to create its object.
    pub fn fails_the_plan(&self, at: &TfAddress) -> bool {
        let is_gated = |lookup: &Declaration| lookup.block.attribute("depends_on").is_some();
        self.failing_lookups.contains(at) && !self.view.declarations.get(at).is_some_and(is_gated)
    }

    /// An attribute as NetBox would have it after the apply.
    pub(super) fn value(&self, resource: &Declaration, attr: &Attr) -> OrUnmatched<Value> {
        let value = self.argument(resource, attr.name)?;
        Ok(match resource.block.argument(attr.name) {
            Some(port) if attr.shape == Shape::CableEnd => cable_end_value(port, value),
            _ => attr.normal(value),
        })
    }

    /// An argument as Terraform would evaluate it; null if the block does not set it.
    pub(super) fn argument(&self, resource: &Declaration, name: &str) -> OrUnmatched<Value> {
        resource.block.argument(name).map_or(Ok(Value::Null), |expr| self.evaluate(expr))
    }

    pub(super) fn evaluate(&self, expr: &Expr) -> OrUnmatched<Value> {
        Ok(match expr {
            Expr::Text(text) => text.as_str().into(),
            Expr::Number(number) => (*number).into(),
            Expr::Real(number) => number.clone().into(),
            Expr::Bool(value) => (*value).into(),
            Expr::Reference(at, Some(key)) if key.ends_with("id") => self.referent(at)?.id.into(),
            Expr::Reference(at, Some(key)) => match self.view.declarations.get(at) {
                Some(other) if other.block.attribute(key).is_some() => self.argument(other, key)?,
                _ => self.referent(at)?.fields[key].clone(),
            },
            Expr::Call(_, argument) => self.evaluate(argument)?,
            Expr::List(items) | Expr::Column(items) => {
                items.iter().map(|item| self.evaluate(item)).collect::<OrUnmatched<_>>()?
            }
            Expr::Object(entries) => {
                let entries = entries.iter().map(|(key, value)| Ok((key.clone(), self.evaluate(value)?)));
                entries.collect::<OrUnmatched<_>>()?
            }
            Expr::Reference(_, None) | Expr::Verbatim(_) | Expr::Index(..) | Expr::Unless(..) => Value::Null,
        })
    }

    /// The object that a reference to `at` means.
    pub(super) fn referent(&self, at: &TfAddress) -> OrUnmatched<&Record> {
        match self.by_address.get(at) {
            Some(Match::Found(record)) => Ok(record),
            None | Some(Match::Missing) => Err(Match::Missing),
            Some(_) => Err(Match::Ambiguous(format!("it belongs to {at}, which is ambiguous"))),
        }
    }
}
