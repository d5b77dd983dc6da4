use super::*;

/// A DHCP packet has 128 bytes for the name and its terminator.
pub type BootFile = Line<127>;

record! {
    /// A Kea scope for the subnet. On an IPv6 subnet it needs `kea: file`.
    DhcpBlock, may_be_bare = false {
        /// False makes the subnet NetBox-only. Default: true.
        optional enabled: bool,
        /// The pool's first host: an offset, a last octet or a full address.
        optional start: HostNumber,
        /// The pool's last host: an offset, a last octet or a full address.
        optional stop: HostNumber,
        /// Several pools, in place of start and stop. An empty list is a scope with no pool.
        optional pools: List<RangeBlock>,
        /// How long a lease lasts, in seconds. Default: the server's.
        optional lease_time: Number<1, 4_294_967_295>,
        /// The file that clients boot. IPv4 only.
        optional boot_file: BootFile,
        /// The URL that clients boot, such as http://[2001:db8::19]/ipxe.efi. IPv6 only.
        optional boot_url: Line<1024>,
        /// The Kea server's interface on this link. Without it, only clients behind a relay are served. IPv6 only.
        optional interface: InterfaceName,
        /// More DHCP options. IPv4 only.
        optional options: List<OptionBlock>,
        /// Kea's ID for the subnet. Leases are tied to it, so never change it. Default: the server picks one, or with `kea: file` it follows from the network address.
        optional subnet_id: Number<1, 4_294_967_294>,
        /// Names of client classes in this dc's classes folder. Only their clients get a lease here. IPv4 only.
        optional client_classes: List<Name>,
        /// Whether each host whose MAC or `duid` is known gets its own address and name by DHCP. Needs `kea: file`. Default: false.
        optional reservations: bool,
        /// Values of the custom fields of each pool's range in NetBox. Needs NetBox provider 5.3.0.
        optional custom_fields: CustomFields,
    }
}

record! {
    /// A DHCP option, by name or by code.
    OptionBlock {
        /// Kea's name for the option, such as ntp-servers.
        optional name: Line<100>,
        /// The option's number.
        optional code: Number<1, 255>,
        /// The option space. Default: dhcp4.
        optional space: Line<100>,
        /// The value, as Kea spells it. Several values are joined by commas. Option 43 has none.
        optional data: Text<1024>,
        /// Defines the option for the dc, under its name and code. A list makes a record. Needs `kea: file`.
        optional r#type: List<OptionType>,
        /// Whether the type repeats, or the last part of a record. Default: false.
        optional array: bool,
        /// The space whose options travel inside this one.
        optional encapsulate: Line<100>,
        /// Whether clients get it without asking for it. Needs `kea: file`. Default: false.
        optional always_send: bool,
    }
}

record! {
    /// A Kea client class: which clients it matches, and what they boot.
    ClassFile {
        /// A Kea expression that matches clients.
        optional test: Line<4096>,
        /// The PXE architecture types to match, in hex: 0x0000 is BIOS, 0x0007 and 0x0009 are x86-64 UEFI.
        optional arch_hex: List<Architecture>,
        /// Its place among the dc's classes: where two match, the lower wins. Needs `kea: file`. Default: after those with one.
        optional order: Number<0, 1_000_000>,
        /// The file that these clients boot.
        optional boot_file: BootFile,
        /// The server that these clients boot from.
        optional next_server: Ipv4Addr,
        /// The boot server's name.
        optional server_hostname: Line<63>,
        /// More DHCP options for these clients.
        optional options: List<OptionBlock>,
    }
}
