//! The part of netbox-community/devicetype-library's format that infragen reads.

use super::*;

record! {
    /// A device type, in the format of netbox-community/devicetype-library. Keys that are not listed here are ignored.
    ModelFile, open = true {
        /// Its maker's name.
        required manufacturer: Title,
        /// Its name.
        required model: Title,
        /// Its slug in NetBox.
        required slug: Slug,
        /// The maker's part number.
        optional part_number: Text<50>,
        /// Its height in rack units.
        optional u_height: Height,
        /// Whether it takes up both faces of a rack.
        optional is_full_depth: bool,
        /// Its ports. They give the types of the interfaces that a host names.
        optional interfaces: List<ModelInterface>,
        /// Its rear ports, each with a name, a type and its positions.
        optional rear_ports as "rear-ports": ModelConnectors,
        /// Its front ports, each with a name, a type and its rear_port.
        optional front_ports as "front-ports": ModelConnectors,
        /// The rear_port of each front_port, where the front ports do not say.
        optional port_mappings as "port-mappings": ModelConnectors,
        /// Its power ports, each with a name, a type and its draw.
        optional power_ports as "power-ports": ModelConnectors,
        /// Its outlets, each with a name, a type and its power_port.
        optional power_outlets as "power-outlets": ModelConnectors,
        /// Its console ports, each with a name and a type.
        optional console_ports as "console-ports": ModelConnectors,
        /// Its ports for other devices' consoles, each with a name and a type.
        optional console_server_ports as "console-server-ports": ModelConnectors,
        /// Values of its custom fields, unless it is listed under `existing`. Needs NetBox provider 5.5.0.
        optional custom_fields: CustomFields,
    }
}

record! {
    /// A port that every device of the model has.
    ModelInterface, open = true {
        /// Its name.
        required name: String,
        /// NetBox's name for its type.
        required r#type: Line<50>,
        /// Whether it is only for management, so that `infragen next port` does not offer it.
        optional mgmt_only: bool,
    }
}
