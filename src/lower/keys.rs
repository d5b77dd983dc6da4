//! Keys that several kinds of file have.

use super::names;
use crate::{
    base::value::{Line, Title},
    hcl::Expr,
    load::{Plain, PlainValues},
    model::{CatalogKind, CustomValues, Estate, IfSet},
    netbox::Object,
};

impl Object {
    /// Gives it the values of its file's plain keys, which are ours from then on.
    pub(super) fn plain(self, values: &PlainValues) -> Self {
        let expr = |value: &Plain| match value {
            Plain::Number(number) => number.into(),
            Plain::Bool(value) => Expr::Bool(*value),
            Plain::Word(_) | Plain::Text(_) => Expr::from(value.text().unwrap_or_default()),
        };
        let give = |object: Self, (key, value): (&crate::load::PlainKey, _)| {
            object.maybe(key.attribute, Some(expr(value))).claim(&[key.attribute])
        };
        values.given().fold(self, give)
    }

    #[inline]
    pub(super) fn if_set<'v, T, E: Into<Expr>>(
        self,
        name: &str,
        value: &'v IfSet<T>,
        expr: impl FnOnce(&'v T) -> E,
    ) -> Self {
        match value {
            IfSet::Silent => self,
            IfSet::Cleared => self.claim(&[name]),
            IfSet::Set(given) => self.set(name, expr(given)),
        }
    }

    #[inline]
    pub(super) fn tenant(self, tenant: &IfSet<Title>) -> Self {
        self.if_set("tenant_id", tenant, |name| names::lookup(CatalogKind::Tenant, name).id())
    }

    /// `recorded` are the fields that the lock knows the file to have set.
    ///
    /// The guard hides people's fields from the provider. Without it, each has to be ignored by name.
    pub(super) fn custom_fields(self, estate: &Estate, values: &CustomValues, recorded: &[&Line<50>]) -> Self {
        const MAP: &str = "custom_fields";
        let recorded = if estate.settings.guard { recorded } else { &[] };
        if values.is_empty() && recorded.is_empty() {
            return self;
        }
        let map = Expr::object(values.iter().map(|(name, value)| (&**name, Some(Expr::from(&**value)))));
        let mut object = self.maybe(MAP, map).claim(&[MAP]);
        for name in &estate.settings.custom_fields {
            if !recorded.contains(&name) && values.iter().all(|(ours, _)| ours != name) {
                object = object.ignore_key(MAP, name);
            }
        }
        object
    }
}
