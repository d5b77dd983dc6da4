//! One object's values, and the block that its kind's row makes of them.

use super::{Kind, Owner};
use crate::{
    base::value::Version,
    hcl::{Block, Expr, Label, TfAddress},
};

/// A resource in the making. The order in which its values are given has no effect.
pub struct Object {
    kind: &'static Kind,
    address: TfAddress,
    /// Each with its attribute's position in the kind's row.
    values: Vec<(usize, Expr)>,
    /// Attributes that are ours for this object, whatever the row says.
    claimed: &'static [&'static str],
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
            claimed: &[],
            comment: None,
            depends_on: None,
            reason: None,
            create_before_destroy: kind.create_before_destroy,
        }
    }

    pub fn address(&self) -> &TfAddress {
        &self.address
    }

    pub fn set(mut self, name: &str, value: impl Into<Expr>) -> Self {
        let position = self.kind.attrs.iter().position(|attr| attr.name == name);
        debug_assert!(position.is_some(), "the table gives {} no attribute {name}", self.kind.resource);
        self.values.extend(position.map(|position| (position, value.into())));
        self
    }

    /// Sets an attribute only if it has a value: an empty one would not converge.
    pub fn maybe(self, name: &str, value: Option<impl Into<Expr>>) -> Self {
        match value.map(Into::into) {
            Some(value) if !matches!(&value, Expr::Text(text) if text.is_empty()) => self.set(name, value),
            _ => self,
        }
    }

    /// Makes attributes ours for this one object, where its file has keys for them. Those that it does not set are cleared.
    pub fn claim(self, claimed: &'static [&'static str]) -> Self {
        Self { claimed, ..self }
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
        let mut block = Block { comment: self.comment, ..Block::declare(&self.address) };
        let mut ignored = Vec::new();
        self.values.sort_by_key(|(position, _)| *position);
        let mut values = self.values.into_iter().peekable();
        for (position, attr) in self.kind.attrs.iter().enumerate() {
            let value = values.next_if(|(of, _)| *of == position).map(|(_, value)| value);
            if !attr.is_in(provider) {
                continue;
            }
            let is_ours = attr.owner == Owner::Ours || attr.owner == Owner::OursIfSet && value.is_some();
            if !is_ours && !self.claimed.contains(&attr.name) {
                ignored.push(attr.name);
            }
            if attr.starts_paragraph {
                block = block.gap();
            }
            block = block.maybe(attr.name, value);
        }
        if let Some(resources) = self.depends_on {
            block = self.reason.into_iter().fold(block.gap(), Block::note).set("depends_on", resources);
        }

        ignored.sort_unstable();
        let trigger = self.kind.renewed_with.and_then(|name| block.referent(name)).cloned().map(Expr::from);
        let lifecycle = Block::new("lifecycle")
            .maybe("replace_triggered_by", Expr::list(trigger))
            .maybe("create_before_destroy", self.create_before_destroy.then_some(true))
            .gap()
            .maybe("ignore_changes", Expr::list(ignored.into_iter().map(Expr::Verbatim)));
        block.nest(lifecycle)
    }
}

impl Kind {
    /// The block that finds an object of this kind by its name or its slug, whichever its data source takes.
    pub fn lookup(&self, label: Label, name: &str, slug: &str) -> Block {
        let block = Block::declare(&self.lookup_at(label));
        self.looked_up_by.into_iter().fold(block, |block, key| block.set(key, if key == "slug" { slug } else { name }))
    }
}
