use super::*;

record! {
    /// What only NetBox knows of a dc's addresses, prefixes and VLANs, as `infragen pull` found it.
    PulledFile {
        /// The address that each host on "" was given.
        optional allocations: List<PulledAllocation>,
        /// The addresses that are not ours.
        optional others: List<PulledAddress>,
        /// The ranges that are not ours.
        optional ranges: List<PulledRange>,
        /// The dc's containers that were searched for other people's prefixes.
        optional containers: List<PulledContainer>,
        /// The prefixes in those that are not ours.
        optional prefixes: List<PulledPrefix>,
        /// The VLANs that the dc could use and that are not ours. Without this key, none was looked for.
        optional vlans: List<PulledVlan>,
        /// The VLAN groups that the dc could use.
        optional vlan_groups: List<PulledVlanGroup>,
    }
}

record! {
    /// An address that NetBox allocated.
    PulledAllocation {
        /// The host that has it.
        required host: Name,
        /// The network that it has it on.
        required network: Name,
        /// The address, with its mask.
        required address: Address,
    }
}

record! {
    /// An address that someone else put in NetBox.
    PulledAddress {
        /// The address, with its mask.
        required address: Address,
        /// Its VRF. Default: the global table.
        optional vrf: Title,
        /// What it is assigned to, else its DNS name or its description.
        optional holder: String,
    }
}

record! {
    /// A range in NetBox that is no pool and no `allocate` of ours.
    PulledRange {
        /// Its first address.
        required start: IpAddr,
        /// Its last address.
        required stop: IpAddr,
        /// Its VRF. Default: the global table.
        optional vrf: Title,
        /// Its description, else its role.
        optional holder: String,
    }
}

record! {
    /// A subnet with `status: container`.
    PulledContainer {
        /// Its network address and its mask.
        required prefix: Prefix,
        /// Its VRF. Default: the global table.
        optional vrf: Title,
    }
}

record! {
    /// A prefix that someone else put in NetBox.
    PulledPrefix {
        /// Its network address and its mask.
        required prefix: Prefix,
        /// Its VRF. Default: the global table.
        optional vrf: Title,
        /// Whether it only groups other prefixes. Default: false.
        optional container: bool,
        /// Its description, else its role.
        optional holder: String,
    }
}

record! {
    /// A VLAN that someone else put in NetBox.
    PulledVlan {
        /// The 802.1Q ID.
        required id: VlanId,
        /// The slug of its VLAN group.
        optional group: Slug,
        /// Its name.
        optional name: String,
    }
}

record! {
    /// A VLAN group in NetBox.
    PulledVlanGroup {
        /// Its slug.
        required slug: Slug,
        /// The IDs that it permits. Default: all.
        optional ids: List<PulledVlanIds>,
    }
}

record! {
    /// Consecutive VLAN IDs, both ends included.
    PulledVlanIds {
        /// The first.
        required start: VlanId,
        /// The last.
        required stop: VlanId,
    }
}
