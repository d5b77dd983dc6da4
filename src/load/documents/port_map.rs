//! A host's ports of one kind, by name or by a range of names.

use std::{cmp::Reverse, sync::Arc};

use super::*;

/// What a file says of one port.
pub trait PortKeys: Decode + Clone + Default {
    /// For a kind that has a short form.
    fn read(node: &Node, key: &str, found: &mut Vec<Diagnostic>) -> Option<Self> {
        Self::decode(node, key, found)
    }

    fn forms() -> Vec<Value> {
        vec![Self::schema()]
    }
}

/// One port's keys. All who declare it alike share one copy.
#[derive(Clone, Debug)]
pub struct SharedSpec<T>(pub Arc<T>);

impl<T: PortKeys> Decode for SharedSpec<T> {
    fn decode(node: &Node, key: &str, found: &mut Vec<Diagnostic>) -> Option<Self> {
        let is_bare = matches!(node.kind, Yaml::Null);
        let spec = if is_bare { T::default() } else { T::read(node, key, found)? };
        Some(Self(spec.into()))
    }

    fn schema() -> Value {
        let mut forms = T::forms();
        forms.push(json!({"type": "null"}));
        json!({"anyOf": forms})
    }

    fn inherit(&mut self, preset: &Self) {
        Arc::make_mut(&mut self.0).inherit(&preset.0);
    }

    fn parts(&self) -> Option<Vec<Part>> {
        self.0.parts()
    }
}

/// Where two keys cover one name they merge: the narrower wins, and of two as wide the later.
///
/// It is empty until [`expand`](Self::expand), which waits until the whole estate has been weighed against the limits.
#[derive(Clone, Debug)]
pub struct PortMap<T>(pub Map<InterfaceName, SharedSpec<T>>, Vec<(Spanned<InterfacePattern>, Field<SharedSpec<T>>)>);

impl<T: PortKeys> PortMap<T> {
    pub fn get(&self, name: &str) -> Option<&T> {
        let at = self.0.entries.binary_search_by(|(own, _)| (*own.value).cmp(name)).ok()?;
        Some(&self.0.entries[at].1.get()?.0)
    }

    /// Each key that is still to be expanded: how many names it stands for, and what it says of them.
    pub(in crate::load) fn keys(&self) -> impl Iterator<Item = (usize, Option<&T>)> {
        self.1.iter().map(|(pattern, spec)| (pattern.count(), spec.get().map(|spec| &*spec.0)))
    }

    pub(in crate::load) fn expand(&mut self) {
        let Self(Map { entries, .. }, patterns) = self;
        patterns.sort_by_key(|(pattern, _)| (pattern.count(), Reverse(pattern.span)));
        for (pattern, spec) in std::mem::take(patterns) {
            entries.extend(pattern.names().into_iter().map(|name| (pattern.span.holding(name), spec.clone())));
        }
        entries.sort_by(|(a, _), (b, _)| a.value.cmp(&b.value));
        entries.dedup_by(|(name, weaker), (first, stronger)| {
            let is_same = name.value == first.value;
            if is_same {
                stronger.inherit(weaker);
            }
            is_same
        });
    }
}

impl<T: PortKeys> Decode for PortMap<T> {
    fn decode(node: &Node, key: &str, found: &mut Vec<Diagnostic>) -> Option<Self> {
        let Map { entries: patterns, complete } = Map::<InterfacePattern, SharedSpec<T>>::as_written(node, key, found)?;
        let mut count = 0;
        for (pattern, _) in &patterns {
            count += pattern.count();
            if let Err(too_many) = limit_exceeded::check_interfaces(pattern.span, count) {
                found.push(too_many);
                return None;
            }
        }
        Some(Self(Map { entries: Vec::new(), complete }, patterns))
    }

    fn schema() -> Value {
        json!({"type": "object", "propertyNames": InterfacePattern::schema(), "additionalProperties": SharedSpec::<T>::schema()})
    }

    fn inherit(&mut self, preset: &Self) {
        self.0.inherit(&preset.0);
    }

    fn parts(&self) -> Option<Vec<Part>> {
        let mut ports = self.0.parts()?;
        ports.sort_by_cached_key(|port| in_counting_order(&port.key));
        Some(ports)
    }
}
