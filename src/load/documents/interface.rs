//! The interfaces that a host declares.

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
        /// The bond that it is a member of. One on another member of its stack is written sw1/Port-Channel1.
        optional lag: Unclearable<InterfaceName>,
        /// The interface that it is a sub-interface of.
        optional parent: Unclearable<InterfaceName>,
        /// The IDs of the VLANs that it carries tagged.
        optional vlans: List<VlanId>,
        /// The ID of the VLAN that it carries untagged.
        optional native_vlan: Unclearable<VlanId>,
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
    pub fn is_bmc(&self) -> bool {
        self.bmc.value() == Some(true)
    }

    /// The IDs of its VLANs, tagged or not.
    pub fn all_vlans(&self) -> impl Iterator<Item = Spanned<u64>> {
        let tagged = self.vlans.items().iter().map(|id| id.span.holding(id.0));
        tagged.chain(self.native_vlan.set().map(|id| id.span.holding(id.0)))
    }
}

impl PortKeys for InterfaceSpec {}

pub type Interfaces = PortMap<InterfaceSpec>;
