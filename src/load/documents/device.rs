use serde_json::{Value, json};

use super::*;

record! {
    /// A device, as people intend it. Its hardware is discovered, not declared.
    DeviceFile {
        /// The slug of its NetBox site, which must exist. Default: the dc's name.
        optional site: Slug,
        /// Its NetBox device role, such as the Puppet class roles::base.
        required role: Title,
        /// Its NetBox device type, such as optiplex-3070.
        required model_hint: Title,
        /// Its status. Default: active.
        optional status: DeviceStatus => "status" or "active",
        /// Its description in NetBox.
        optional description: Description => "description",
        /// Its asset tag, which no other device may have.
        optional asset_tag: Line<50> => "asset_tag",
        /// Names of NetBox tags for it.
        optional tags: List<Title>,
        /// How it is installed.
        optional provision: ProvisionBlock,
        /// Its address on each network, by the network's name. "" asks for the next available one.
        optional networks: Map<Name, NetworkEntry>,
        /// The network of its primary address. Default: its only network, else mgmt, else its only IPv4 one.
        optional primary_network: Name,
        /// The network of its primary IPv6 address. Default: its only IPv6 network.
        optional primary_network6: Name,
        /// Whether it boots from the network. Default: false.
        optional pxe: bool,
        /// The MAC that it first boots with. Remove it once reality reports the NIC.
        optional bootstrap_mac: Mac,
        /// Its earlier names, oldest first.
        optional renamed_from: List<Name>,
    }
}

record! {
    /// How a device is installed.
    ProvisionBlock {
        /// The installer's profile or kickstart template.
        optional profile: Line<200>,
        /// Its NetBox platform, such as almalinux9.
        optional platform: Title,
    }
}

record! {
    /// An address on a port that Facter never sees, such as a BMC's.
    PortBlock {
        /// An address, or "" for the next available one.
        required address: Request,
        /// The interface that holds the address.
        optional interface: InterfaceName,
        /// That interface's MAC.
        optional mac: Mac,
    }
}

/// What a device asks of one network.
#[derive(Clone, Copy, Debug)]
pub enum Request {
    Static(Address),
    NextAvailable,
}

impl Decode for Request {
    fn decode(node: &Node, key: &str, found: &mut Vec<Diagnostic>) -> Option<Self> {
        if matches!(node.kind, Kind::Null) {
            let diagnostic = mismatch(node, key, "an address");
            found.push(diagnostic.help(format!("write an address, or `{key}: \"\"` for the next available one")));
            return None;
        }
        match text(node, key, "an address", found)? {
            "" => Some(Self::NextAvailable),
            _ => Address::decode(node, key, found).map(Self::Static),
        }
    }

    fn schema() -> Value {
        json!({"anyOf": [Address::schema(), {"const": ""}]})
    }
}

/// A value under `networks`: the long form, or an address alone, which is read as the long form's `address`.
#[derive(Clone, Debug)]
pub struct NetworkEntry(pub PortBlock);

impl Decode for NetworkEntry {
    fn decode(node: &Node, key: &str, found: &mut Vec<Diagnostic>) -> Option<Self> {
        if matches!(node.kind, Kind::Map(_)) {
            return PortBlock::decode(node, key, found).map(Self);
        }
        Some(Self(PortBlock { address: Field::decode(node, key, node.span, found), ..PortBlock::default() }))
    }

    fn schema() -> Value {
        json!({"anyOf": [Request::schema(), PortBlock::schema()]})
    }
}
