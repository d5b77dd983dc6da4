use super::*;

record! {
    /// The addresses in a dc's subnets that only NetBox knows, as `infragen pull` found them.
    PulledFile {
        /// The address that each host on "" was given.
        optional allocations: List<PulledAllocation>,
        /// The addresses that are not ours.
        optional others: List<PulledAddress>,
        /// The ranges that are not ours.
        optional ranges: List<PulledRange>,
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
