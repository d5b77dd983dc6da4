//! Devices, VMs and the presets that they extend. One record has the keys of all three.

use super::*;
use crate::netbox::{HostKind, PortKind, VM};

record! {
    /// A host, as people intend it.
    HostFile {
        /// Presets whose keys it takes. Mappings merge, a later preset wins, and its own value wins over all.
        optional extends: List<Name>,
        /// Its name in NetBox, where that cannot be a file's. A device with a position may have "" for none. Default: the file's name.
        optional name: Clearable<Line<64>>,
        /// The slug of its NetBox site. Default: the dc's name. A VM in a cluster may have "" for none.
        optional site: Clearable<Slug>,
        /// Its NetBox device role, such as the Puppet class roles::base.
        optional role: Title,
        /// Its NetBox device type: a model file's slug or model, or any name, such as optiplex-3070.
        optional model_hint: Title,
        /// Its status. With custom, NetBox keeps whichever it has. Default: active.
        optional status: Plain => Key::status(DeviceStatus::WORDS).or("active"),
        /// Its description in NetBox.
        optional description: Plain => Key::DESCRIPTION,
        /// Its asset tag, which no other device may have.
        optional asset_tag: Plain => Key::new("asset_tag", Holds::Line(50)),
        /// Its serial number. Default: the one that reality reports.
        optional serial: Clearable<Line<50>>,
        /// Its rack: a file in racks/, else the name of one that NetBox has at its site.
        optional rack: Plain => Key::new("rack_id", Holds::Reference(&kinds::rack::SPEC)).clearable(),
        /// The lowest rack unit that it takes up.
        optional position: Clearable<Position>,
        /// The side of the rack that it is mounted on. Default: front, if it has a position.
        optional face: Face,
        /// Its location: a file in locations/, else the name of one that NetBox has at its site. Default: its rack file's.
        optional location: Plain => kinds::location::KEY,
        /// Its cluster: a file in clusters/, else the name of one that NetBox has.
        optional cluster: Plain => Key::new("cluster_id", Holds::Reference(&kinds::cluster::SPEC)).unclearable(),
        /// The device that it runs on, by its file's name. That device joins the VM's cluster.
        optional host: Clearable<Name>,
        /// Its number of virtual CPUs.
        optional vcpus: Plain => Key::new("vcpus", Holds::Vcpus).unclearable(),
        /// Its memory, in megabytes.
        optional memory_mb: Plain => Key::new("memory_mb", MEGABYTES).unclearable(),
        /// Its disk space, in megabytes.
        optional disk_mb: Plain => Key::new("disk_size_mb", MEGABYTES).unclearable(),
        /// The size of each of its disks in megabytes, by the disk's name. NetBox adds them up, in place of disk_mb.
        optional disks: Map<Line<64>, Number<1, 2_147_483_647>>,
        /// Its tenant's name.
        optional tenant: Plain => Key::TENANT.clearable(),
        /// Names of NetBox tags for it.
        optional tags: List<Title>,
        /// Values of custom fields, which NetBox must have. An object goes by its ID, and "" clears a field.
        optional custom_fields: CustomFields,
        /// Data that joins its local config context.
        optional context: Context,
        /// How it is installed.
        optional provision: ProvisionBlock,
        /// Its interfaces, by name. eno[1-2] stands for eno1 and eno2, as [ge,xe] and [a-d] stand for words and letters.
        optional interfaces: Interfaces,
        /// Whether a port that a host cables to takes that end's MTU, VLANs and bond, and the host's name as its description.
        optional mirror_ports: MirrorPorts,
        /// Its power ports, by name. Each has the far end of its cord, such as pdu1/Outlet 4 or feed/NAME, or its keys.
        optional power: Connectors,
        /// Its console ports, in the same way.
        optional console: Connectors,
        /// A patch panel's front ports, in the same way.
        optional front_ports: Connectors,
        /// A patch panel's rear ports, in the same way.
        optional rear_ports: Connectors,
        /// A PDU's outlets, in the same way.
        optional outlets: Connectors,
        /// A console server's ports, in the same way.
        optional console_server_ports: Connectors,
        /// What it listens on, by the service's name, such as ssh: tcp/22. "" is none.
        optional services: Map<Line<100>, Clearable<Listener>>,
        /// Its host number or address on each network, by the network's name. "" asks for the next available address. false leaves a preset's network out.
        optional networks: Map<Name, NetworkEntry>,
        /// The network of its primary address. Default: its only network, else mgmt, else its only IPv4 one.
        optional primary_network: Name,
        /// The network of its primary IPv6 address. Default: its only IPv6 network, else its primary one if that has a subnet6.
        optional primary_network6: Name,
        /// Its primary address, or one of each family, where that is not its primary network's: any that its file gives it.
        optional primary_address: List<Address>,
        /// Whether it boots from the network. Default: false.
        optional pxe: bool,
        /// The MAC that it first boots with. Remove it once reality reports the NIC.
        optional bootstrap_mac: Mac,
        /// What its DHCPv6 client calls itself. A reservation then goes by this, and not by a MAC.
        optional duid: Duid,
        /// Its earlier names, oldest first.
        optional renamed_from: List<Name>,
    }
}

impl HostFile {
    /// The entries under `networks` that are not `false`.
    pub fn joined_networks(&self) -> impl Iterator<Item = &(Spanned<Name>, Field<NetworkEntry>)> {
        self.networks.entries().iter().filter(|(_, entry)| !matches!(entry.get(), Some(NetworkEntry::LeftOut { .. })))
    }

    /// Its ports of each kind but interfaces.
    pub fn connectors(&self) -> [(PortKind, &Field<Connectors>); 6] {
        [
            (PortKind::Rear, &self.rear_ports),
            (PortKind::Front, &self.front_ports),
            (PortKind::Power, &self.power),
            (PortKind::Outlet, &self.outlets),
            (PortKind::Console, &self.console),
            (PortKind::ConsoleServer, &self.console_server_ports),
        ]
    }

    pub(in crate::load) fn expand_ranges(&mut self) {
        if let Field::Given(interfaces) = &mut self.interfaces {
            interfaces.value.expand();
        }
        let Self { rear_ports, front_ports, power, outlets, console, console_server_ports, .. } = self;
        for ports in [rear_ports, front_ports, power, outlets, console, console_server_ports] {
            if let Field::Given(ports) = ports {
                ports.value.expand();
            }
        }
    }
}

const MEGABYTES: Holds = Holds::Number { min: 1, max: i32::MAX as u64 };

/// Which of [`HostFile`]'s keys one sort of file has.
pub struct HostForm {
    pub noun: &'static str,
    /// Where its files are, or for a preset those that it is like.
    pub folder: Folder,
    about: &'static str,
    /// The keys that it does not take.
    pub lacks: &'static [&'static str],
    /// Whether it needs `role` and `model_hint`, unless a preset may give them.
    pub is_hardware: bool,
}

pub static DEVICE_FORM: HostForm = HostForm {
    noun: "device",
    folder: Folder::Devices,
    about: "A device, as people intend it. Its hardware is discovered, not declared.",
    lacks: &["host", "vcpus", "memory_mb", "disk_mb", "disks"],
    is_hardware: true,
};

pub static VM_FORM: HostForm = HostForm {
    noun: "VM",
    folder: Folder::Vms,
    about: "A virtual machine, as people intend it.",
    lacks: &[
        "model_hint",
        "asset_tag",
        "serial",
        "rack",
        "position",
        "face",
        "location",
        "mirror_ports",
        "power",
        "console",
        "front_ports",
        "rear_ports",
        "outlets",
        "console_server_ports",
    ],
    is_hardware: false,
};

pub static PRESET_FORM: HostForm = HostForm {
    noun: "preset",
    folder: Folder::Devices,
    about: "Keys that hosts share. A host takes them with `extends`.",
    lacks: &["name", "duid", "renamed_from"],
    is_hardware: false,
};

impl HostForm {
    pub fn of(kind: &HostKind) -> &'static Self {
        if kind.host == &VM { &VM_FORM } else { &DEVICE_FORM }
    }

    pub(in crate::load) fn decode(&self, node: &Node, found: &mut Vec<Diagnostic>) -> Option<HostFile> {
        let fields = Fields::of(node, "", HostFile::KEYS, self.lacks, found)?;
        let mut file = HostFile::take(&fields, found);
        if file.extends.is_absent() {
            for (key, field) in self.missing(&mut file) {
                *field = fields.take(key, true, found);
            }
        }
        Some(file)
    }

    /// The required keys that `file` lacks.
    pub(in crate::load) fn missing<'f>(
        &self,
        file: &'f mut HostFile,
    ) -> impl Iterator<Item = (&'static str, &'f mut Field<Title>)> {
        let required = [("role", &mut file.role), ("model_hint", &mut file.model_hint)];
        required.into_iter().filter(|(_, field)| self.is_hardware && field.is_absent())
    }

    pub(in crate::load) fn schema(&self) -> Value {
        let mut schema = HostFile::schema();
        schema["description"] = self.about.into();
        if let Value::Object(properties) = &mut schema["properties"] {
            properties.retain(|key, _| !self.lacks.contains(&key.as_str()));
        }
        if self.is_hardware {
            let text = json!({"not": {"type": "null"}});
            let own = json!({"required": ["role", "model_hint"], "properties": {"role": text, "model_hint": text}});
            schema["anyOf"] = json!([own, {"required": ["extends"]}]);
        }
        schema
    }
}

record! {
    /// How a host is installed.
    ProvisionBlock {
        /// The installer's profile or kickstart template.
        optional profile: Line<200>,
        /// Its NetBox platform, such as almalinux9.
        optional platform: Title,
    }
}

record! {
    /// An address, with the interface that holds it or its DNS name.
    PortBlock {
        /// A host number, an address, or "" for the next available one. It is required, here or in a preset.
        optional address: AddressRequest,
        /// Its host number or address in the network's subnet6, or false for none. Default: the same host number, if address is one.
        optional address6: SecondAddress,
        /// The interface that holds the address.
        optional interface: InterfaceName,
        /// That interface's MAC.
        optional mac: Mac,
        /// The address's DNS name. Default: the host's name in the network's zone.
        optional dns_name: Clearable<DnsName>,
        /// Values of the address's custom fields.
        optional custom_fields: CustomFields,
    }
}

/// What a host asks of one network.
#[derive(Clone, Copy, Debug)]
pub enum AddressRequest {
    Static(HostNumber),
    NextAvailable,
}

impl Decode for AddressRequest {
    const MAY_BE_BARE: bool = false;

    fn decode(node: &Node, key: &str, found: &mut Vec<Diagnostic>) -> Option<Self> {
        if matches!(node.kind, Yaml::Null) {
            let diagnostic = mismatch(node, key, "an address");
            found.push(diagnostic.help(format!("write an address, or `{key}: \"\"` for the next available one")));
            return None;
        }
        match text(node, key, "an address", found)? {
            "" => Some(Self::NextAvailable),
            number if number.bytes().all(|c| c.is_ascii_digit()) => {
                HostNumber::decode(node, key, found).map(Self::Static)
            }
            word if !word.contains(':') && word.matches('.').count() < 2 => {
                let why = Invalid::not(word, "a host number or an address");
                let help = "write a number such as `14`, an address, or `\"\"` for the next available one";
                found.push(invalid_address::RULE.invalid(node.span, why.help(help)));
                None
            }
            _ => Address::decode(node, key, found).map(HostNumber::Address).map(Self::Static),
        }
    }

    fn schema() -> Value {
        json!({"anyOf": [HostNumber::schema(), {"const": ""}]})
    }
}

/// The value of `address6`. `None` is `false`.
#[derive(Clone, Copy, Debug)]
pub struct SecondAddress(pub Option<HostNumber>);

impl Decode for SecondAddress {
    const MAY_BE_BARE: bool = false;

    fn decode(node: &Node, key: &str, found: &mut Vec<Diagnostic>) -> Option<Self> {
        if is_false(node) {
            return Some(Self(None));
        }
        if text(node, key, "a host number, an address or `false`", found)?.is_empty() {
            let mistake = invalid_address::RULE.at(node.span, "NetBox allocates nothing in a network's `subnet6`");
            found.push(mistake.help("write a host number, an address, or `false` for none"));
            return None;
        }
        HostNumber::decode(node, key, found).map(Some).map(Self)
    }

    fn schema() -> Value {
        json!({"anyOf": [HostNumber::schema(), false_schema()]})
    }
}

pub(super) fn is_false(node: &Node) -> bool {
    let Yaml::Scalar { text, .. } = &node.kind else { return false };
    matches!(scalars::boolean(trim(text)), Ok(false))
}

pub(super) fn false_schema() -> Value {
    json!({"enum": [false, "false", "no", "off"]})
}

/// A value under `networks`.
#[derive(Clone, Debug)]
#[allow(clippy::large_enum_variant, reason = "nearly every entry is of the larger kind")]
pub enum NetworkEntry {
    /// The long form, or an address alone, which is read as the long form's `address`.
    Joined(PortBlock),
    /// `false`. `is_in_a_preset` says whether a preset beneath it joins the network.
    LeftOut { is_in_a_preset: bool },
}

impl Decode for NetworkEntry {
    fn decode(node: &Node, key: &str, found: &mut Vec<Diagnostic>) -> Option<Self> {
        if matches!(node.kind, Yaml::Map(_)) {
            return PortBlock::decode(node, key, found).map(Self::Joined);
        }
        if is_false(node) {
            return Some(Self::LeftOut { is_in_a_preset: false });
        }
        let address = Field::of(AddressRequest::decode(node, key, found), node, node.span);
        Some(Self::Joined(PortBlock { address, ..PortBlock::default() }))
    }

    fn schema() -> Value {
        json!({"anyOf": [AddressRequest::schema(), PortBlock::schema(), false_schema()]})
    }

    fn inherit(&mut self, preset: &Self) {
        match (self, preset) {
            (Self::Joined(own), Self::Joined(preset)) => own.inherit(preset),
            (Self::LeftOut { is_in_a_preset }, Self::Joined(_)) => *is_in_a_preset = true,
            (_, Self::LeftOut { .. }) => {}
        }
    }

    fn parts(&self) -> Option<Vec<Part>> {
        if let Self::Joined(block) = self { block.parts() } else { None }
    }
}
