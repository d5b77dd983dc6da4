//! A switch's `mirror_ports`.

use super::*;

const PORT: &str = "{port}";

record! {
    /// How a switch mirrors the hosts that are cabled to it.
    Mirroring {
        /// The name of the LAG for a host's bond, where {port} is the number of its lowest port. false makes none. Default: Port-Channel{port}.
        optional lag: LagPattern,
    }
}

impl Mirroring {
    /// The name of the LAG whose lowest port has this number. `None` if it makes no LAGs.
    pub fn lag_name(&self, number: &str) -> Option<String> {
        match &self.lag {
            Field::Absent => Some(format!("Port-Channel{number}")),
            given => Some(given.get()?.0.as_ref()?.replace(PORT, number)),
        }
    }
}

/// An interface's name with `{port}` in it, or `None` for `false`.
#[derive(Clone, Debug)]
pub struct LagPattern(Option<InterfaceName>);

impl Decode for LagPattern {
    fn decode(node: &Node, key: &str, found: &mut Vec<Diagnostic>) -> Option<Self> {
        if is_false(node) {
            return Some(Self(None));
        }
        let name = InterfaceName::decode(node, key, found)?;
        if !name.contains(PORT) || name.replace(PORT, "").contains(['{', '}']) {
            let message = format!("{} must have `{PORT}`, and no other braces", quoted(&name));
            found.push(
                invalid_value::RULE
                    .at(node.span, message)
                    .help("write it as `\"Port-Channel{port}\"`, or `false` for no LAGs"),
            );
            return None;
        }
        Some(Self(Some(name)))
    }

    fn schema() -> Value {
        json!({"anyOf": [{"type": "string", "pattern": r"\{port\}"}, false_schema()]})
    }
}

/// `true`, the long form, or `None` for `false`.
#[derive(Clone, Debug)]
pub struct MirrorPorts(pub Option<Mirroring>);

impl Decode for MirrorPorts {
    fn decode(node: &Node, key: &str, found: &mut Vec<Diagnostic>) -> Option<Self> {
        if matches!(node.kind, Yaml::Map(_)) {
            return Mirroring::decode(node, key, found).map(Some).map(Self);
        }
        Some(Self(bool::decode(node, key, found)?.then(Mirroring::default)))
    }

    fn schema() -> Value {
        json!({"anyOf": [bool::schema(), Mirroring::schema()]})
    }

    fn inherit(&mut self, preset: &Self) {
        if let (Some(own), Some(preset)) = (&mut self.0, &preset.0) {
            own.inherit(preset);
        }
    }

    fn parts(&self) -> Option<Vec<Part>> {
        let parts = self.0.as_ref()?.parts()?;
        (!parts.is_empty()).then_some(parts)
    }
}
