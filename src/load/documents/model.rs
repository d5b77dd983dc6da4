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
    }
}
