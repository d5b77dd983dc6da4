//! Keys that several kinds of file have.

use super::*;
use crate::{
    kinds::{Holds, Key, Lookup},
    load::{Plain, PlainValues},
};

/// `None` for a value that clears its attribute.
fn expression(estate: &Estate, dc: &DcId, key: &Key, value: &Plain) -> Option<Expr> {
    match (key.holds, value) {
        (Holds::Catalog(kind), Plain::Title(name)) => Some(names::entry_from(estate, dc, kind, name).id()),
        (Holds::Reference(spec), _) => {
            let referent = names::referent(spec, value)?;
            match (spec.lookup, value) {
                (Lookup::InList { id, .. }, Plain::LookedUp(..)) => Some(referent.get(id)),
                _ => Some(referent.id()),
            }
        }
        (_, Plain::Site(slug)) => Some(names::site(estate, dc, slug).id()),
        (_, Plain::Number(number)) => Some(number.into()),
        (_, Plain::Bool(value)) => Some(Expr::Bool(*value)),
        _ => value.text().map(Expr::from),
    }
}

impl Object {
    /// Gives it the values of its file's plain keys, which are ours from then on.
    pub(super) fn plain(mut self, estate: &Estate, dc: &DcId, values: &PlainValues) -> Self {
        for (key, value) in values.iter().filter(|(key, value)| value.is_some() || key.at_first.is_some()) {
            self = self.plain_key(estate, dc, key, value);
        }
        self
    }

    /// The same for one key, unless its row has no attribute for that.
    pub(super) fn plain_key(self, estate: &Estate, dc: &DcId, key: &Key, value: Option<&Plain>) -> Self {
        match value {
            _ if self.attr(key.attribute).is_none() => self,
            Some(value) => self.maybe(key.attribute, expression(estate, dc, key, value)).claim(&[key.attribute]),
            None => self.maybe(key.attribute, key.at_first.map(|word| word.parse().map_or(word.into(), Expr::Number))),
        }
    }

    /// Gives it a value to be created with, unless it has one. After that the attribute is people's.
    pub(super) fn at_first(self, estate: &Estate, dc: &DcId, key: &Key, value: &Plain) -> Self {
        match self.attr(key.attribute) {
            Some(attr) if attr.owner == Owner::CreateOnly => self.maybe(attr.name, expression(estate, dc, key, value)),
            _ => self,
        }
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

    /// The guard hides people's fields from the provider. Without it, each has to be ignored by name.
    pub(super) fn custom_fields(self, estate: &Estate, lock: &Lock, setter: &Setter) -> Self {
        const MAP: &str = "custom_fields";
        let (values, once_set) = (setter.values, lock.custom_fields(setter));
        let recorded = if estate.settings.guard { &once_set[..] } else { &[] };
        if values.0.is_empty() && recorded.is_empty() {
            return self;
        }
        let map = Expr::object(values.iter().map(|(name, value)| (&**name, Some(Expr::from(value)))));
        let mut object = self.maybe(MAP, map).claim(&[MAP]);
        for name in &estate.settings.custom_fields {
            if !recorded.contains(&name) && values.get(name).is_none() {
                object = object.ignore_key(MAP, name);
            }
        }
        object.fields_once_set = once_set.iter().map(ToString::to_string).collect();
        object
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{kinds::SPECS, load::documents::*};

    /// `drift` and `import` read only the fields that a row says can be ours.
    #[test]
    fn no_key_sets_a_field_that_its_row_leaves_to_people() {
        let mut rows = vec![
            (&DEVICE, HostFile::PLAIN_KEYS),
            (&VM, HostFile::PLAIN_KEYS),
            (&INTERFACE, InterfaceSpec::PLAIN_KEYS),
            (&PREFIX, SubnetFile::PLAIN_KEYS),
            (&VLAN, VlanFile::PLAIN_KEYS),
            (&CABLE, CableBlock::PLAIN_KEYS),
            (&VRF, VrfFile::PLAIN_KEYS),
            (&CONFIG_CONTEXT, ContextFile::PLAIN_KEYS),
            (&ROUTER_GROUP, RouterGroupBlock::PLAIN_KEYS),
        ];
        rows.extend(PortKind::CONNECTORS.map(|kind| (kind.row(), ConnectorSpec::PLAIN_KEYS)));
        rows.extend(SPECS.iter().map(|spec| (spec.row, spec.keys)));
        for (row, keys) in rows {
            for attr in keys.iter().filter_map(|key| row.attr(key.attribute)) {
                let can_be_ours = matches!(attr.owner, Owner::Ours | Owner::OursIfSet) || !attr.exception.is_empty();
                assert!(can_be_ours, "{} of a {}", attr.name, row.noun);
            }
        }
    }
}
