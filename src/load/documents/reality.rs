//! Values here stay text. A machine wrote them, so one that NetBox would refuse is left out with a warning later.

use super::*;

type Count = Number<0, { u64::MAX }>;

record! {
    /// A host's hardware, as `infragen backfill` found it.
    RealityFile {
        /// The host's name in PuppetDB, or on its file of facts.
        optional certname: String,
        /// What the firmware says the machine is.
        optional identity: IdentityBlock,
        /// Real NICs, and other interfaces that have a routable address.
        optional interfaces: List<InterfaceBlock>,
        /// CPUs, memory and disks.
        optional inventory: InventoryBlock,
    }
}

record! {
    /// What the firmware says the machine is.
    IdentityBlock {
        /// The maker's name.
        optional manufacturer: String,
        /// The product's name.
        optional model: String,
        /// The product's serial number.
        optional serial: String,
        /// The system UUID.
        optional uuid: String,
    }
}

record! {
    /// A network interface.
    InterfaceBlock {
        /// Its name on the host.
        required name: String,
        /// Its MAC.
        optional mac: String,
        /// Whether it is a real NIC.
        optional physical: bool,
        /// Its routable addresses, each with its mask.
        optional ips: List<String>,
    }
}

record! {
    /// CPUs, memory and disks.
    InventoryBlock {
        /// The processors.
        optional cpu: CpuBlock,
        /// The memory that the kernel sees.
        optional memory_bytes: Count,
        /// Physical disks.
        optional disks: List<DiskBlock>,
    }
}

record! {
    /// A host's processors.
    CpuBlock {
        /// The model's name.
        optional model: String,
        /// The number of logical CPUs.
        optional count: Count,
    }
}

record! {
    /// A disk.
    DiskBlock {
        /// Its name on the host.
        required name: String,
        /// The model's name.
        optional model: String,
        /// Its serial number.
        optional serial: String,
        /// Its capacity.
        optional size_bytes: Count,
    }
}
