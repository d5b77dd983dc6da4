//! The interfaces that a host declares.

use super::*;

pub type VlanId = Number<1, 4094>;

/// A VLAN as an interface names it. `resolve` gives each name's place to its ID, so an estate has only those.
#[derive(Clone, Debug)]
pub enum VlanRef {
    Id(u64),
    Name(Name),
}

impl VlanRef {
    pub fn id(&self) -> Option<u64> {
        if let Self::Id(id) = self { Some(*id) } else { None }
    }
}

impl Decode for VlanRef {
    fn decode(node: &Node, key: &str, found: &mut Vec<Diagnostic>) -> Option<Self> {
        let text = text(node, key, "a VLAN's ID or name", found)?;
        if !text.bytes().all(|c| c.is_ascii_digit())
            && let Ok(name) = text.parse()
        {
            return Some(Self::Name(name));
        }
        if text.starts_with(char::is_alphabetic) {
            let mistake = invalid_value::RULE.at(node.span, format!("{} is no VLAN's ID or name", quoted(text)));
            found.push(mistake.help("write several as a list: `[a, b]`"));
            return None;
        }
        VlanId::decode(node, key, found).map(|id| Self::Id(id.0))
    }

    fn schema() -> Value {
        json!({"anyOf": [VlanId::schema(), {"type": "string", "pattern": r"^\s*[A-Za-z0-9][-\w.]{0,63}\s*$"}]})
    }
}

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
        /// The bond that it is a member of. One on another member of its stack is written sw1/Port-Channel1.
        optional lag: Unclearable<InterfaceName>,
        /// The interface that it is a sub-interface of.
        optional parent: Unclearable<InterfaceName>,
        /// The VLANs that it carries tagged, each by its ID or by the name of its subnet or its file.
        optional vlans: List<VlanRef>,
        /// The VLAN that it carries untagged, in the same way.
        optional native_vlan: Unclearable<VlanRef>,
        /// Whether it is a BMC's port: management only, and its address is the device's out-of-band one.
        optional bmc: bool,
        /// The far end of its cable: a device's file name, then the port, such as tor1/Ethernet1; or circuit/NAME. "" is none.
        optional cable: Clearable<CableEntry>,
        /// Further addresses. A /32 or a /128 may lie in any subnet.
        optional addresses: List<Address>,
        /// Its earlier names, oldest first. A NIC whose MAC is known needs none.
        optional renamed_from: List<InterfaceName>,
    }
}

impl InterfaceSpec {
    /// Whether it sets or clears a VLAN, tagged or native.
    pub fn speaks_of_vlans(&self) -> bool {
        !self.vlans.is_absent() || !self.native_vlan.is_absent()
    }

    pub fn is_bmc(&self) -> bool {
        self.bmc.value() == Some(true)
    }

    pub fn tagged(&self) -> impl Iterator<Item = u64> {
        self.vlans.items().iter().filter_map(|vlan| vlan.id())
    }

    pub fn untagged(&self) -> Option<u64> {
        self.native_vlan.set()?.id()
    }

    /// Its VLANs, tagged or not.
    pub fn vlan_refs(&self) -> impl Iterator<Item = Spanned<&VlanRef>> {
        self.vlans.items().iter().map(|vlan| vlan.span.holding(&vlan.value)).chain(self.native_vlan.set())
    }

    /// The IDs among those.
    pub fn all_vlans(&self) -> impl Iterator<Item = Spanned<u64>> {
        self.vlan_refs().filter_map(|vlan| Some(vlan.span.holding(vlan.id()?)))
    }
}

impl PortKeys for InterfaceSpec {}

pub type Interfaces = PortMap<InterfaceSpec>;
