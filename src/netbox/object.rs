//! One object's values, and the block that its kind's row makes of them.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use serde_json::{Value, json};

use super::{Attr, KINDS, Kind, Owner, Shape};
use crate::{
    base::value::{CUSTOM_STATUS, Version},
    hcl::{Block, Expr, Head, Item, Label, TfAddress},
};

/// A resource in the making. Its values are printed in the order of its row.
pub struct Object {
    kind: &'static Kind,
    address: TfAddress,
    /// Each with its attribute's position in the kind's row.
    values: Vec<(usize, Expr)>,
    /// A bit for each attribute that is ours for this object, whatever the row says.
    claimed: u64,
    /// Single keys of a map that are people's.
    ignored_keys: Vec<Expr>,
    /// See [`Block::fields_once_set`].
    pub fields_once_set: Vec<String>,
    comment: Option<&'static str>,
    depends_on: Option<Expr>,
    /// The comment above `depends_on`.
    reason: Option<&'static str>,
    create_before_destroy: bool,
}

impl Object {
    pub fn new(kind: &'static Kind, label: Label) -> Self {
        Self {
            kind,
            address: kind.at(label),
            values: Vec::with_capacity(8),
            claimed: 0,
            ignored_keys: Vec::new(),
            fields_once_set: Vec::new(),
            comment: None,
            depends_on: None,
            reason: None,
            create_before_destroy: kind.create_before_destroy,
        }
    }

    pub fn attr(&self, name: &str) -> Option<&'static Attr> {
        self.kind.attr(name)
    }

    pub fn address(&self) -> &TfAddress {
        &self.address
    }

    fn position(&self, name: &str) -> Option<usize> {
        let position = self.kind.attrs.iter().position(|attr| attr.name == name);
        debug_assert!(position.is_some(), "the table gives {} no attribute {name}", self.kind.resource);
        position
    }

    /// Gives an attribute its value, unless it has one. Of its scopes, too, it takes only the first.
    #[inline]
    pub fn set(mut self, name: &str, value: impl Into<Expr>) -> Self {
        self.put(name, value.into());
        self
    }

    fn put(&mut self, name: &str, value: Expr) {
        let Some(position) = self.position(name) else { return };
        let is_scope = |at: usize| matches!(self.kind.attrs[at].shape, Shape::Scope(_));
        if !self.values.iter().any(|&(set, _)| set == position || is_scope(set) && is_scope(position)) {
            self.values.push((position, value));
        }
    }

    /// Sets an attribute only if it has a value: an empty one would not converge.
    #[inline]
    pub fn maybe(self, name: &str, value: Option<impl Into<Expr>>) -> Self {
        match value.map(Into::into) {
            Some(value) if !matches!(&value, Expr::Text(text) if text.is_empty()) => self.set(name, value),
            _ => self,
        }
    }

    /// Makes attributes ours for this one object, where its file has keys for them. Those that it does not set are cleared.
    pub fn claim(mut self, names: &[&str]) -> Self {
        for name in names {
            self.claimed |= self.position(name).map_or(0, |position| 1 << position);
        }
        self
    }

    pub fn claim_if(self, is_ours: bool, name: &str) -> Self {
        if is_ours { self.claim(&[name]) } else { self }
    }

    /// Leaves one key of a map to people.
    pub fn ignore_key(mut self, map: &'static str, key: &str) -> Self {
        self.ignored_keys.push(Expr::Index(Box::new(Expr::Verbatim(map)), key.into()));
        self
    }

    /// Has it wait for a list of resources that it does not refer to.
    pub fn after(self, resources: impl Into<Option<Expr>>) -> Self {
        Self { depends_on: resources.into(), ..self }
    }

    /// Says why it waits.
    pub fn because(self, reason: &'static str) -> Self {
        Self { reason: Some(reason), ..self }
    }

    pub fn headed(self, comment: &'static str) -> Self {
        Self { comment: Some(comment), ..self }
    }

    pub fn created_before_destroyed(self) -> Self {
        Self { create_before_destroy: true, ..self }
    }

    /// The block for one version of NetBox's provider. What that version lacks is left out.
    pub fn into_block(mut self, provider: Version) -> Block {
        let attrs = self.kind.attrs;
        let mut items = Vec::with_capacity(self.values.len() + 6);
        let (mut given, mut next) = (0_u64, 0);
        let is_custom = |value: &Expr| matches!(value, Expr::Text(text) if text == CUSTOM_STATUS);
        let mut custom_status = None;
        if let Some((at, value)) = self.values.iter_mut().find(|(at, it)| attrs[*at].name == "status" && is_custom(it))
        {
            (custom_status, *value) = (Some(*at), "active".into());
        }
        self.values.sort_unstable_by_key(|(position, _)| *position);
        for (position, value) in self.values.into_iter().filter(|(position, _)| attrs[*position].is_in(provider)) {
            let attr = &attrs[position];
            if attrs[next..=position].iter().any(|attr| attr.starts_paragraph) {
                items.push(Item::Gap);
            }
            match attr.shape {
                Shape::CableEnd => items.extend([Item::Gap, Item::Block(cable_end(attr.name, value))]),
                _ => items.push(Item::Attribute(attr.name, value)),
            }
            (given, next) = (given | 1 << position, position + 1);
        }
        if let Some(resources) = self.depends_on {
            items.push(Item::Gap);
            items.extend(self.reason.map(Item::Comment));
            items.push(Item::Attribute("depends_on", resources));
        }
        let mut block = Block {
            head: Head::Object(self.address),
            comment: self.comment,
            items,
            fields_once_set: self.fields_once_set,
        };

        let is_ignored = |&position: &usize| {
            let (attr, bit) = (&attrs[position], 1 << position);
            let is_ours = attr.owner == Owner::Ours || attr.owner == Owner::OursIfSet && given & bit != 0;
            !is_ours && self.claimed & bit == 0 && attr.is_in(provider) || custom_status == Some(position)
        };
        let mut ignored = Vec::with_capacity(attrs.len());
        ignored.extend(self.kind.by_name().iter().copied().filter(is_ignored).map(|at| Expr::Verbatim(attrs[at].name)));
        ignored.extend(self.ignored_keys);

        let mut lifecycle = Vec::new();
        if let Some(trigger) = self.kind.renewed_with.and_then(|name| block.referent(name)) {
            lifecycle.push(Item::Attribute("replace_triggered_by", Expr::List(vec![trigger.clone().into()])));
        }
        if self.create_before_destroy {
            lifecycle.push(Item::Attribute("create_before_destroy", true.into()));
        }
        if !ignored.is_empty() {
            lifecycle.extend([Item::Gap, Item::Attribute("ignore_changes", Expr::List(ignored))]);
        }
        if !lifecycle.is_empty() {
            block.items.extend([Item::Gap, Item::Block(Block { items: lifecycle, ..Block::new("lifecycle") })]);
        }
        block
    }
}

fn cable_end(name: &'static str, port_id: Expr) -> Block {
    Block::new(name).set("object_type", object_type_of(&port_id)).set("object_id", port_id)
}

fn object_type_of(id: &Expr) -> &'static str {
    let Expr::Reference(address, _) = id else { return "" };
    Kind::of(address).map_or("", |kind| kind.object_type)
}

/// The value of a cable's end that refers to a port as `port_id` does, where that evaluates to `id`.
pub fn cable_end_value(port_id: &Expr, id: Value) -> Value {
    json!({"object_type": object_type_of(port_id), "object_id": id})
}

impl Kind {
    /// The positions of its attributes, in the order of their names.
    fn by_name(&self) -> &'static [usize] {
        static ORDERS: LazyLock<FxHashMap<&str, Vec<usize>>> = LazyLock::new(|| {
            let order = |kind: &&Kind| {
                let mut positions = Vec::from_iter(0..kind.attrs.len());
                positions.sort_by_key(|&position| kind.attrs[position].name);
                (kind.resource, positions)
            };
            KINDS.iter().map(order).collect()
        });
        ORDERS.get(self.resource).map_or(&[], Vec::as_slice)
    }

    /// The block that finds an object of this kind by its name or its slug, whichever its data source takes.
    pub fn lookup(&self, label: Label, name: &str, slug: &str) -> Block {
        let block = Block::declare(&self.lookup_at(label));
        self.looked_up_by.into_iter().fold(block, |block, key| block.set(key, if key == "slug" { slug } else { name }))
    }
}
