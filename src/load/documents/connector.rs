//! The ports that are no interfaces, as a host's file and as a model file describe them.

use super::*;

const WATTS: Holds = Holds::Number { min: 1, max: i32::MAX as u64 };
const POSITIONS: Holds = Holds::Number { min: 1, max: 1024 };

record! {
    /// A port that is no interface. Where its file is silent, it starts as its model file has it.
    ConnectorSpec {
        /// The far end of its cable: a device's file name, then the port; or circuit/NAME or feed/NAME. "" is none.
        optional cable: Clearable<CableEntry>,
        /// NetBox's name for its connector, such as 8p8c, lc or iec-60320-c14.
        optional r#type: Plain => Key::new("type", Holds::Line(50)).unclearable(),
        /// What is printed beside it.
        optional label: Plain => Key::new("label", Holds::Line(64)).clearable(),
        /// Its description in NetBox.
        optional description: Plain => Key::DESCRIPTION,
        /// Of a front port: the rear port behind it. Default: the model's, else the one of its own name.
        optional rear_port: InterfaceName,
        /// Of a front port: which of that rear port's positions it is. Default: 1.
        optional rear_port_position: Plain => Key::new("rear_port_position", POSITIONS).at_first("1"),
        /// Of a rear port: how many front ports it can have. Default: 1.
        optional positions: Plain => Key::new("positions", POSITIONS).at_first("1"),
        /// Of a power port: the watts that it is expected to draw.
        optional allocated_draw: Plain => Key::new("allocated_draw", WATTS),
        /// Of a power port: the most watts that it can draw.
        optional maximum_draw: Plain => Key::new("maximum_draw", WATTS),
        /// Of an outlet: the power port that supplies it.
        optional power_port: InterfaceName,
        /// Of an outlet: its phase.
        optional feed_leg: Plain => Key::new("feed_leg", Holds::Choice(&["A", "B", "C"])),
    }
}

impl ConnectorSpec {
    /// The port behind it, if it names one.
    pub fn behind(&self) -> Option<&Spanned<InterfaceName>> {
        self.rear_port.given().or(self.power_port.given())
    }
}

/// A cable alone, in either of its forms, is the short form.
impl PortKeys for ConnectorSpec {
    fn read(node: &Node, key: &str, found: &mut Vec<Diagnostic>) -> Option<Self> {
        if matches!(&node.kind, Yaml::Map(pairs) if pairs.iter().all(|pair| pair.key != "to")) {
            return Self::decode(node, key, found);
        }
        Some(Self { cable: Field::of(Decode::decode(node, key, found), node, node.span), ..Self::default() })
    }

    fn forms() -> Vec<Value> {
        vec![Self::schema(), Clearable::<CableEntry>::schema()]
    }
}

pub type Connectors = PortMap<ConnectorSpec>;

/// A model file's list of such ports, or its `port-mappings`.
///
/// The format is the library's, and most entries are never used. So what cannot be read is left out with no finding,
/// and a host that names such a port is told that its model lacks it.
#[derive(Clone, Debug)]
pub struct ModelConnectors(pub Vec<(InterfaceName, ConnectorSpec)>);

impl Decode for ModelConnectors {
    fn decode(node: &Node, key: &str, _: &mut Vec<Diagnostic>) -> Option<Self> {
        let (mut ports, ignored) = (Vec::new(), &mut Vec::new());
        let items = if let Yaml::List(items) = &node.kind { &items[..] } else { &[] };
        for item in items {
            let Some(fields) = Fields::open(item, key, ignored) else { continue };
            let name = ["name", "front_port"].into_iter().find_map(|key| fields.take(key, false, ignored).value());
            ports.extend(name.map(|name| (name, ConnectorSpec::take(&fields, ignored))));
        }
        Some(Self(ports))
    }

    fn schema() -> Value {
        json!({})
    }
}
