use std::sync::Arc;

use super::*;

const TYPES: &[&str] = &[
    "cat3",
    "cat5",
    "cat5e",
    "cat6",
    "cat6a",
    "cat7",
    "cat7a",
    "cat8",
    "dac-active",
    "dac-passive",
    "mrj21-trunk",
    "coaxial",
    "mmf",
    "mmf-om1",
    "mmf-om2",
    "mmf-om3",
    "mmf-om4",
    "mmf-om5",
    "smf",
    "smf-os1",
    "smf-os2",
    "aoc",
    "power",
    "usb",
];

record! {
    /// A cable, with more than its far end.
    CableBlock {
        /// Its far end: a device's file name, then the port; or circuit/NAME or feed/NAME.
        required to: CableEnd,
        /// What is printed on it.
        optional label: Plain => Key::new("label", Holds::Line(100)).clearable(),
        /// NetBox's name for its type.
        optional r#type: Plain => Key::new("type", Holds::Choice(TYPES)).unclearable(),
        /// Its length with a unit, such as 2m.
        optional length: Unclearable<Length>,
        /// Its colour, as six hex digits.
        optional color: Plain => Key::new("color_hex", Holds::Color).clearable(),
        /// Its status. Default: connected.
        optional status: Plain => Key::status(&["connected", "planned", "decommissioning"]).at_first("connected"),
        /// Its description in NetBox.
        optional description: Plain => Key::DESCRIPTION,
        /// Whether NetBox has the far end as the cable's A side, and this one as B. Default: false.
        optional reversed: bool,
        /// Values of its custom fields.
        optional custom_fields: CustomFields,
    }
}

/// The value of `cable`: the long form, or the far end alone.
#[derive(Clone, Debug)]
pub struct CableEntry {
    pub far: CableEnd,
    /// `None` if it has no other key than `to`.
    pub details: Option<Arc<CableBlock>>,
}

impl Decode for CableEntry {
    fn decode(node: &Node, key: &str, found: &mut Vec<Diagnostic>) -> Option<Self> {
        let Yaml::Map(pairs) = &node.kind else {
            return Some(Self { far: CableEnd::decode(node, key, found)?, details: None });
        };
        let block = CableBlock::decode(node, key, found)?;
        Some(Self { far: block.to.value()?, details: (pairs.len() > 1).then(|| block.into()) })
    }

    fn schema() -> Value {
        json!({"anyOf": [CableEnd::schema(), CableBlock::schema()]})
    }
}
