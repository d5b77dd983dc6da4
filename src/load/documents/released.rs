use super::*;
use crate::{
    hcl::{Label, TfAddress},
    netbox::Kind,
};

record! {
    /// An object that `infragen release` has let go of.
    ReleasedEntry {
        /// The dc that had it, or global/catalog.
        required dc: UnitName,
        /// Its kind, as the command names it.
        required kind: String,
        /// Its name in the estate.
        required name: String,
        /// Its name, prefix, address or ID in NetBox. Default: `name`.
        optional known_as: String,
        /// The site, VRF, VLAN group or host within which NetBox knows it so.
        optional within: String,
        /// Its resources, which Terraform is to forget.
        optional resources: List<TfAddress>,
    }
}

/// A dc, or the catalogue.
#[derive(Clone, Debug)]
pub struct UnitName(pub DcId);

impl Decode for UnitName {
    fn decode(node: &Node, key: &str, found: &mut Vec<Diagnostic>) -> Option<Self> {
        if text(node, key, "a dc", found)? == DcId::catalog().to_string() {
            return Some(Self(DcId::catalog()));
        }
        DcId::decode(node, key, found).map(Self)
    }

    fn schema() -> Value {
        DcId::schema()
    }
}

impl Decode for TfAddress {
    fn decode(node: &Node, key: &str, found: &mut Vec<Diagnostic>) -> Option<Self> {
        let written = text(node, key, "a resource's address", found)?;
        let address =
            written.split_once('.').and_then(|(kind, label)| Some(Kind::named(kind)?.at(Label::read(label)?)));
        if address.is_none() {
            found.push(invalid_value::RULE.invalid(node.span, Invalid::not(written, "one of infragen's resources")));
        }
        address
    }

    fn schema() -> Value {
        json!({"type": "string"})
    }
}
