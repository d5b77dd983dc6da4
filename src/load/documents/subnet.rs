use super::*;

record! {
    /// A subnet: a NetBox prefix and, with `dhcp`, a Kea scope.
    SubnetFile {
        /// The network address and its mask, such as 198.18.15.0/24.
        required prefix: Prefix,
        /// The prefix's description in NetBox.
        optional description: Plain => Key::DESCRIPTION,
        /// The slug of the NetBox site that the prefix belongs to.
        optional site: Slug,
        /// The location that is the prefix's scope in place of its site: a file in locations/, else the name of one in NetBox.
        optional location: Plain => kinds::location::KEY,
        /// The prefix's status. A container holds subnets, never hosts. With custom, NetBox keeps whichever it has. Default: active.
        optional status: PrefixStatus,
        /// The prefix's role in NetBox, such as production.
        optional role: Plain => Key::new("role_id", Holds::Catalog(CatalogKind::IpamRole)).clearable(),
        /// The name of the prefix's tenant.
        optional tenant: Plain => Key::TENANT.clearable(),
        /// Whether NetBox counts the first and the last address as usable.
        optional is_pool: Plain => Key::new("is_pool", Holds::Bool),
        /// Values of the prefix's custom fields, which NetBox must have.
        optional custom_fields: CustomFields,
        /// The VRF's name. Addresses and prefixes need only be unique within their VRF.
        optional vrf: Title,
        /// The VLAN that carries the subnet.
        optional vlan: VlanBlock,
        /// Names of NetBox tags for the prefix.
        optional tags: List<Title>,
        /// The gateway: an offset from the network address, a last octet or a full address.
        optional router: HostNumber,
        /// The role of the gateway's address in NetBox, such as vrrp.
        optional router_role: AddressRole,
        /// The routers that share the gateway's address, as an FHRP group. Needs NetBox provider 5.5.0.
        optional router_group: RouterGroupBlock,
        /// The DHCP scope. Leave it out for a NetBox-only prefix.
        optional dhcp: DhcpBlock,
        /// The range that next-available addresses are drawn from. Default: the whole prefix.
        optional allocate: RangeBlock,
        /// Ranges that are no DHCP pool.
        optional ranges: List<NamedRange>,
        /// The DNS servers that DHCP offers, in order.
        optional dns: List<IpAddr>,
        /// The boot server that DHCP offers.
        optional next_server: Ipv4Addr,
        /// The domain name that DHCP offers.
        optional domain: Domain,
        /// The subnet's earlier names, oldest first.
        optional renamed_from: List<Name>,
    }
}

record! {
    /// A VLAN in the subnet's site. Subnets of one dc may share it.
    VlanBlock {
        /// The 802.1Q ID.
        required id: VlanId,
        /// The VLAN's name. Default: vlan and the ID, such as vlan15.
        optional name: Line<64>,
        /// The slug of its VLAN group, which NetBox must have.
        optional group: Unclearable<Slug>,
    }
}

record! {
    /// A VLAN that needs no prefix. A subnet of the dc that gives the same ID shares it.
    VlanFile {
        /// The 802.1Q ID.
        required id: VlanId,
        /// The VLAN's name. Default: the file's name.
        optional name: Line<64>,
        /// The slug of its VLAN group, which NetBox must have.
        optional group: Unclearable<Slug>,
        /// The slug of its NetBox site, or "" for none. Default: the dc's name.
        optional site: Clearable<Slug>,
        /// Its status. Default: active.
        optional status: Plain => Key::status(&["active", "reserved", "deprecated"]).at_first("active"),
        /// Its description in NetBox.
        optional description: Plain => Key::DESCRIPTION.unclearable(),
        /// Its tenant's name.
        optional tenant: Plain => Key::TENANT.unclearable(),
        /// Values of its custom fields. Needs NetBox provider 5.7.0.
        optional custom_fields: CustomFields,
    }
}

record! {
    /// Consecutive addresses of the subnet, both ends included.
    RangeBlock {
        /// The first host: an offset, a last octet or a full address.
        required start: HostNumber,
        /// The last host: an offset, a last octet or a full address.
        required stop: HostNumber,
    }
}

record! {
    /// An address that NetBox should know of and that belongs to no device.
    ManagedEntry {
        /// The address. Without a mask it takes that of the subnet it lies in.
        required address: Address,
        /// What the address is for.
        optional description: Description,
        /// The address's DNS name.
        optional dns_name: DnsName,
        /// The address's status. With custom, NetBox keeps whichever it has. Default: active.
        optional status: AddressStatus,
        /// The address's role, such as vip.
        optional role: AddressRole,
        /// The VRF's name. Default: that of the dc's subnet that the address lies in.
        optional vrf: Title,
        /// Values of the address's custom fields.
        optional custom_fields: CustomFields,
    }
}

record! {
    /// Consecutive addresses that are set aside for something, both ends included.
    NamedRange {
        /// The first host: an offset, a last octet or a full address.
        required start: HostNumber,
        /// The last host: an offset, a last octet or a full address.
        required stop: HostNumber,
        /// What it is for.
        optional description: Unclearable<Description>,
    }
}

record! {
    /// Routers that share one address.
    RouterGroupBlock {
        /// How they agree on it.
        required protocol: RouterProtocol,
        /// The group's number in that protocol.
        required id: Number<0, 32767>,
        /// Each router's priority, by its file's name and its interface, such as fw1/ix0.
        optional members: Map<CableEnd, Number<1, 255>>,
        /// Its name in NetBox.
        optional name: Plain => Key::new("name", Holds::Line(100)).unclearable(),
        /// Its description in NetBox.
        optional description: Plain => Key::DESCRIPTION.unclearable(),
    }
}
