//! The kinds of danger. A new one is an entry here, and a case in `tests/review/cases`.

use serde::Serialize;

/// Each entry's doc comment is its page: one sentence, a blank line, then why it matters and the way out.
macro_rules! hazards {
    ($($(#[doc = $line:literal])+ $variant:ident = $code:literal,)+) => {
        /// The kinds of danger, in the order they are listed.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
        pub enum Hazard {
            $($(#[doc = $line])+ #[serde(rename = $code)] $variant,)+
        }

        impl Hazard {
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            pub fn code(self) -> &'static str {
                match self {
                    $(Self::$variant => $code,)+
                }
            }

            /// What `explain` prints, in Markdown.
            pub fn page(self) -> String {
                let text = match self {
                    $(Self::$variant => concat!($("\n", $line),+),)+
                };
                format!("### {} (danger)\n{}\n", self.code(), text.replace("\n ", "\n"))
            }
        }
    };
}

hazards! {
    /// `state` or `consul.path` names another place, or a provider's source changes.
    ///
    /// The states stay where they were, and still name the old provider. In a new place every unit starts empty
    /// and tries to create what NetBox already has. Carry the states over before you plan: the danger gives the commands.
    StateOrphaned = "state-orphaned",

    /// A dc, a provider or a catalogue entry is pruned in the change that stops using it.
    ///
    /// Terraform needs the unit and its provider to destroy what they made, and NetBox will not delete a role or a
    /// model that is in use. Restore `infragen.lock`, render and apply. Prune in a later change.
    PrunedEarly = "pruned-early",

    /// A dc's folder is deleted or renamed.
    ///
    /// All that the dc has in NetBox and Kea is destroyed. A renamed dc has a new state, so its hosts are created
    /// anew and those on `""` get other addresses. Apply the old dc first.
    DcRemoved = "dc-removed",

    /// A removed and an added object share a MAC, a serial, an address or a prefix, or are alike in all else.
    ///
    /// Terraform takes them for two, so it destroys one and creates the other. If they are one, give the new file
    /// `renamed_from`, as `infragen rename` does.
    LooksRenamed = "looks-renamed",

    /// A host or a subnet moves to another dc, or a config context to another unit.
    ///
    /// Each dc has its own state, so it is destroyed in one and created in the other. NetBox refuses a duplicate:
    /// apply the old dc first.
    ChangesDc = "changes-dc",

    /// The apply destroys something that no other danger accounts for.
    ///
    /// What people added to it in NetBox goes with it. There is one danger for each host, subnet or file.
    /// To retire a host or a subnet but keep its record, keep its file and change its `status`.
    Destroyed = "destroyed",

    /// A subnet gets a prefix that shares no address with its old one.
    ///
    /// Static addresses change with their files. The gate refuses to leave allocations in the old prefix: once
    /// that is accepted, the apply allocates anew. Every host must be reconfigured.
    Renumbered = "renumbered",

    /// A network that has hosts is pointed at another subnet.
    ///
    /// Its hosts fare as under `renumbered`.
    NetworkRepointed = "network-repointed",

    /// A subnet's router or a network's gateway changes, or goes.
    ///
    /// Running hosts keep the old one: those on DHCP until they renew, and the others until they are reconfigured.
    /// Have the router answer on both addresses until then.
    RouterChanged = "router-changed",

    /// A gateway loses its router group or that group's last member, or the group gets another protocol or ID.
    ///
    /// Where routers are configured from NetBox, none then answers on the gateway's address. With another protocol or ID,
    /// the address gets another virtual MAC, and routers that disagree both claim it.
    RouterGroupChanged = "router-group-changed",

    /// A subnet or a managed address enters, leaves or changes its VRF.
    ///
    /// The estate's own addresses follow. Those that people made in NetBox stay behind, so in the new VRF they look
    /// free, and NetBox may allocate them. Move them by hand, before the next host joins on `""`.
    VrfChanged = "vrf-changed",

    /// A host or a subnet moves to another site.
    ///
    /// NetBox refuses to move a device that is in a rack or a location of its old site, and picks its config contexts
    /// by site. A subnet's VLAN belongs to the site, so it is made anew.
    SiteChanged = "site-changed",

    /// A host's static address changes, or a host moves to another network.
    ///
    /// NetBox changes at the apply, and the host does not. Reconfigure or reinstall it, and mend its DNS.
    Readdressed = "readdressed",

    /// `""` becomes a static address, without the `imports.tf` that `pin` writes.
    ///
    /// The allocation is destroyed and the new address created in no order, so the same address may be refused as a
    /// duplicate. To keep the address that the host has, put `""` back and run `infragen pin`.
    PinnedByHand = "pinned-by-hand",

    /// A static address becomes `""`.
    ///
    /// The address is freed, and NetBox gives the host the lowest free one, which is seldom the same.
    Unpinned = "unpinned",

    /// A running host is given `""` on a subnet where it already reports an address.
    ///
    /// NetBox gives it the lowest free address, and records the one that it runs on nowhere, so a later host may get
    /// that too. Write the address in its file. If people have put it on that host in NetBox, `infragen adopt` keeps it.
    AddressUnclaimed = "address-unclaimed",

    /// An address of a host that stays gets another DNS name, or loses the one that it had.
    ///
    /// Wherever DNS is made from NetBox, the old name stops resolving. To keep it, give the address a `dns_name`.
    DnsNameChanged = "dns-name-changed",

    /// An address is given up while a `dns`, `next_server`, `gateway` or DHCP option still names it.
    ///
    /// Hosts are still sent there, and NetBox may allocate it to another machine. Change what names it first. If the
    /// server stays, keep its address in `managed-ips.yaml`.
    ServerRemoved = "server-removed",

    /// `pxe` is turned on for a host that is in service.
    ///
    /// Its next boot may reinstall it. A host counts as in service if it has reality, or if its `status` was not
    /// `planned`, `staged` or `inventory`.
    PxeOn = "pxe-on",

    /// A device in service loses its last power cord.
    ///
    /// Whoever makes the rack match NetBox switches it off, and with a PDU all that it supplies. A device is in service
    /// unless its `status` is `offline`, `planned`, `inventory` or `decommissioning`.
    PowerLost = "power-lost",

    /// A cabled port, or a bond of cabled ports, loses a VLAN or is disabled.
    ///
    /// Wherever devices are configured from NetBox, that traffic then stops. A port that is cabled elsewhere in the same
    /// change does not count, and nor does one of a device that is out of service, as `power-lost` has it.
    PortCut = "port-cut",

    /// An address passes between hosts, the router, `managed-ips.yaml` or dcs.
    ///
    /// NetBox refuses the new record while the old one stands, and Terraform does not order the two. Free the
    /// address in one change and take it in the next.
    AddressPassed = "address-passed",

    /// A range gives way to another subnet's range or address, or a subnet's own ranges trade space.
    ///
    /// NetBox refuses ranges that overlap, and with provider 5.6.0 or later an address inside a pool. Terraform may
    /// try the new one first. Free the space in one change and take it in the next.
    RangePassed = "range-passed",

    /// A subnet's allocations change VRF, and a host joins it on `""` in the same change.
    ///
    /// NetBox may pick for the new host before the old allocations have followed. Two hosts then share an address,
    /// and every later apply fails. Apply the change of VRF alone, and add the host in the next change.
    AllocatedEarly = "allocated-early",

    /// A device takes rack units that another leaves in the same change.
    ///
    /// NetBox refuses it while the other is still there, and Terraform does not order the two. A swap fails in every
    /// apply. Free the units in one change, with `position: ""` if need be, and take them in the next.
    PositionPassed = "position-passed",

    /// A rack is lowered, or a model gets another height, in the change that moves devices out of the way.
    ///
    /// The rack or the model changes first, and NetBox refuses that while the devices stand where they are, so every
    /// apply fails. Move them in one change, and change the height in the next.
    NoRoom = "no-room",

    /// An interface loses `enabled: false`, `mtu`, `lag`, `parent`, `vlans` or `native_vlan`, as in a revert.
    ///
    /// A silent key leaves its field to people, so the port stays as it is. Give the key the value that the port
    /// should have, such as `enabled: true`, or clear the field in NetBox.
    PortUnchanged = "port-unchanged",

    /// An asset tag passes from one host to another.
    ///
    /// NetBox allows a tag on one device, and Terraform cannot order the two updates. A swap fails in every apply.
    /// Free the tag in one change, and take it in the next.
    AssetTagPassed = "asset-tag-passed",

    /// A pool or a fixed address now covers where allocations lie, or one that a host reports.
    ///
    /// If NetBox has given the address to a host, the apply fails, or Kea leases it to a second machine. Look it up
    /// in NetBox. `infragen ips --next 1` offers an address that is clear of the allocations.
    MayBeAllocated = "may-be-allocated",

    /// A subnet that has allocations gets another mask.
    ///
    /// An allocation keeps the mask that it was made with. Pin those hosts first and leave the masks out of their
    /// files, or accept it as a renumbering, which may give them other addresses.
    MaskChanged = "mask-changed",

    /// A dc's `kea` changes between the provider and a file.
    ///
    /// Towards the file, the apply deletes the scopes and classes from Kea's API, so a server must serve the file first.
    /// Towards the provider, the render deletes a file that a server includes. Leases last only where the scopes keep
    /// their IDs, so set `subnet_id` first.
    KeaMoved = "kea-moved",

    /// A dc loses its `kea-dhcp6.conf`, with its last IPv6 scope or with `kea: file`.
    ///
    /// A server whose configuration includes a file that is gone does not start. One that keeps an old copy goes on
    /// leasing addresses that NetBox now takes for free. Take the include out, or stop that server.
    KeaFileRemoved = "kea-file-removed",

    /// A host stays on a subnet, and loses its reservation there.
    ///
    /// At its next renewal it gets an address from the pool, or none. A reservation needs `reservations: true`, the
    /// interface's MAC, and for `""` the address in `netbox-ips.yaml`. In DHCPv6 the host's `duid` takes the place of the
    /// MAC, which Kea cannot always see there.
    ReservationLost = "reservation-lost",

    /// Kea stops serving a subnet, its last pool is removed, its `interface` changes, or the class `DROP` gets another test.
    ///
    /// Leases are not renewed, and nothing on it can boot by PXE. Give whatever holds a lease a static address first.
    DhcpOff = "dhcp-off",

    /// A subnet with DHCP is renamed.
    ///
    /// Kea's API keeps scopes by name, so the scope is deleted and created, and DHCP pauses between the two. Leases
    /// are tied to the scope's ID: keep it with `subnet_id`.
    ScopeReplaced = "scope-replaced",

    /// A scope's `subnet_id` changes or goes. With `kea: file`, the default follows the network address.
    ///
    /// Kea ties leases to the ID, and may give their addresses out again.
    SubnetIdChanged = "subnet-id-changed",

    /// Something that was looked up is to be created: an entry that was listed under `existing`, a site, a rack or a cluster.
    ///
    /// NetBox refuses the duplicate, or holds it twice. Import it with `infragen adopt`, or have it looked up again.
    AlreadyExists = "already-exists",
}
