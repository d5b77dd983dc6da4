//! Keys that several kinds of file have.

use super::names;
use crate::{
    base::value::Title,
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

    /// The provider compares the whole map, so each field that is people's has to be ignored by name.
    pub(super) fn custom_fields(self, estate: &Estate, values: &CustomValues) -> Self {
        const MAP: &str = "custom_fields";
        let Some(map) = Expr::object(values.iter().map(|(name, value)| (&**name, Some(Expr::from(&**value))))) else {
            return self;
        };
        let others = estate.settings.custom_fields.iter().filter(|name| values.iter().all(|(ours, _)| ours != *name));
        others.fold(self.set(MAP, map), |object, name| object.ignore_key(MAP, name))
    }
}
