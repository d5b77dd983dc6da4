//! What `.tf` text declares.

use ::hcl::edit::parser::parse_body;

/// The address of each resource and data source, as a reference spells it. Text that is not HCL has none.
pub fn addresses(text: &str) -> Vec<String> {
    let mut addresses = Vec::new();
    for block in parse_body(text).iter().flat_map(|body| body.blocks()) {
        let labels = Vec::from_iter(block.labels.iter().map(|label| label.as_str())).join(".");
        match block.ident.as_str() {
            "resource" => addresses.push(labels),
            "data" => addresses.push(format!("data.{labels}")),
            _ => {}
        }
    }
    addresses
}
