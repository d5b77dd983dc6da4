//! The interfaces that a host declares.

use std::{cmp::Reverse, sync::Arc};

use super::*;

pub type VlanId = Number<1, 4094>;

record! {
    /// An interface. If reality reports one of its name, the two are one.
    InterfaceSpec {
        /// NetBox's name for its type, such as 25gbase-x-sfp28. Default: the model's for its name, else judged by its name.
        optional r#type: Unclearable<Line<50>>,
        /// Its description in NetBox.
        optional description: Plain => Key::DESCRIPTION.unclearable(),
        /// Whether it is enabled.
        optional enabled: Plain => Key::new("enabled", Holds::Bool),
        /// Its MTU.
        optional mtu: Plain => Key::new("mtu", Holds::Number { min: 1, max: 65536 }).unclearable(),
        /// Its MAC.
        optional mac: Mac,
        /// The bond that it is a member of.
        optional lag: Unclearable<InterfaceName>,
        /// The interface that it is a sub-interface of.
        optional parent: Unclearable<InterfaceName>,
        /// The IDs of the VLANs that it carries tagged.
        optional vlans: List<VlanId>,
        /// The ID of the VLAN that it carries untagged.
        optional native_vlan: Unclearable<VlanId>,
        /// Whether it is a BMC's port: management only, and its address is the device's out-of-band one.
        optional bmc: bool,
        /// The far end of its cable: a device's file name, then the port, such as tor1/Ethernet1. "" is none.
        optional cable: Clearable<CableEntry>,
        /// Further addresses. A /32 or a /128 may lie in any subnet.
        optional addresses: List<Address>,
        /// Its earlier names, oldest first. A NIC whose MAC is known needs none.
        optional renamed_from: List<InterfaceName>,
    }
}

impl InterfaceSpec {
    pub fn is_bmc(&self) -> bool {
        self.bmc.value() == Some(true)
    }

    /// The IDs of its VLANs, tagged or not.
    pub fn all_vlans(&self) -> impl Iterator<Item = Spanned<u64>> {
        let tagged = self.vlans.items().iter().map(|id| id.span.holding(id.0));
        tagged.chain(self.native_vlan.set().map(|id| id.span.holding(id.0)))
    }
}

record! {
    /// A cable, with more than its far end.
    CableBlock {
        /// Its far end: a device's file name, then the port.
        required to: CableEnd,
        /// Values of its custom fields.
        optional custom_fields: CustomFields,
    }
}

/// The value of `cable`: the long form, or the far end alone.
#[derive(Clone, Debug)]
pub struct CableEntry {
    pub far: CableEnd,
    pub custom_fields: Field<CustomFields>,
}

impl Decode for CableEntry {
    fn decode(node: &Node, key: &str, found: &mut Vec<Diagnostic>) -> Option<Self> {
        if !matches!(node.kind, Yaml::Map(_)) {
            return Some(Self { far: CableEnd::decode(node, key, found)?, custom_fields: Field::Absent });
        }
        let CableBlock { to, custom_fields } = CableBlock::decode(node, key, found)?;
        Some(Self { far: to.value()?, custom_fields })
    }

    fn schema() -> Value {
        json!({"anyOf": [CableEnd::schema(), CableBlock::schema()]})
    }
}

/// A value under `interfaces`. All who declare it alike share one copy.
#[derive(Clone, Debug)]
pub struct SharedSpec(pub Arc<InterfaceSpec>);

impl Decode for SharedSpec {
    fn decode(node: &Node, key: &str, found: &mut Vec<Diagnostic>) -> Option<Self> {
        let is_bare = matches!(node.kind, Yaml::Null);
        let spec = if is_bare { InterfaceSpec::default() } else { InterfaceSpec::decode(node, key, found)? };
        Some(Self(spec.into()))
    }

    fn schema() -> Value {
        json!({"anyOf": [InterfaceSpec::schema(), {"type": "null"}]})
    }

    fn inherit(&mut self, preset: &Self) {
        Arc::make_mut(&mut self.0).inherit(&preset.0);
    }
}

/// By name. Where two keys cover one name they merge: the narrower wins, and of two as wide the later.
///
/// It is empty until [`expand`](Self::expand), which waits until the whole estate has been weighed against the limits.
#[derive(Clone, Debug)]
pub struct Interfaces(pub Map<InterfaceName, SharedSpec>, Vec<(Spanned<InterfacePattern>, Field<SharedSpec>)>);

impl Interfaces {
    /// Each key that is still to be expanded: how many names it stands for, and what it says of them.
    pub(in crate::load) fn keys(&self) -> impl Iterator<Item = (usize, Option<&InterfaceSpec>)> {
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

impl Decode for Interfaces {
    fn decode(node: &Node, key: &str, found: &mut Vec<Diagnostic>) -> Option<Self> {
        let Map { entries: patterns, complete } = Map::<InterfacePattern, SharedSpec>::as_written(node, key, found)?;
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
        json!({"type": "object", "propertyNames": InterfacePattern::schema(), "additionalProperties": SharedSpec::schema()})
    }

    fn inherit(&mut self, preset: &Self) {
        self.0.inherit(&preset.0);
    }
}
