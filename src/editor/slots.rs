//! Which keys take the name of something else.

use super::*;
use crate::{
    kinds::{Holds, Key, SPECS, Spec},
    load::documents::{HostFile, SubnetFile, VlanFile, VrfFile},
};

/// What a name stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Referent {
    Preset,
    Network,
    Subnet,
    Vlan,
    Class,
    Device,
    Instance(&'static Spec),
    Catalog(CatalogKind),
    /// A port of the file's own host.
    OwnPort(PortKind),
    /// What a port of this kind is cabled to.
    FarEnd(PortKind),
    PortType(PortKind),
}

/// A place in a file that takes a name.
pub struct Slot {
    /// Its keys, parted by dots, where `*` is any key.
    pub path: String,
    /// Whether the keys of the mapping there are the names, as against its value.
    pub is_in_keys: bool,
    pub referent: Referent,
}

/// What a key or a value names. `path` is as a [`Cursor`](crate::load::Cursor) has it.
pub fn referent_at(schema: &Schema, path: &[String], is_key: bool) -> Option<Referent> {
    let fits = |slot: &Slot| {
        let steps = slot.path.split('.');
        steps.clone().count() == path.len() && steps.zip(path).all(|(step, key)| step == "*" || step == key)
    };
    slots(schema).into_iter().find(|slot| slot.is_in_keys == is_key && fits(slot)).map(|slot| slot.referent)
}

pub fn slots(schema: &Schema) -> Vec<Slot> {
    use CatalogKind::{DeviceType, Platform, Role, Tag, Vrf};
    use Referent::{Catalog, Class, Device, FarEnd, Instance, Network, OwnPort, PortType, Preset, Subnet, Vlan};
    let mut plain: &[Key] = &[];
    let (mut values, mut keys) = (Vec::new(), Vec::new());
    let mut takes = |path: &str, referent| values.push((path.to_owned(), referent));
    match schema.name {
        "device" | "vm" | "preset" => {
            plain = HostFile::PLAIN_KEYS;
            keys.push(("networks", Network));
            for (path, referent) in [
                ("extends", Preset),
                ("role", Catalog(Role)),
                ("model_hint", Catalog(DeviceType)),
                ("tags", Catalog(Tag)),
                ("provision.platform", Catalog(Platform)),
                ("host", Device),
                ("primary_network", Network),
                ("primary_network6", Network),
                ("networks.*.interface", OwnPort(PortKind::Interface)),
                ("interfaces.*.lag", OwnPort(PortKind::Interface)),
                ("interfaces.*.parent", OwnPort(PortKind::Interface)),
                ("interfaces.*.vlans", Vlan),
                ("interfaces.*.native_vlan", Vlan),
                ("front_ports.*.rear_port", OwnPort(PortKind::Rear)),
                ("outlets.*.power_port", OwnPort(PortKind::Power)),
            ] {
                takes(path, referent);
            }
            for kind in PortKind::ALL {
                keys.push((kind.key(), OwnPort(kind)));
                takes(&format!("{}.*.type", kind.key()), PortType(kind));
                let short_forms = if kind == PortKind::Interface { &[][..] } else { &["", ".to"] };
                for form in [".cable", ".cable.to"].iter().chain(short_forms) {
                    takes(&format!("{}.*{form}", kind.key()), FarEnd(kind));
                }
            }
        }
        "subnet" => {
            plain = SubnetFile::PLAIN_KEYS;
            takes("vrf", Catalog(Vrf));
            takes("tags", Catalog(Tag));
            takes("dhcp.client_classes", Class);
        }
        "network" => {
            takes("subnet", Subnet);
            takes("subnet6", Subnet);
        }
        "context" => {
            takes("roles", Catalog(Role));
            takes("platforms", Catalog(Platform));
            takes("tags", Catalog(Tag));
        }
        "managed-ips" => takes("vrf", Catalog(Vrf)),
        "vlan" => plain = VlanFile::PLAIN_KEYS,
        "vrf" => plain = VrfFile::PLAIN_KEYS,
        "stack" => {
            keys.push(("members", Device));
            takes("master", Device);
        }
        noun => plain = SPECS.iter().find(|spec| spec.noun() == noun).map_or(&[], |spec| spec.keys),
    }
    for key in plain {
        match key.holds {
            Holds::Reference(spec) => takes(key.name, Instance(spec)),
            Holds::Catalog(kind) => takes(key.name, Catalog(kind)),
            _ => {}
        }
    }
    let values = values.into_iter().map(|(path, referent)| Slot { path, is_in_keys: false, referent });
    values
        .chain(keys.into_iter().map(|(path, referent)| Slot { path: path.into(), is_in_keys: true, referent }))
        .collect()
}
